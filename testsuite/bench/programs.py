"""Debian's programs as guests. As a command, with QEMU_BUILD GUEST PROGRAM, prints the words that run one, each ended by a NUL."""

import platform
import subprocess
import sys
from functools import cache
from pathlib import Path

from project import COMPILER, TOP, Command, cache_folder, say, script

SCRIPTS = TOP / "testsuite/bench"
SMALL_PICTURE_BYTES = 1500000

# Each is split into words before {inputs} and {scripts} are filled in.
PROGRAMS = {
    "cjpeg": "cjpeg -quality 90 {inputs}/picture.ppm",
    "djpeg": "djpeg {inputs}/picture.jpg",
    "dav1d": "dav1d -q --threads 1 -i {inputs}/video.ivf --muxer yuv -o -",
    "dwebp": "dwebp -quiet {inputs}/picture.webp -ppm -o -",
    "vpxdec": "vpxdec --i420 -t 1 -o - {inputs}/video.vp9",
    "flac": "flac -s -c {inputs}/sound.wav",
    "lua": "lua5.4 {scripts}/control.lua",
    "sqlite": "sqlite3 -init {scripts}/control.sql :memory: .quit",
    "xz": "xz -T1 -2 -c {inputs}/small.ppm",
    "xz-threads": "xz -T2 --block-size=200000 -1 -c {inputs}/small.ppm",
    "start-up": "lua5.4 -v",
    "translation": "sqlite3 -init {scripts}/translation.sql :memory: .quit",
}

# From Debian 13.  A name is a pattern below usr/.
EVERYDAY = {
    "python": "bin/python3 -S -B {scripts}/work.py",
    "perl": "bin/perl {scripts}/work.pl",
    "bash": "bin/bash {scripts}/work.sh",
    "cc1": "libexec/gcc/*/14/cc1 -quiet -O2 -nostdinc {scripts}/work.i -o -",
    "sqlite": "bin/sqlite3 -init {scripts}/work.sql :memory: .quit",
    "lua": "bin/lua5.4 {scripts}/work.lua",
}

# From Debian 13 too.
KEY = "0123456789abcdef" * 4
VECTOR_PACKAGES = ("dav1d", "libjpeg-turbo-progs", "openssl")
VECTOR_PROGRAMS = {
    "dav1d": PROGRAMS["dav1d"],
    "djpeg": PROGRAMS["djpeg"],
    "sha256": "openssl dgst -sha256 {inputs}/large.bin",
    "chacha20": f"openssl enc -chacha20 -K {KEY} -iv {KEY[:32]} -in {{inputs}}/large.bin",
}

ENCODERS = [
    "cjpeg -quality 90 -outfile picture.jpg picture.ppm",
    "cwebp -quiet -q 85 picture.ppm -o picture.webp",
    "SvtAv1EncApp --preset 8 --crf 30 -i video.y4m -b video.ivf",
    "vpxenc -q --codec=vp9 --good --cpu-used=4 --passes=1 --target-bitrate=800 --ivf -o video.vp9 video.y4m",
]


def library_path(root: Path) -> str:
    return ":".join(str(folder) for pattern in ("lib/*-linux-gnu*", "usr/lib/*-linux-gnu*") for folder in root.glob(pattern))


@cache
def make_inputs(emulators: Path) -> Path:
    """Encodes them once, with the x86-64 programs."""
    inputs = cache_folder() / "inputs"
    if (inputs / "made").exists() and (inputs / "large.bin").exists():
        return inputs
    say("making the programs' inputs")
    inputs.mkdir(parents=True, exist_ok=True)
    subprocess.run([COMPILER, "-O2", SCRIPTS / "make-input.c", "-o", inputs / "make-input"], check=True)
    for name in "picture.ppm", "video.y4m", "sound.wav":
        (inputs / name).write_bytes(subprocess.check_output([inputs / "make-input", Path(name).stem]))
    (inputs / "small.ppm").write_bytes((inputs / "picture.ppm").read_bytes()[:SMALL_PICTURE_BYTES])
    (inputs / "large.bin").write_bytes(3 * (inputs / "picture.ppm").read_bytes())

    root = script("get-sysroot", "x86_64")
    emulator = [] if platform.machine() == "x86_64" else [emulators / "qemu-x86_64"]
    for program, *arguments in map(str.split, ENCODERS):
        loader = [root / "lib64/ld-linux-x86-64.so.2", "--library-path", library_path(root)]
        subprocess.run([*emulator, *loader, root / "usr/bin" / program, *arguments], cwd=inputs, capture_output=True, check=True)
    (inputs / "made").touch()
    return inputs


def emulator_command(emulators: Path, guest: str, root: Path) -> Command:
    """GUEST is TARGET or TARGET:CPU."""
    target, _, cpu = guest.partition(":")
    return [emulators / f"qemu-{target}", "-L", root, "-E", f"LD_LIBRARY_PATH={library_path(root)}", *(["-cpu", cpu] if cpu else [])]


def everyday_command(emulators: Path, guest: str, program: str, folder: str = "everyday") -> Command:
    root = script("get-sysroot", "--everyday", guest.partition(":")[0])
    pattern, *arguments = (word.format(scripts=SCRIPTS / folder) for word in EVERYDAY[program].split())
    return [*emulator_command(emulators, guest, root), next(root.glob(f"usr/{pattern}")), *arguments]


def command_in(root: Path, emulators: Path, guest: str, words: str) -> Command:
    name, *arguments = (word.format(inputs=make_inputs(emulators), scripts=SCRIPTS) for word in words.split())
    return [*emulator_command(emulators, guest, root), root / "usr/bin" / name, *arguments]


def guest_command(emulators: Path, guest: str, program: str) -> Command:
    return command_in(script("get-sysroot", guest.partition(":")[0]), emulators, guest, PROGRAMS[program])


def vector_command(emulators: Path, guest: str, program: str) -> Command:
    return command_in(script("get-sysroot", "--everyday", guest, *VECTOR_PACKAGES), emulators, guest, VECTOR_PROGRAMS[program])


if __name__ == "__main__":
    print(*guest_command(Path(sys.argv[1]), *sys.argv[2:]), sep="\0", end="\0")
