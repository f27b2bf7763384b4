/* helper2tcg profile.  The emulator's side is emit/runtime/dispatch/profile.c.  */

#include "command/command.h"
#include "emit/runtime/dispatch/profile.h"
#include "emit/runtime/site/outcomes.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum
{
  /* A short run needs frequent samples, and a long one should not pay for them.  */
  FIRST_PERIOD_MICROSECONDS = 250,
  LAST_PERIOD_MICROSECONDS = 2000,
  USUAL_ROWS = 20
};

/* A helper's time, and the row in which the most of it went.  */
struct total
{
  const H2TProfileRow *row;
  int64_t microseconds, most_in_a_row;
};

struct run
{
  H2TProfile *shared;
  int64_t microseconds[H2T_PROFILE_ROWS], cpu_microseconds;
  int status;
};

static pid_t emulator;

static void
pass_on (int signal_number)
{
  kill (emulator, signal_number);
}

/* A mark is taken away, so a thread that left its helper by an exception counts only once.  */
static void
take_sample (struct run *run, int64_t microseconds)
{
  const unsigned processes = MIN (run->shared->process_count, H2T_PROFILE_PROCESSES);

  for (unsigned process = 0; process < processes; process++)
    for (unsigned thread = 0; thread < H2T_PROFILE_THREADS; thread++)
      {
        uint32_t *slot = &run->shared->processes[process].threads[thread].mark;
        const uint32_t mark = __atomic_exchange_n (slot, 0, __ATOMIC_RELAXED);
        if (mark && mark <= H2T_PROFILE_ROWS)
          run->microseconds[mark - 1] += microseconds;
      }
}

static void
run_emulator (struct run *run, char **command)
{
  const int file = memfd_create ("helper2tcg", MFD_CLOEXEC);
  struct rusage usage = {};

  if (file < 0 || ftruncate (file, sizeof (H2TProfile)) != 0)
    fail ("cannot make memory to share: %s", g_strerror (errno));
  run->shared = mmap (NULL, sizeof (H2TProfile), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (run->shared == MAP_FAILED)
    fail ("cannot map memory to share: %s", g_strerror (errno));

  /* As a path, it is still there for an emulator that the guest starts.  */
  emulator = start_emulator (command, g_strdup_printf ("profile=/proc/%d/fd/%d", getpid (), file),
                             -1, -1, -1);
  /* A terminal sends these two to the emulator as well.  */
  signal (SIGINT, SIG_IGN);
  signal (SIGQUIT, SIG_IGN);
  signal (SIGTERM, pass_on);
  signal (SIGHUP, pass_on);
  for (int64_t last = g_get_monotonic_time (), period = FIRST_PERIOD_MICROSECONDS;
       wait4 (emulator, &run->status, WNOHANG, &usage) == 0;
       period += period < LAST_PERIOD_MICROSECONDS)
    {
      g_usleep (period);

      const int64_t now = g_get_monotonic_time ();
      take_sample (run, MIN (now - last, 2 * period));
      last = now;
    }
  run->cpu_microseconds = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * G_USEC_PER_SEC
                          + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
}

static int
by_time (const void *first, const void *second)
{
  const struct total *a = first, *b = second;

  return (a->microseconds < b->microseconds) - (a->microseconds > b->microseconds)
             ?: strcmp (a->row->name, b->row->name);
}

static GList *
rank_helpers (const struct run *run)
{
  GHashTable *totals = g_hash_table_new (g_str_hash, g_str_equal);

  for (unsigned i = 0; i < H2T_PROFILE_ROWS; i++)
    {
      H2TProfileRow *row = &run->shared->rows[i];
      if (!run->microseconds[i])
        continue;
      row->name[sizeof row->name - 1] = 0;
      if (!g_hash_table_contains (totals, row->name))
        g_hash_table_insert (totals, row->name, g_new0 (struct total, 1));

      struct total *total = g_hash_table_lookup (totals, row->name);
      total->microseconds += run->microseconds[i];
      if (run->microseconds[i] > total->most_in_a_row)
        total->row = row, total->most_in_a_row = run->microseconds[i];
    }
  return g_list_sort (g_hash_table_get_values (totals), by_time);
}

static const char *
why_called (const H2TProfileRow *row, const struct program *program, const struct helper *helper)
{
#define OUTCOME_TEXT(NAME, TEXT) TEXT,
  static const char *const texts[] = { H2T_FOR_EACH_OUTCOME (OUTCOME_TEXT) };

  if (row->outcome == H2T_INLINED)
    return "it is inlined, but leaves by its side exit";
  if (row->outcome >= 0 && row->outcome < (int)G_N_ELEMENTS (texts))
    return texts[row->outcome];
  if (helper && helper->tag)
    return g_strdup_printf ("%s [%s]", helper->reason, helper->tag);
  return program ? "it is none of the target's helpers"
                 : "it was not translated; the emulator's .tcg-link.log would say why";
}

static const char *
source_line (struct program *program, const struct helper *helper)
{
  if (!helper || helper->place)
    return helper ? helper->place : "";

  const struct emitter *emitter
      = find_emitter (program, helper->name, false) ?: find_emitter (program, helper->name, true);
  return emitter ? emitter->place : "";
}

static void
print_profile (const struct run *run, struct program *program, int most_rows, bool as_tsv)
{
  const double percent = 100.0 / (double)MAX (run->cpu_microseconds, 1);
  GPtrArray *rows = g_ptr_array_new ();
  double share_of_all = 0;

  ADD_ROW (rows, "share", "helper", "source", as_tsv ? "reason" : "why it is a call");
  for (const GList *item = rank_helpers (run); item; item = item->next)
    {
      const struct total *total = item->data;
      const double share = (double)total->microseconds * percent;
      share_of_all += share;
      if (rows->len > (unsigned)most_rows)
        continue;

      const struct helper *helper = program ? find_helper (program, total->row->name) : NULL;
      const char *source = source_line (program, helper);
      ADD_ROW (rows, as_tsv ? g_strdup_printf ("%.2f", share) : g_strdup_printf ("%4.1f%%", share),
               total->row->name, as_tsv || !*source ? source : g_path_get_basename (source),
               why_called (total->row, program, helper));
    }
  if (!as_tsv)
    say ("calls to helpers took %.1f%% of %.2f s of CPU time", share_of_all,
         (double)run->cpu_microseconds / G_USEC_PER_SEC);
  if (as_tsv || rows->len > 1)
    print_table (stderr, rows, as_tsv);
}

/* The emulator has already dumped any core.  */
static int
end_as_emulator (int status)
{
  if (WIFSIGNALED (status))
    {
      setrlimit (RLIMIT_CORE, &(struct rlimit){});
      signal (WTERMSIG (status), SIG_DFL);
      raise (WTERMSIG (status));
    }
  return WIFEXITED (status) ? WEXITSTATUS (status) : EXIT_FAILURE;
}

int
profile_command (char **words)
{
  gboolean as_tsv = false;
  int most_rows = USUAL_ROWS;
  const GOptionEntry options[] = {
    { "rows", 0, 0, G_OPTION_ARG_INT, &most_rows, "Show this many helpers, instead of 20",
      "NUMBER" },
    { "tsv", 0, 0, G_OPTION_ARG_NONE, &as_tsv, "Print the table with tabs", NULL },
    {},
  };
  char **command = parse_options (words, "EMULATOR [ARGUMENT...]", options, true);

  if (most_rows < 1)
    fail ("--rows must be at least 1");

  struct program *program = read_program (find_emulator (command[0]));
  g_autofree struct run *run = g_new0 (struct run, 1);
  run_emulator (run, command);
  if (run->shared->process_count)
    print_profile (run, program, most_rows, as_tsv);
  else
    say ("error: %s wrote no profile; that needs a link through helper2tcg-cc, and /proc",
         command[0]);
  return end_as_emulator (run->status);
}
