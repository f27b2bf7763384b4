/* Run one statement.  */

#include "gimple-passes/specialise/run.h"

#include <sys/param.h>

enum
{
  CALL_OPS = 8, /* to call a function that GCC does not inline, and to save its registers */
  MOST_AVOIDABLE_OPS = 1000
};

void
count_ops (const struct state *state, unsigned ops)
{
  struct run *run = state->run;

  run->body->call_ops += ops * path_probability (state->paths);
  run->ops += ops;
  if (run->avoidable_call && run->ops - run->ops_before_call > MOST_AVOIDABLE_OPS)
    refuse (REASON_TOO_LARGE, limit_text (LIMIT_BODY_STEPS));
}

static void
give_up_call (struct state *state, const struct symbol *callee)
{
  const char *lack = callee->function
                         ? (callee->function->is_weak ? "is weak" : "is not worth inlining there")
                     : callee->unit->program ? "is not in the objects that the wrapper compiled"
                                             : "is not in this file";

  state->run->helper->misses_definition |= !(callee->function && !callee->function->is_weak)
                                           && callee->link_name && !are_marked_rare (state->paths);
  give_up (state, REASON_UNKNOWN_CALL, arena_printf ("'%s', whose body %s", callee->name, lack));
}

/* Another file's function is not worth its size on a rare path, nor is any in an emitter that
   observes.  */
static bool
is_followed (const struct state *state, const struct statement *call, const struct symbol *callee)
{
  const struct run *run = state->run;
  const bool is_foreign
      = callee->unit != run->helper->unit && callee->unit->program && callee->link_name;

  if (!callee->function || callee->function->is_weak)
    return false;
  EACH (cold, run->effort->cold_calls)
    if (*cold == call)
      return false;
  return !((is_foreign || (run->tactics.observes && !callee->function->is_inline))
           && are_marked_rare (state->paths));
}

/* If the run is refused within a call that only some sites reach, the next leaves that call cold.
 */
static struct value *
follow_call (struct state *state, const struct statement *call, struct function *function,
             struct value **inputs, unsigned count)
{
  struct run *run = state->run;
  const struct statement *outer = run->avoidable_call;
  const unsigned outer_ops = run->ops_before_call;

  if (run->tactics.observes && !run->tactics.keeps_loops && state->paths != run->entry_paths
      && path_least_probability (state->paths) == 0)
    run->avoidable_call = call, run->ops_before_call = run->ops;
  count_ops (state, function->is_public && !function->is_inline ? CALL_OPS : 0);

  struct value *result = run_function (function, state, inputs + 2, count, inputs[1]);
  run->avoidable_call = outer, run->ops_before_call = outer_ops;
  return result;
}

static struct value *
call (struct state *state, const struct statement *statement, struct value **inputs)
{
  struct value *result = NULL;

  if (inputs[0]->op != OP_SYMBOL)
    {
      give_up (state, REASON_INDIRECT_CALL, NULL);
      return NULL;
    }

  const struct symbol *callee = inputs[0]->symbol;
  if (probe_guest (state, callee->name, statement, inputs, &result)
      || access_guest (state, callee->name, statement, inputs, &result)
      || keep_call (state, callee, statement, inputs, &result))
    return result ? wrap (result, statement->result.type.bits ? statement->result.type.bits : 64,
                          statement->result.type.is_signed)
                  : NULL;
  if (!is_followed (state, statement, callee))
    {
      give_up_call (state, callee);
      return NULL;
    }

  const struct function *function = callee->function;
  const unsigned passed = MIN (function->parameters.count, statement->operand_count - 2U);
  bool matches = !statement->result.type.bits
                 || statement->result.type.bits == function->result.input.type.bits;
  /* A cast may drop parameters that the callee never looks at.  */
  for (unsigned i = passed; i < function->parameters.count; i++)
    matches &= !reads_operand (function, &function->parameters.items[i].input);
  for (unsigned i = 0; matches && i < passed; i++)
    if (function->parameters.items[i].input.type.bits
        && function->parameters.items[i].kind != PARAMETER_OTHER)
      inputs[i + 2] = convert (inputs[i + 2], statement->operands[i + 2].type,
                               function->parameters.items[i].input.type);
  if (!matches)
    refuse (REASON_UNSUPPORTED, "a call that does not match its callee");
  result = follow_call (state, statement, callee->function, inputs, passed);
  return result && statement->result.type.bits
             ? convert (result, function->result.input.type, statement->result.type)
             : NULL;
}

static struct value *
load_as (struct state *state, struct value *address, unsigned size, struct type type)
{
  struct value *v = read_at (state, address, size);

  v->is_pointer |= type.is_pointer && has (v->op, OP_READS) && !has (v->op, OP_IN_GUEST);
  return convert (v, type, type);
}

struct value *
difference_of (struct value *a, struct value *b)
{
  struct address terms;

  return split_address (binary (OP_SUB, a, b), &terms) && !terms.root
                 && is_constant (offset_from_root (&terms))
             ? offset_from_root (&terms)
             : NULL;
}

/* A kept loop's offsets must stay plain sums of its turn's number, with no wrapping around them. */
static struct value *
sum_in_loop (struct state *state, const struct statement *statement, struct value **in)
{
  const struct type type = statement->result.type;
  struct value *sum = compute (statement, in);

  if (!sum->index || !is_early (sum))
    return sum;
  if (statement->code == CODE_SUB && difference_of (in[0], in[1]))
    return wrap (difference_of (in[0], in[1]), type.bits, type.is_signed);
  for (unsigned i = 0; i < 2 && sum != unwrapped (sum); i++)
    if (!in[i]->index && !is_constant (in[i]))
      in[i] = small_number (state, in[i]);

  struct value *whole = binary (statement->code == CODE_ADD ? OP_ADD : OP_SUB, in[0],
                                is_constant (in[1]) ? wrap (in[1], type.bits, true) : in[1]);
  const struct range range = range_given (state->facts, whole),
                     limits = range_of_bits (type.bits, type.is_signed);
  return range.low >= limits.low && range.high <= limits.high ? whole : compute (statement, in);
}

static struct value *
run_statement (struct state *state, const struct statement *statement, struct value **in)
{
  switch (statement->code)
    {
    case CODE_IS_CONSTANT:
      return constant (is_constant (in[0]));
    case CODE_EXPECT:
      if (is_constant (in[1]))
        expect_condition (binary (OP_EQ, in[0], in[1]));
      return in[0];
    case CODE_HOOK:
      return guess_hook (state, in[0], in[1]->number);
    case CODE_RETURN_ADDRESS:
      /* Only the helper's own frame returns into the translation block.  */
      return intern (&(struct value){ .op = OP_RETURN_ADDRESS,
                                      .frames_between = state->run->real_frames - 1 });
    case CODE_LOAD:
      return load_as (state, in[0], in[1]->number, statement->result.type);
    case CODE_STORE:
      write_at (state, in[0], in[1]->number,
                convert (in[2], statement->operands[2].type,
                         (struct type){ .bits = in[1]->number > 8 ? 128 : 64 }));
      return NULL;
    case CODE_COPY:
      copy_block (state, in[0], in[1], in[2]);
      return NULL;
    case CODE_FILL:
      fill_block (state, in[0], in[1], in[2]);
      return NULL;
    case CODE_CLEAR_LOOP:
      clear_loop (state, in[0], in[1], in[2], statement->operands[1].type, in[3]->number);
      return NULL;
    case CODE_BOUND:
      check_bound (state, in[0], in[1]->number);
      return NULL;
    case CODE_SHL:
    case CODE_SHR:
    case CODE_ROTL:
    case CODE_ROTR:
      in[1] = in[1]->op == OP_PAIR ? in[1] : observed (state, in[1]);
      check_shift_count (state, in[1], statement->operands[0].type);
      return compute (statement, in);
    case CODE_ADD:
    case CODE_SUB:
      return state->run->loop ? sum_in_loop (state, statement, in) : compute (statement, in);
    case CODE_MUL:
      for (unsigned i = 0; i < 2 && state->run->loop; i++)
        if (in[i]->op == OP_INDEX && is_early (in[!i]) && !in[!i]->index && !is_constant (in[!i]))
          in[!i] = small_number (state, in[!i]);
      return compute (statement, in);
    case CODE_EQ:
    case CODE_NE:
      if (state->run->loop && in[0]->index && in[1]->index && difference_of (in[0], in[1]))
        in[0] = difference_of (in[0], in[1]), in[1] = constant (0);
      return compute (statement, in);
    case CODE_MIN:
      return usual_minimum (state, compute (statement, in));
    case CODE_AND:
      return usual_mask_bits (state, compute (statement, in));
    case CODE_CALL:
      return call (state, statement, in);
    case CODE_UNSUPPORTED:
      give_up (state, statement->reason, statement->detail);
      return NULL;
    default:
      return compute (statement, in);
    }
}

/* GCC too computes each value once, and gets conversions and addresses for nothing.  */
struct value *
execute (struct state *state, const struct statement *statement, struct value **inputs)
{
  const unsigned newest = newest_value_id ();
  struct value *result = run_statement (state, statement, inputs);
  const bool is_new
      = result && result->id > newest && !is_constant (result) && !(result->needs & NEEDS_ADDRESS);

  if (statement->code == CODE_STORE
      || (is_new && statement->code != CODE_CONVERT && statement->code != CODE_CALL
          && !has (result->op, OP_COMPARISON)))
    count_ops (state, 1);
  return result;
}
