/* For MIPS Linux with no library: a JIT that keeps writing short runs of vector code, and runs each
   as often as its argument says.  */

enum
{
  PAGE = 4096,
  INSTRUCTIONS = 24,
  REWRITES = 8000,
  SYS_EXIT = 4001,
  SYS_MPROTECT = 4125,
  READ_WRITE_EXECUTE = 7,
  ADDS_S_H = 0x79200010,
  AVER_U_B = 0x7b800010,
  RETURN = 0x03e00008
};

static volatile unsigned code[PAGE / 4] __attribute__ ((aligned (PAGE)));

__asm__ (".global __start\n__start:\n lw $4, 8($sp)\n j run\n");

static void
system_call (long number, long a, long b, long c)
{
  register long v0 __asm__ ("$2") = number, a0 __asm__ ("$4") = a, a1 __asm__ ("$5") = b,
                           a2 __asm__ ("$6") = c;

  __asm__ volatile ("syscall" : "+r"(v0) : "r"(a0), "r"(a1), "r"(a2) : "$7", "memory");
}

void
run (const char *argument)
{
  unsigned runs = 0;

  while (*argument)
    runs = 10 * runs + *argument++ - '0';
  system_call (SYS_MPROTECT, (long)code, PAGE, READ_WRITE_EXECUTE);
  for (unsigned turn = 0; turn < REWRITES; turn++)
    {
      for (unsigned n = 0; n < INSTRUCTIONS; n++)
        code[n]
            = (n % 2 ? ADDS_S_H : AVER_U_B) | (turn + n) % 8 << 16 | n % 8 << 11 | (n + 1) % 8 << 6;
      code[INSTRUCTIONS] = RETURN;
      for (unsigned n = 0; n < runs; n++)
        ((void (*) (void))code) ();
    }
  system_call (SYS_EXIT, 0, 0, 0);
}
