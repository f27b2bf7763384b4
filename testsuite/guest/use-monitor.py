"""use-monitor.py ADDRESS EMULATOR ARGUMENT...: once bare-metal-waits is hot, saves and loads a snapshot, and switches a trace on.

Prints each checksum, and how often the trace shows the block at ADDRESS."""

import socket
import subprocess
import sys
from pathlib import Path

address, *command = sys.argv[1:]
Path("disk").write_bytes(bytes(512))
monitor, other_end = socket.socketpair()
options = ["-drive", "if=none,format=raw,snapshot=on,file=disk", "-serial", "stdio", "-D", "trace", "-dfilter", f"0x{address}+4"]
options += ["-chardev", f"socket,id=monitor,fd={other_end.fileno()}", "-mon", "monitor"]
guest = subprocess.Popen(command + options, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pass_fds=[other_end.fileno()], bufsize=0)
other_end.close()


def wait_for_prompt():
    answer = b""
    while not answer.endswith(b"(qemu) "):
        answer += monitor.recv(4096) or sys.exit("the emulator has gone")


def order(text):
    monitor.sendall(f"{text}\n".encode())
    wait_for_prompt()


def step(what):
    guest.stdin.write(b"x")
    print(what, guest.stdout.readline().decode().strip())


wait_for_prompt()
print("hot", guest.stdout.readline().decode().strip())
order("log exec")
step("traced")
order("log none")
print("blocks", Path("trace").read_text().count("Trace "))
order("savevm hot")
step("saved")
order("loadvm hot")
step("loaded")
guest.kill()
