/* The two instructions of examples/riscv against plain C.  With BARE, it is the firmware of the
   machine "virt".  Its exit status says whether they agree.  */

enum
{
  TURNS = 100000,
  PIXEL_BITS = 16,
  BRIGHTEST = 0xffff
};

#define PIXEL_OP(FUNCTION, A, B)                                                                   \
  ({                                                                                               \
    unsigned long result;                                                                          \
    __asm__ volatile (".insn r CUSTOM_0, %3, 0, %0, %1, %2"                                        \
                      : "=r"(result)                                                               \
                      : "r"(A), "r"(B), "i"(FUNCTION));                                            \
    result;                                                                                        \
  })

static int
agrees (unsigned long a, unsigned long b)
{
  unsigned long distance = 0, sums = 0;

  for (unsigned at = 0; at < 8 * sizeof a; at += PIXEL_BITS)
    {
      const unsigned long x = a >> at & BRIGHTEST, y = b >> at & BRIGHTEST;
      distance += x > y ? x - y : y - x;
      sums |= (x + y > BRIGHTEST ? BRIGHTEST : x + y) << at;
    }
  return PIXEL_OP (0, a, b) == distance && PIXEL_OP (1, a, b) == sums;
}

__attribute__ ((used)) static void
run (void)
{
  unsigned long a = 1, b = 2, is_wrong = 0;

  for (int turn = 0; turn < TURNS; turn++)
    {
      a = a * 2654435761U + b;
      b = b * 40503 + (a >> 7);
      is_wrong |= !agrees (a, b);
    }
#ifdef BARE
  /* The machine's test device.  */
  *(volatile unsigned *)0x100000 = is_wrong ? 0x13333 : 0x5555;
#else
  __asm__ volatile ("mv a0, %0; li a7, 93; ecall" : : "r"(is_wrong) : "a0", "a7");
#endif
  for (;;)
    ;
}

__asm__ (".text\n.globl _start\n_start:\n"
#ifdef BARE
         "li sp, 0x80100000\n"
#endif
         "j run");
