"""Where things are, and the scripts that fetch and build them."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
BUILD = (TOP / os.environ.get("BUILD", "build")).resolve()
RESULTS = BUILD / "bench"
COMPILER = os.environ.get("CC", "gcc")
WRAPPER = BUILD / "helper2tcg-cc"
PLUGIN = f"-fplugin={BUILD}/helper2tcg.so"

Command = list[str | Path]


def output_of(*command: str | Path, **options) -> str:
    """Its standard output. A failure ends this program."""
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False, **options)
    if result.returncode:
        sys.exit(f"bench: {' '.join(map(str, command))} failed")
    return result.stdout.strip()


@cache
def script(name: str, *arguments: str | Path) -> Path:
    """The path that one of the scripts prints."""
    return Path(output_of(TOP / "scripts" / name, *arguments))


def from_library(*words: str | Path) -> str:
    """What a command prints that uses scripts/lib.sh or scripts/kernels.sh."""
    return output_of("bash", "-ec", '. "$0/lib.sh"; . "$0/kernels.sh"; "$@"', TOP / "scripts", *words)


def cache_folder() -> Path:
    return Path(from_library("printenv", "cache"))


def qemu(side: str, flavour: str, *targets: str) -> Path:
    return script("build-qemu", side, flavour, *targets)


def say(text: str) -> None:
    print(f"== {text}", file=sys.stderr, flush=True)
