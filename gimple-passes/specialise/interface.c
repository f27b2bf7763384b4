/* A helper's arguments on the way in, and its results on the way out.  */

#include "gimple-passes/specialise/specialise.h"

void
check_signature (const struct helper *helper)
{
  const struct function *function = helper->function;
  const struct parameter *result = &function->result;

  /* An emitter would use the very expander that calls such a helper.  */
  if (function->is_core_helper
      && (function->parameters.count == 0
          || function->parameters.items[0].kind != PARAMETER_POINTER))
    refuse (REASON_CORE_HELPER, NULL);
  if (function->is_weak)
    refuse (REASON_REPLACEABLE, NULL);
  if (result->kind == PARAMETER_OTHER && !(helper->is_standalone && result->members.count))
    refuse (REASON_SIGNATURE, "a floating-point or aggregate result");
  if (result->kind == PARAMETER_ENV || result->kind == PARAMETER_POINTER)
    refuse (REASON_ESCAPING_POINTER, NULL);
  if (function->parameters.count > MAX_PARAMETERS)
    refuse (REASON_TOO_LARGE, "parameters");
  EACH (parameter, function->parameters)
    if (parameter->kind == PARAMETER_OTHER
        && !(helper->is_standalone && is_wrapped_integer (parameter)))
      refuse (REASON_SIGNATURE, "a floating-point or aggregate parameter");
}

static struct value *
parameter_value (unsigned number, struct type type, unsigned pos)
{
  return intern (&(struct value){ .op = OP_PARAMETER,
                                  .imm = number,
                                  .pos = pos,
                                  .len = type.bits > 32 ? 64 : 32,
                                  .span = type.bits > 64 ? type.bits : 0,
                                  .is_signed = type.is_signed && type.bits == 32 });
}

/* The caller's object for parameter NUMBER, or for the result.  These lie below every frame's
   locals.  */
static struct value *
object_for (const struct parameter *parameter, unsigned number)
{
  return intern (&(struct value){ .op = OP_LOCAL, .imm = number, .span = parameter->size });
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
    fixed_parameters |= 1U << number;
  /* A pointer stands for its offset from env.  */
  if (role == ROLE_POINTER || role == ROLE_OFFSET)
    {
      run.pointer_parameters |= 1U << number;
      return binary (OP_ADD, env, parameter_value (number, (struct type){ 32, true }, 0));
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
  struct function *function = run.helper->function;
  struct value **arguments = NEW_ARRAY (struct value *, function->parameters.count);

  for (unsigned i = 0; i < function->parameters.count; i++)
    arguments[i] = argument (state, function, i);
  return run_function (function, state, arguments, function->parameters.count,
                       object_for (&function->result, MAX_PARAMETERS));
}

/* A front end takes narrow results as zero-extended.  */
static struct value *
result_effect (struct value *v, struct type type, unsigned number, bool is_alone)
{
  const bool is_wide = v->op == OP_PAIR;

  v = run.helper->is_direct && type.bits < 32 ? wrap (v, type.bits, false) : v;
  return new_effect ((struct value){ .op = OP_RESULT,
                                     .imm = number,
                                     .pos = !is_alone,
                                     .len = type.bits > 32 ? 64 : 32,
                                     .in = { is_wide ? v->in[0] : v, is_wide ? v->in[1] : NULL } });
}

void
add_results (value_list *effects, struct state *state, struct value *returned)
{
  const struct function *function = run.helper->function;
  const struct parameter *result = &function->result;
  const unsigned before = effects->count;

  for (unsigned i = 0; i < function->parameters.count; i++)
    if (role_of (function, i) == ROLE_OUT)
      {
        const struct parameter *out = &function->parameters.items[i];
        PUSH (*effects, result_effect (read_member (state, object_for (out, i), out->members.items),
                                       integer_type (out), MAX_MEMBERS + i, false));
      }

  const bool is_alone = effects->count == before && result->members.count <= 1;
  EACH (member, result->members)
    PUSH (*effects, result_effect (read_member (state, object_for (result, MAX_PARAMETERS), member),
                                   member->type, member - result->members.items, is_alone));
  if (result->kind == PARAMETER_INTEGER && result->input.type.bits)
    PUSH (*effects, result_effect (returned ? returned
                                            : convert (constant (0), (struct type){ 1, false },
                                                       result->input.type),
                                   result->input.type, 0, is_alone));
}
