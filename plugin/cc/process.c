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

static void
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

static void
write_text (enum output which, FILE *to, void *texts)
{
  fputs (((const struct side_texts *)texts)->texts[which], to);
}

const char *
write_texts (struct outputs outputs, struct side_texts texts)
{
  hold_interrupts (true);

  const char *problem = write_outputs (&outputs, write_text, &texts);
  hold_interrupts (false);
  return problem;
}

const char *
write_text_file (const char *path, const char *text)
{
  return write_texts ((struct outputs){ .paths = { path } }, (struct side_texts){ { text } });
}

static int
run_redirected (struct words words, const char *folder, int output, int errors)
{
  posix_spawn_file_actions_t actions;
  int status = 0;

  posix_spawn_file_actions_init (&actions);
  if (folder)
    posix_spawn_file_actions_addchdir_np (&actions, folder);
  if (output != STDOUT_FILENO)
    posix_spawn_file_actions_adddup2 (&actions, output, STDOUT_FILENO);
  if (errors != STDERR_FILENO)
    posix_spawn_file_actions_adddup2 (&actions, errors, STDERR_FILENO);

  const int cause = posix_spawnp (&child, words.items[0], &actions, NULL, words.items, environ);
  posix_spawn_file_actions_destroy (&actions);
  if (cause || waitpid (child, &status, 0) < 0)
    {
      dprintf (errors, "helper2tcg-cc: error: cannot run '%s'%s%s: %s\n", words.items[0],
               folder ? " in " : "", folder ? folder : "", xstrerror (cause ? cause : errno));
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
  return run_redirected (words, NULL, STDOUT_FILENO, STDERR_FILENO);
}

/* The messages stay in memory, since the trouble may be a full disk.  */
const char *
run_quietly (struct words words, const char *folder)
{
  FILE *messages = fdopen (memfd_create ("messages", MFD_CLOEXEC), "r");
  const char *cause = "it gave no message";
  char line[BUFSIZ];

  if (!messages)
    return xstrerror (errno);
  if (run_redirected (words, folder, STDOUT_FILENO, fileno (messages)) == 0)
    cause = NULL;
  fseek (messages, 0, SEEK_SET);
  while (cause && !strcasestr (cause, "error") && fgets (line, sizeof line, messages))
    cause = xstrndup (line, strcspn (line, "\n"));
  fclose (messages);
  return cause;
}

char *
output_of (struct words words)
{
  FILE *output = fdopen (memfd_create ("output", MFD_CLOEXEC), "r");
  const int errors = memfd_create ("errors", MFD_CLOEXEC);
  char *text = NULL;
  size_t size;

  if (!output)
    return xstrdup ("");
  run_redirected (words, NULL, fileno (output), errors);
  fseek (output, 0, SEEK_SET);

  const bool has_text = getdelim (&text, &size, 0, output) > 0;
  fclose (output);
  close (errors);
  return has_text ? text : xstrdup ("");
}

int
run_original (const struct command *command, struct words extra)
{
  struct words words = command_with (command, 0);

  add_words (&words, extra.items);
  add_words (&words, command->original);
  return run (words);
}
