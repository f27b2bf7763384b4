/* Translate each helper of a unit, and write the side files.  */

#include "plugin/driver.h"
#include "emit/emit.h"
#include "gimple-passes/passes.h"
#include "plugin/outputs.h"

#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

static const char helper_prefix[] = "helper_";

struct results
{
  struct emitted *emitted;
  struct helper helper;
  char *log;
  size_t log_size;
};

bool
is_helper_name (const char *name)
{
  return strncmp (name, helper_prefix, strlen (helper_prefix)) == 0 && name[strlen (helper_prefix)];
}

static void
translate_and_emit (void *data)
{
  struct results *results = data;

  translate (&results->helper);
  emit_helper (results->emitted, &results->helper);
}

static void
write_output (enum output which, FILE *to, void *data)
{
  struct results *results = data;

  if (which == OUTPUT_SOURCE)
    write_source (results->emitted, to);
  else if (which == OUTPUT_HEADER)
    write_header (results->emitted, to);
  else
    fwrite (results->log, 1, results->log_size, to);
}

static int
compare_lines (const void *first, const void *second)
{
  const struct function *const *a = first, *const *b = second;

  return (*a)->location != (*b)->location ? ((*a)->location > (*b)->location ? 1 : -1)
                                          : strcmp ((*a)->name, (*b)->name);
}

char *
translate_unit (const struct unit *unit, const char *stem)
{
  struct results results = { .emitted = start_emitting (unit) };
  FILE *log = open_memstream (&results.log, &results.log_size);

  if (!log)
    xmalloc_failed (BUFSIZ);
  qsort (unit->roots.items, unit->roots.count, sizeof (struct function *), compare_lines);
  EACH (root, unit->roots)
    {
      void *scope = arena_open_scope ();
      struct refusal refusal;
      const char *name
          = (*root)->name + (is_helper_name ((*root)->name) ? strlen (helper_prefix) : 0);

      results.helper = (struct helper){ .unit = unit, .function = *root, .name = name };
      if (attempt (translate_and_emit, &results, &refusal))
        fprintf (log, "%s: OK\n", name);
      else
        {
          const char *text = refusal_text (&refusal), *tag = refusal_tag (&refusal);
          const char *where
              = report_refusal (*root, refusal.location, arena_printf ("%s [%s]", text, tag));
          fprintf (log, "%s: %s (%s) [%s]\n", name, text, where, tag);
        }
      arena_close_scope (scope);
    }
  fclose (log);

  char *failed = write_outputs (stem, write_output, &results);
  free (results.log);
  return failed;
}
