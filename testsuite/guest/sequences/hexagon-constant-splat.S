/* A constant that only the register allocator knows reaches our dup.
   build: --target=hexagon-unknown-linux-musl -mv68 -mhvx -G0
   run: qemu-hexagon
   output: 04040404030303030202020201010101 */
    .global _start
_start:
    r4 = ##buf
    r5 = ##0x01010101
    v1 = vsplat(r5)
    jump 1f
1:  r1 = ##0x01020304
    p0 = cmp.eq(r1, #0)
    if (!p0) r2 = #1
    v0.w = vmpyi(v1.w, r1.b)
    r1 = #0
    vmem(r4+#0) = v0
    r0 = #1
    r1 = r4
    r2 = #16
    r6 = #64
    trap0(#1)
    r0 = #0
    r6 = #93
    trap0(#1)
    .data
    .p2align 7
buf: .space 128
