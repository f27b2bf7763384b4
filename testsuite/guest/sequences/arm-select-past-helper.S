/* Without the call, the optimiser knows that q1 is all ones when the guest's own vbsl reads it.
   build: --target=armv8a-linux-gnueabihf -mfpu=neon -marm
   run: qemu-arm
   status: 245 */
    .global _start
_start:
    vmov.i8 q0, #0x0f
    vmov.i8 q2, #0x05
    b 1f
1:  vmov.i8 q1, #0xff
    asrs r2, r2, r0
    vbsl q0, q2, q1
    vmov.u8 r0, d0[0]
    mov r7, #1
    svc 0
