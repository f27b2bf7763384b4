/* The additions become hot first, when the stride's register holds a value that would keep the
   store a call.  */

        .globl _start
_start:
        li s0, 100000
        li s2, 4
        addi sp, sp, -64
        vsetivli zero, 4, e32, m1, tu, mu
1:
        .rept 5
        vadd.vv v1, v1, v2, v0.t
        .endr
        slli s1, s2, 1
        vsse32.v v1, (sp), s1
        li s1, -1
        addi s0, s0, -1
        bnez s0, 1b
        li a0, 0
        li a7, 93
        ecall
