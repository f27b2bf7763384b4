/* MIPS code whose blocks reach each of TCG's limits once their helpers are inlined. */
    .set noreorder
    .global __start
__start:
    li $8, 3
    fill.w $w1, $8
    lw $9, 0($sp)

    /* More ops than QEMU lets a block have. */
    .p2align 12
    .rept 60
    adds_s.h $w2, $w1, $w1
    subs_s.h $w5, $w2, $w1
    swl $8, -7($sp)
    .endr

    /* More temporaries. */
    .p2align 12
    .rept 250
    addv.b $w2, $w1, $w1
    ilvr.b $w5, $w2, $w1
    .endr

    li $4, 0
    li $2, 4001
    syscall
