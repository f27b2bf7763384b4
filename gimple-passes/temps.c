/* Assign TCG temporaries in reverse: take one from the free list of its class
   at a value's last use, and give it back at the definition.

   Needs:  steps.
   Gives:  a temporary for each value that a step defines.
   Spoils: nothing.

   The result may be an argument or a global, and a fault must leave it alone.
   So it serves as a temporary only from the last step that reads an argument,
   touches the state or the guest, or may call the helper.  */

#include "gimple-passes/passes.h"

#include <sys/param.h>

struct life
{
  unsigned first_definition;
  enum temp_class class;
  bool is_defined;
};

struct allocator
{
  struct body *body;
  struct life *lives;
  LIST (unsigned) free[TEMP_CLASS_COUNT];
  unsigned last_hazard;
  enum kind free_result; /* the result's type while nothing holds it */
};

/* The two results of an op have their temporaries under one slot.  */
static struct temp *
temp_of (const struct body *body, const struct value *v)
{
  return v->op == OP_LOW_RESULT ? &body->low_temps[v->in[0]->slot] : &body->temps[v->slot];
}

static struct life *
life_of (const struct allocator *a, const struct value *v)
{
  return &a->lives[(v->op == OP_LOW_RESULT ? v->in[0] : v)->slot];
}

static void
study_steps (struct allocator *a)
{
  unsigned last_label = 0;

  for (unsigned n = 0; n < a->body->steps.count; n++)
    {
      const struct step *step = &a->body->steps.items[n];
      struct value *inputs[MAX_STEP_INPUTS];

      if (step->kind == STEP_END && step->value->op == OP_BRANCH_TEST)
        last_label = n;
      for (unsigned i = step_inputs (step, inputs); i-- > 0;)
        {
          struct life *life = life_of (a, inputs[i]);
          if (!life->is_defined)
            a->last_hazard = n;
          else if (life->first_definition < last_label)
            life->class = inputs[i]->kind == KIND_I32 ? TEMP_I32_ACROSS_LABELS
                                                      : TEMP_I64_ACROSS_LABELS;
        }
      if (step->value
          && (step->kind == STEP_END
                  ? step->value->op == OP_INDEX || step->value->op == OP_BRANCH_TEST
                  : step->value->op == OP_PARAMETER
                        || (step->kind == STEP_OP && step->value->op != OP_RESULT
                            && has (step->value->op, OP_EFFECT | OP_READS))))
        a->last_hazard = n;
      if (step->target && !life_of (a, step->target)->is_defined)
        *life_of (a, step->target)
            = (struct life){ n, (enum temp_class) (step->target->kind - KIND_I32), true };
    }
}

static void
take (struct allocator *a, const struct value *v, struct temp *temp)
{
  const struct life *life = life_of (a, v);
  const enum temp_class class = life->class;

  if (temp->number || !life->is_defined)
    return;
  if (v->kind == a->free_result && life->first_definition >= a->last_hazard
      && v->op != OP_LOW_RESULT && !has (v->op, OP_TWO_RESULTS))
    {
      a->free_result = KIND_NUMBER;
      *temp = (struct temp){ TEMP_RESULT, 1 };
      return;
    }
  *temp = (struct temp){ class, a->free[class].count ? a->free[class].items[--a->free[class].count]
                                                     : ++a->body->temp_counts[class] };
}

static void
give_back (struct allocator *a, const struct value *v, struct temp temp)
{
  if (temp.class == TEMP_RESULT)
    a->free_result = v->kind;
  else if (is_enabled (PASS_TEMPS))
    PUSH (a->free[temp.class], temp.number);
}

static void
take_inputs (struct allocator *a, const struct step *step, unsigned defined_before)
{
  struct value *inputs[MAX_STEP_INPUTS];

  for (unsigned i = 0, count = step_inputs (step, inputs); i < count; i++)
    if (life_of (a, inputs[i])->first_definition < defined_before)
      take (a, inputs[i], temp_of (a->body, inputs[i]));
}

/* What enters a loop must last through all its turns.  */
static void
take_loop_inputs (struct allocator *a, unsigned end)
{
  unsigned start = end;

  while (a->body->steps.items[start].kind != STEP_FOR)
    start--;
  for (unsigned n = start; n < end; n++)
    take_inputs (a, &a->body->steps.items[n], start);
}

static void
allocate_step (struct allocator *a, unsigned n)
{
  const struct step *step = &a->body->steps.items[n];
  const struct value *target = step->target;

  if (step->kind == STEP_END && step->value->op == OP_INDEX)
    take_loop_inputs (a, n);
  if (step->kind == STEP_OP && step->value->op == OP_RESULT && !step->value->in[1]
      && !step->value->pos && is_enabled (PASS_TEMPS))
    a->free_result = step->value->len == 64 ? KIND_I64 : KIND_I32;
  if (!target)
    {
      take_inputs (a, step, n);
      return;
    }

  /* An op with two results may write one before it has read all its inputs.  */
  const bool has_two = has (target->op, OP_TWO_RESULTS);
  take (a, target, temp_of (a->body, target));
  if (has_two)
    {
      take (a, target, &a->body->low_temps[target->slot]);
      take_inputs (a, step, n);
      give_back (a, target, a->body->low_temps[target->slot]);
    }
  if (life_of (a, target)->first_definition == n)
    give_back (a, target, *temp_of (a->body, target));
  take_inputs (a, step, n);
}

/* Counted apart from the allocation, as a check on it.  */
static void
measure_peak (const struct allocator *a)
{
  struct body *body = a->body;
  unsigned *last_use = NEW_ARRAY (unsigned, 2 * body->values.count), loop_start = 0, loop_end = 0;

  for (unsigned n = body->steps.count; n-- > 0;)
    {
      const struct step *step = &body->steps.items[n];
      struct value *inputs[MAX_STEP_INPUTS];
      if (step->kind == STEP_END && step->value->op == OP_INDEX)
        for (loop_end = loop_start = n; body->steps.items[loop_start].kind != STEP_FOR;)
          loop_start--;
      for (unsigned i = step_inputs (step, inputs); i-- > 0;)
        {
          const struct life *life = life_of (a, inputs[i]);
          unsigned *last = &last_use[2 * (life - a->lives) + (inputs[i]->op == OP_LOW_RESULT)];
          const bool clobbers = step->target && has (step->target->op, OP_TWO_RESULTS);
          *last = MAX (*last, n > loop_start && n < loop_end && life->first_definition < loop_start
                                  ? loop_end
                                  : n + clobbers);
        }
    }
  for (unsigned n = 0; n < body->steps.count; n++)
    {
      unsigned live[TEMP_CLASS_COUNT] = { 0 };
      for (unsigned i = 0; i < 2 * body->values.count; i++)
        {
          const struct life *life = &a->lives[i / 2];
          const bool exists
              = life->is_defined
                && (i % 2 == 0 || has (body->values.items[i / 2]->op, OP_TWO_RESULTS));
          live[life->class] += exists && life->first_definition <= n
                               && (n < last_use[i] || n == life->first_definition);
        }
      for (unsigned class = 0; class < TEMP_CLASS_COUNT; class ++)
        body->peak_live[class] = MAX (body->peak_live[class], live[class]);
    }
}

void
assign_temps (struct body *body)
{
  struct allocator a = { .body = body, .lives = NEW_ARRAY (struct life, body->values.count) };

  body->temps = NEW_ARRAY (struct temp, body->values.count);
  body->low_temps = NEW_ARRAY (struct temp, body->values.count);
  study_steps (&a);
  for (unsigned n = body->steps.count; n-- > 0;)
    allocate_step (&a, n);
  if (dumped_passes >> PASS_TEMPS & 1)
    measure_peak (&a);
}
