/* The inlined vrshl leaves the host's vector registers full, so that vhsub.s8 must spill.
   build: --target=armv8a-linux-gnueabihf -mfpu=neon -marm
   run: qemu-arm
   output: fde2472cf5612161 */
    .global _start
_start:
    adr r0, values
    vldm r0, {d0-d9}
    vldr d20, [r0]
    b 1f
1:  vrshl.s16 d0, d9, d9
    vmax.s32 d4, d0, d1
    vshl.s32 d16, d5, d4
    vhsub.s8 d0, d16, d0
    vhsub.s8 d0, d20, d16
    vmax.s32 d1, d1, d0
    vshl.s32 d5, d1, d4
    vhsub.s8 d1, d16, d1
    vmov d3, d0
    vrshl.s16 d0, d2, d5
    b 2f
2:  vpush {d3}
    mov r0, #1
    mov r1, sp
    mov r2, #8
    mov r7, #4
    svc 0
    mov r0, #0
    mov r7, #1
    svc 0
    .balign 8
values:
    .rept 10
    .byte 2, 0x14, 0x26, 0x38, 3, 0x52, 0x64, 0x76
    .endr
