/* Spends its time in one helper that stays a call.  The first letter of its argument says where: in
   a child, in a thread, or before a signal ends it.  */

#include "linux.h"

enum
{
  TURNS = 4000000,
  STATUS = 7,
  STACK_WORDS = 512
};

static void
divide (void)
{
  volatile float number = 1e30F;

  for (int turn = 0; turn < TURNS; turn++)
    number = 3 / number;
  print ("turns", TURNS);
}

static void
run_thread (void)
{
  divide ();
  system_call (SYS_EXIT_GROUP, STATUS, 0, 0, 0);
}

static void
leave_it_to_a_thread (void)
{
  static word stack[STACK_WORDS] __attribute__ ((aligned (16)));

  start_thread (run_thread, stack + STACK_WORDS);
  system_call (SYS_EXIT, 0, 0, 0, 0);
}

void
run (const struct arguments *arguments)
{
  const char where = arguments->words[1][0];

  if (where == 't')
    leave_it_to_a_thread ();
  if (where != 'c' || system_call (SYS_CLONE, SIGCHLD, 0, 0, 0) == 0)
    divide ();
  if (where == 's')
    __asm__ volatile ("udf 0");
  system_call (SYS_WAIT, -1, 0, 0, 0);
  system_call (SYS_EXIT_GROUP, STATUS, 0, 0, 0);
}
