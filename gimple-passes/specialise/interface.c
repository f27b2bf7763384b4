/* A helper's arguments on the way in, and its results on the way out.  */

#include "gimple-passes/specialise/run.h"

void
check_signature (const struct helper *helper)
{
  const struct function *function = helper->function;
  const struct parameter *result = &function->result;

  /* An emitter would use the very expander that calls such a helper.  */
  if (stands_for_op (function)
      && (function->parameters.count == 0
          || function->parameters.items[0].kind != PARAMETER_POINTER))
    refuse (REASON_CORE_HELPER, NULL);
  if (function->is_weak)
    refuse (REASON_REPLACEABLE, NULL);
  if (result->kind == PARAMETER_OTHER && (helper->policy.can_fall_back || !result->members.count))
    refuse (REASON_SIGNATURE, "a floating-point or aggregate result");
  if (helper->policy.has_fixed_signature
      && (result->kind == PARAMETER_ENV || result->kind == PARAMETER_POINTER))
    refuse (REASON_ESCAPING_POINTER, NULL);
  check_limit (LIMIT_PARAMETERS, function->parameters.count);
  EACH (parameter, function->parameters)
    if (parameter->kind == PARAMETER_OTHER
        && (helper->policy.can_fall_back || !is_wrapped_integer (parameter)))
      refuse (REASON_SIGNATURE, "a floating-point or aggregate parameter");
}

void
check_constant_parameters (const struct helper *helper)
{
  for (unsigned i = 0; i < helper->function->parameters.count; i++)
    if ((fixed_parameters () >> i & 1)
        && helper->function->parameters.items[i].input.type.bits > 64)
      refuse (REASON_SIGNATURE, "a 128-bit parameter that must be a constant");
}

static struct value *
parameter_value (unsigned number, struct type type, unsigned pos)
{
  return intern (&(struct value){ .op = OP_PARAMETER,
                                  .parameter = { number, type.bits > 64 },
                                  .pos = pos,
                                  .len = type.bits > 32 ? 64 : 32,

                                  .is_signed = type.is_signed && type.bits == 32 });
}

/* The caller's object for parameter NUMBER, or for the result.  These lie below every frame's
   locals.  */
static struct value *
object_for (const struct parameter *parameter, unsigned number)
{
  return intern (&(struct value){ .op = OP_LOCAL, .local = { number, parameter->size } });
}

struct value *
read_member (struct state *state, struct value *object, const struct member *member)
{
  return wrap (read_at (state, with_constant (OP_ADD, object, member->offset), member->size),
               member->type.bits, member->type.is_signed);
}

static struct value *
argument (struct state *state, const struct function *function, unsigned number)
{
  const struct parameter *parameter = &function->parameters.items[number];
  const enum role role = role_of (function, number);
  const struct type type = integer_type (parameter);
  struct value *env = intern (&(struct value){ .op = OP_ENV });

  if (role == ROLE_POINTER && parameter->kind == PARAMETER_ENV)
    return env;
  if (role != ROLE_INTEGER && role != ROLE_OUT)
    fix_parameters (1U << number);
  /* A pointer stands for its offset from env.  */
  if (role == ROLE_POINTER || role == ROLE_OFFSET)
    {
      state->run->pointer_parameters |= 1U << number;
      return binary (OP_ADD, env,
                     parameter_value (number, (struct type){ .bits = 32, .is_signed = true }, 0));
    }

  struct value *low = parameter_value (number, type, 0);
  if (type.bits > 64)
    return pair (low, parameter_value (number, type, 64));
  if (parameter->kind == PARAMETER_INTEGER)
    return wrap (low, type.bits, type.is_signed);

  const struct member *member = parameter->members.items;
  write_at (state, with_constant (OP_ADD, object_for (parameter, number), member->offset),
            member->size, wrap (low, type.bits, false));
  return object_for (parameter, number);
}

struct value *
run_helper (struct state *state)
{
  struct function *function = state->run->helper->function;
  struct value **arguments = NEW_ARRAY (struct value *, function->parameters.count);

  for (unsigned i = 0; i < function->parameters.count; i++)
    arguments[i] = argument (state, function, i);
  return run_function (function, state, arguments, function->parameters.count,
                       object_for (&function->result, MAX_PARAMETERS));
}

/* A front end takes narrow results as zero-extended.  */
static struct region *
give_result (const struct state *state, struct value *v, struct type type, unsigned number,
             bool is_alone)
{
  const bool is_wide = v->op == OP_PAIR;

  v = state->run->policy->has_fixed_signature && type.bits < 32 ? wrap (v, type.bits, false) : v;
  return perform (
      new_effect ((struct value){ .op = OP_RESULT,
                                  .result = { number, !is_alone },
                                  .len = type.bits > 32 ? 64 : 32,
                                  .in = { is_wide ? v->in[0] : v, is_wide ? v->in[1] : NULL } }));
}

void
add_results (sequence *regions, struct state *state, struct value *returned)
{
  const struct function *function = state->run->helper->function;
  const struct parameter *result = &function->result;
  const unsigned before = regions->count;

  for (unsigned i = 0; i < function->parameters.count; i++)
    if (role_of (function, i) == ROLE_OUT)
      {
        const struct parameter *out = &function->parameters.items[i];
        PUSH (*regions,
              give_result (state, read_member (state, object_for (out, i), out->members.items),
                           integer_type (out), MAX_MEMBERS + i, false));
      }

  const bool is_alone
      = regions->count == before && (result->kind != PARAMETER_OTHER || result->members.count == 1);
  EACH (member, result->members)
    if (result->kind == PARAMETER_OTHER)
      PUSH (*regions,
            give_result (state, read_member (state, object_for (result, MAX_PARAMETERS), member),
                         member->type, member - result->members.items, is_alone));
  if (result->kind != PARAMETER_OTHER && result->input.type.bits)
    PUSH (*regions, give_result (state,
                                 returned ? returned
                                          : convert (constant (0), (struct type){ .bits = 1 },
                                                     result->input.type),
                                 result->input.type, 0, is_alone));
}
