/* A load that faults must report its own packet, with the writes before it done and its destination
 * untouched.  */

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

/* Hexagon's struct ucontext, in words.  */
enum
{
  CONTEXT_REGISTERS = 6,
  CONTEXT_PC = 41
};

extern const char faulting_packet[];
static jmp_buf resume;
static uint32_t seen_pc, seen_r16, seen_r17;

static void
handle_fault (int number, siginfo_t *info, void *context)
{
  const uint32_t *registers = (const uint32_t *)context + CONTEXT_REGISTERS;

  (void)info;
  seen_r16 = registers[16];
  seen_r17 = registers[17];
  for (int i = 32; i <= CONTEXT_PC + 2; i++)
    seen_pc |= registers[i] == (uint32_t)faulting_packet;
  longjmp (resume, number);
}

int
main (void)
{
  const struct sigaction action = { .sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO };

  sigaction (SIGSEGV, &action, NULL);
  if (setjmp (resume) == 0)
    __asm__ volatile (
        "r16 = #5\n r17 = #6\n r18 = #0\n r16 = add(r16, r17)\n"
        ".globl faulting_packet\n faulting_packet:\n r17 = memw(r18 + #8)\n r16 = #0\n" ::
            : "r16", "r17", "r18");
  printf ("%x %x %x\n", seen_pc, seen_r16, seen_r17);
  return seen_r16 != 11 || seen_r17 != 6;
}
