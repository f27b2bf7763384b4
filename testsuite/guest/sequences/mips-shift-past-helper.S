/* subv.d never touches $4, but its call made the optimiser forget $4's sign bits.
   build: --target=mipsel-linux-gnu -march=mips32r5 -mmsa -mfp64 -mnan=2008 -mno-abicalls -fno-pic -Wl,-e,_start
   run: qemu-mipsel -cpu P5600
   status: 255 */
    .global _start
_start:
    li $4, 0xf5
    b 1f
1:  seb $4, $4
    subv.d $w5, $w5, $w4
    srl $4, $4, 1
    sra $4, $4, 1
    seb $4, $4
    srl $4, $4, 24
    li $2, 4001
    syscall
