/* The label of an inlined cold path is folded away, before the guest's own splat.
   build: --target=riscv64-linux-gnu -march=rv64gcv_zfa_zbb_zbc
   run: qemu-riscv64 -cpu max
   status: 40 */
    .global _start
_start:
    vsetivli x0, 4, e32, m1, ta, ma
    j 1f
1:  li a1, 40
    fcvt.w.s a2, f9, rtz
    vmv.v.x v9, a1
    li a1, 0
    j 2f
2:  vslidedown.vi v8, v9, 1
    vmv.x.s a0, v8
    li a7, 93
    ecall
