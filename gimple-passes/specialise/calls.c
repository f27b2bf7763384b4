/* Calls that stay in an emitter: of another helper, or of a function of the front end, which then
   runs at translation time.  Either may change the CPU state.  */

#include "gimple-passes/specialise/run.h"

#include <string.h>

enum
{
  FIRST_ARGUMENT = 2,
  MAX_CHOICES = 8
};

struct call
{
  const struct function *callee;
  const char *printed; /* the name that the emitter calls */
  enum callee_kind kind;
  unsigned count, choices;
  struct value *arguments[MAX_PARAMETERS];
};

struct value *
commit_stores (struct state *state)
{
  if (state->run->open_clear)
    ask_for_constant (state, state->run->open_length, REASON_RUN_TIME_LENGTH, NULL);

  struct value *predicate = path_condition (
      paths_within (state->paths, paths_except (all_paths, state->run->cold_paths)));
  const struct memory now = merge_memory (predicate, &state->memory, &state->run->committed);
  add_stores (&state->run->effects, &state->run->committed, &now);
  state->run->committed = now;
  return predicate;
}

void
add_barrier (struct state *state)
{
  struct value *barrier = new_effect ((struct value){ .op = OP_BARRIER });

  PUSH (state->run->effects, perform (barrier));
  state->run->body->has_barriers = true;
  forget_state (&state->memory, barrier->serial);
  state->run->committed = (struct memory){ .history = state->memory.history };
}

static enum role
role_in (const struct call *call, unsigned i)
{
  const enum role role = role_of (call->callee, i);

  if (call->kind == CALLEE_HELPER)
    return role == ROLE_IMMEDIATE ? ROLE_INTEGER : role == ROLE_OFFSET ? ROLE_POINTER : role;
  return role;
}

static struct value *
read_argument (struct state *state, const struct call *call, unsigned i, struct value *given)
{
  const struct parameter *parameter = &call->callee->parameters.items[i];
  const enum role role = role_in (call, i);
  const struct type type = integer_type (parameter);
  struct address address;

  if (role == ROLE_NONE || role == ROLE_OUT || given->op == OP_PAIR)
    refuse (REASON_SIGNATURE,
            arena_printf ("a call of '%s' with a parameter that is no integer or pointer",
                          call->callee->name));
  if (role == ROLE_INTEGER || role == ROLE_IMMEDIATE)
    return wrap (is_wrapped_integer (parameter)
                     ? read_member (state, given, parameter->members.items)
                     : given,
                 type.bits, type.is_signed && (role == ROLE_IMMEDIATE || type.bits >= 32));
  if (role == ROLE_POINTER && equals (given, 0))
    return NULL;
  if (!split_address (given, &address) || !address.root || address.root->op != OP_ENV
      || !is_early (offset_from_root (&address)))
    refuse (REASON_ESCAPING_POINTER, NULL);
  return offset_from_root (&address);
}

static void
pass_argument (struct state *state, const struct call *call, unsigned i)
{
  const enum role role = role_in (call, i);
  struct value *v = call->arguments[i];

  PUSH (state->run->effects,
        perform (new_effect ((struct value){
            .op = OP_PASS,
            .passing = !v                     ? PASS_NULL
                       : role == ROLE_POINTER ? PASS_POINTER
                       : role == ROLE_INTEGER ? PASS_TEMPORARY
                                              : PASS_NUMBER,
            .len = integer_type (&call->callee->parameters.items[i]).bits > 32 ? 64 : 32,
            .in = { v ? v : constant (0) } })));
}

static struct value *
add_call (struct state *state, const struct call *call, struct value *predicate)
{
  const struct type type = integer_type (&call->callee->result);
  const bool is_early_result
      = type.bits && call->kind == CALLEE_FRONT_END && call->callee->annotations.returns_immediate;

  for (unsigned i = 0; i < call->count; i++)
    pass_argument (state, call, i);

  struct value *effect = new_effect (
      (struct value){ .op = type.bits && !is_early_result ? OP_CALL_FOR : OP_CALL,
                      .call = { call->printed, is_early_result ? CALLEE_GIVES_NUMBER : call->kind },
                      .len = type.bits > 32 ? 64 : 32 });
  PUSH (state->run->effects, only_if (predicate, perform (effect)));
  add_barrier (state);
  if (is_early_result)
    effect = intern (&(struct value){ .op = OP_RETURNED, .serial = effect->serial });
  return type.bits ? wrap (effect, type.bits, type.is_signed) : NULL;
}

/* An immediate that is chosen at run time makes a call for each choice.  */
static struct value *
add_calls (struct state *state, struct call *call, struct value *predicate)
{
  for (unsigned i = 0; i < call->count; i++)
    {
      struct value *v = call->arguments[i], *results[2];
      if (role_in (call, i) != ROLE_IMMEDIATE || is_early (v))
        continue;

      struct value *choice = unwrapped (v);
      const struct type type = integer_type (&call->callee->parameters.items[i]);
      if (choice->op != OP_SELECT || ++call->choices == MAX_CHOICES
          || (choice != v && v->in[0] != choice))
        refuse (REASON_NOT_IMMEDIATE, call->callee->name);
      for (unsigned arm = 0; arm < 2; arm++)
        {
          call->arguments[i] = choice == v
                                   ? choice->in[1 + arm]
                                   : wrap (wrap (choice->in[1 + arm], v->len, v->op == OP_SEXTRACT),
                                           type.bits, type.is_signed);
          results[arm] = add_calls (
              state, call,
              binary (OP_AND, predicate, arm ? logical_not (choice->in[0]) : choice->in[0]));
        }
      call->arguments[i] = v;
      return merge_values (choice->in[0], results[0], results[1]);
    }
  return add_call (state, call, predicate);
}

static struct value *
call_out (struct state *state, struct call *call, const struct statement *statement,
          struct value **inputs)
{
  const struct parameter *result = &call->callee->result;
  const struct policy *policy = state->run->policy;

  if (call->count > MAX_PARAMETERS || call->count > call->callee->parameters.count
      || FIRST_ARGUMENT + call->count > statement->operand_count
      || !is_plain_identifier (call->printed))
    refuse (REASON_UNSUPPORTED, "a call that does not match its callee");
  if ((result->kind != PARAMETER_INTEGER && !is_wrapped_integer (result))
      || result->input.type.bits > 64)
    refuse (REASON_SIGNATURE,
            arena_printf ("a call of '%s' with a result that is no integer", call->callee->name));
  for (unsigned i = 0; i < call->count; i++)
    call->arguments[i] = read_argument (state, call, i, inputs[FIRST_ARGUMENT + i]);

  struct value *predicate = commit_stores (state);
  if (policy->jump && strcmp (call->printed, policy->jump) == 0 && !equals (predicate, 1))
    {
      call->printed = policy->conditional_jump;
      state->run->may_fall_through = true;
    }

  struct value *v = add_calls (state, call, predicate);
  if (!is_wrapped_integer (result))
    return v;
  if (inputs[1])
    write_at (state, with_constant (OP_ADD, inputs[1], result->members.items[0].offset),
              result->members.items[0].size, v);
  return NULL;
}

static bool
is_assertion (const char *name)
{
  static const char *const names[]
      = { "__assert_fail", "g_assertion_message_expr", "__builtin_unreachable", "abort",
          "qemu_build_not_reached_always" };

  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strcmp (name, names[i]) == 0)
      return true;
  return false;
}

bool
keep_call (struct state *state, const struct symbol *callee, const struct statement *statement,
           struct value **inputs, struct value **result)
{
  const struct function *declared = callee->declaration, *body = callee->function;
  const struct policy *policy = state->run->policy;

  if (!declared || !policy->has_fixed_signature)
    return false;
  if (!policy->can_fall_back && is_assertion (callee->name))
    {
      end_paths (state);
      return true;
    }

  struct call call
      = { declared, callee->name, CALLEE_HELPER, declared->parameters.count, 0, { NULL } };
  if (policy->keeps_helper_calls && !policy->can_fall_back
      && strcmp (callee->name, "raise_exception_ra") == 0)
    {
      call.printed = "helper_raise_exception", call.count = 2;
      call_out (state, &call, statement, inputs);
      end_paths (state);
      return true;
    }
  if (!policy->keeps_helper_calls || !can_be_called (declared)
      || (body && !(!policy->can_fall_back && !body->irreducible && body->order.items[0]->doomed)))
    {
      call.kind = CALLEE_FRONT_END;
      if (!(policy->jump && strcmp (callee->name, policy->jump) == 0)
          && (!policy->calls_front_end || body || callee->name[0] == '_'))
        return false;
    }
  *result = call_out (state, &call, statement, inputs);
  return true;
}

void
add_fallthrough (const struct run *run, sequence *regions)
{
  if (run->may_fall_through)
    PUSH (*regions, perform (new_effect ((struct value){
                        .op = OP_CALL, .call = { run->policy->fallthrough, CALLEE_FRONT_END } })));
}
