/* Translate the helpers that waited for the link, now that every file's source is at hand.  */

#include "plugin/cc/wrapper.h"
#include "plugin/results.h"

#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

/* A unit with helpers, and what its compile recorded.  */
struct source
{
  struct part *part;
  bool has_waiting;
  const struct record *log, *flags;
};
typedef LIST (struct source) source_list;

/* The emitters of all the sources that were compiled alike.  */
struct batch
{
  const struct record *flags;
  struct emitted *emitted;
  bool has_emitters;
};
typedef LIST (struct batch) batch_list;

static void
add_sources (struct program *program, const struct input *input, source_list *sources)
{
  struct source source = { 0 };

  EACH (record, input->records)
    if (record->kind == RECORD_UNIT)
      {
        const struct summary summary = load_summary (record->bytes);
        source = (struct source){ NEW (struct part), .has_waiting = summary.waiting_count };
        *source.part = (struct part){ .bytes = record->bytes, .object = input };
        add_part (program, source.part, summary);
      }
    else if (record->kind == RECORD_LOG)
      source.log = record;
    else if (record->kind == RECORD_FLAGS && source.log)
      {
        source.flags = record;
        PUSH (*sources, source);
      }
}

static struct batch *
batch_for (batch_list *batches, const struct record *flags, const struct unit *unit)
{
  EACH (batch, *batches)
    if (batch->flags->size == flags->size
        && memcmp (batch->flags->bytes, flags->bytes, flags->size) == 0)
      return batch;
  PUSH (*batches, (struct batch){ flags, start_emitting (unit, true), false });
  return &batches->items[batches->count - 1];
}

/* The length of the log's entry that starts at TEXT.  Its later lines are indented.  */
static size_t
entry_length (const char *text)
{
  const char *end = text;

  do
    end += strcspn (end, "\n") + 1;
  while (*end == ' ');
  return end - text;
}

/* Gives the compile's ENTRY for HELPER a successor in LOG, unless that would be a step back.  */
static bool
try_again (struct helper *helper, struct batch *batch, const char *entry, FILE *log)
{
  const bool had_emitter = starts_with (entry + strlen (helper->name), ": OK\n");
  void *scope = arena_open_scope ();
  struct refusal refusal;
  char *text;
  size_t size;
  FILE *own = open_text (&text, &size);

  const bool is_translated
      = try_helper (helper, (struct pass_options){ 0 }, batch->emitted, own, &refusal);
  fclose (own);
  if (is_translated || !had_emitter)
    fputs (text, log);
  free (text);
  arena_close_scope (scope);
  batch->has_emitters |= is_translated;
  return is_translated || !had_emitter;
}

/* The log has an entry for each helper, in their order.  */
static void
translate_source (struct program *program, const struct source *source, batch_list *batches,
                  FILE *log)
{
  const struct unit *unit = unit_of (program, source->part);
  const helper_list helpers = choose_helpers (unit);
  struct batch *batch = batch_for (batches, source->flags, unit);
  const char *entry = source->log->bytes;

  EACH (helper, helpers)
    {
      if (!helper->function->waits_for_link || !try_again (helper, batch, entry, log))
        fwrite (entry, 1, entry_length (entry), log);
      entry += entry_length (entry);
    }
}

static char *
text_of (struct emitted *emitted)
{
  char *text;
  size_t size;
  FILE *to = open_text (&text, &size);

  write_source (emitted, to);
  fclose (to);
  return text;
}

struct link_result
translate_program (const struct command *command, input_list loaded)
{
  struct program *program = new_program (find_link_rules (command, loaded));
  struct link_result result = { 0 };
  source_list sources = { 0 };
  batch_list batches = { 0 };
  size_t size;
  FILE *log = open_text (&result.log, &size);

  EACH (input, loaded)
    add_sources (program, input, &sources);
  EACH (source, sources)
    if (source->has_waiting)
      translate_source (program, source, &batches, log);
    else
      fputs (source->log->bytes, log);
  fclose (log);
  EACH (batch, batches)
    if (batch->has_emitters)
      PUSH (result.sources, (struct link_source){ text_of (batch->emitted), batch->flags });
  return result;
}
