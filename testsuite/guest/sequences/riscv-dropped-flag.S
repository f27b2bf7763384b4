/* Stock QEMU drops the first froundnx and its flag, since nothing reads its result.  So must we, though
   the label of fround's inlined test would keep it alive.
   build: --target=riscv64-linux-gnu -march=rv64gc_zfa
   run: qemu-riscv64 -cpu max
   status: 0 */
    .global _start
_start:
    fli.d f2, 1.5
    j 1f
1:  froundnx.d f0, f2, rne
    fround.s f0, f1, rne
    frflags a0
    li a7, 93
    ecall
