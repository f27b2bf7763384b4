"""The parts that time guest programs against stock QEMU."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from programs import EVERYDAY, SCRIPTS, everyday_command, guest_command
from project import Command, from_library, output_of, qemu, script
from timing import Row, interleave, print_table

SIX_GUESTS = "x86_64 aarch64 arm ppc64le s390x mipsel"
EVERYDAY_GUESTS = "x86_64 aarch64 arm riscv64"
DECISIONS_PER_PROGRAM = 4
JPEG_AND_AV1 = "cjpeg djpeg dav1d"
SHORT_RUN_ROUNDS = 61


def rows(flavour: str, guests: str, programs: str, rounds: int = 0) -> Iterator[Row]:
    stock, ours = qemu("stock", flavour), qemu("ours", flavour)
    for guest in guests.split():
        for program in programs.split():
            label = f"{guest}/{program}" + ("" if flavour == "nine" else f", {flavour}")
            yield interleave(label, guest_command(stock, guest, program), guest_command(ours, guest, program), rounds)


def codec_set(x86_flavour: str, flavour: str) -> Iterator[Row]:
    yield from rows(x86_flavour, "x86_64", JPEG_AND_AV1)
    yield from rows(flavour, "aarch64", "djpeg dav1d")
    yield from rows(flavour, "arm", JPEG_AND_AV1)
    yield from rows(flavour, "ppc64le", "cjpeg djpeg")


def everyday_rows(flavour: str, guests: str, folder: str = "everyday") -> Iterator[Row]:
    """Each program for which FOLDER has an input."""
    sides = [qemu(side, flavour, *guests.split()) for side in ("stock", "ours")]
    for guest in guests.split():
        for program, words in EVERYDAY.items():
            if any((SCRIPTS / folder / word.removeprefix("{scripts}/")).is_file() for word in words.split()):
                yield interleave(f"{guest}/{program}", *(everyday_command(side, guest, program, folder) for side in sides))


def everyday() -> None:
    """Debian 13's interpreters, compiler and database"""
    print_table(everyday_rows("nine", EVERYDAY_GUESTS))


def untuned() -> None:
    """the same programs, on scripts that serve no tuning"""
    print_table(everyday_rows("nine", EVERYDAY_GUESTS, "untuned"))


def boot() -> None:
    """Debian 13's arm64 kernel, which runs perl and sqlite"""
    files = Path(from_library("everyday_system"))
    sides = [qemu(side, "system", "system-aarch64") / "qemu-system-aarch64" for side in ("stock", "ours")]
    words = "-M virt -m 1G -nographic -nic none -no-reboot -append".split()
    words += ["quiet loglevel=0 panic=-1", "-kernel", files / "kernel", "-initrd", files / "initrd"]
    print_table(interleave(cpu, *([side, "-cpu", cpu, *words] for side in sides)) for cpu in ("max", "cortex-a72"))


def rewriting() -> None:
    """a guest that keeps rewriting its vector code, and runs it so often each time"""
    sides = [qemu(side, "nine", "mipsel") / "qemu-mipsel" for side in ("stock", "ours")]
    words = ["-cpu", "P5600", script("build-guests") / "rewriting"]
    print_table(interleave(runs, *([side, *words, runs] for side in sides)) for runs in ("1", "30", "120", "1000"))


def decision_rows(label: str, command: Command) -> Iterator[Row]:
    """The helpers that were hot at the most sites.  One that stays a call is forced alone, against no inlining."""
    log = subprocess.run(["env", "HELPER2TCG=log", *command], capture_output=True, check=True).stderr.decode()
    decisions = Counter(re.findall(r"^helper2tcg: (\w+): (.*)\nhelper2tcg:   it costs", log, re.MULTILINE))
    hot = set(re.findall(r"since (\w+) is hot there", log))
    for name, outcome in [decision for decision, _ in decisions.most_common() if decision[0] in hot][:DECISIONS_PER_PROGRAM]:
        ways = (f"skip={name}", "") if outcome == "inlined" else (f"force,only={name}", "off")
        yield interleave(f"{label} {name}", *(["env", f"HELPER2TCG={way}", *command] for way in ways))


def decisions() -> None:
    """the cost model's decision on each hot helper, against the other decision"""
    ours = qemu("ours", "nine")
    runs = {f"{guest}/{program}": guest_command(ours, guest, program) for guest in "x86_64 aarch64 arm ppc64le s390x".split() for program in ("djpeg", "lua")}
    runs["aarch64/sqlite"] = everyday_command(ours, "aarch64", "sqlite")
    print_table(chain.from_iterable(decision_rows(label, command) for label, command in runs.items()))


def codecs() -> None:
    """Debian's SIMD codecs"""
    print_table(codec_set("avx", "nine"))
    print_table(rows("nine", "x86_64 x86_64:Nehalem", JPEG_AND_AV1))


def lto() -> None:
    """the everyday programs on arm64 and the codecs, with --enable-lto on both sides"""
    print_table(everyday_rows("lto", "aarch64"))
    print_table(codec_set("lto-avx", "lto"))


def others() -> None:
    """three more codecs"""
    programs = "dwebp vpxdec flac"
    print_table(chain(rows("avx", "x86_64", programs), rows("nine", "x86_64:Nehalem arm aarch64", programs)))


def controls() -> None:
    """programs that use few helpers"""
    print_table(rows("nine", SIX_GUESTS, "lua sqlite xz"))
    print_table(rows("nine", SIX_GUESTS, "start-up translation", SHORT_RUN_ROUNDS))


def kernel_rows(stock_flavour: str, flavour: str, target: str, program: str, *options: str, family: str = "") -> Iterator[Row]:
    """With no argument, a program of kernels lists them."""
    words = [*options, script("build-guests") / program]
    stock, ours = (folder / f"qemu-{target}" for folder in (qemu("stock", stock_flavour, target), qemu("ours", flavour, target)))
    for kernel in output_of(stock, *words).split():
        if family == next((known for known in ("hvx", "chain") if kernel.startswith(known)), ""):
            yield interleave(kernel, [stock, *words, kernel], [ours, *words, kernel])


def kernels() -> None:
    """Hexagon guest kernels"""
    for family in "", "hvx":
        print_table(kernel_rows("hexagon", "hexagon", "hexagon", "kernels", family=family))


def idef() -> None:
    """the scalar ones, against idef-parser"""
    print_table(kernel_rows("nine", "hexagon", "hexagon", "kernels"))


def msa() -> None:
    """MIPS MSA guest kernels"""
    print_table(kernel_rows("nine", "nine", "mipsel", "msa-kernels", "-cpu", "P5600"))


def demo() -> None:
    """Debian 13's sqlite for arm64, with inlining off and on; this takes half a minute"""
    command = everyday_command(qemu("ours", "aarch64"), "aarch64", "sqlite", "everyday")
    row = interleave("sqlite", ["env", "HELPER2TCG=off", *command], ["env", "HELPER2TCG=on", *command], rounds=3)
    print(f"sqlite: same output, {row.seconds:.2f} s off, {row.seconds / row.ratio:.2f} s on: {row.ratio:.2f} times as fast")


PARTS = [everyday, untuned, boot, codecs, lto, others, controls, rewriting, decisions, kernels, idef, msa, demo]
