/* lar discards the flags' source before it faults, and only the call had put that in memory.
   The handler exits with the zero flag that it is shown.  Where lar does not fault, it clears that.
   build: --target=x86_64-linux-gnu
   run: qemu-x86_64 -cpu max
   status: 0 */
    .set SIGSEGV, 11
    .set SA_SIGINFO_RESTORER, 0x04000004
    .set CONTEXT_FLAGS, 176
    .global _start
_start:
    mov $13, %eax
    mov $SIGSEGV, %edi
    mov $action, %esi
    xor %edx, %edx
    mov $8, %r10d
    syscall
    mov $0x0c, %ecx
    mov $1, %ebx
    xor %eax, %eax
    jmp 1f
1:  cmp %bl, %al
    punpcklbw %xmm1, %xmm0
    lar %cx, %ecx
    setz %al
    movzbl %al, %edi
    jmp 2f
handler:
    mov CONTEXT_FLAGS(%rdx), %edi
    and $0x40, %edi
2:  mov $60, %eax
    syscall
    .data
action: .quad handler, SA_SIGINFO_RESTORER, handler, 0
