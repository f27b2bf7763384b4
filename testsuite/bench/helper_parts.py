"""The parts that time single helpers on the JIT, inline against the call."""

import os
import statistics
import subprocess
from pathlib import Path

from project import RESULTS, TOP, WRAPPER, from_library, output_of, qemu, script

HEXAGON_FLAGS = "@helper2tcg/hexagon/compile.rsp"
WORST_SHOWN = 10


def table(text: str) -> list[list[str]]:
    return [line.split("\t") for line in text.splitlines() if not line.startswith("helper\t")]


def summarise(label: str, text: str) -> None:
    """Also keeps the harness's rows."""
    (RESULTS / f"{label}.tsv").write_text(text + "\n")
    first_rows = {row[0]: row for row in reversed(table(text))}.values()
    for kind in sorted({row[1] for row in first_rows}):
        timed = [row for row in first_rows if row[1] == kind]
        ratios = {row[0]: float(row[3]) for row in timed if row[2] == "inlined"}
        if ratios:
            worst = min(ratios, key=ratios.get)
            print(
                f"{label}, {kind}: {len(ratios)} of {len(timed)} inlined by default, "
                f"mean {statistics.geometric_mean(ratios.values()):.2f}, least {ratios[worst]:.2f} ({worst})"
            )


def hexagon_harness(*more: Path) -> Path:
    return script("build-harness", qemu("ours", "hexagon"), "hexagon", *more)


def helpers() -> None:
    """each Hexagon helper"""
    summarise("hexagon", output_of(hexagon_harness(), "--cpu=v73", "bench"))


def cases(*options: str) -> None:
    """each helper of testsuite/cases"""
    hexagon_harness()
    objects = [RESULTS / f"{name}.o" for name in ("scalar", "control", "state", "vector", "globals")]
    for path in objects:
        output_of(WRAPPER, HEXAGON_FLAGS, "-w", "-c", TOP / f"testsuite/cases/{path.stem}.c", "-o", path, cwd=qemu("ours", "hexagon"))
    summarise("".join(["cases", *options]), output_of(hexagon_harness(RESULTS / "cases", *objects), "--cpu=v73", *options, "bench", "[wdv]_*"))


def hosts() -> None:
    """the HVX helpers and the cases, with host vector ops hidden"""
    for option in "--host=avx2", "--host=scalar":
        summarise(f"hexagon{option}", output_of(hexagon_harness(), "--cpu=v73", option, "bench", "V6_*"))
        cases(option)


def targets() -> None:
    """each helper of the nine targets"""
    ours = qemu("ours", "nine")
    for target in from_library("targets_in", ours).split():
        summarise(f"{target}-of-nine", from_library("harness_on_each_cpu", ours, target, "bench"))


def count_ops(harness: Path, words: str, encodings: str) -> dict[str, int]:
    """For the encodings that leave no call. The front end asserts on a few that no assembler makes."""
    text = output_of(harness, "--cpu=v73", "ops", input=encodings, env=os.environ | {"HELPER2TCG": words}, stderr=subprocess.DEVNULL)
    return {name: int(count) for name, count, calls in table(text) if calls == "0"}


def ops() -> None:
    """the ops of one packet for each Hexagon helper, against idef-parser's"""
    sites = table(output_of(hexagon_harness(), "--cpu=v73", "--encodings=4000000", "sites"))
    encodings = "".join(f"{row[0]} {row[4]}\n" for row in sites if int(row[3]))
    ours = count_ops(hexagon_harness(), "force", encodings)
    idef = count_ops(script("build-harness", qemu("ours", "nine", "hexagon"), "hexagon"), "off", encodings)
    names = sorted(ours.keys() & idef.keys(), key=lambda name: idef[name] - ours[name])
    for name in names[:WORST_SHOWN]:
        print(f"{name:24} {ours[name]:4} ops, idef-parser {idef[name]:4}")
    print(f"{len(names)} instructions: {sum(map(ours.get, names))} ops, idef-parser {sum(map(idef.get, names))}")


PARTS = [helpers, cases, hosts, targets, ops]
