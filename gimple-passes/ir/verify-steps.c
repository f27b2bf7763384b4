/* Check a schedule by running it: each step must find its inputs computed, and once there are
   temporaries, still in theirs.  */

#include "gimple-passes/ir/verify.h"

struct machine
{
  const struct body *body;
  enum stage stage;
  const struct temp **holders[TEMP_RESULT + 1]; /* by number: whose value a temporary has */
  bool has_written, has_changed_state;
  const char *fault;
};

static void
check (struct machine *m, bool holds, const struct value *v, const char *fault)
{
  if (!holds && !m->fault)
    m->fault = arena_printf ("%s %s", op_info[v->op].name, fault);
}

static void
check_read (struct machine *m, const bool *is_computed, const struct value *v)
{
  if (v->op == OP_PARAMETER && !v->parameter.is_half && !is_computed[v->slot])
    {
      check (m, !m->has_written && !m->holders[TEMP_RESULT][1], v,
             "is read after what may have changed it");
      return;
    }
  check (m, is_computed[(v->op == OP_LOW_RESULT ? v->in[0] : v)->slot], v,
         "is used where it may not have been computed");
  if (m->stage == STAGE_ALLOCATED)
    {
      const struct temp *temp = temp_of (m->body, v);
      check (m, m->holders[temp->class][temp->number] == temp, v, "is no longer in its temporary");
    }
}

static void
write_temp (struct machine *m, const struct temp *temp)
{
  m->holders[temp->class][temp->number] = temp;
}

static void
run_step (struct machine *m, bool *is_computed, const struct region *step)
{
  const struct value *v = step->value, *target = step->target;

  if (step->kind == REGION_STEP)
    {
      const bool reads_state = has (v->op, OP_IN_STATE) && has (v->op, OP_READS);
      /* The runtime checks a loop's loads, and late ones, against the stores that came before.  */
      check (m, !reads_state || !m->has_changed_state || v->index || v->epoch, v,
             "comes after a store");
      check (m, !has (v->op, OP_MAY_TRAP) || !m->holders[TEMP_RESULT][1], v,
             "may trap after the result has been written");
      m->has_written |= may_write (m->body, v);
      m->has_changed_state |= has (v->op, OP_IN_STATE) && may_write (m->body, v) && !v->index;
    }
  if (!target)
    return;
  is_computed[target->slot] = true;
  if (m->stage == STAGE_ALLOCATED)
    write_temp (m, temp_of (m->body, target));
  if (m->stage == STAGE_ALLOCATED && has (target->op, OP_TWO_RESULTS))
    write_temp (m, &m->body->low_temps[target->slot]);
}

static void
place_label (struct machine *m)
{
  for (enum temp_class class = TEMP_I32; class <= TEMP_VECTOR; class++)
    for (unsigned n = 1; n <= m->body->temp_counts[class]; n++)
      m->holders[class][n] = NULL;
}

static void run_regions (struct machine *m, bool *is_computed, sequence regions);

static void
run_branch (struct machine *m, bool *is_computed, const struct region *branch)
{
  const unsigned count = m->body->values.count;
  bool *in_other = arena_copy (is_computed, count * sizeof *is_computed);
  const struct temp *result = m->holders[TEMP_RESULT][1];

  run_regions (m, is_computed, branch->branch.if_true);
  if (is_run_time_branch (branch))
    place_label (m);
  if (branch->branch.if_false.count)
    m->holders[TEMP_RESULT][1] = result;
  run_regions (m, in_other, branch->branch.if_false);
  if (is_run_time_branch (branch))
    place_label (m);
  for (unsigned slot = 0; slot < count; slot++)
    is_computed[slot] &= in_other[slot];
}

static void
run_regions (struct machine *m, bool *is_computed, sequence regions)
{
  EACH (item, regions)
    {
      struct region *region = *item;
      struct value *inputs[MAX_INPUTS];

      for (unsigned i = event_inputs (&(struct event){ AT_START, region }, inputs); i-- > 0;)
        check_read (m, is_computed, inputs[i]);
      if (region->kind == REGION_BRANCH)
        run_branch (m, is_computed, region);
      else if (region->kind == REGION_LOOP)
        for (unsigned turn = 0; turn < 2; turn++)
          run_regions (m, is_computed, region->loop.body);
      else if (region->kind == REGION_EXIT)
        check (m, !m->holders[TEMP_RESULT][1], region->value,
               "may exit after the result has been written");
      else
        run_step (m, is_computed, region);
    }
}

const char *
check_steps (const struct body *body, enum stage stage)
{
  struct machine m = { .body = body, .stage = stage };

  for (enum temp_class class = 0; class <= TEMP_RESULT; class++)
    m.holders[class] = NEW_ARRAY (const struct temp *,
                                  1 + (class < TEMP_CLASS_COUNT ? body->temp_counts[class] : 1));
  run_regions (&m, NEW_ARRAY (bool, body->values.count), body->regions);
  return m.fault;
}
