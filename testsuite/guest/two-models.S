/* For QEMU's sifive_u board, whose first CPU is of another model than the rest.  Each runs the same
   hot calls, of a function that counts if the CPU has floating point.  The first then prints a
   digit for each of two CPUs, 0 if none of its calls counted and 1 if all did, and resets.  */

#define TURNS 100000
#define SERIAL_PORT 0x10010000
#define GPIO 0x10060000
#define GPIO_OUTPUT_ENABLE 8
#define GPIO_OUTPUT 12
#define RESET_PIN (1 << 10)
#define FLOATING_POINT_BIT 5

        .global _start
_start: li s0, TURNS
        li s1, 0
        la s2, count
1:      jalr s2
        addi s0, s0, -1
        bnez s0, 1b

        li t0, TURNS
        sltu t1, zero, s1
        remu t2, s1, t0
        add s1, t1, t2
        addi s1, s1, '0'
        la t0, second_digit
        csrr t1, mhartid
        beqz t1, 3f
        sw s1, (t0)
2:      wfi
        j 2b

3:      lw t1, (t0)
        beqz t1, 3b
        li t0, SERIAL_PORT
        sw s1, (t0)
        sw t1, (t0)
        li t0, GPIO
        li t1, RESET_PIN
        sw t1, GPIO_OUTPUT(t0)
        sw t1, GPIO_OUTPUT_ENABLE(t0)
        sw zero, GPIO_OUTPUT(t0)
        j 2b

count:  csrr t0, misa
        srli t0, t0, FLOATING_POINT_BIT
        andi t0, t0, 1
        add s1, s1, t0
        ret

        .balign 4096
second_digit:
        .word 0
