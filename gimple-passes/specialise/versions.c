/* Specialise a helper, once for each value of whatever its loops and switches depend on.

   A run that meets such a value stops and names it; it is then repeated with
   the value taken as each of a few constants.  Nothing is assumed about the
   others: the emitter declines them.

   Gives: a tree of versions, whose bodies hold guards, cold paths, stores,
   guest accesses and the result, in that order.  */

#include "gimple-passes/passes.h"
#include "gimple-passes/specialise/specialise.h"

#include <sys/param.h>

enum
{
  MAX_ENUMERATED = 33,
  MAX_STORED_COUNT = 16,
  MAX_NESTING = 3,
  MAX_SUBJECT_SPAN = 4096,
  MAX_SUBJECT_DEPTH = 16
};

struct run run;

static void
check_effects (const struct body *body)
{
  EACH (effect, body->effects)
    if ((*effect)->needs & NEEDS_ADDRESS)
      refuse (REASON_ESCAPING_POINTER, NULL);
    else if ((*effect)->op == OP_GUARD && (*effect)->epoch)
      refuse (REASON_LATE_COLD_PATH, NULL);
}

static void
run_once (void *data)
{
  struct version *version = data;
  struct body *body = run.body = NEW (struct body);

  start_paths ();
  start_memory ();
  struct state state = { .paths = all_paths };
  struct value *result = run_helper (&state);
  const bool returns = state.paths != no_path;
  if (!returns && !(run.helper->is_standalone && run.effects.count))
    refuse_again (&run.cold.items[run.cold.count - 1].cause);

  if (returns)
    add_stores (&run.effects, &run.committed, &state.memory);
  add_overlap_guards (&body->effects);
  add_device_guard (&body->effects);
  add_cold_effects (&body->effects);
  EACH (effect, run.effects)
    {
      PUSH (body->effects, *effect);
      body->has_barriers |= (*effect)->op == OP_BARRIER;
    }
  if (run.open_clear)
    PUSH (body->effects, run.open_clear);
  if (returns)
    add_results (&body->effects, &state, result);
  add_fallthrough (&body->effects);
  current_location = run.helper->function->location;
  check_effects (body);
  version->body = body;
}

void
require_one_of (struct value *v, number_list values)
{
  run.wanted = v;
  run.wanted_values = values;
  refuse (REASON_TOO_LARGE, "versions for its constant arguments");
}

static struct value *
only_variable_input (const struct value *v)
{
  struct value *found = NULL;

  for (unsigned i = 0; has (v->op, OP_PURE) && i < MAX_INPUTS && v->in[i]; i++)
    if (!is_constant (v->in[i]) && v->in[i] != found)
      {
        if (found)
          return NULL;
        found = v->in[i];
      }
  return found;
}

static bool
is_size_in_bytes (const struct value *v)
{
  return v->range.low >= 0 && range_span (v->range) > MAX_ENUMERATED
         && range_span (v->range) <= MAX_SUBJECT_SPAN && (v->range.zeros & 7) == 7;
}

/* What V is computed from, as far back as few values remain, so that one assumption settles the
   most.  */
static struct value *
find_subject (struct value *v)
{
  if (has (v->op, OP_COMPARISON))
    v = v->in[is_constant (v->in[0]) || (!is_constant (v->in[1]) && v->in[1]->id > v->in[0]->id)];

  struct value *best = v;
  for (struct value *next = v; next; next = only_variable_input (next))
    if (range_span (next->range) <= MAX_ENUMERATED || is_size_in_bytes (next)
        || range_span (best->range) > MAX_SUBJECT_SPAN)
      best = next;

  /* A size capped by a constant still depends on the size.  */
  if (best->op == OP_SELECT || best->op == OP_SMIN || best->op == OP_SMAX)
    for (unsigned i = 0; i < MAX_INPUTS && best->in[i] && !is_size_in_bytes (best); i++)
      if (is_size_in_bytes (best->in[i]))
        return best->in[i];
  return best;
}

/* An operand that settles a count may be a constant which the front end has just stored.  */
static void __attribute__ ((noreturn)) require_stored (struct value *v, enum reason otherwise)
{
  struct value *load = NULL;
  unsigned count = 0;
  const value_list all = collect ((value_list){ &v, 1 });

  EACH (input, all)
    if (has ((*input)->op, OP_READS) && (*input)->op != OP_TABLE)
      load = *input, count++;
  if (count == 1 && !run.helper->is_standalone && !v->epoch && load->op == OP_LOAD
      && load->len >= 32 && !load->in[ACCESS_INDEX] && load->in[ACCESS_BASE]->op == OP_PARAMETER
      && (load->needs & run.pointer_parameters))
    run.wanted = load;
  refuse (otherwise, NULL);
}

void
note_argument_test (const struct state *state, struct value *condition)
{
  enum
  {
    MANY_TESTS = 8
  };
  struct value *subject = find_subject (condition);
  const struct range range = range_given (state->facts, subject);
  number_list values = { 0 };

  if (subject != run.tested)
    run.tested = subject, run.test_count = 0;
  run.test_count += condition->id > run.newest_test;
  run.newest_test = MAX (run.newest_test, condition->id);
  if (run.test_count < MANY_TESTS || range_span (range) > MAX_ENUMERATED
      || subject->depth > MAX_SUBJECT_DEPTH)
    return;
  for (uint64_t i = 0; i <= range_span (range); i++)
    PUSH (values, range.low + (int64_t)i);
  require_one_of (subject, values);
}

void
require_constant (struct value *v, enum reason otherwise)
{
  /* The usual size comes first: if it is refused, so is the helper.  */
  static const int64_t sizes[] = { 16, 64, 8, 32 },
                       counts[] = { 2, 0, 1, 3, 4, 5, 6, 7, 8, 16, 32 };
  number_list values = { 0 };

  if (!needs_only_arguments (v))
    require_stored (v, otherwise);
  v = find_subject (v);
  if (v->depth > MAX_SUBJECT_DEPTH)
    refuse (otherwise, NULL);

  const struct range range = v->op == OP_STORED ? range_between (0, MAX_STORED_COUNT) : v->range;
  const bool is_few = range_span (range) <= MAX_ENUMERATED, is_size = is_size_in_bytes (v);
  const size_t count = is_few    ? range_span (range) + 1
                       : is_size ? sizeof sizes / sizeof *sizes
                                 : sizeof counts / sizeof *counts;
  for (size_t i = 0; i < count; i++)
    {
      const int64_t number = is_few ? range.low + (int64_t)i : is_size ? sizes[i] : counts[i];
      const struct range both = intersect (v->range, range_between (number, number));
      if (both.low == both.high && !(both.zeros & both.ones))
        PUSH (values, number);
    }
  run.wanted = v;
  run.wanted_values = values;
  refuse (otherwise, NULL);
}

/* A loop that steps by more than the smallest size was not written for that size.  */
static bool
overshoots (const struct version *choice)
{
  int64_t stored = 0;

  if (!choice->body || choice->value != 8)
    return false;
  EACH (effect, choice->body->effects)
    if ((*effect)->op == OP_STORE && (*effect)->in[ACCESS_BASE]->op == OP_PARAMETER
        && (*effect)->imm >= 8 && !is_constant ((*effect)->in[STORE_VALUE]))
      stored += (*effect)->len / 8;
  return stored == 8;
}

/* Whether the helper was never meant to get the value for which it was refused.  */
static bool
is_invalid_argument (enum reason reason)
{
  return reason == REASON_NEVER_RETURNS || reason == REASON_OUT_OF_BOUNDS
         || reason == REASON_SHIFT_COUNT;
}

struct search
{
  const struct helper *helper;
  unsigned runs, statements;
};

static bool
specialise_version (struct search *search, struct version *version, unsigned nesting,
                    struct refusal *refusal)
{
  run = (struct run){ .helper = search->helper,
                      .cold_paths = no_path,
                      .statements = search->statements };
  search->runs++;

  const bool succeeded = attempt (run_once, version, refusal);
  search->statements = run.statements;
  if (succeeded || !run.wanted || nesting == MAX_NESTING)
    return succeeded;
  if (run.wanted->op == OP_LOAD)
    {
      struct value *load = run.wanted, stored = *load;
      struct refusal cause;
      stored.op = OP_STORED;
      load->assumed = intern (&stored);

      const bool helps = specialise_version (search, version, nesting + 1, &cause);
      load->assumed = NULL;
      return helps;
    }

  const number_list values = run.wanted_values;
  const bool is_count = refusal->reason != REASON_TOO_LARGE;
  version->subject = run.wanted;
  fixed_parameters |= version->subject->needs;
  EACH (value, values)
    {
      struct version *choice = NEW (struct version);
      struct refusal cause;
      choice->value = *value;
      version->subject->assumed = constant (*value);
      if (specialise_version (search, choice, nesting + 1, &cause))
        {
          if (!is_size_in_bytes (version->subject) || !overshoots (choice))
            PUSH (version->choices, choice);
        }
      else if (value == values.items || cause.reason != REASON_NEVER_RETURNS)
        *refusal = cause;
      version->subject->assumed = NULL;
      /* If a loop's body is refused, the counts that skip the loop are no translation.  */
      if (is_count && !choice->body && !choice->choices.count && cause.reason != REASON_TOO_LARGE
          && !is_invalid_argument (cause.reason))
        return false;
      if (search->runs > 2 * MAX_VERSIONS
          || (version->choices.count == 0 && is_size_in_bytes (version->subject)))
        break;
    }
  return version->choices.count != 0;
}

void
specialise (struct helper *helper)
{
  struct search search = { .helper = helper };
  struct refusal refusal;

  current_location = helper->function->location;
  check_signature (helper);
  start_graph ();
  helper->root = NEW (struct version);
  if (!specialise_version (&search, helper->root, 0, &refusal))
    refuse_again (&refusal);
}
