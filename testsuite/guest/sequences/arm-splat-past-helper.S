/* Without the call that flushed r1, the guest's own vdup.8 must still repeat it.
   build: --target=armv8a-linux-gnueabihf -mfpu=neon -marm
   run: qemu-arm
   status: 1 */
    .global _start
_start:
    mov r1, #1
    asrs r2, r2, r0
    mov r0, #0
    cmp r0, #1
    moveq r3, #1
    vdup.8 q2, r1
    mov r1, #0
    vmov.u8 r0, d4[1]
    mov r7, #1
    svc 0
