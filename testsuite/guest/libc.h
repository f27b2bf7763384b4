/* Just enough of a C library for QEMU's Hexagon tests and our kernels.  It stands in for every
 * standard header.  */

#ifndef GUEST_LIBC_H
#define GUEST_LIBC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum
{
  EXIT_SUCCESS,
  EXIT_FAILURE
};
enum
{
  SIGILL = 4,
  SIGBUS = 7,
  SIGUSR1 = 10,
  SIGSEGV = 11,
  SA_SIGINFO = 4,
  SIGEV_SIGNAL = 0,
  CLOCK_REALTIME = 0
};

#define SIG_DFL NULL
#define PRIx32 "x"
#define PRIx64 "llx"
#define stderr NULL
#define fprintf(STREAM, ...) printf (__VA_ARGS__)
#define perror puts
#define _exit exit
#define abort() exit (EXIT_FAILURE)
#define assert(CONDITION) ((CONDITION) ? (void)0 : abort ())
#define sigsetjmp(BUFFER, SAVE_MASK) setjmp (BUFFER)
#define siglongjmp longjmp
#define sigemptyset(SET) (*(SET) = (sigset_t){ { 0 } })

typedef struct
{
  uint32_t words[2];
} sigset_t;
typedef struct
{
  int si_signo;
} siginfo_t;
typedef struct
{
  uint32_t flags, link, stack[3], padding;
  struct
  {
    uint32_t r0, between[41], pc;
  } uc_mcontext;
} ucontext_t;
typedef uint64_t jmp_buf[8], sigjmp_buf[8];
typedef int timer_t, sig_atomic_t;
typedef struct thread *pthread_t;

struct sigaction
{
  union
  {
    void (*sa_handler) (int);
    void (*sa_sigaction) (int, siginfo_t *, void *);
  };
  unsigned sa_flags;
  sigset_t sa_mask;
};

struct sigevent
{
  union
  {
    void *sival_ptr;
  } sigev_value;
  int sigev_signo, sigev_notify, rest[13];
};

struct itimerspec
{
  struct
  {
    long tv_sec, tv_nsec;
  } it_interval, it_value;
};

void exit (int status) __attribute__ ((noreturn));
int puts (const char *text);
int printf (const char *format, ...);
int strcmp (const char *a, const char *b);
void *memcpy (void *to, const void *from, size_t size);
void *memset (void *to, int byte, size_t size);
int memcmp (const void *a, const void *b, size_t size);
int setjmp (jmp_buf buffer) __attribute__ ((returns_twice));
void longjmp (jmp_buf buffer, int value) __attribute__ ((noreturn));
int sigaction (int number, const struct sigaction *action, struct sigaction *old);
int timer_create (int clock, struct sigevent *event, timer_t *timer);
int timer_settime (timer_t timer, int flags, const struct itimerspec *value,
                   struct itimerspec *old);
int pthread_create (pthread_t *thread, const void *attributes, void *(*work) (void *),
                    void *argument);
int pthread_join (pthread_t thread, void **result);

#endif
