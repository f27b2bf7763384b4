/* For AArch64 or RISC-V Linux with no library: makes its indirect calls and its pointer signing
   hot, then changes what they depend on, and prints what it sees.  With an argument, it stops for a
   debugger once it is hot.  */

#include "linux.h"

typedef word function (word);

enum
{
  HOT_TURNS = 20000,
  NEW_BLOCKS = 6000,
  PAGE = 4096,
  THREADS = 3,
  STACK_WORDS = 2048,

  SET_VECTOR_LENGTH = 50,
  RESET_KEYS = 54
};

/* CONTEXT_LINK and CONTEXT_PC are words of a signal's context.  */
#ifdef __aarch64__
#define TRAP "brk 0"
#define SYNCHRONISE "dc cvau, %0\n dsb ish\n ic ivau, %0\n dsb ish\n isb"
#define SIGN "pacia %0, %1"
#define AUTHENTICATE "autia %0, %1"
#define ADD_TO_ARGUMENT(N) (0x91000000 | (N) << 10)
#define RETURN 0xd65f03c0
#define SET_MODE(IS_WIDE) system_call (SYS_PRCTL, SET_VECTOR_LENGTH, (IS_WIDE) ? 32 : 16, 0, 0)
#define USE_MODE ".arch_extension sve\n incb %0"
#define CONTEXT_LINK 53
#define CONTEXT_PC 55
#else
#define TRAP "ebreak"
#define SYNCHRONISE "fence.i"
#define SIGN ""
#define AUTHENTICATE ""
#define ADD_TO_ARGUMENT(N) (0x00050513 | (N) << 20)
#define RETURN 0x00008067
#define VECTOR(TEXT) ".option arch, +v\n" TEXT
#define SET_MODE(IS_WIDE)                                                                          \
  __asm__ volatile (VECTOR ("vsetvl zero, %0, %1") : : "r"(1), "r"((IS_WIDE) ? 3 << 3 : 0))
#define USE_MODE VECTOR ("vmv.s.x v1, %0\n vmv.x.s %0, v1")
#define CONTEXT_LINK 23
#define CONTEXT_PC 22
#endif

static unsigned code[PAGE / 4] __attribute__ ((aligned (PAGE)));
static word signals;

/* Returns from the function that faulted.  */
static void
on_signal (word number, const void *information, word *context)
{
  signals += number;
  context[CONTEXT_PC] = context[CONTEXT_LINK];
}

static word __attribute__ ((noinline))
sign (word pointer)
{
  __asm__ volatile (SIGN : "+r"(pointer) : "r"(1UL));
  return pointer;
}

static word __attribute__ ((noinline))
authenticate (word pointer)
{
  __asm__ volatile (AUTHENTICATE : "+r"(pointer) : "r"(1UL));
  return pointer;
}

static word __attribute__ ((noinline))
sign_many (word half)
{
  word sum = 0;

  for (word pointer = half; pointer < half + HOT_TURNS; pointer++)
    sum = sum * 3 + sign (pointer) + authenticate (sign (pointer));
  return sum;
}

static void
write_code (unsigned addend)
{
  code[0] = ADD_TO_ARGUMENT (addend);
  code[1] = RETURN;
  __asm__ volatile (SYNCHRONISE : : "r"(code) : "memory");
}

static word __attribute__ ((noinline))
call_many (word turns)
{
  function *volatile callee = (function *)code;
  word sum = 0;

  while (turns--)
    sum = callee (sum);
  return sum;
}

/* QEMU translates this anew for each mode.  */
static word
use_mode (word number)
{
  __asm__ volatile (USE_MODE : "+r"(number));
  return number + 3;
}

static word __attribute__ ((noinline))
call_in_mode (word turns)
{
  function *volatile callee = use_mode;
  word sum = 0;

  while (turns--)
    sum = callee (sum);
  return sum;
}

/* With a small code buffer, this fills it while the caller is hot.  */
static word
translate_many (void)
{
  word sum = 0;

  for (unsigned turn = 0; turn < NEW_BLOCKS; turn++)
    {
      write_code (turn % 1000);
      sum += call_many (10);
    }
  return sum;
}

static word thread_sum, threads_done;

static void
run_thread (void)
{
  __atomic_fetch_add (&thread_sum, sign_many (1UL << 40) + call_many (20 * HOT_TURNS),
                      __ATOMIC_RELAXED);
  __atomic_fetch_add (&threads_done, 1, __ATOMIC_RELEASE);
  system_call (SYS_EXIT, 0, 0, 0, 0);
}

static void
run_threads (void)
{
  static word stacks[THREADS][STACK_WORDS] __attribute__ ((aligned (16)));

  for (int n = 0; n < THREADS; n++)
    start_thread (run_thread, &stacks[n][STACK_WORDS]);
  while (__atomic_load_n (&threads_done, __ATOMIC_ACQUIRE) < THREADS)
    call_many (1);
  print ("threads", thread_sum);
}

void
run (const struct arguments *arguments)
{
  const word action[] = { (word)on_signal, SA_SIGINFO, 0, 0 };

  system_call (SYS_SIGACTION, SIGILL, (word)action, 0, sizeof (word));
  system_call (SYS_SIGACTION, SIGSEGV, (word)action, 0, sizeof (word));
  system_call (SYS_MPROTECT, (word)code, PAGE, READ_WRITE_EXECUTE, 0);
  write_code (1);
  print ("calls", call_many (HOT_TURNS));
  if (arguments->count > 1)
    __asm__ volatile (TRAP);
  print ("calls again", call_many (HOT_TURNS));
  write_code (2);
  print ("rewritten", call_many (HOT_TURNS));
  system_call (SYS_MPROTECT, (word)code, PAGE, READ_WRITE, 0);
  print ("not executable", call_many (3) + signals);
  system_call (SYS_MPROTECT, (word)code, PAGE, READ_WRITE_EXECUTE, 0);

  print ("many translations", translate_many ());
  for (int turn = 0; turn < 4; turn++)
    {
      SET_MODE (turn % 2);
      print ("in one mode, then the other", call_in_mode (turn ? 100 : HOT_TURNS));
    }

  print ("signed", sign_many (0));
  const word old_pointer = sign (PAGE);
  system_call (SYS_PRCTL, RESET_KEYS, 0, 0, 0);
  print ("with new keys", sign_many (0));
  print ("failed authentication", authenticate (old_pointer ^ 1UL << 50));
  print ("signals", signals);
  for (int turn = 0; turn < 8; turn++)
    print ("in one half of the address space, then the other",
           sign_many (turn % 2 ? 0 : -2UL * HOT_TURNS) + sign_many (turn % 2 ? 0 : -PAGE * 99UL));

  if (system_call (SYS_CLONE, SIGCHLD, 0, 0, 0) == 0)
    {
      write_code (3);
      print ("child", call_many (HOT_TURNS) + sign_many (0));
      system_call (SYS_EXIT_GROUP, 0, 0, 0, 0);
    }
  system_call (SYS_WAIT, -1, 0, 0, 0);
  run_threads ();
  system_call (SYS_EXIT_GROUP, 0, 0, 0, 0);
}
