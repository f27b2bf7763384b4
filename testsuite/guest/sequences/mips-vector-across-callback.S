/* A plugin's conditional callback puts a label between the instructions.
   build: --target=mipsel-linux-gnu -march=mips32r5 -mmsa -mfp64 -mnan=2008 -mno-abicalls -G0
   run: qemu-mipsel -cpu P5600 -plugin tests/tcg/plugins/libinline.so
   status: 3 */
    .set noreorder
    .global __start
__start:
    lw $8, 0($sp) /* The plugin insists on one access. */
    li $8, 3
    fill.w $w1, $8
    li $8, 100
    fill.w $w3, $8
    b 1f
    nop
1:  adds_s.h $w2, $w1, $w1
    adds_s.h $w4, $w3, $w3
    subs_s.h $w5, $w2, $w1
    copy_s.w $4, $w5[0]
    li $2, 4001
    syscall
