/* Vectors of one 64-bit element, for which an AArch64 host has no DUP and no short constant.
   build: --target=riscv64-linux-gnu -march=rv64gcv
   run: qemu-riscv64 -cpu max
   status: 5 */

        .globl _start
_start:
        ld t0, 0(sp)
        vsetivli zero, 1, e64, m1, tu, mu
        vmv.v.i v1, 4
        vmset.m v0
        vxor.vx v1, v1, t0, v0.t
        li t1, 0x4000000000000000
        vxor.vx v1, v1, t1, v0.t
        vmv.x.s a0, v1
        li a7, 93
        ecall
