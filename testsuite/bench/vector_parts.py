"""The parts that time code for RISC-V vectors, SVE and HVX. With BASELINE=off, they do so against our own emulator with inlining off."""

import os
from collections.abc import Iterator
from pathlib import Path

from programs import VECTOR_PROGRAMS, guest_command, vector_command
from project import COMPILER, RESULTS, TOP, WRAPPER, BUILD, Command, from_library, output_of, qemu, script
from timing import Row, interleave, print_table

LENGTHS = {
    "RISC-V, 128 bits": ("riscv64", "max,vlen=128"),
    "RISC-V, 256 bits": ("riscv64", "max,vlen=256"),
    "SVE, 128 bits": ("aarch64", "max,sve-default-vector-length=16"),
    "SVE, 512 bits": ("aarch64", "max,sve-default-vector-length=64"),
    "HVX": ("hexagon", "v73"),
}
BOOTED_RUNS = 16


def sides(flavour: str, *targets: str) -> list[tuple[Command, Path]]:
    """The words that start each side's command, and its folder of emulators."""
    ours = qemu("ours", flavour, *targets)
    baseline = (["env", "HELPER2TCG=off"], ours) if os.environ.get("BASELINE") == "off" else (["env"], qemu("stock", flavour, *targets))
    return [baseline, (["env"], ours)]


def loop_rows(target: str, cpu: str, untuned: bool) -> Iterator[Row]:
    commands = [[*start, folder / f"qemu-{target}", "-cpu", cpu, script("build-guests") / f"loops-{target}"] for start, folder in sides("nine", target)]
    for kernel in output_of(*commands[0]).split()[::2]:
        if kernel.startswith("untuned") == untuned:
            yield interleave(kernel, *([*command, kernel] for command in commands))


def print_loops(untuned: bool) -> None:
    for label, (target, cpu) in LENGTHS.items():
        print(label)
        print_table(loop_rows(target, cpu, untuned))


def loops() -> None:
    """plain loops, as a compiler vectorises them"""
    print_loops(untuned=False)


def untuned_loops() -> None:
    """four more, which serve no tuning"""
    print_loops(untuned=True)


def vectors() -> None:
    """Debian 13's codecs and ciphers on arm64 and riscv64, and djpeg on s390x"""
    print_table(
        interleave(f"{guest}/{program}", *([*start, *vector_command(folder, guest, program)] for start, folder in sides("nine", guest)))
        for guest in ("aarch64", "riscv64")
        for program in VECTOR_PROGRAMS
    )
    print_table([interleave("s390x/djpeg", *([*start, *guest_command(folder, "s390x", "djpeg")] for start, folder in sides("nine", "s390x")))])


def booted_rows() -> Iterator[Row]:
    for target in "aarch64", "riscv64":
        words = from_library("vector_machine", target, "; ".join(["/loops blend"] * BOOTED_RUNS)).splitlines()
        yield interleave(target, *([*start, folder / f"qemu-system-{target}", *words] for start, folder in sides("system", f"system-{target}")))


def booted_loops() -> None:
    """one of those loops inside a system, with its boot"""
    print_table(booted_rows())


def gvec() -> None:
    """five HVX helpers in guest loops, against one gvec op a step"""
    folder, baseline = qemu("ours", "nine", "hexagon"), RESULTS / "qemu-gvec"
    for step in "compile", "link":
        (RESULTS / f"{step}.rsp").write_text(output_of(TOP / "scripts/qemu-flags", step, folder, "hexagon"))
    source = ["-iquote", BUILD / "runtime", "-c", TOP / "testsuite/bench/gvec-baseline.c"]
    output_of(COMPILER, f"@{RESULTS}/compile.rsp", *source, "-o", RESULTS / "gvec.o", cwd=folder)
    output_of(WRAPPER, "-o", baseline, RESULTS / "gvec.o", f"@{RESULTS}/link.rsp", cwd=folder)
    program = script("build-guests") / "kernels"
    names = [name for name in output_of(baseline, program).split() if name.startswith("chain")]
    print_table(interleave(name, *(["env", "HELPER2TCG=force", side, program, name] for side in (baseline, folder / "qemu-hexagon"))) for name in names)


PARTS = [loops, untuned_loops, vectors, booted_loops, gvec]
