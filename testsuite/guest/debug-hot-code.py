"""debug-hot-code.py ADDRESS EMULATOR PROGRAM: once hot-code has stopped, breaks at ADDRESS and steps, as gdb would, and prints each stop."""

import socket
import subprocess
import sys
import time
from pathlib import Path

PC = 32
address, emulator, program = sys.argv[1:]
path = Path("debugger.socket")
path.unlink(missing_ok=True)
guest = subprocess.Popen([emulator, "-g", path, program, "stop"], stdout=subprocess.DEVNULL)
connection = socket.socket(socket.AF_UNIX)
while connection.connect_ex(str(path)) and guest.poll() is None:
    time.sleep(0.01)


def ask(question):
    connection.sendall(f"${question}#{sum(question.encode()) % 256:02x}".encode())
    answer = b""
    while answer[-3:-2] != b"#":
        answer += connection.recv(4096) or sys.exit("the emulator has gone")
    connection.sendall(b"+")
    return answer[answer.index(b"$") + 1 : -3].decode()


def register(number):
    return int.from_bytes(bytes.fromhex(ask("g")[16 * number : 16 * number + 16]), "little")


def resume(how):
    print(how, ask(how)[:3], f"{register(PC):x}")


ask("c")
past_the_trap = f"s{register(PC) + 4:x}"
resume(past_the_trap)
for _ in range(3):
    ask(f"Z0,{address},4")
    resume("c")
    ask(f"z0,{address},4")
    for _ in range(8):
        resume("s")
guest.kill()
