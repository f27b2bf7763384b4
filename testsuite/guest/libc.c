/* See libc.h.  */

#include "libc.h"

#include <stdarg.h>

enum
{
  SYS_WRITE = 64,
  SYS_EXIT = 93,
  SYS_EXIT_GROUP = 94,
  SYS_TIMER_CREATE = 107,
  SYS_TIMER_SETTIME = 110,
  SYS_SCHED_YIELD = 124,
  SYS_RT_SIGACTION = 134
};
enum
{
  SA_NODEFER = 0x40000000,
  MAX_THREADS = 4,
  STACK_WORDS = 8192
};

struct thread
{
  uint64_t stack[STACK_WORDS];
  void *(*work) (void *), *argument;
  volatile bool is_done;
};

/* start.S */
long system_call (long a, long b, long c, long d, long number);
long start_thread (struct thread *thread, void (*entry) (struct thread *));

void
exit (int status)
{
  for (;;)
    system_call (status, 0, 0, 0, SYS_EXIT_GROUP);
}

static void
put (char c)
{
  system_call (1, (long)&c, 1, 0, SYS_WRITE);
}

int
puts (const char *text)
{
  return printf ("%s\n", text);
}

/* Every number comes out in hexadecimal: the output is only compared.  */
int
printf (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  for (; *format; format++)
    {
      unsigned longs = 0;
      if (*format != '%')
        {
          put (*format);
          continue;
        }
      for (format++; *format < 'A' || *format == 'l'; format++)
        longs += *format == 'l';
      if (*format == 's')
        for (const char *c = va_arg (arguments, const char *); *c; c++)
          put (*c);
      else
        {
          const uint64_t number
              = longs > 1 ? va_arg (arguments, uint64_t) : va_arg (arguments, uint32_t);
          for (int shift = longs > 1 ? 60 : 28; shift >= 0; shift -= 4)
            put ("0123456789abcdef"[number >> shift & 15]);
        }
    }
  va_end (arguments);
  return 0;
}

int
strcmp (const char *a, const char *b)
{
  while (*a && *a == *b)
    a++, b++;
  return *a - *b;
}

void *
memcpy (void *to, const void *from, size_t size)
{
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = ((const char *)from)[i];
  return to;
}

void *
memset (void *to, int byte, size_t size)
{
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = (char)byte;
  return to;
}

int
memcmp (const void *a, const void *b, size_t size)
{
  const unsigned char *x = a, *y = b;

  for (size_t i = 0; i < size; i++)
    if (x[i] != y[i])
      return x[i] - y[i];
  return 0;
}

/* No signal is ever blocked, so that longjmp has no mask to restore.  */
int
sigaction (int number, const struct sigaction *action, struct sigaction *old)
{
  struct sigaction unblocked = *action;

  unblocked.sa_flags |= SA_NODEFER;
  return (int)system_call (number, (long)&unblocked, (long)old, sizeof (sigset_t),
                           SYS_RT_SIGACTION);
}

int
timer_create (int clock, struct sigevent *event, timer_t *timer)
{
  return (int)system_call (clock, (long)event, (long)timer, 0, SYS_TIMER_CREATE);
}

int
timer_settime (timer_t timer, int flags, const struct itimerspec *value, struct itimerspec *old)
{
  return (int)system_call (timer, flags, (long)value, (long)old, SYS_TIMER_SETTIME);
}

static void
run_thread (struct thread *thread)
{
  thread->work (thread->argument);
  thread->is_done = true;
  system_call (0, 0, 0, 0, SYS_EXIT);
}

int
pthread_create (pthread_t *thread, const void *attributes, void *(*work) (void *), void *argument)
{
  static struct thread threads[MAX_THREADS];
  static unsigned count;

  (void)attributes;
  *thread = &threads[count++ % MAX_THREADS];
  (*thread)->work = work;
  (*thread)->argument = argument;
  (*thread)->is_done = false;
  return start_thread (*thread, run_thread) < 0;
}

int
pthread_join (pthread_t thread, void **result)
{
  (void)result;
  while (!thread->is_done)
    system_call (0, 0, 0, 0, SYS_SCHED_YIELD);
  return 0;
}

/* The compiler calls these.  */

static uint64_t
divide (uint64_t a, uint64_t b, bool wants_remainder)
{
  uint64_t quotient = 0, rest = 0;

  for (int bit = 63; bit >= 0; bit--)
    {
      rest = rest << 1 | (a >> bit & 1);
      quotient = quotient << 1 | (rest >= b);
      rest -= rest >= b ? b : 0;
    }
  return wants_remainder ? rest : quotient;
}

static int64_t
divide_signed (int64_t a, int64_t b, bool wants_remainder)
{
  const uint64_t result = divide (a < 0 ? -a : a, b < 0 ? -b : b, wants_remainder);

  return (int64_t)((a < 0) != (b < 0 && !wants_remainder) ? -result : result);
}

#define DEFINE_DIVISION(TYPE, NAME, HOW, WANTS_REMAINDER)                                          \
  TYPE __hexagon_##NAME (TYPE a, TYPE b)                                                           \
  {                                                                                                \
    return (TYPE)HOW (a, b, WANTS_REMAINDER);                                                      \
  }

DEFINE_DIVISION (uint32_t, udivsi3, divide, false)
DEFINE_DIVISION (uint32_t, umodsi3, divide, true)
DEFINE_DIVISION (int32_t, divsi3, divide_signed, false)
DEFINE_DIVISION (int32_t, modsi3, divide_signed, true)
DEFINE_DIVISION (uint64_t, udivdi3, divide, false)
DEFINE_DIVISION (int64_t, divdi3, divide_signed, false)

void __hexagon_memcpy_likely_aligned_min32bytes_mult8bytes (void *, const void *, size_t)
    __attribute__ ((alias ("memcpy")));
