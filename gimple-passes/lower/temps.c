/* Assign TCG temporaries in reverse: take one from the free list of its class
   at a value's last use, and give it back at the definition.

   Needs:  steps.
   Gives:  a temporary for each value that a step defines.
   Spoils: nothing.

   The result may be an argument or a global, and a fault must leave it alone.
   So it serves as a temporary only from the last step that reads an argument,
   touches the state or the guest, or may call the helper.  */

#include "gimple-passes/lower/lower.h"

struct life
{
  unsigned first_definition;
  enum temp_class class;
  bool is_defined;
};

struct allocator
{
  struct body *body;
  event_list events;
  bool shares;
  struct life *lives;
  LIST (unsigned) free[TEMP_CLASS_COUNT];
  unsigned last_hazard;
  enum kind free_result; /* the result's type while nothing holds it */
};

static struct life *
life_of (const struct allocator *a, const struct value *v)
{
  return &a->lives[(v->op == OP_LOW_RESULT ? v->in[0] : v)->slot];
}

static bool
is_hazard (const struct event *event)
{
  const struct region *region = event->region;

  if (region->kind == REGION_STEP && region->value->op != OP_RESULT
      && has (region->value->op, OP_EFFECT | OP_READS))
    return true;
  return region->kind == REGION_EXIT || region->kind == REGION_LOOP || places_label (event)
         || region->value->op == OP_PARAMETER;
}

static void
study_steps (struct allocator *a)
{
  unsigned last_label = 0;

  for (unsigned n = 0; n < a->events.count; n++)
    {
      const struct event *event = &a->events.items[n];
      const struct value *target = event_target (event);
      struct value *inputs[MAX_INPUTS];

      if (places_label (event))
        last_label = n;
      for (unsigned i = event_inputs (event, inputs); i-- > 0;)
        {
          struct life *life = life_of (a, inputs[i]);
          if (!life->is_defined)
            a->last_hazard = n;
          else if (life->first_definition < last_label)
            life->class
                = inputs[i]->kind == KIND_I32 ? TEMP_I32_ACROSS_LABELS : TEMP_I64_ACROSS_LABELS;
        }
      if (is_hazard (event))
        a->last_hazard = n;
      if (target && !life_of (a, target)->is_defined)
        *life_of (a, target)
            = (struct life){ n, (enum temp_class) (target->kind - KIND_I32), true };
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
  else if (a->shares)
    PUSH (a->free[temp.class], temp.number);
}

static void
take_inputs (struct allocator *a, const struct event *event, unsigned defined_before)
{
  struct value *inputs[MAX_INPUTS];

  for (unsigned i = 0, count = event_inputs (event, inputs); i < count; i++)
    if (life_of (a, inputs[i])->first_definition < defined_before)
      take (a, inputs[i], temp_of (a->body, inputs[i]));
}

/* What enters a loop must last through all its turns.  */
static void
take_loop_inputs (struct allocator *a, unsigned end)
{
  unsigned start = end - 1;

  while (a->events.items[start].region != a->events.items[end].region)
    start--;
  for (unsigned n = start; n < end; n++)
    take_inputs (a, &a->events.items[n], start);
}

static void
allocate_step (struct allocator *a, unsigned n)
{
  const struct event *event = &a->events.items[n];
  const struct value *v = event->region->value, *target = event_target (event);

  if (event->moment == AT_END && event->region->kind == REGION_LOOP)
    take_loop_inputs (a, n);
  if (v->op == OP_RESULT && !v->in[1] && !v->result.is_one_of_several && a->shares)
    a->free_result = v->len == 64 ? KIND_I64 : KIND_I32;
  if (!target)
    {
      take_inputs (a, event, n);
      return;
    }

  /* An op with two results may write one before it has read all its inputs.  */
  take (a, target, temp_of (a->body, target));
  if (has (target->op, OP_TWO_RESULTS))
    {
      take (a, target, &a->body->low_temps[target->slot]);
      take_inputs (a, event, n);
      give_back (a, target, a->body->low_temps[target->slot]);
    }
  if (life_of (a, target)->first_definition == n)
    give_back (a, target, *temp_of (a->body, target));
  take_inputs (a, event, n);
}

static void
assign_temps (struct body *body, bool shares)
{
  struct allocator a = { .body = body,
                         .events = flatten (body->regions),
                         .shares = shares,
                         .lives = NEW_ARRAY (struct life, body->values.count) };

  body->temps = NEW_ARRAY (struct temp, body->values.count);
  body->low_temps = NEW_ARRAY (struct temp, body->values.count);
  study_steps (&a);
  for (unsigned n = a.events.count; n-- > 0;)
    allocate_step (&a, n);
}

void
share_temps (struct body *body)
{
  assign_temps (body, true);
}

void
assign_separate_temps (struct body *body)
{
  assign_temps (body, false);
}
