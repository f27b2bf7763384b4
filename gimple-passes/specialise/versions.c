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

static struct value *
parameter_value (const struct function *function, unsigned number, unsigned pos)
{
  const struct parameter *parameter = &function->parameters.items[number];
  const struct type type = parameter->input.type;
  struct value model = { .op = OP_PARAMETER,
                         .imm = number,
                         .pos = pos,
                         .len = type.bits > 32 ? 64 : 32,
                         .is_signed = type.is_signed && type.bits == 32 };

  /* A pointer stands for its offset from env.  */
  if (parameter->kind != PARAMETER_INTEGER)
    model.len = 32, model.is_signed = true;
  model.span = type.bits > 64 ? type.bits : 0;
  return intern (&model);
}

static struct value *
argument (const struct function *function, unsigned number)
{
  const struct parameter *parameter = &function->parameters.items[number];
  struct value *env = intern (&(struct value){ .op = OP_ENV }),
               *low = parameter_value (function, number, 0);

  if (parameter->kind == PARAMETER_ENV)
    return env;
  if (parameter->kind == PARAMETER_POINTER)
    {
      run.pointer_parameters |= low->needs;
      fixed_parameters |= low->needs;
      return binary (OP_ADD, env, low);
    }
  if (parameter->input.type.bits > 64)
    return pair (low, parameter_value (function, number, 64));
  return wrap (low, parameter->input.type.bits, parameter->input.type.is_signed);
}

static void
check_signature (const struct function *function)
{
  /* An emitter would use the very expander that calls such a helper.  */
  if (function->is_core_helper
      && (function->parameters.count == 0
          || function->parameters.items[0].kind != PARAMETER_POINTER))
    refuse (REASON_CORE_HELPER, NULL);
  if (function->is_weak)
    refuse (REASON_REPLACEABLE, NULL);
  if (function->result.kind == PARAMETER_OTHER)
    refuse (REASON_SIGNATURE, "a floating-point or aggregate result");
  if (function->result.kind != PARAMETER_INTEGER)
    refuse (REASON_ESCAPING_POINTER, NULL);
  if (function->parameters.count > MAX_PARAMETERS)
    refuse (REASON_TOO_LARGE, "parameters");
  EACH (parameter, function->parameters)
    if (parameter->kind == PARAMETER_OTHER)
      refuse (REASON_SIGNATURE, "a floating-point or aggregate parameter");
}

static void
check_no_address_escapes (const struct body *body)
{
  EACH (effect, body->effects)
    if ((*effect)->needs & NEEDS_ADDRESS)
      refuse (REASON_ESCAPING_POINTER, NULL);
}

static void
run_once (void *data)
{
  struct version *version = data;
  struct function *function = run.helper->function;
  struct value **arguments = NEW_ARRAY (struct value *, function->parameters.count);

  start_paths ();
  struct state state = { .paths = all_paths };
  for (unsigned i = 0; i < function->parameters.count; i++)
    arguments[i] = argument (function, i);
  struct value *result
      = run_function (function, &state, arguments, function->parameters.count, NULL);
  if (state.paths == no_path)
    refuse_again (&run.cold.items[run.cold.count - 1].cause);

  struct body *body = NEW (struct body);
  add_stores (&run.effects, &run.committed, &state.memory);
  add_overlap_guards (&body->effects);
  add_device_guard (&body->effects);
  add_cold_effects (&body->effects);
  EACH (effect, run.effects)
    PUSH (body->effects, *effect);
  if (run.open_clear)
    PUSH (body->effects, run.open_clear);
  if (function->result.input.type.bits)
    {
      result = result
                   ? result
                   : convert (constant (0), (struct type){ 1, false }, function->result.input.type);
      const bool is_wide = result->op == OP_PAIR;
      PUSH (body->effects,
            new_effect ((struct value){
                .op = OP_RESULT,
                .len = function->result.input.type.bits > 32 ? 64 : 32,
                .in = { is_wide ? result->in[0] : result, is_wide ? result->in[1] : NULL } }));
    }
  current_location = function->location;
  check_no_address_escapes (body);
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
 * most.  */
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
    if ((*input)->op == OP_LOAD || (*input)->op == OP_GUEST_LOAD)
      load = *input, count++;
  if (count == 1 && load->op == OP_LOAD && load->len >= 32 && !load->in[ACCESS_INDEX]
      && load->in[ACCESS_BASE]->op == OP_PARAMETER && (load->needs & run.pointer_parameters))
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
          && cause.reason != REASON_NEVER_RETURNS && cause.reason != REASON_OUT_OF_BOUNDS)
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
  check_signature (helper->function);
  start_graph ();
  helper->root = NEW (struct version);
  if (!specialise_version (&search, helper->root, 0, &refusal))
    refuse_again (&refusal);
}
