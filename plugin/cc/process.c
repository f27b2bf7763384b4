/* Running the real compiler.  No shell is involved, so arguments stay text.  */

#include "plugin/cc/wrapper.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <libiberty.h>

enum
{
  STATUS_NOT_FOUND = 127
};

static const char *volatile unfinished;

void
warn (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  fprintf (stderr, "helper2tcg-cc: warning: %s\n", xvasprintf (format, arguments));
  va_end (arguments);
}

const char *
beside_wrapper (const char *name)
{
  const char *self = lrealpath ("/proc/self/exe");

  return concat (xstrndup (self, lbasename (self) - self), name, NULL);
}

static void
die_of (int signal_number)
{
  if (unfinished)
    unlink (unfinished);
  signal (signal_number, SIG_DFL);
  raise (signal_number);
}

void
remove_on_interrupt (const char *path)
{
  static const int signals[] = { SIGHUP, SIGINT, SIGTERM };

  unfinished = path;
  for (size_t i = 0; i < ARRAY_SIZE (signals); i++)
    if (signal (signals[i], die_of) == SIG_IGN)
      signal (signals[i], SIG_IGN);
}

int
run (struct words words, const char *error_file)
{
  int status, cause;
  const char *failure = pex_one (PEX_SEARCH | PEX_LAST, words.items[0], words.items,
                                 "helper2tcg-cc", NULL, error_file, &status, &cause);

  if (failure)
    {
      fprintf (stderr, "helper2tcg-cc: error: cannot run '%s': %s\n", words.items[0],
               cause ? xstrerror (cause) : failure);
      return STATUS_NOT_FOUND;
    }
  if (WIFSIGNALED (status))
    die_of (WTERMSIG (status));
  return WIFEXITED (status) ? WEXITSTATUS (status) : EXIT_FAILURE;
}

/* EXTRA comes first, because a plugin must be named before its options.  */
int
run_original (const struct command *command, struct words extra)
{
  struct words words = { 0 };

  add_words (&words, command->compiler.items);
  add_words (&words, extra.items);
  add_words (&words, command->original);
  return run (words, NULL);
}
