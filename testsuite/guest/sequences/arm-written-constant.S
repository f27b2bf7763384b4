/* The front end masks the constant 31 in place, and the inlined shift needs that number too.
   build: --target=thumbv7em-linux-gnueabi -mthumb
   run: qemu-arm -cpu cortex-m55
   status: 2 */
    .syntax unified
    .global _start
    .thumb_func
_start:
    movs r1, #1
    movs r2, #1
    b 1f
1:  .inst.w 0xf2400d1f /* movw sp, #31 */
    mov sp, r3
    lsls r1, r1, r2
    mov r0, r1
    movs r7, #1
    svc 0
