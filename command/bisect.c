/* helper2tcg bisect: find the inlined helper that changes a program's output or exit status.  */

#include "command/command.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  POLL_MICROSECONDS = 2000,
  /* A wrong helper may make the guest hang.  */
  PATIENCE = 10,
  LEAST_WAIT_SECONDS = 5
};

struct search
{
  char **command;
  int input;
  int64_t most_microseconds;
  const char *right;
  GPtrArray *suspects;
};

static int
new_file (void)
{
  const int file = memfd_create ("helper2tcg", MFD_CLOEXEC);

  if (file < 0)
    fail ("cannot make a temporary file: %s", g_strerror (errno));
  return file;
}

/* Each run gets the same input.  A terminal gives none.  */
static int
save_input (void)
{
  const int file = new_file ();
  char buffer[BUFSIZ];

  for (ssize_t count;
       !isatty (STDIN_FILENO) && (count = read (STDIN_FILENO, buffer, sizeof buffer)) > 0;)
    if (write (file, buffer, count) != count)
      fail ("cannot save the standard input: %s", g_strerror (errno));
  return file;
}

static int
wait_for (pid_t child, int64_t most_microseconds)
{
  const int64_t start = g_get_monotonic_time ();
  int status = 0;

  while (waitpid (child, &status, WNOHANG) == 0)
    {
      g_usleep (POLL_MICROSECONDS);
      if (g_get_monotonic_time () - start > most_microseconds)
        kill (child, SIGKILL);
    }
  return status;
}

static void
add_suspect (const char *name, const char *outcome, void *suspects)
{
  if (g_str_equal (outcome, "inlined")
      && !g_ptr_array_find_with_equal_func (suspects, name, g_str_equal, NULL))
    g_ptr_array_add (suspects, g_strdup (name));
}

/* The status and a checksum of the standard output.  With the word log, adds to the suspects.  */
static char *
behaviour (const struct search *search, const char *words)
{
  const int output = new_file (), errors = new_file ();

  lseek (search->input, 0, SEEK_SET);

  const int status
      = wait_for (start_emulator (search->command, words, search->input, output, errors),
                  search->most_microseconds);
  g_autoptr (GMappedFile) text = g_mapped_file_new_from_fd (output, false, NULL);
  g_autoptr (GBytes) bytes = g_mapped_file_get_bytes (text);
  g_autofree char *checksum = g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, bytes);
  FILE *log = fdopen (errors, "r");
  if (g_str_equal (words, "log") && fseek (log, 0, SEEK_SET) == 0)
    read_sites (log, add_suspect, search->suspects);
  fclose (log);
  close (output);
  return g_strdup_printf ("%d %s", status, checksum);
}

static bool
is_wrong_with (const struct search *search, const char *words)
{
  return !g_str_equal (behaviour (search, words), search->right);
}

static const char *
only (const struct search *search, unsigned first, unsigned end)
{
  GString *words = g_string_new (NULL);

  for (unsigned i = first; i < end; i++)
    g_string_append_printf (words, ",only=%s", (const char *)search->suspects->pdata[i]);
  return words->str;
}

/* The last of the fewest first suspects that are wrong together.  So a fault that takes two
   helpers is found too.  */
static unsigned
find_culprit (const struct search *search)
{
  unsigned right = 0, wrong = search->suspects->len;

  while (wrong - right > 1)
    {
      const unsigned middle = (right + wrong) / 2;
      say ("%u suspects are left", wrong - right);
      *(is_wrong_with (search, only (search, 0, middle)) ? &wrong : &right) = middle;
    }
  return right;
}

int
bisect_command (char **words)
{
  struct search search = { .command = parse_options (words, "EMULATOR [ARGUMENT...]",
                                                     (const GOptionEntry[]){ {} }, true),
                           .most_microseconds = INT64_MAX,
                           .suspects = g_ptr_array_new () };

  find_emulator (search.command[0]);
  if (strstr (g_getenv ("HELPER2TCG") ?: "", "only="))
    fail ("HELPER2TCG has only=, which bisecting sets itself; use skip= instead");
  search.input = save_input ();
  personality (ADDR_NO_RANDOMIZE);

  say ("running with inlining off");
  const int64_t start = g_get_monotonic_time ();
  search.right = behaviour (&search, "off");
  search.most_microseconds
      = PATIENCE * (g_get_monotonic_time () - start) + (int64_t)LEAST_WAIT_SECONDS * G_USEC_PER_SEC;
  /* The words move the guest's stack, as they will below.  */
  if (is_wrong_with (&search, "off,skip=a name that is long enough to move the stack"))
    fail ("the output or the exit status varies even with inlining off");

  say ("running with inlining on");
  if (g_str_equal (behaviour (&search, "log"), search.right))
    fail ("inlining changes neither the standard output nor the exit status");
  if (!search.suspects->len || !is_wrong_with (&search, only (&search, 0, search.suspects->len)))
    fail ("the difference does not come back on each run, or not from an inlined helper");

  const unsigned culprit = find_culprit (&search);
  const char *name = search.suspects->pdata[culprit];
  say ("%s changes the result%s; HELPER2TCG=skip=%s keeps it a call", name,
       is_wrong_with (&search, only (&search, culprit, culprit + 1))
           ? " by itself"
           : ", though only beside other inlined helpers",
       name);
  puts (name);
  return EXIT_SUCCESS;
}
