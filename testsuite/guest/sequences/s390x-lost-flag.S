/* cebr's helper sets a flag though it promises no effects; the call of vtm kept it alive.
   build: --target=s390x-linux-gnu -march=z14
   run: qemu-s390x
   status: 128 */
    .global _start
_start:
    llihh %r1, 0x7fa0
    ldgr %f0, %r1
    j 1f
1:  cebr %f0, %f0
    vtm %v1, %v2
    efpc %r2
    srl %r2, 16
    svc 1
