/* For s390x Linux.  A block makes a counted call, and stores through a pointer.  On one turn, that
   leads to the block's own next instruction, which must run as it has just been written.  Each of
   the copies has another such turn, around the one on which the call becomes hot.  Exits with the
   number of copies that ran stale code.  */

#define FIRST_TURN 80
#define COPIES 40
#define SYS_EXIT_GROUP 248

	.section .code, "awx"
	.global _start
_start:	lghi	%r2, 0

	.set	turn, FIRST_TURN
	.rept	COPIES
	lghi	%r3, turn
	larl	%r4, scratch
	larl	%r5, 2f
	j	1f
	.balign	4096
1:	aghi	%r3, -1
	locgre	%r4, %r5
	vavglb	%v0, %v0, %v1
	mvi	3(%r4), 0
2:	lghi	%r1, 1
	jne	1b
	agr	%r2, %r1
	.set	turn, turn + 1
	.endr

	svc	SYS_EXIT_GROUP

	.bss
	.balign	4096
scratch: .zero	4
