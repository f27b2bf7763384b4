/* The constants of this loop fill the host's registers, and each of its turns then spills temporaries that
   TCG itself has added.  That overflows the frame, in a block that cannot be shortened.
   build: --target=riscv64-linux-gnu -march=rv64gcv
   run: qemu-riscv64 -cpu max,vlen=1024
   status: 16 */
    .global _start
_start:
    li t0, 128
    vsetvli zero, t0, e64, m8, tu, mu
    j 1f
1:  vfclass.v v8, v16
    vmv.x.s a0, v8
    li a7, 93
    ecall
