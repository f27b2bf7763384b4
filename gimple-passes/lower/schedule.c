/* Give each op its step, inside the branches and loops that need it.

   Needs:  lowered values.
   Gives:  steps.  Each value is computed once, in the innermost scope that
           holds all its uses.  Between barriers, the state is read before any of it is written,
           and so are the arguments, which may be globals.
   Spoils: nothing.  */

#include "gimple-passes/lower/lower.h"

#include <sys/param.h>

struct scope
{
  const struct scope *outer;
  unsigned depth;
  bool is_loop;
  /* A read that waits for no later effect than this stays outside, ahead of any store.  */
  int64_t keeps_out_reads_until;
};

struct placement
{
  const struct scope *scope;
  const struct scope *inner[2]; /* the scopes that it opens */
  bool is_done;
  const struct scope *prepared_for;
};

struct scheduler
{
  struct body *body;
  struct placement *placements;
  const unsigned *uses;
  sequence *steps; /* where the next one goes */
};

static const struct scope top;

static struct placement *
placement_of (const struct scheduler *s, const struct value *v)
{
  return &s->placements[v->slot];
}

static const struct scope *
new_scope (const struct scope *outer, bool is_loop, int64_t keeps_out_reads_until)
{
  return arena_copy (&(struct scope){ outer, outer->depth + 1, is_loop, keeps_out_reads_until },
                     sizeof (struct scope));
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
has_step (sequence regions)
{
  const event_list events = flatten (regions);

  EACH (event, events)
    if (event->region->kind == REGION_STEP)
      return true;
  return false;
}

static void
place_regions (const struct scheduler *s, sequence regions, const struct scope *scope)
{
  EACH (item, regions)
    {
      const struct region *region = *item;
      struct placement *own = placement_of (s, region->value);

      own->scope = scope;
      if (region->kind == REGION_LOOP)
        place_regions (s, region->loop.body, own->inner[0] = new_scope (scope, true, -1));
      for (unsigned arm = 0; arm < 2 && region->kind == REGION_BRANCH; arm++)
        {
          const sequence inner = arm ? region->branch.if_false : region->branch.if_true;
          own->inner[arm] = new_scope (scope, false, has_step (inner) ? INT64_MAX : -1);
          place_regions (s, inner, own->inner[arm]);
        }
    }
}

/* What does not change in a loop stays out of it.  */
static bool
must_leave (const struct value *v, const struct scope *scope)
{
  return (scope->is_loop && !v->index)
         || (has (v->op, OP_READS) && v->epoch <= scope->keeps_out_reads_until);
}

static void
place_values (const struct scheduler *s)
{
  for (unsigned n = s->body->values.count; n-- > 0;)
    {
      const struct value *v = s->body->values.items[n];
      struct placement *own = &s->placements[n];

      for (const struct scope *scope = own->scope; scope != &top; scope = scope->outer)
        if (!has (v->op, OP_EFFECT) && must_leave (v, scope))
          own->scope = scope->outer;
      for (unsigned arm = 0; arm < 2 && v->op == OP_SELECT; arm++)
        own->inner[arm] = new_scope (own->scope, false, (int64_t)v->epoch - 1);
      for (unsigned i = 0; i < MAX_INPUTS; i++)
        if (v->in[i] && !has (v->in[i]->op, OP_EFFECT))
          {
            struct placement *input = placement_of (s, v->in[i]);
            input->scope = common_scope (input->scope,
                                         v->op == OP_SELECT && i ? own->inner[i - 1] : own->scope);
          }
    }
}

static void compute (const struct scheduler *s, struct value *v, struct value *target);

/* Computes all that V needs from outside SCOPE.  */
static void
prepare (const struct scheduler *s, struct value *v, const struct scope *scope)
{
  if (!v || placement_of (s, v)->prepared_for == scope)
    return;
  placement_of (s, v)->prepared_for = scope;
  if (common_scope (placement_of (s, v)->scope, scope) != scope)
    compute (s, v, v);
  else
    for (unsigned i = 0; i < MAX_INPUTS; i++)
      prepare (s, v->in[i], scope);
}

static struct scheduler
writing_to (const struct scheduler *s, sequence *steps)
{
  struct scheduler inner = *s;

  inner.steps = steps;
  return inner;
}

/* An arm's last op writes the select's own temporary.  */
static sequence
compute_arm (const struct scheduler *outer, struct value *arm, struct value *target)
{
  sequence steps = { 0 };
  const struct scheduler s = writing_to (outer, &steps);
  const bool is_own_op = !is_immediate (arm) && !placement_of (&s, arm)->is_done
                         && s.uses[arm->slot] == 1 && arm->op != OP_PARAMETER
                         && arm->op != OP_LOW_RESULT && !has (arm->op, OP_TWO_RESULTS);

  compute (&s, arm, is_own_op ? target : arm);
  if (!is_own_op)
    PUSH (steps, new_copy (arm, target));
  return steps;
}

static void
compute_select (const struct scheduler *s, struct value *v, struct value *target)
{
  compute (s, v->in[0], v->in[0]);
  for (unsigned arm = 0; arm < 2; arm++)
    prepare (s, v->in[arm + 1], placement_of (s, v)->inner[arm]);

  const sequence if_true = compute_arm (s, v->in[1], target);
  PUSH (*s->steps, new_branch (v->in[0], if_true, compute_arm (s, v->in[2], target)));
}

static bool
needs_step (const struct value *v)
{
  if (v->op == OP_PARAMETER)
    return v->parameter.is_half;
  return v->op != OP_TEST && v->op != OP_BRCOND && v->op != OP_LOW_RESULT;
}

static void
compute (const struct scheduler *s, struct value *v, struct value *target)
{
  if (!v || is_immediate (v) || placement_of (s, v)->is_done)
    return;
  placement_of (s, v)->is_done = true;
  if (v->op == OP_SELECT)
    {
      compute_select (s, v, target);
      return;
    }

  /* The deeper input first, so that fewer values wait.  */
  if (v->in[0] && v->in[1] && v->in[1]->depth > v->in[0]->depth)
    compute (s, v->in[1], v->in[1]);
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    compute (s, v->in[i], v->in[i]);
  if (needs_step (v))
    PUSH (*s->steps,
          new_step (v, has (v->op, OP_EFFECT) && !has (v->op, OP_READS) ? NULL : target));
}

static void
prepare_regions (const struct scheduler *s, sequence regions, const struct scope *scope)
{
  const value_list roots = roots_of (regions);

  EACH (root, roots)
    prepare (s, *root, scope);
}

static void schedule_region (const struct scheduler *s, const struct region *region);

static sequence
schedule_inner (const struct scheduler *outer, sequence regions, bool reads_first)
{
  sequence steps = { 0 };
  const struct scheduler s = writing_to (outer, &steps);

  EACH (region, regions)
    for (unsigned i = 0; i < MAX_INPUTS && reads_first; i++)
      compute (&s, (*region)->value->in[i], (*region)->value->in[i]);
  EACH (region, regions)
    schedule_region (&s, *region);
  return steps;
}

/* A load that is skipped gives 0.  */
static void
prepare_branch (const struct scheduler *s, const struct region *branch)
{
  const sequence arms[] = { branch->branch.if_true, branch->branch.if_false };

  compute (s, branch->value, NULL);
  for (unsigned arm = 0; arm < 2; arm++)
    {
      const value_list effects = roots_of (arms[arm]);
      prepare_regions (s, arms[arm], placement_of (s, branch->value)->inner[arm]);
      EACH (effect, effects)
        if (has ((*effect)->op, OP_READS))
          PUSH (*s->steps, new_copy (constant (0), *effect));
    }
}

static void
schedule_region (const struct scheduler *s, const struct region *region)
{
  struct region *scheduled = arena_copy (region, sizeof *region);

  if (region->kind == REGION_BRANCH)
    {
      prepare_branch (s, region);
      scheduled->branch.if_true = schedule_inner (s, region->branch.if_true, false);
      scheduled->branch.if_false = schedule_inner (s, region->branch.if_false, false);
    }
  else if (region->kind == REGION_LOOP)
    {
      prepare_regions (s, region->loop.body, placement_of (s, region->value)->inner[0]);
      scheduled->loop.body = schedule_inner (s, region->loop.body, true);
    }
  else
    compute (s, region->value, region->value);
  if (region->kind != REGION_STEP)
    PUSH (*s->steps, scheduled);
}

static void
compute_before_stores (const struct scheduler *s, unsigned epoch)
{
  EACH (v, s->body->values)
    if (placement_of (s, *v)->scope == &top && !has ((*v)->op, OP_EFFECT) && (*v)->epoch <= epoch)
      compute (s, *v, *v);
}

/* An argument that is read after a store is copied on entry.  */
static sequence
copy_late_arguments (const struct body *body, sequence steps, unsigned first_store)
{
  const event_list late
      = flatten ((sequence){ steps.items + first_store, steps.count - first_store });
  bool *is_read = NEW_ARRAY (bool, body->values.count);
  sequence all = { 0 };

  EACH (event, late)
    {
      struct value *inputs[MAX_INPUTS];
      /* The first store itself still finds the arguments as they were.  */
      for (unsigned i = event == late.items ? 0 : event_inputs (event, inputs); i-- > 0;)
        is_read[inputs[i]->slot] = true;
    }
  EACH (v, body->values)
    if ((*v)->op == OP_PARAMETER && !needs_step (*v) && is_read[(*v)->slot])
      PUSH (all, new_copy (*v, *v));
  append_regions (&all, steps);
  return all;
}

static void
check_size (sequence steps)
{
  const event_list events = flatten (steps);
  uint64_t emitted = 0, turns = 1;

  EACH (event, events)
    if (event->region->kind == REGION_LOOP)
      turns = event->moment == AT_START ? turns_of (event->region->value) : 1;
    else if (event->region->kind == REGION_STEP || event->region->kind == REGION_EXIT)
      emitted += turns;
  check_limit (LIMIT_BODY_STEPS, events.count);
  check_limit (LIMIT_EMITTED_OPS, emitted);
}

void
schedule (struct body *body)
{
  sequence steps = { 0 };
  unsigned first_store = 0, epoch = 0;
  bool has_stored = false, is_state_read = false;

  body->values = values_in (body->regions);

  const struct scheduler s = { body, NEW_ARRAY (struct placement, body->values.count),
                               count_uses (body->values), &steps };
  place_regions (&s, body->regions, &top);
  place_values (&s);
  EACH (region, body->regions)
    {
      const value_list effects = roots_of ((sequence){ region, 1 });
      EACH (effect, effects)
        if (may_write (body, *effect) && !is_state_read)
          {
            compute_before_stores (&s, epoch);
            first_store = has_stored ? first_store : steps.count;
            is_state_read = has_stored = true;
          }
      schedule_region (&s, *region);
      EACH (effect, effects)
        if ((*effect)->op == OP_BARRIER || has ((*effect)->op, OP_READS))
          {
            epoch = MAX (epoch, (*effect)->serial);
            is_state_read &= (*effect)->op != OP_BARRIER;
          }
    }
  check_size (steps);
  body->regions = has_stored ? copy_late_arguments (body, steps, first_store) : steps;
}
