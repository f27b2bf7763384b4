/* helper2tcg report: what was translated for each target, and why not the rest.  */

#include "command/command.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char inlined[] = "inlined", not_reached[] = "not reached";

/* How often something was met, by its name.  */
struct tally
{
  const char *name, *example;
  unsigned count, inlined_count;
};

static struct tally *
tally_of (GHashTable *tallies, const char *name)
{
  struct tally *tally = g_hash_table_lookup (tallies, name);

  if (!tally)
    {
      tally = g_new0 (struct tally, 1);
      tally->name = g_strdup (name);
      g_hash_table_insert (tallies, (char *)tally->name, tally);
    }
  return tally;
}

static int
by_counts (const void *first, const void *second)
{
  const struct tally *a = first, *b = second;

  return (int)(b->inlined_count - a->inlined_count) ?: (int)(b->count - a->count) ?: strcmp (a->name, b->name);
}

static GList *
ranked (GHashTable *tallies)
{
  return g_list_sort (g_hash_table_get_values (tallies), by_counts);
}

static void
count_site (const char *name, const char *outcome, void *tallies)
{
  struct tally *tally = tally_of (tallies, name);

  if (g_str_equal (outcome, inlined))
    tally->inlined_count++;
  else
    tally->count++, tally->example = g_intern_string (outcome);
}

/* Fills OUTCOMES with what becomes of the front end's own calls to each helper.  */
static void
ask_front_end (const struct program *program, GHashTable *outcomes)
{
  enum
  {
    NAME,
    INLINED_SITES = 3,
    OUTCOME = 5,
    FIELDS
  };

  say ("giving the front end of %s random instructions", program->target);

  const char *rows = output_of (
      (const char *[]){ find_script ("sites"), program->folder, program->target, NULL }, NULL);
  if (!rows)
    fail ("cannot run the front end of %s", program->target);
  for (char **row = g_strsplit (rows, "\n", -1); *row; row++)
    {
      char **fields = g_strsplit (*row, "\t", -1);
      if (g_strv_length (fields) < FIELDS)
        continue;

      const char *known = g_hash_table_lookup (outcomes, fields[NAME]);
      if (!g_str_equal (fields[INLINED_SITES], "0"))
        g_hash_table_insert (outcomes, fields[NAME], (char *)inlined);
      else if (!known || g_str_equal (known, not_reached))
        g_hash_table_insert (outcomes, fields[NAME], fields[OUTCOME]);
    }
}

/* TCG's own helpers stand for its ops, and are not meant to translate.  */
static bool
is_reported (const struct helper *helper)
{
  return g_strcmp0 (helper->tag, "core-helper") != 0;
}

static void
print_summary (const struct program *program, GHashTable *front_end)
{
  GHashTable *tags = g_hash_table_new (g_str_hash, g_str_equal);
  unsigned total = 0, translated = 0, accepted = 0, unreached = 0;

  for (unsigned i = 0; i < program->helpers->len; i++)
    {
      const struct helper *helper = program->helpers->pdata[i];
      const char *outcome = g_hash_table_lookup (front_end, helper->name);
      if (!is_reported (helper))
        continue;
      total++;
      translated += !helper->tag;
      accepted += g_strcmp0 (outcome, inlined) == 0;
      unreached += g_strcmp0 (outcome, not_reached) == 0;
      if (helper->tag && tally_of (tags, helper->tag)->count++ == 0)
        tally_of (tags, helper->tag)->example
            = g_strdup_printf ("%s: %s (%s)", helper->name, helper->reason, helper->place);
    }
  printf ("%s: %u of %u helpers translated", program->target, translated, total);
  if (g_hash_table_size (front_end))
    printf ("; of those, the front end's own calls inline %u and did not reach %u", accepted,
            unreached);
  putchar ('\n');
  for (const GList *item = ranked (tags); item; item = item->next)
    {
      const struct tally *tag = item->data;
      printf ("%7u  %-16s  e.g. %s\n", tag->count, tag->name, tag->example);
    }
}

static void
print_sites (GHashTable *sites)
{
  puts ("\ncall sites: inlined, left as calls, helper");
  for (const GList *item = ranked (sites); item; item = item->next)
    {
      const struct tally *site = item->data;
      printf ("%7u %7u  %s%s%s\n", site->inlined_count, site->count, site->name,
              site->count ? ": " : "", site->example ?: "");
    }
}

static void
add_rows (GPtrArray *rows, const struct program *program, GHashTable *front_end, GHashTable *sites)
{
  for (unsigned i = 0; i < program->helpers->len; i++)
    {
      const struct helper *helper = program->helpers->pdata[i];
      const struct tally *site = tally_of (sites, helper->name);
      if (is_reported (helper))
        ADD_ROW (rows, program->target, helper->name, helper->tag ?: "OK", helper->place ?: "",
                 helper->reason ?: "", g_hash_table_lookup (front_end, helper->name) ?: "",
                 g_strdup_printf ("%u", site->inlined_count), g_strdup_printf ("%u", site->count));
    }
}

static int
explain (const GPtrArray *programs, const char *name)
{
  bool is_found = false;

  name += g_str_has_prefix (name, "helper_") ? strlen ("helper_") : 0;
  for (unsigned i = 0; i < programs->len; i++)
    is_found |= explain_helper (programs->pdata[i], name);
  if (!is_found)
    fail ("no helper is called '%s'; --tsv lists them all", name);
  return EXIT_SUCCESS;
}

static GHashTable *
read_site_log (const char *path)
{
  GHashTable *sites = g_hash_table_new (g_str_hash, g_str_equal);

  if (!path)
    return sites;

  FILE *file = fopen (path, "r");
  if (!file)
    fail ("cannot read %s: %s", path, g_strerror (errno));
  read_sites (file, count_site, sites);
  fclose (file);
  if (!g_hash_table_size (sites))
    fail ("%s has no line of HELPER2TCG=log", path);
  return sites;
}

int
report_command (char **words)
{
  gboolean as_tsv = false, asks_front_end = false;
  char *helper = NULL, *log = NULL;
  const GOptionEntry options[] = {
    { "helper", 0, 0, G_OPTION_ARG_FILENAME, &helper,
      "Show this helper's C, and its emitters or its refusal", "NAME" },
    { "tsv", 0, 0, G_OPTION_ARG_NONE, &as_tsv, "Print a row for each helper, with tabs", NULL },
    { "log", 0, 0, G_OPTION_ARG_FILENAME, &log,
      "Count the call sites in this output of HELPER2TCG=log", "FILE" },
    { "sites", 0, 0, G_OPTION_ARG_NONE, &asks_front_end,
      "Count the helpers that random instructions inline", NULL },
    {},
  };

  words = parse_options (words, "BUILD [TARGET...]", options, false);

  const GPtrArray *programs = read_build (words[0], words + 1);
  if (helper)
    return explain (programs, helper);

  GHashTable *sites = read_site_log (log);
  GPtrArray *rows = g_ptr_array_new ();
  ADD_ROW (rows, "target", "helper", "result", "source", "reason", "front_end", "sites_inlined",
           "sites_called");
  for (unsigned i = 0; i < programs->len; i++)
    {
      const struct program *program = programs->pdata[i];
      GHashTable *front_end = g_hash_table_new (g_str_hash, g_str_equal);
      if (asks_front_end)
        ask_front_end (program, front_end);
      if (as_tsv)
        add_rows (rows, program, front_end, sites);
      else
        print_summary (program, front_end);
    }
  if (as_tsv)
    print_table (stdout, rows, true);
  else if (log)
    print_sites (sites);
  return EXIT_SUCCESS;
}
