/* The guest shifts an inlined helper's result right by 1.
   build: --target=armv7a-linux-gnueabihf
   run: qemu-arm
   status: 255 */
    .arch armv7-a
    .global _start
_start:
    ldr r2, =val
    ldr r1, [r2]
    mov r3, #31
    b 1f
1:  lsls r0, r1, r3
    lsr r0, r0, #1
    asr r0, r0, #23
    sxtb r0, r0
    lsr r0, r0, #24
    mov r7, #1
    svc 0
    .data
val: .word 1
