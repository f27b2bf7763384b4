/* The parts of libc.h that need Hexagon's registers.  */

#define SYS_CLONE 220
/* CLONE_VM, FS, FILES, SIGHAND, THREAD and SYSVSEM.  */
#define THREAD_FLAGS 0x50f00
#define STACK_BYTES 65536

	.text
	.globl _start, system_call, start_thread, setjmp, longjmp
_start:
	r0 = memw(r29)
	r1 = add(r29, #4)
	r29 = and(r29, #-128)
	call main
	call exit

system_call:
	r6 = r4
	trap0(#1)
	jumpr r31

/* The thread's stack is the start of its struct.  */
start_thread:
	r8 = r0
	r9 = r1
	r1 = add(r0, ##STACK_BYTES)
	r0 = ##THREAD_FLAGS
	r6 = #SYS_CLONE
	trap0(#1)
	p0 = cmp.eq(r0, #0)
	if (!p0) jumpr r31
	r0 = r8
	callr r9

setjmp:
	memd(r0 + #0) = r17:16
	memd(r0 + #8) = r19:18
	memd(r0 + #16) = r21:20
	memd(r0 + #24) = r23:22
	memd(r0 + #32) = r25:24
	memd(r0 + #40) = r27:26
	memd(r0 + #48) = r29:28
	memd(r0 + #56) = r31:30
	r0 = #0
	jumpr r31

longjmp:
	r17:16 = memd(r0 + #0)
	r19:18 = memd(r0 + #8)
	r21:20 = memd(r0 + #16)
	r23:22 = memd(r0 + #24)
	r25:24 = memd(r0 + #32)
	r27:26 = memd(r0 + #40)
	r29:28 = memd(r0 + #48)
	r31:30 = memd(r0 + #56)
	r0 = r1
	jumpr r31
