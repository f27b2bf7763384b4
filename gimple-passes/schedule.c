/* Put the ops in order, inside the translation-time branches and loops that need them.

   Needs:  lowered values.
   Gives:  steps.  Each value is computed once, in the innermost scope that
           holds all its uses.  Between barriers, the state is read before any of it is written,
           and so are the arguments, which may be globals.
   Spoils: nothing.  */

#include "gimple-passes/passes.h"

struct scope
{
  const struct scope *outer;
  const struct value *owner; /* what opens it */
  unsigned depth;
};

struct placement
{
  const struct scope *scope;
  const struct scope *inner[2]; /* the scopes that it opens */
  bool is_done;
  const struct scope *prepared_for;
};

static const struct scope top;
static struct body *body;
static struct placement *placements;
static const unsigned *uses;

static struct placement *
placement_of (const struct value *v)
{
  return &placements[v->slot];
}

static const struct scope *
inner_scope (const struct value *owner, unsigned which, const struct scope *outer)
{
  const struct scope **inner = &placement_of (owner)->inner[which];

  if (!*inner)
    *inner = arena_copy (&(struct scope){ outer, owner, outer->depth + 1 }, sizeof (struct scope));
  return *inner;
}

static const struct scope *
common_scope (const struct scope *a, const struct scope *b)
{
  while (a && a != b)
    if (a->depth > b->depth)
      a = a->outer;
    else
      b = b->outer;
  return b;
}

static bool
is_conditional_access (const struct value *v)
{
  return is_predicated (v->op) && !is_constant (v->in[GUEST_PREDICATE]);
}

static const struct scope *
scope_of_use (const struct value *user, unsigned i)
{
  const struct scope *scope = placement_of (user)->scope;

  if (user->op == OP_SELECT && i > 0)
    return inner_scope (user, i - 1, scope);
  if ((user->op == OP_COLD && !is_constant (user->in[1]))
      || (is_conditional_access (user) && i != GUEST_PREDICATE))
    return inner_scope (user, 0, scope);
  return scope;
}

/* What does not change in a loop stays out of it, and what may read the state stays ahead of guest
   accesses.  */
static bool
must_leave (const struct value *v, const struct scope *scope)
{
  if (scope->owner->index && !v->index)
    return true;
  return has (v->op, OP_READS)
         && (is_predicated (scope->owner->op) || scope->owner->epoch > v->epoch);
}

static void
place_values (void)
{
  for (unsigned n = body->values.count; n-- > 0;)
    {
      const struct value *v = body->values.items[n];
      struct placement *own = &placements[n];

      if (has (v->op, OP_EFFECT))
        own->scope = v->index ? inner_scope (v->index, 0, &top) : &top;
      for (const struct scope *scope = own->scope; scope != &top; scope = scope->outer)
        if (must_leave (v, scope))
          own->scope = scope->outer;
      for (unsigned i = 0; i < MAX_INPUTS; i++)
        if (v->in[i])
          placement_of (v->in[i])->scope
              = common_scope (placement_of (v->in[i])->scope, scope_of_use (v, i));
    }
}

static void
add_step (enum step_kind kind, struct value *v, struct value *target)
{
  PUSH (body->steps, (struct step){ kind, v, target });
}

static void compute (struct value *v, struct value *target);

/* Computes all that V needs from outside SCOPE.  */
static void
prepare (struct value *v, const struct scope *scope)
{
  if (!v || placement_of (v)->prepared_for == scope)
    return;
  placement_of (v)->prepared_for = scope;
  if (common_scope (placement_of (v)->scope, scope) != scope)
    compute (v, v);
  else
    for (unsigned i = 0; i < MAX_INPUTS; i++)
      prepare (v->in[i], scope);
}

/* An arm's last op writes the select's own temporary.  */
static void
compute_arm (struct value *arm, struct value *target)
{
  const bool is_own_op = !is_immediate (arm) && !placement_of (arm)->is_done && uses[arm->slot] == 1
                         && arm->op != OP_PARAMETER && arm->op != OP_LOW_RESULT
                         && !has (arm->op, OP_TWO_RESULTS);

  compute (arm, is_own_op ? target : arm);
  if (!is_own_op)
    add_step (STEP_COPY, arm, target);
}

static void
compute (struct value *v, struct value *target)
{
  if (!v || is_immediate (v) || placement_of (v)->is_done)
    return;
  placement_of (v)->is_done = true;
  if (v->op == OP_SELECT)
    {
      for (unsigned arm = 0; arm < 2; arm++)
        prepare (v->in[arm + 1], placement_of (v)->inner[arm]);
      add_step (STEP_IF, v->in[0], NULL);
      compute_arm (v->in[1], target);
      add_step (STEP_ELSE, NULL, NULL);
      compute_arm (v->in[2], target);
      add_step (STEP_END, v->in[0], NULL);
      return;
    }

  /* The deeper input first, so that fewer values wait.  */
  if (v->in[0] && v->in[1] && v->in[1]->depth > v->in[0]->depth)
    compute (v->in[1], v->in[1]);
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    compute (v->in[i], v->in[i]);
  if (v->op != OP_BRANCH_TEST && v->op != OP_LOW_RESULT && (v->op != OP_PARAMETER || v->span))
    add_step (STEP_OP, v, has (v->op, OP_EFFECT) && !has (v->op, OP_READS) ? NULL : target);
}

static void
perform (struct value *effect)
{
  const struct scope *inner = placement_of (effect)->inner[0];
  struct value *test = effect->in[effect->op == OP_COLD ? 1 : GUEST_PREDICATE];

  if (!inner)
    {
      compute (effect, effect);
      return;
    }
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    prepare (effect->in[i], inner);
  if (has (effect->op, OP_READS))
    add_step (STEP_COPY, constant (0), effect);
  add_step (is_early (test) ? STEP_IF : STEP_SKIP_UNLESS, test, NULL);
  compute (effect, effect);
  add_step (STEP_END, test, NULL);
}

/* Returns the effect after the loop.  */
static struct value **
perform_loop (struct value **first, struct value **limit)
{
  struct value *index = (*first)->index, **end = first;

  while (end < limit && (*end)->index == index)
    prepare (*end++, placement_of (index)->inner[0]);
  add_step (STEP_FOR, index, NULL);
  for (struct value **store = first; store < end; store++)
    for (unsigned i = 0; i < MAX_INPUTS; i++)
      compute ((*store)->in[i], (*store)->in[i]);
  for (struct value **store = first; store < end; store++)
    compute (*store, *store);
  add_step (STEP_END, index, NULL);
  return end;
}

static void
compute_before_stores (unsigned epoch)
{
  EACH (v, body->values)
    if (placement_of (*v)->scope == &top && !has ((*v)->op, OP_EFFECT) && (*v)->epoch <= epoch)
      compute (*v, *v);
}

static bool
reads (const struct step *step, const struct value *v)
{
  struct value *inputs[MAX_STEP_INPUTS];

  for (unsigned i = step_inputs (step, inputs); i-- > 0;)
    if (inputs[i] == v)
      return true;
  return false;
}

unsigned
step_inputs (const struct step *step, struct value *inputs[MAX_STEP_INPUTS])
{
  struct value *v = step->value;
  unsigned count = 0;

  if (step->kind == STEP_COPY && !is_immediate (v) && v != step->target)
    inputs[count++] = v;
  if (step->kind == STEP_OP && v->op == OP_COLD && v->in[0]->op == OP_BRANCH_TEST)
    v = v->in[0];
  for (unsigned i = 0; (step->kind == STEP_OP || step->kind == STEP_SKIP_UNLESS) && i < MAX_INPUTS;
       i++)
    if (v->in[i] && !is_immediate (v->in[i]) && v->in[i]->op != OP_BRANCH_TEST)
      inputs[count++] = v->in[i];
  return count;
}

/* An argument that is read after a store is copied on entry.  */
static void
copy_late_arguments (unsigned first_store)
{
  const __typeof__ (body->steps) steps = body->steps;

  body->steps.count = 0;
  EACH (v, body->values)
    for (unsigned n = first_store; (*v)->op == OP_PARAMETER && !(*v)->span && n < steps.count; n++)
      if (reads (&steps.items[n], *v))
        {
          add_step (STEP_COPY, *v, *v);
          break;
        }
  EACH (step, steps)
    PUSH (body->steps, *step);
}

static void
check_size (void)
{
  unsigned emitted = 0, turns = 1;

  EACH (step, body->steps)
    if (step->kind == STEP_FOR)
      turns = step->value->len ? step->value->imm * 8 / step->value->len
                               : (step->value->imm + 31) / 32;
    else if (step->kind == STEP_END && step->value->op == OP_INDEX)
      turns = 1;
    else if (step->kind == STEP_OP)
      emitted += turns;
  if (body->steps.count > MAX_PRINTED_OPS || emitted > MAX_EMITTED_OPS)
    refuse (REASON_TOO_LARGE, "TCG ops");
}

/* Whether EFFECT may change the state, or an argument.  */
static bool
writes (const struct value *effect)
{
  if (effect->op == OP_RESULT)
    return effect->pos;
  if (is_predicated (effect->op))
    return body->has_barriers;
  return effect->op != OP_GUARD && effect->op != OP_COLD && effect->op != OP_BARRIER;
}

void
schedule (struct body *scheduled)
{
  unsigned after_first_store = 0, epoch = 0;
  bool is_state_read = false;

  body = scheduled;
  body->values = collect (body->effects);
  uses = count_uses (body->values);
  placements = NEW_ARRAY (struct placement, body->values.count);
  place_values ();

  struct value **limit = body->effects.items + body->effects.count;
  for (struct value **effect = body->effects.items; effect < limit;)
    {
      if (writes (*effect) && !is_state_read)
        {
          compute_before_stores (epoch);
          is_state_read = true;
          after_first_store = after_first_store ? after_first_store : body->steps.count + 1;
        }
      if ((*effect)->op == OP_BARRIER || (body->has_barriers && is_predicated ((*effect)->op)))
        epoch = (*effect)->serial, is_state_read = false;
      if ((*effect)->index)
        effect = perform_loop (effect, limit);
      else
        perform (*effect++);
    }
  check_size ();
  if (after_first_store)
    copy_late_arguments (after_first_store);
}
