/* What a guest program needs of Linux when it has no library.  It starts in run ().  */

typedef unsigned long word;

#ifdef __s390x__
enum
{
  SYS_EXIT = 1,
  SYS_WRITE = 4,
  SYS_MPROTECT = 125,
  SYS_SIGACTION = 174,
  SYS_EXIT_GROUP = 248
};
#else
enum
{
  SYS_WRITE = 64,
  SYS_EXIT = 93,
  SYS_EXIT_GROUP = 94,
  SYS_SIGACTION = 134,
  SYS_PRCTL = 167,
  SYS_MUNMAP = 215,
  SYS_CLONE = 220,
  SYS_MMAP = 222,
  SYS_MPROTECT = 226,
  SYS_WAIT = 260
};
#endif

enum
{
  SIGILL = 4,
  SIGSEGV = 11,
  SIGCHLD = 17,
  SA_SIGINFO = 4,
  READ = 1,
  READ_WRITE = 3,
  READ_WRITE_EXECUTE = 7
};

#if defined __aarch64__
#define START "mov x0, sp\n b run"
#define ARGUMENT(N) "x" #N
#define CALL_NUMBER "x8"
#define JUMP_IF_ZERO "cbnz %0, 1f\n br %1\n1:"
#define SYSTEM_CALL "svc 0"
#elif defined __riscv
#define START "mv a0, sp\n j run"
#define ARGUMENT(N) "a" #N
#define CALL_NUMBER "a7"
#define SYSTEM_CALL "ecall"
#define JUMP_IF_ZERO "bnez %0, 1f\n jr %1\n1:"
#elif defined __hexagon__
#define START "r0 = r29\n r29 = and(r29, #-128)\n jump run"
#define ARGUMENT(N) "r" #N
#define CALL_NUMBER "r6"
#define SYSTEM_CALL "trap0(#1)"
#else
#define START "lgr %r2, %r15\n aghi %r15, -160\n jg run"
#define ARGUMENT(N) ARGUMENT_##N
#define ARGUMENT_0 "r2"
#define ARGUMENT_1 "r3"
#define ARGUMENT_2 "r4"
#define ARGUMENT_3 "r5"
#define ARGUMENT_4 "r6"
#define CALL_NUMBER "r1"
#define SYSTEM_CALL "svc 0"
#endif

struct arguments
{
  word count;
  const char *words[];
};

void run (const struct arguments *arguments);

__asm__ (".global _start\n_start:\n" START);

static word
system_call (word number, word a, word b, word c, word d)
{
  register word x8 __asm__ (CALL_NUMBER) = number, x0 __asm__ (ARGUMENT (0)) = a,
                           x1 __asm__ (ARGUMENT (1)) = b, x2 __asm__ (ARGUMENT (2)) = c,
                           x3 __asm__ (ARGUMENT (3)) = d, x4 __asm__ (ARGUMENT (4)) = 0;

  __asm__ volatile (SYSTEM_CALL
                    : "+r"(x0)
                    : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4)
                    : "memory");
  return x0;
}

#ifdef JUMP_IF_ZERO
static inline void
start_thread (void (*function) (void), word *stack_end)
{
  enum
  {
    AS_THREAD = 0x50f00
  };
  register word x8 __asm__ (CALL_NUMBER) = SYS_CLONE, x0 __asm__ (ARGUMENT (0)) = AS_THREAD,
                           x1 __asm__ (ARGUMENT (1)) = (word)stack_end;

  __asm__ volatile (SYSTEM_CALL "\n" JUMP_IF_ZERO
                    : "+r"(x0)
                    : "r"(function), "r"(x8), "r"(x1)
                    : "memory");
}
#endif

static void
print (const char *what, word number)
{
  char line[80];
  word length = 0;

  while (*what)
    line[length++] = *what++;
  line[length++] = ' ';
  for (word digit = 0; digit < 2 * sizeof number; digit++, number <<= 4)
    line[length++] = "0123456789abcdef"[number >> (8 * sizeof number - 4)];
  line[length++] = '\n';
  system_call (SYS_WRITE, 1, (word)line, length, 0);
}
