/* Translate one helper, and say in the log what became of it.  */

#include "plugin/results.h"

#include <inttypes.h>

enum
{
  OFTEN_PERCENT = 10
};

struct job
{
  struct helper *helper;
  struct pass_options options;
};

static void
translate_helper (void *data)
{
  const struct job *job = data;

  translate (job->helper, job->options);
}

static void
log_refusal (const struct refusal *refusal, FILE *log)
{
  fprintf (log, "%s (%s) [%s]\n", refusal_text (refusal), describe_location (refusal->location),
           refusal_tag (refusal));
}

static const char *
subject_name (const struct helper *helper, const struct value *subject)
{
  const char *name = subject->op == OP_PARAMETER
                         ? helper->function->parameters.items[subject->parameter.number].name
                         : subject->name;

  if (subject->op == OP_HAS_VECTORS)
    return "the count of host vector types";
  return is_plain_identifier (name) ? name : "a constant";
}

bool
try_helper (struct helper *helper, struct pass_options options, struct emitted *emitted, FILE *log,
            struct refusal *refusal)
{
  fprintf (log, "%s: ", helper->name);
  if (!attempt (translate_helper, &(struct job){ helper, options }, refusal))
    {
      log_refusal (refusal, log);
      return false;
    }
  emit_helper (emitted, helper);
  fputs ("OK\n", log);
  EACH (dropped, helper->dropped)
    {
      fprintf (log, "  except where %s is %" PRId64 ", which ",
               subject_name (helper, dropped->subject), dropped->number);
      log_refusal (&dropped->cause, log);
    }
  return true;
}

static bool
exits_often (const struct version *version)
{
  const event_list events = flatten (version->body ? version->body->regions : (sequence){ 0 });
  unsigned percent = 0;

  EACH (choice, version->choices)
    if (exits_often (*choice))
      return true;
  EACH (event, events)
    percent += event->region->kind == REGION_EXIT ? event->region->exit.percent : 0;
  return percent >= OFTEN_PERCENT;
}

bool
is_mostly_called (const struct helper *helper)
{
  return exits_often (helper->root);
}
