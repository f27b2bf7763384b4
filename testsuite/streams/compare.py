#!/usr/bin/env python3
"""Runs random streams of guest instructions on stock QEMU and on ours, and shrinks each difference."""

import argparse
import random
import shlex
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from catalogue import Catalogue, Stream
from emulators import Emulator

BATCH_SIZE = 5000
MOST_BY_BUILD = 0.02  # of the streams; more would leave too much unchecked
MAX_SHRUNK = 5  # of each verdict; later ones are only counted

# Where stock QEMU disagrees with itself, the result with one instruction a block is taken as right.
# If ours is a third result, a person must decide: lazy flags can hold one value in several ways.
WRONG, STOCK_WRONG, UNDECIDED = "WRONG", "stock is wrong", "undecided"
# A front end that reads past a table finds other bytes in each build, with no inlining at all.
BY_BUILD = "differs without inlining"


class Comparison:
    def __init__(self, options: argparse.Namespace, preamble: str) -> None:
        self.target = options.target
        self.ours = Emulator(shlex.split(options.ours), preamble, {"HELPER2TCG": options.words})
        self.off = Emulator(self.ours.command, preamble, {"HELPER2TCG": "off"})
        self.stock = Emulator(shlex.split(options.stock), preamble)
        # With one instruction a block, nothing that TCG believes can pass from one to the next.
        # With no host vectors, its faults within one vector instruction are out of the way too.
        self.stepped = Emulator([*self.stock.command, "--host=scalar"], preamble, {"QEMU_ONE_INSN_PER_TB": "1"})

    def unrepeatable(self, streams: list[Stream]) -> set[Stream]:
        """Those that read a clock or a random number, or that end stock QEMU."""
        runs = zip(streams, self.stock.run(streams), self.stock.run(streams))
        return {stream for stream, one, other in runs if one != other or one.startswith("crash")}

    def verdicts(self, streams: list[Stream]) -> dict[Stream, str]:
        """For the streams that differ.  One that ends stock QEMU has no right result."""
        results = zip(streams, self.ours.run(streams), self.stock.run(streams))
        differing = {stream: (ours, stock) for stream, ours, stock in results if ours != stock and not stock.startswith("crash")}
        again = zip(differing.items(), *(side.run(list(differing)) for side in (self.stock, self.stepped, self.off)))
        return {
            stream: BY_BUILD if off != stock else WRONG if stock == stepped else STOCK_WRONG if ours == stepped else UNDECIDED
            for (stream, (ours, stock)), stock_again, stepped, off in again
            if stock == stock_again
        }

    def shrink(self, stream: Stream, verdict: str) -> Stream:
        while True:
            codes = stream.codes
            shorter = [
                replace(stream, codes=codes[:first] + codes[first + count :])
                for count in (16, 8, 4, 2, 1)
                for first in range(len(codes) - count + 1)
                if count < len(codes)
            ]
            smaller = next((each for each, its in self.verdicts(shorter).items() if its == verdict), None)
            if not smaller:
                return stream
            stream = smaller

    def describe(self, stream: Stream) -> str:
        lines = [f"{code:<16} {self.stock.disassemble(self.target, stream.mode, code)}" for code in stream.codes]
        stock, ours = (side.run([stream], "--detail")[0].split() for side in (self.stock, self.ours))
        for name, own, other in ("stock", stock, ours), ("ours", ours, stock):
            words = own if own[0] == "crash" else list((Counter(own[1:]) - Counter(other)).keys())
            lines.append(f"{name + ':':<6} {' '.join(words[:8]) or 'leaves those as they were'}")
        lines.append(stream.line().strip())
        return "".join(f"    {line}\n" for line in lines)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", required=True)
    parser.add_argument("--ours", required=True, help="the command of the stream tester that inlines")
    parser.add_argument("--stock", required=True, help="the command of the one that does not")
    parser.add_argument("--words", required=True, help="the value of HELPER2TCG")
    parser.add_argument("--catalogue", required=True, type=Path)
    parser.add_argument("--blocks", required=True, type=int)
    parser.add_argument("--seed", required=True, type=int)
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    catalogue = Catalogue(options.catalogue.read_text())
    comparison = Comparison(options, catalogue.preamble)
    catalogue.finish(comparison.unrepeatable(catalogue.calls()))
    if not catalogue.modes:
        sys.exit(f"{options.target}: no instruction reaches an emitter, so nothing was checked")

    rng = random.Random(options.seed)
    counts: Counter[str] = Counter()
    for done in range(0, options.blocks, BATCH_SIZE):
        streams = [catalogue.make_stream(rng) for _ in range(min(BATCH_SIZE, options.blocks - done))]
        if done == 0 and comparison.ours.count_inlined(streams[:200]) == 0:
            sys.exit(f"{options.target}: no call was inlined, so nothing was checked")
        if done == 0 and all(result.startswith("crash") for result in comparison.stock.run(streams[:20])):
            sys.exit(f"{options.target}: stock QEMU crashes on each stream, so nothing was checked")
        for stream, verdict in comparison.verdicts(streams).items():
            counts[verdict] += 1
            if counts[verdict] <= MAX_SHRUNK:
                print(f"{options.target}: {verdict}:\n{comparison.describe(comparison.shrink(stream, verdict))}", end="", flush=True)
        if sys.stderr.isatty():
            print(f"{done + len(streams)} of {options.blocks} blocks", end="\r", file=sys.stderr)
    print(f"{options.target}: {options.blocks} blocks, {counts[WRONG]} wrong, {counts[STOCK_WRONG]} where stock is wrong, {counts[UNDECIDED]} undecided")
    if counts[BY_BUILD]:
        print(f"{options.target}: {counts[BY_BUILD]} more differ between the two builds with inlining off")
    return counts[WRONG] != 0 or counts[BY_BUILD] > MOST_BY_BUILD * options.blocks


if __name__ == "__main__":
    sys.exit(main())
