/* An inlined shift by a register that the block has set to 1.
   build: --target=armv7a-linux-gnueabihf
   run: qemu-arm
   status: 255 */
    .arch armv7-a
    .global _start
_start:
    mov r1, #0x80000000
    b 1f
1:  mov r3, #1
    lsrs r0, r1, r3
    asr r0, r0, #23
    sxtb r0, r0
    lsr r0, r0, #24
    mov r7, #1
    svc 0
