/* Running the real compiler, and cleaning up after it.  No shell is involved, so arguments stay
   text.  */

#include "plugin/cc/wrapper.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <libiberty.h>

static const int interrupts[] = { SIGHUP, SIGINT, SIGTERM };

/* A signal handler reads these.  */
static struct words scratch_files;
static pid_t child;

void
warn (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  fprintf (stderr, "helper2tcg-cc: warning: %s\n", xvasprintf (format, arguments));
  va_end (arguments);
}

int
fail (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  fprintf (stderr, "helper2tcg-cc: error: %s\n", xvasprintf (format, arguments));
  va_end (arguments);
  return EXIT_FAILURE;
}

const char *
beside_wrapper (const char *name)
{
  const char *self = lrealpath ("/proc/self/exe");

  return concat (xstrndup (self, lbasename (self) - self), name, NULL);
}

void
hold_interrupts (bool hold)
{
  sigset_t set;

  sigemptyset (&set);
  for (size_t i = 0; i < ARRAY_SIZE (interrupts); i++)
    sigaddset (&set, interrupts[i]);
  sigprocmask (hold ? SIG_BLOCK : SIG_UNBLOCK, &set, NULL);
}

static void
remove_scratch_files (void)
{
  for (size_t i = 0; i < scratch_files.count; i++)
    unlink (scratch_files.items[i]);
}

/* The compiler must end first, or it would write its output after we had removed that.  */
static void
die_of (int signal_number)
{
  if (child && kill (child, signal_number) == 0)
    waitpid (child, NULL, 0);
  remove_scratch_files ();
  signal (signal_number, SIG_DFL);
  raise (signal_number);
}

void
clean_up_at_end (void)
{
  atexit (remove_scratch_files);
  for (size_t i = 0; i < ARRAY_SIZE (interrupts); i++)
    if (signal (interrupts[i], die_of) == SIG_IGN)
      signal (interrupts[i], SIG_IGN);
}

const char *
scratch_file (const char *path)
{
  hold_interrupts (true);
  add_word (&scratch_files, path);
  hold_interrupts (false);
  return path;
}

void
keep_file (const char *path)
{
  for (size_t i = 0; i < scratch_files.count; i++)
    if (strcmp (scratch_files.items[i], path) == 0)
      scratch_files.items[i][0] = 0;
}

static int
run_with_errors_to (struct words words, int errors)
{
  posix_spawn_file_actions_t actions;
  int status = 0;

  posix_spawn_file_actions_init (&actions);
  if (errors != STDERR_FILENO)
    posix_spawn_file_actions_adddup2 (&actions, errors, STDERR_FILENO);

  const int cause = posix_spawnp (&child, words.items[0], &actions, NULL, words.items, environ);
  posix_spawn_file_actions_destroy (&actions);
  if (cause || waitpid (child, &status, 0) < 0)
    {
      fail ("cannot run '%s': %s", words.items[0], xstrerror (cause ? cause : errno));
      return STATUS_NOT_FOUND;
    }
  child = 0;
  if (WIFSIGNALED (status))
    die_of (WTERMSIG (status));
  return WIFEXITED (status) ? WEXITSTATUS (status) : EXIT_FAILURE;
}

int
run (struct words words)
{
  return run_with_errors_to (words, STDERR_FILENO);
}

/* The messages stay in memory, since the trouble may be a full disk.  */
const char *
run_quietly (struct words words)
{
  FILE *messages = fdopen (memfd_create ("messages", MFD_CLOEXEC), "r");
  const char *cause = "it gave no message";
  char line[BUFSIZ];

  if (!messages)
    return xstrerror (errno);
  if (run_with_errors_to (words, fileno (messages)) == 0)
    cause = NULL;
  rewind (messages);
  while (cause && !strcasestr (cause, "error") && fgets (line, sizeof line, messages))
    cause = xstrndup (line, strcspn (line, "\n"));
  fclose (messages);
  return cause;
}

int
run_original (const struct command *command, struct words extra)
{
  struct words words = command_with (command, 0);

  add_words (&words, extra.items);
  add_words (&words, command->original);
  return run (words);
}
