"""Running streams on an emulator, and printing them as assembly."""

import os
import signal
import subprocess
import sys
from dataclasses import dataclass, field

from catalogue import Stream

MAX_HANGS = 3

# For the guests that QEMU can disassemble only with Capstone.
LLVM_OPTIONS = {
    "aarch64": ["--triple=aarch64", "--mattr=+all"],
    "arm": ["--triple=armv8.6a", "--mattr=+neon,+crypto,+fullfp16,+fp16fml"],
    "thumb": ["--triple=thumbv8.1m.main", "--mattr=+mve.fp,+dsp,+neon,+fp64"],
    "i386": ["--triple=i386"],
    "x86_64": ["--triple=x86_64"],
    "ppc": ["--triple=powerpc"],
    "ppc64": ["--triple=powerpc64", "--mcpu=pwr10"],
    "ppc64le": ["--triple=powerpc64le", "--mcpu=pwr10"],
    "s390x": ["--triple=s390x", "--mcpu=z16"],
}


@dataclass
class Emulator:
    command: list[str]
    preamble: str
    variables: dict[str, str] = field(default_factory=dict)

    def start(self, streams: list[Stream], options: list[str], variables: dict[str, str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            self.command + options,
            input=self.preamble + "".join(stream.line() for stream in streams),
            env=os.environ | self.variables | variables,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )

    def run(self, streams: list[Stream], *options: str) -> list[str]:
        """The result of each stream.  One that ends the emulator gives its exit status."""
        results: list[str] = []
        while len(results) < len(streams):
            process = self.start(streams[len(results) :], list(options), {})
            results += [line.removeprefix("result ") for line in process.stdout.splitlines() if line.startswith("result ")]
            if len(results) < len(streams):
                results.append(f"crash with status {process.returncode}")
            if results.count(f"crash with status {-signal.SIGALRM}") > MAX_HANGS:
                sys.exit(f"{self.command[0]} hangs on {streams[len(results) - 1].line().strip()}, and on others")
        return results

    def count_inlined(self, streams: list[Stream]) -> int:
        words = {"HELPER2TCG": self.variables["HELPER2TCG"] + ",log"}
        return self.start(streams, [], words).stderr.count(": inlined\n")

    def disassemble(self, target: str, mode: str, code: str) -> str:
        log = self.start([Stream(0, mode, (code,))], [], {"QEMU_LOG": "in_asm"}).stderr.rpartition("IN: \n")[2]
        if "OBJD-T" not in log:
            return " ".join(word for line in log.splitlines() for word in line.partition(":")[2].split())
        is_thumb = target == "arm" and (mode.startswith("1") or any("cortex-m" in word for word in self.command))
        options = LLVM_OPTIONS.get("thumb" if is_thumb else target)
        if not options:
            return ""
        listing = subprocess.run(
            ["llvm-mc-19", "--disassemble", *options],
            input=" ".join(hex(byte) for byte in bytes.fromhex(code)),
            capture_output=True,
            text=True,
            check=False,
        ).stdout
        return " ".join(word for word in listing.split() if word != ".text")
