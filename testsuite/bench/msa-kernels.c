/* Guest kernels for MIPS MSA, with no C library.  With no argument, it lists them.  */

#include <stdint.h>

typedef signed char bytes __attribute__ ((vector_size (16)));
typedef unsigned char unsigned_bytes __attribute__ ((vector_size (16)));
typedef short halves __attribute__ ((vector_size (16)));
typedef unsigned short unsigned_halves __attribute__ ((vector_size (16)));
typedef int words __attribute__ ((vector_size (16)));

enum
{
  COUNT = 256,
  TURNS = 60000,
  SYSTEM_EXIT = 4001,
  SYSTEM_WRITE = 4004
};

static words data[COUNT];

#define MSA(NAME) __builtin_msa_##NAME
#define DEFINE_KERNEL(NAME, TYPE, SUM_TYPE, STEP)                                                  \
  static words NAME (words seed)                                                                   \
  {                                                                                                \
    const TYPE b = (TYPE)seed;                                                                     \
    SUM_TYPE sum = (SUM_TYPE)data[0];                                                              \
    for (int i = 0; i < COUNT; i++)                                                                \
      {                                                                                            \
        const TYPE a = (TYPE)data[i];                                                              \
        sum = STEP;                                                                                \
      }                                                                                            \
    return seed + (words)sum;                                                                      \
  }

DEFINE_KERNEL (msa_differences, unsigned_bytes, unsigned_halves,
               sum + MSA (hadd_u_h) (MSA (asub_u_b) (a, b), MSA (aver_u_b) (a, b)))
DEFINE_KERNEL (msa_dot_product, halves, words, MSA (dpadd_s_w) (sum, a, b))
DEFINE_KERNEL (msa_mix, halves, halves, MSA (adds_s_h) (MSA (srai_h) (sum, 1), MSA (mulv_h) (a, b)))
DEFINE_KERNEL (msa_clamp, bytes, bytes, sum + MSA (min_s_b) (MSA (max_s_b) (a, sum), b))
DEFINE_KERNEL (msa_interleave, bytes, bytes,
               MSA (pckev_b) (MSA (ilvr_b) (a, b) + MSA (ilvl_b) (a, b), sum + a))

static const struct
{
  const char *name;
  words (*run) (words);
} kernels[] = {
  { "msa_differences", msa_differences },
  { "msa_dot_product", msa_dot_product },
  { "msa_mix", msa_mix },
  { "msa_clamp", msa_clamp },
  { "msa_interleave", msa_interleave },
};

static void
system_call (long number, long first, const void *second, long third)
{
  register long v0 __asm__ ("$2") = number, a0 __asm__ ("$4") = first, a2 __asm__ ("$6") = third;
  register const void *a1 __asm__ ("$5") = second;

  __asm__ volatile ("syscall" : "+r"(v0) : "r"(a0), "r"(a1), "r"(a2) : "$7", "memory");
}

static int
same_text (const char *a, const char *b)
{
  return *a == *b && (!*a || same_text (a + 1, b + 1));
}

static void __attribute__ ((used))
run (char **stack)
{
  const char *wanted = stack[2];
  words state = { 1, 2, 3, 4 };

  for (int i = 0; i < COUNT; i++)
    data[i] = state = state * 1664525 + 1013904223;
  for (unsigned i = 0; i < sizeof kernels / sizeof *kernels; i++)
    if (!wanted)
      {
        for (const char *c = kernels[i].name; *c; c++)
          system_call (SYSTEM_WRITE, 1, c, 1);
        system_call (SYSTEM_WRITE, 1, "\n", 1);
      }
    else if (same_text (wanted, kernels[i].name))
      {
        for (int turn = 0; turn < TURNS; turn++)
          state = kernels[i].run (state);
        system_call (SYSTEM_WRITE, 1, &state, sizeof state);
      }
  system_call (SYSTEM_EXIT, 0, 0, 0);
}

__asm__ (".globl __start\n__start: move $4, $sp\n addiu $sp, $sp, -32\n jal run\n nop");
