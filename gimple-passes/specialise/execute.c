/* Run one statement.  */

#include "gimple-passes/specialise/run.h"

#include <sys/param.h>

static void
give_up_call (struct state *state, const struct symbol *callee)
{
  const char *lack = callee->function        ? "is weak"
                     : callee->unit->program ? "is not in the objects that the wrapper compiled"
                                             : "is not in this file";

  state->run->helper->misses_definition |= callee->link_name && !are_marked_rare (state->paths);
  give_up (state, REASON_UNKNOWN_CALL, arena_printf ("'%s', whose body %s", callee->name, lack));
}

/* Another file's function is not worth its size on a rare path.  */
static bool
is_followed (const struct state *state, const struct symbol *callee)
{
  const bool is_foreign
      = callee->unit->program && callee->unit != state->run->helper->unit && callee->link_name;

  return callee->function && !callee->function->is_weak
         && !(is_foreign && are_marked_rare (state->paths));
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
  if (access_guest (state, callee->name, statement, inputs, &result)
      || keep_call (state, callee, statement, inputs, &result))
    return result ? wrap (result, statement->result.type.bits ? statement->result.type.bits : 64,
                          statement->result.type.is_signed)
                  : NULL;
  if (!is_followed (state, callee))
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
  result = run_function (callee->function, state, inputs + 2, passed, inputs[1]);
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
execute (struct state *state, const struct statement *statement, struct value **in)
{
  switch (statement->code)
    {
    case CODE_IS_CONSTANT:
      return constant (is_constant (in[0]));
    case CODE_EXPECT:
      if (is_constant (in[1]))
        expect_condition (binary (OP_EQ, in[0], in[1]));
      return in[0];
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
      check_shift_count (state, in[1], statement->operands[0].type);
      return compute (statement, in);
    case CODE_CALL:
      return call (state, statement, in);
    case CODE_UNSUPPORTED:
      give_up (state, statement->reason, statement->detail);
      return NULL;
    default:
      return compute (statement, in);
    }
}
