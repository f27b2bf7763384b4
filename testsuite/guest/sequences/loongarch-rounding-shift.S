/* A constant count is lost on its way to our dup, where extrl is a plain move, as on AArch64.
   build: --target=loongarch64-linux-gnu -mlsx
   run: qemu-loongarch64
   output: 08080808080808080808080808080808 */
    .global _start
_start:
    li.w $t0, 0x40
    vreplgr2vr.b $vr1, $t0
    b 1f
1:  vsrari.b $vr0, $vr1, 3
    la.local $a1, buf
    vst $vr0, $a1, 0
    li.w $a0, 1
    li.w $a2, 16
    li.w $a7, 64
    syscall 0
    li.w $a0, 0
    li.w $a7, 93
    syscall 0
    .data
    .p2align 4
buf: .space 16
