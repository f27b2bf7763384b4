/* Translate each helper of a unit, and write the side files.  */

#include "plugin/driver.h"
#include "emit/target/target.h"
#include "gimple-passes/source/program.h"
#include "plugin/records.h"
#include "plugin/results.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <libiberty.h>

struct results
{
  struct emitted *emitted;
  char *log;
  size_t log_size;
};

static void
write_output (enum output which, FILE *to, void *data)
{
  struct results *results = data;

  if (which == OUTPUT_SOURCE)
    (settings.output_source ? write_target_source : write_source) (results->emitted, to);
  else if (which == OUTPUT_HEADER)
    (settings.output_source ? write_target_header : write_header) (results->emitted, to);
  else if (which == OUTPUT_ENABLED)
    write_names (results->emitted, to);
  else if (which == OUTPUT_RUNTIME)
    write_target_runtime (results->emitted, to);
  else if (which == OUTPUT_LOG)
    fwrite (results->log, 1, results->log_size, to);
  else
    fputs ("/* helper2tcg needs no support helpers. */\n", to);
}

static void
write_unit (enum output which, FILE *to, void *unit)
{
  (void)which;
  save_unit (unit, !settings.embeds, to);
}

/* A record of what WRITE writes.  */
static void
write_as_record (enum record_kind kind, output_writer *write, void *data, FILE *to)
{
  char *bytes;
  size_t size;
  FILE *payload = open_text (&bytes, &size);

  write ((enum output)kind, payload, data);
  fclose (payload);
  write_record ((struct record){ kind, bytes, size }, to);
  free (bytes);
}

static void
write_unit_file (enum output which, FILE *to, void *unit)
{
  (void)which;
  write_as_record (RECORD_UNIT, write_unit, unit, to);
}

/* False if the helper is refused, and that is an error.  */
static bool
add_helper (struct helper *helper, struct emitted *emitted, FILE *log)
{
  struct refusal refusal;
  const bool is_translated = try_helper (
      helper, (struct pass_options){ disabled_passes, dumped_passes }, emitted, log, &refusal);
  const bool is_error = !is_translated && settings.fails_on_refusal && !helper->is_callee;

  /* A front end's call of an emitter must find it in this object.  */
  helper->function->waits_for_link = helper->misses_definition
                                     && !helper->policy.has_fixed_signature
                                     && helper->is_mostly_called;
  if (!is_translated)
    report_refusal (refusal.location, is_error,
                    arena_printf ("'%s' not translated: %s [%s]", helper->function->name,
                                  refusal_text (&refusal), refusal_tag (&refusal)));
  return !is_error;
}

static void
write_or_report (const struct outputs *outputs, output_writer *write, void *data)
{
  const char *problem = write_outputs (outputs, write, data);

  if (problem)
    report_error (problem);
}

/* Returns an error message, or NULL.  */
static const char *
read_unit_file (const char *path, unit_list *units)
{
  size_t size;
  const char *bytes = map_file (path, &size);
  record_list records = { 0 };

  if (!bytes)
    return xstrerror (errno);

  const enum record_fault fault = read_records (bytes, size, &records);
  if (fault == RECORDS_DAMAGED
      && strncmp (bytes, RECORD_START, MIN (size, strlen (RECORD_START))) == 0)
    return "it is damaged";
  if (fault != RECORDS_WHOLE || !find_record (records, RECORD_UNIT))
    return "it was not written by output-unit in this version of helper2tcg";
  PUSH (*units, load_unit (find_record (records, RECORD_UNIT)->bytes));
  return NULL;
}

static bool
take_in_units (struct unit *unit)
{
  unit_list others = { 0 };

  EACH (path, input_units)
    {
      const char *problem = read_unit_file (*path, &others);
      if (problem)
        {
          report_error (arena_printf ("cannot read the unit '%s': %s", *path, problem));
          return false;
        }
    }
  if (others.count)
    join_units (unit, others);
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
                                        settings.output_enabled, settings.output_runtime } };

  const char *object = settings.output_object ? settings.output_object
                       : settings.embeds      ? "-"
                                              : object_name ();
  return is_plain_file (object) ? side_files (output_stem (object)) : (struct outputs){ 0 };
}

/* The link needs the unit, and a compiler cache keeps only the object.  RESULTS is NULL if there
   is no helper.  */
static void
embed (struct unit *unit, struct results *results)
{
  char *bytes;
  size_t size;
  FILE *to = open_text (&bytes, &size);

  /* Only a helper's own unit is asked for the state's layout, which is large.  */
  if (!results)
    unit->state = (struct field){ 0 };
  write_as_record (RECORD_UNIT, write_unit, unit, to);
  for (enum record_kind kind = RECORD_SOURCE; results && kind <= RECORD_LOG; kind++)
    write_as_record (kind, write_output, results, to);
  fclose (to);
  add_to_object (bytes, size);
  free (bytes);
}

void
translate_unit (struct unit *unit, const struct outputs *outputs)
{
  if (settings.output_unit)
    write_or_report (outputs, write_unit_file, unit);
  if (settings.output_unit || !take_in_units (unit))
    return;

  const helper_list helpers = choose_helpers (unit);
  if (helpers.count == 0 && settings.embeds)
    embed (unit, NULL);
  if (helpers.count == 0 && !settings.output_source)
    return;

  struct results results = { .emitted = start_emitting (unit, false) };
  FILE *log = open_text (&results.log, &results.log_size);
  bool is_complete = true;
  EACH (helper, helpers)
    {
      void *scope = arena_open_scope ();
      is_complete &= add_helper (helper, results.emitted, log);
      arena_close_scope (scope);
    }
  fclose (log);
  if (is_complete)
    write_or_report (outputs, write_output, &results);
  if (is_complete && settings.embeds)
    embed (unit, &results);
  free (results.log);
}
