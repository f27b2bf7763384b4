/* Translate each helper of a unit, and write the side files.  */

#include "plugin/driver.h"
#include "emit/emit.h"
#include "gimple-passes/passes.h"

#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

struct results
{
  struct emitted *emitted;
  struct helper *helper;
  char *log;
  size_t log_size;
};

static void
translate_and_emit (void *data)
{
  struct results *results = data;

  translate (results->helper);
  emit_helper (results->emitted, results->helper);
}

static void
write_output (enum output which, FILE *to, void *data)
{
  struct results *results = data;

  if (which == OUTPUT_SOURCE)
    write_source (results->emitted, to);
  else if (which == OUTPUT_HEADER)
    write_header (results->emitted, to);
  else if (which == OUTPUT_ENABLED)
    write_names (results->emitted, to);
  else if (which == OUTPUT_LOG)
    fwrite (results->log, 1, results->log_size, to);
  else
    fputs ("/* helper2tcg needs no support helpers. */\n", to);
}

/* False if the helper is refused, and that is an error.  */
static bool
try_helper (struct results *results, FILE *log)
{
  const struct helper *helper = results->helper;
  struct refusal refusal;

  if (attempt (translate_and_emit, results, &refusal))
    {
      fprintf (log, "%s: OK\n", helper->name);
      return true;
    }

  const char *text = refusal_text (&refusal), *tag = refusal_tag (&refusal);
  const bool is_error = settings.fails_on_refusal && !helper->is_callee;
  report_refusal (refusal.location, is_error,
                  arena_printf ("'%s' not translated: %s [%s]", helper->function->name, text, tag));
  fprintf (log, "%s: %s (%s) [%s]\n", helper->name, text, describe_location (refusal.location),
           tag);
  return !is_error;
}

static void
write_or_report (const struct outputs *outputs, output_writer *write, void *data)
{
  const char *problem = write_outputs (outputs, write, data);

  if (problem)
    report_error (problem);
}

static bool
take_in_units (struct unit *unit)
{
  EACH (path, input_units)
    {
      const char *problem = take_in_unit (unit, *path);
      if (problem)
        {
          report_error (arena_printf ("cannot read the unit '%s': %s", *path, problem));
          return false;
        }
    }
  if (input_units.count)
    link_units (unit);
  return true;
}

struct outputs
choose_outputs (void)
{
  if (settings.output_unit)
    return (struct outputs){ .paths = { settings.output_unit } };
  if (settings.output_source)
    return (struct outputs){ .paths = { settings.output_source, settings.output_header,
                                        settings.output_log, settings.output_helpers,
                                        settings.output_enabled } };

  const char *object = settings.output_object ? settings.output_object
                       : settings.embeds      ? "-"
                                              : object_name ();
  return is_plain_file (object) ? side_files (output_stem (object)) : (struct outputs){ 0 };
}

/* A compiler cache keeps only the object.  */
static void
embed_side_files (struct results *results)
{
  char *text;
  size_t size;
  FILE *to = open_text (&text, &size);

  fputs (embedded_mark, to);
  for (unsigned which = 0; which < SIDE_FILE_COUNT; which++)
    {
      write_output (which, to, results);
      fputc (0, to);
    }
  fclose (to);
  add_to_object (text, size);
  free (text);
}

void
translate_unit (struct unit *unit, const struct outputs *outputs)
{
  if (settings.output_unit)
    write_or_report (outputs, write_unit, unit);
  if (settings.output_unit || !take_in_units (unit))
    return;

  const helper_list helpers = choose_helpers (unit);
  if (helpers.count == 0 && !settings.output_source)
    return;

  struct results results = { .emitted = start_emitting (unit) };
  FILE *log = open_text (&results.log, &results.log_size);
  bool is_complete = true;
  EACH (helper, helpers)
    {
      void *scope = arena_open_scope ();
      results.helper = helper;
      is_complete &= try_helper (&results, log);
      arena_close_scope (scope);
    }
  fclose (log);
  if (is_complete)
    write_or_report (outputs, write_output, &results);
  if (is_complete && settings.embeds)
    embed_side_files (&results);
  free (results.log);
}
