"""Timing two commands in turns. ROUNDS sets the number of pairs."""

import hashlib
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass

from project import Command


@dataclass
class Run:
    seconds: float
    kilobytes: int
    digest: bytes


@dataclass
class Row:
    """A ratio above 1 means that the candidate is faster."""

    label: str
    ratios: list[float]
    seconds: float
    memory_ratio: float

    @property
    def ratio(self) -> float:
        return statistics.median(self.ratios)


def timed(command: Command, **options) -> Run:
    """CPU time and peak memory, its children's included."""
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, **options)
        digest = hashlib.file_digest(process.stdout, "sha256").digest()
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"bench: {' '.join(map(str, command))} failed:\n{errors.read().decode(errors='replace')}")
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, digest)


def interleave(label: str, baseline: Command, candidate: Command, rounds: int = 0) -> Row:
    """Fails unless both succeed with the same output."""
    commands, pairs = (baseline, candidate), []
    for turn in range(rounds or int(os.environ.get("ROUNDS", "7"))):
        runs = {side: timed(commands[side]) for side in (turn % 2, 1 - turn % 2)}
        if runs[0].digest != runs[1].digest:
            sys.exit(f"bench: {label}: the outputs differ")
        pairs.append(runs)
    return Row(
        label,
        [runs[0].seconds / runs[1].seconds for runs in pairs],
        statistics.median(runs[0].seconds for runs in pairs),
        statistics.median(runs[1].kilobytes / runs[0].kilobytes for runs in pairs),
    )


def print_table(rows: Iterable[Row]) -> None:
    ratios = []
    print(f"{'':28} {'ratio':>6} {'spread':>13} {'baseline':>9} {'memory':>7}")
    for row in rows:
        spread = f"{min(row.ratios):.2f} - {max(row.ratios):.2f}"
        print(f"{row.label:28} {row.ratio:6.2f} {spread:>13} {row.seconds:7.3f} s {row.memory_ratio:7.2f}", flush=True)
        ratios.append(row.ratio)
    print(f"{'geometric mean':28} {statistics.geometric_mean(ratios):6.2f}\n")
