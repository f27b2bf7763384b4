/* For a MIPS Malta board with no operating system: prints a checksum that helpers compute, with
   vectors and with stores through the soft MMU, and resets.  With WAITS, it then adds to the
   checksum and prints it again for each character that it reads.  */

#include <msa.h>

#define SERIAL_PORT ((volatile char *)0xb80003f8)
#define RESET_REGISTER ((volatile unsigned *)0xbf000500)

enum
{
  RESET_COMMAND = 0x42,
  LINE_STATUS = 5,
  HAS_INPUT = 1,
  ROUNDS = 30000,
  LATER_CALLS = 100
};

/* Turns on the FPU, its 64-bit registers and MSA.  */
__asm__ (".global __start\n__start:\n"
         "mfc0 $8, $12\n lui $9, 0x2400\n or $8, $9\n mtc0 $8, $12\n"
         "mfc0 $8, $16, 5\n lui $9, 0x0800\n or $8, $9\n mtc0 $8, $16, 5\n ehb\n"
         "lui $sp, 0x8080\n j run\n");

static volatile struct __attribute__ ((packed))
{
  char padding;
  unsigned word;
} unaligned;

static unsigned
mix (unsigned checksum)
{
  return checksum * 31 + unaligned.word;
}

static unsigned __attribute__ ((noinline))
mix_many (unsigned checksum, unsigned count)
{
  unsigned (*volatile callee) (unsigned) = mix;

  while (count--)
    checksum = callee (checksum);
  return checksum;
}

static void
print (unsigned checksum)
{
  for (int digit = 0; digit < 8; digit++, checksum <<= 4)
    *SERIAL_PORT = "0123456789abcdef"[checksum >> 28];
  *SERIAL_PORT = '\n';
}

void
run (void)
{
  v8i16 sum = __msa_fill_h (1), step = { 3, -5, 700, -1100, 13000, -17000, 19, 23 };
  unsigned checksum = 0;

  for (unsigned round = 0; round < ROUNDS; round++)
    {
      sum = __msa_ilvr_h (__msa_adds_s_h (sum, step), __msa_mulv_h (sum, step));
      step = __msa_subs_s_h (step, __msa_srai_h (sum, 3));
      __asm__ ("swl %1, 4(%0)\n swr %1, 1(%0)"
               :
               : "r"(&unaligned), "r"(__msa_copy_s_w ((v4i32)sum, 1) + round)
               : "memory");
      checksum = mix_many (checksum, 1);
    }
  print (checksum);
#ifdef WAITS
  for (;;)
    if (SERIAL_PORT[LINE_STATUS] & HAS_INPUT)
      print (checksum = mix_many (checksum + *SERIAL_PORT, LATER_CALLS));
#endif
  *RESET_REGISTER = RESET_COMMAND;
  for (;;)
    ;
}
