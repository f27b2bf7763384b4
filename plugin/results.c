/* Translate one helper, and say in the log what became of it.  */

#include "plugin/results.h"
#include "gimple-passes/ir/cost.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

enum
{
  OFTEN_PERCENT = 10,
  FEW_OPS = 8,
  MOST_OBSERVING_OPS = 100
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

/* Whether HELPER, just translated, is short enough to gain from what it observes.  */
static bool
is_worth_observing (const struct helper *helper, unsigned plain_ops)
{
  const unsigned guard_ops = 2, ops = fewest_ops (helper->root);

  return helper->observations.rows.count && ops <= MOST_OBSERVING_OPS
         && ops + guard_ops < plain_ops;
}

static void
log_versions (const struct helper *helper, FILE *log)
{
  EACH (dropped, helper->dropped)
    {
      fprintf (log, "  except where %s is %" PRId64 ", which ",
               subject_name (helper, dropped->subject), dropped->number);
      log_refusal (&dropped->cause, log);
    }
}

/* The second emitter has a graph of its own.  False if there is none.  */
static bool
try_observing (struct helper *helper, struct pass_options options, struct emitted *emitted,
               unsigned plain_ops, struct refusal *refusal)
{
  struct helper second = *helper;

  second.observes = true;
  if (!helper->is_steered_by_state || helper->policy.has_fixed_signature || plain_ops <= FEW_OPS)
    return false;

  struct job job = { &second, options };
  bool is_made = attempt (translate_helper, &job, refusal);
  /* Nothing is observed that depends on a pointer, even if only some other CPU would follow it.  */
  if (is_made && second.follows_pointers && !is_worth_observing (&second, plain_ops))
    {
      second.avoids_pointers = true;
      is_made = attempt (translate_helper, &job, refusal);
    }
  is_made = is_made && is_worth_observing (&second, plain_ops);
  helper->misses_definition |= second.misses_definition;
  if (is_made)
    emit_helper (emitted, &second);
  return is_made;
}

/* The other kind of second emitter.  If there is one, *VERSIONS gets its lines for the log.  */
static bool
try_keeping_loops (struct helper *helper, struct pass_options options, struct emitted *emitted,
                   char **versions, struct refusal *refusal)
{
  struct helper second = *helper;

  second.observes = second.keeps_loops = second.avoids_pointers = true;
  second.stops_at_probe = false;
  if (!(helper->may_keep_loops || helper->is_indexed_by_operand)
      || helper->policy.has_fixed_signature)
    return false;

  const bool is_made = attempt (translate_helper, &(struct job){ &second, options }, refusal)
                       && (second.observations.rows.count || second.observations.operand);
  helper->misses_definition |= second.misses_definition;
  if (!is_made)
    return false;

  size_t size;
  FILE *log = open_text (versions, &size);
  emit_helper (emitted, &second);
  log_versions (&second, log);
  fclose (log);
  return true;
}

static bool
try_plain (struct helper *helper, struct pass_options options, struct emitted *emitted, FILE *log,
           struct refusal *refusal)
{
  const bool is_made = attempt (translate_helper, &(struct job){ helper, options }, refusal);

  helper->is_mostly_called = !is_made || exits_often (helper->root);
  if (is_made)
    {
      emit_helper (emitted, helper);
      fprintf (log, "%s: OK\n", helper->name);
      log_versions (helper, log);
    }
  return is_made;
}

bool
try_helper (struct helper *helper, struct pass_options options, struct emitted *emitted, FILE *log,
            struct refusal *refusal)
{
  struct refusal kept = { 0 }, second = { 0 };
  char *versions = NULL;

  helper->stops_at_probe = !helper->policy.has_fixed_signature;

  bool is_plain = try_plain (helper, options, emitted, log, refusal);
  unsigned plain_ops = helper->is_mostly_called ? UINT_MAX : fewest_ops (helper->root);
  const bool keeps_loops = (helper->is_mostly_called || helper->is_indexed_by_operand)
                           && try_keeping_loops (helper, options, emitted, &versions, &kept);
  if (!keeps_loops && helper->meets_probe && helper->stops_at_probe)
    {
      helper->stops_at_probe = false;
      is_plain = try_plain (helper, options, emitted, log, refusal);
      plain_ops = helper->is_mostly_called ? UINT_MAX : fewest_ops (helper->root);
    }

  const bool observes = keeps_loops || try_observing (helper, options, emitted, plain_ops, &second);
  if (!is_plain)
    fprintf (log, observes ? "%s: OK\n  only as observed; otherwise: " : "%s: ", helper->name);
  if (!is_plain)
    log_refusal (refusal, log);
  if (second.reason == REASON_BROKEN_IR || (is_plain && second.reason == REASON_TOO_LARGE))
    {
      fputs ("  not as observed: ", log);
      log_refusal (&second, log);
    }
  if (versions)
    fputs (versions, log);
  free (versions);
  if (kept.location && !observes && (is_plain || kept.reason != refusal->reason))
    {
      fputs ("  not with its loops kept: ", log);
      log_refusal (&kept, log);
    }
  return is_plain || observes;
}
