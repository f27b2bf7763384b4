"""The parts that time guest programs against stock QEMU."""

from collections.abc import Iterator
from itertools import chain

from programs import EVERYDAY, everyday_command, guest_command
from project import output_of, qemu, script
from timing import Row, interleave, print_table

SIX_GUESTS = "x86_64 aarch64 arm ppc64le s390x mipsel"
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


def everyday_rows(flavour: str, guests: str) -> Iterator[Row]:
    stock, ours = qemu("stock", flavour), qemu("ours", flavour)
    for guest in guests.split():
        for program in EVERYDAY:
            yield interleave(f"{guest}/{program}", everyday_command(stock, guest, program), everyday_command(ours, guest, program))


def everyday() -> None:
    """Debian 13's interpreters, compiler and database"""
    print_table(everyday_rows("nine", "x86_64 aarch64 arm riscv64"))


def codecs() -> None:
    """Debian's SIMD codecs"""
    print_table(codec_set("avx", "nine"))
    print_table(rows("nine", "x86_64 x86_64:Nehalem", JPEG_AND_AV1))


def lto() -> None:
    """the codecs, with --enable-lto on both sides"""
    print_table(codec_set("lto-avx", "lto"))


def others() -> None:
    """three more codecs"""
    programs = "dwebp vpxdec flac"
    print_table(chain(rows("avx", "x86_64", programs), rows("nine", "x86_64:Nehalem arm aarch64", programs)))


def controls() -> None:
    """programs that use few helpers"""
    print_table(rows("nine", SIX_GUESTS, "lua sqlite xz"))
    print_table(rows("nine", SIX_GUESTS, "start-up translation", SHORT_RUN_ROUNDS))


def kernel_rows(stock_flavour: str, flavour: str, target: str, program: str, *options: str, hvx: bool = False) -> Iterator[Row]:
    """With no argument, a program of kernels lists them."""
    words = [*options, script("build-guests") / program]
    stock, ours = (folder / f"qemu-{target}" for folder in (qemu("stock", stock_flavour, target), qemu("ours", flavour, target)))
    for kernel in output_of(stock, *words).split():
        if kernel.startswith("hvx") == hvx:
            yield interleave(kernel, [stock, *words, kernel], [ours, *words, kernel])


def kernels() -> None:
    """Hexagon guest kernels"""
    for hvx in False, True:
        print_table(kernel_rows("hexagon", "hexagon", "hexagon", "kernels", hvx=hvx))


def idef() -> None:
    """the scalar ones, against idef-parser"""
    print_table(kernel_rows("nine", "hexagon", "hexagon", "kernels"))


def msa() -> None:
    """MIPS MSA guest kernels"""
    print_table(kernel_rows("nine", "nine", "mipsel", "msa-kernels", "-cpu", "P5600"))


def demo() -> None:
    """two Hexagon kernels, with inlining off and on"""
    for kernel in "fir_filter", "hvx_vdmpyhvsat":
        command = [qemu("ours", "hexagon") / "qemu-hexagon", script("build-guests") / "kernels", kernel]
        row = interleave(kernel, ["env", "HELPER2TCG=off", *command], ["env", "HELPER2TCG=", *command], rounds=3)
        print(f"{kernel}: same output, {row.seconds:.2f} s off, {row.seconds / row.ratio:.2f} s on: {row.ratio:.1f}x as fast")


PARTS = [everyday, codecs, lto, others, controls, kernels, idef, msa, demo]
