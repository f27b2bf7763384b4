"""The parts that measure the plugin and the wrapper themselves."""

import re
import shlex
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from helper_parts import HEXAGON_FLAGS, hexagon_harness
from project import BUILD, COMPILER, PLUGIN, RESULTS, TOP, WRAPPER, Command, from_library, output_of, qemu, script
from timing import timed

TRIES = 5
OPTIONAL_PASSES = "bits counts columns packed fields demand loads widths recompute temps locals"
LINE_KINDS = {"printed ops": r"tcg_gen_|h2t_gen_|H2T_GATHER|H2T_LANES", "temporaries": "TCGv_", "locals": "const int64_t"}


def least_cost(command: Command, folder: Path, tries: int = TRIES) -> tuple[float, int]:
    """Seconds and megabytes."""
    runs = [timed(command, cwd=folder) for _ in range(tries)]
    return min(run.seconds for run in runs), min(run.kilobytes for run in runs) // 1024


def many_helpers(size: int) -> str:
    copy = '#undef HELPER\n#define HELPER(NAME) helper_copy{}_##NAME\n#include "helper_funcs_generated.c.inc"\n'
    return '#include "op_helper.c"\n' + "".join(copy.format(n) for n in range(1, size))


def long_helpers(size: int) -> str:
    """So many of them that the time shows."""
    bodies = ("".join(f" a = (a ^ b) < {1000 + n} ? a * 3 + {i} : a >> 1;" for i in range(4 * size)) for n in range(3000))
    return "".join(f"unsigned helper_{n} (unsigned a, unsigned b) {{{body} return a; }}\n" for n, body in enumerate(bodies))


def plugin_cost(source: str) -> tuple[float, int]:
    (RESULTS / "scaled.c").write_text(source)
    command = [COMPILER, HEXAGON_FLAGS, "-w", "-O0", "-flto", "-c", RESULTS / "scaled.c", "-o", RESULTS / "scaled.o"]
    plain, ours = (least_cost(command + more, qemu("ours", "hexagon")) for more in ([], [PLUGIN]))
    return ours[0] - plain[0], ours[1] - plain[1]


def print_growth(what: str, small: tuple[float, int], large: tuple[float, int]) -> None:
    print(
        f"{what}: {small[0]:.2f} s and {small[1]} MB; ten times the input takes "
        f"{large[0] / small[0]:.1f} times the time and {large[1] / small[1]:.1f} times the memory"
    )


def scaling() -> None:
    """the plugin on ten times the input"""
    hexagon_harness()
    for source in many_helpers, long_helpers:
        print_growth(source.__name__, plugin_cost(source(1)), plugin_cost(source(10)))


def limits() -> None:
    """the slowest of the oversized inputs"""
    output_of(TOP / "scripts/check", "limits.exp")
    took = re.findall(r"^took (\d+) ms: (.*)", (BUILD / "check/limits/helper2tcg.log").read_text(), re.MULTILINE)
    for milliseconds, what in sorted(took, key=lambda row: -int(row[0]))[:3]:
        print(f"{milliseconds} ms: {what}")


def count_lines(*options: str) -> dict[str, Counter]:
    """For each of Hexagon's emitters."""
    source = script("get-qemu") / "target/hexagon/op_helper.c"
    output_of(COMPILER, HEXAGON_FLAGS, "-flto", PLUGIN, *options, "-c", source, "-o", RESULTS / "pass.o", cwd=qemu("ours", "hexagon"))
    emitters = re.findall(r"^void emit_(\w+)\([^\n]*\)\n(.*?)^}", (RESULTS / "pass.tcg.c").read_text(), re.MULTILINE | re.DOTALL)
    return {name: Counter({kind: len(re.findall(f"\n +(?:{start})", text)) for kind, start in LINE_KINDS.items()}) for name, text in emitters}


def passes() -> None:
    """what each pass saves on Hexagon"""
    hexagon_harness()
    usual = count_lines()
    for name in OPTIONAL_PASSES.split():
        without = count_lines(f"-fplugin-arg-helper2tcg-disable={name}")
        both = usual.keys() & without.keys()
        saved = ", ".join(f"{sum(without[helper][kind] - usual[helper][kind] for helper in both):6} {kind}" for kind in LINE_KINDS)
        print(f"{name:10} saves {saved}; without it {len(usual) - len(both)} fewer translate")


def link_command(folder: Path, target: str) -> Command:
    words = shlex.split(output_of("ninja", "-t", "commands", "-s", f"qemu-{target}", cwd=folder))
    words[words.index("-o") + 1] = str(RESULTS / "linked")
    return words


def chain_of_objects(count: int) -> list[Path]:
    """Each has a helper that needs the next one's function."""
    folder = RESULTS / "objects"
    folder.mkdir(exist_ok=True)
    for n in range(count):
        callee = f"callee_{(n + 1) % count}"
        text = f"int {callee} (int);\nint callee_{n} (int a) {{ return a * {n + 3} ^ a >> 3; }}\nint helper_{n} (int a) {{ return {callee} (a) + 1; }}\n"
        (folder / f"{n}.c").write_text(text)
        output_of(WRAPPER, HEXAGON_FLAGS, "-w", "-c", folder / f"{n}.c", "-o", folder / f"{n}.o", cwd=qemu("ours", "hexagon"))
    return [folder / f"{n}.o" for n in range(count)]


def link() -> None:
    """the link of each of the nine emulators, and one of ten times the objects"""
    stock, ours = qemu("stock", "nine"), qemu("ours", "nine")
    for target in from_library("targets_in", ours).split():
        (plain, _), (seconds, megabytes) = (least_cost(link_command(folder, target), folder, 1) for folder in (stock, ours))
        print(f"{target}: {seconds:.1f} s and {megabytes} MB, against stock's {plain:.1f} s", flush=True)

    hexagon_harness()
    folder = qemu("ours", "hexagon")
    small, large = (least_cost(link_command(folder, "hexagon") + chain_of_objects(count), folder, 3) for count in (300, 3000))
    print_growth("300 more objects", small, large)


def code_and_data(program: Path) -> int:
    return sum(map(int, output_of("size", program).splitlines()[1].split()[:2]))


def size() -> None:
    """the code and data of each of the nine emulators, against stock's"""
    stock, ours = qemu("stock", "nine"), qemu("ours", "nine")
    for target in from_library("targets_in", ours).split():
        plain, larger = (code_and_data(folder / f"qemu-{target}") for folder in (stock, ours))
        print(f"{target}: {larger / 1e6:.1f} MB, which is {larger / plain:.2f} times stock's")


def rebuild_seconds(folder: Path, targets: list[str]) -> float:
    goals = [f"qemu-{target}" for target in targets]
    output_of("ninja", "-t", "clean", *goals, cwd=folder)
    return timed(["env", f"PYTHONPATH={from_library('meson_path')}", "ninja", "-j1", *goals], cwd=folder).seconds


def build_time() -> None:
    """the CPU time to build the nine emulators, and one system emulator, side by side with stock"""
    nine = "aarch64 arm hexagon loongarch64 mipsel ppc64le riscv64 s390x x86_64".split()
    for flavour, targets in ("nine", nine), ("system", ["system-riscv64"]):
        folders = [qemu(side, flavour, *targets) for side in ("stock", "ours")]
        with ThreadPoolExecutor() as pool:
            stock, ours = pool.map(partial(rebuild_seconds, targets=targets), folders)
        print(f"{flavour}: {ours:.0f} s, which is {ours / stock:.2f} times stock's {stock:.0f} s", flush=True)


PARTS = [scaling, limits, passes, link, size, build_time]
