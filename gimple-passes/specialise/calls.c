/* Calls that stay in an emitter: of another helper, or of a function of the front end, which then
   runs at translation time.  Either may change the CPU state.  */

#include "gimple-passes/specialise/specialise.h"

#include <string.h>

enum
{
  FIRST_ARGUMENT = 2,
  MAX_CHOICES = 8
};

struct call
{
  const struct function *callee;
  struct symbol *printed;
  enum callee_kind kind;
  unsigned count, choices;
  struct value *arguments[MAX_PARAMETERS];
};

struct value *
commit_stores (struct state *state)
{
  if (run.open_clear)
    require_constant (run.open_length, REASON_RUN_TIME_LENGTH);

  struct value *predicate
      = path_condition (paths_within (state->paths, paths_except (all_paths, run.cold_paths)));
  const struct memory now = merge_memory (predicate, &state->memory, &run.committed);
  add_stores (&run.effects, &run.committed, &now);
  run.committed = now;
  return predicate;
}

void
add_barrier (struct state *state)
{
  struct value *barrier = new_effect ((struct value){ .op = OP_BARRIER });

  PUSH (run.effects, barrier);
  forget_state (&state->memory, barrier->serial);
  run.committed = (struct memory){ 0 };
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
pass_argument (const struct call *call, unsigned i)
{
  const enum role role = role_in (call, i);
  struct value *v = call->arguments[i];

  PUSH (run.effects,
        new_effect ((struct value){
            .op = OP_PASS,
            .pos = !v                     ? PASS_NULL
                   : role == ROLE_POINTER ? PASS_POINTER
                   : role == ROLE_INTEGER ? PASS_TEMPORARY
                                          : PASS_NUMBER,
            .len = integer_type (&call->callee->parameters.items[i]).bits > 32 ? 64 : 32,
            .in = { v ? v : constant (0) } }));
}

static struct value *
add_call (struct state *state, const struct call *call, struct value *predicate)
{
  const struct type type = integer_type (&call->callee->result);
  const bool is_early_result
      = type.bits && call->kind == CALLEE_FRONT_END && call->callee->annotations.returns_immediate;

  for (unsigned i = 0; i < call->count; i++)
    pass_argument (call, i);

  struct value *effect
      = new_effect ((struct value){ .op = type.bits && !is_early_result ? OP_CALL_FOR : OP_CALL,
                                    .symbol = call->printed,
                                    .pos = is_early_result ? CALLEE_GIVES_NUMBER : call->kind,
                                    .len = type.bits > 32 ? 64 : 32,
                                    .in = { constant (0), predicate } });
  PUSH (run.effects, effect);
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

static struct symbol *
symbol_named (const char *name)
{
  struct symbol *symbol = NEW (struct symbol);

  symbol->name = name;
  return symbol;
}

static struct value *
call_out (struct state *state, struct call *call, const struct statement *statement,
          struct value **inputs)
{
  const struct parameter *result = &call->callee->result;

  if (call->count > MAX_PARAMETERS || call->count > call->callee->parameters.count
      || FIRST_ARGUMENT + call->count > statement->operand_count
      || !is_plain_identifier (call->printed->name))
    refuse (REASON_UNSUPPORTED, "a call that does not match its callee");
  if ((result->kind != PARAMETER_INTEGER && !is_wrapped_integer (result))
      || result->input.type.bits > 64)
    refuse (REASON_SIGNATURE,
            arena_printf ("a call of '%s' with a result that is no integer", call->callee->name));
  for (unsigned i = 0; i < call->count; i++)
    call->arguments[i] = read_argument (state, call, i, inputs[FIRST_ARGUMENT + i]);

  struct value *predicate = commit_stores (state);
  if (settings.jump && strcmp (call->printed->name, settings.jump) == 0 && !equals (predicate, 1))
    {
      call->printed = symbol_named (settings.conditional_jump);
      run.may_fall_through = true;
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
  const bool is_standalone = run.helper->is_standalone;

  if (!declared || !run.helper->is_direct)
    return false;
  if (is_standalone && is_assertion (callee->name))
    {
      end_paths (state);
      return true;
    }

  struct call call
      = { declared, symbol_named (callee->name), CALLEE_HELPER, declared->parameters.count, 0,
          { NULL } };
  if (settings.output_source && is_standalone && strcmp (callee->name, "raise_exception_ra") == 0)
    {
      call.printed->name = "helper_raise_exception", call.count = 2;
      call_out (state, &call, statement, inputs);
      end_paths (state);
      return true;
    }
  if (!settings.output_source || !can_be_called (declared)
      || (body && !(is_standalone && !body->irreducible && body->order.items[0]->doomed)))
    {
      call.kind = CALLEE_FRONT_END;
      if (!(settings.jump && strcmp (callee->name, settings.jump) == 0)
          && (!settings.allows_declared_calls || body || callee->name[0] == '_'))
        return false;
    }
  *result = call_out (state, &call, statement, inputs);
  return true;
}

void
add_fallthrough (value_list *effects)
{
  if (run.may_fall_through)
    PUSH (*effects, new_effect ((struct value){ .op = OP_CALL,
                                                .symbol = symbol_named (settings.fallthrough),
                                                .pos = CALLEE_FRONT_END,
                                                .in = { constant (0), constant (1) } }));
}
