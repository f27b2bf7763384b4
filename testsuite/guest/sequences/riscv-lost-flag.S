/* froundnx's helper sets the inexact flag though it promises no effects.  Its result is overwritten,
   but the call that sets fadd's rounding mode kept it alive.
   build: --target=riscv64-linux-gnu -march=rv64gc_zfa
   run: qemu-riscv64 -cpu max
   status: 1 */
    .global _start
_start:
    fli.d f2, 1.5
    fmv.d.x f1, x0
    j 1f
1:  froundnx.d f0, f2, rdn
    fadd.d f0, f1, f1, rtz
    frflags a0
    li a7, 93
    ecall
