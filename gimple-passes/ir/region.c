/* Building regions, and walking them.  */

#include "gimple-passes/ir/region.h"

static struct region *
new_region (struct region model)
{
  return arena_copy (&model, sizeof model);
}

struct region *
new_step (struct value *v, struct value *target)
{
  return new_region ((struct region){ .kind = REGION_STEP, .value = v, .target = target });
}

struct region *
new_copy (struct value *from, struct value *target)
{
  return new_region ((struct region){ .kind = REGION_COPY, .value = from, .target = target });
}

struct region *
new_branch (struct value *test, sequence if_true, sequence if_false)
{
  return new_region (
      (struct region){ .kind = REGION_BRANCH, .value = test, .branch = { if_true, if_false } });
}

struct region *
new_loop (struct value *index, sequence body)
{
  return new_region ((struct region){ .kind = REGION_LOOP, .value = index, .loop = { body } });
}

static struct value *
new_test (struct value *condition)
{
  return new_effect ((struct value){ .op = OP_TEST, .in = { condition } });
}

struct region *
new_exit (enum exit_kind kind, struct value *condition, source_location_id location)
{
  return new_region ((struct region){ .kind = REGION_EXIT,
                                      .value = new_test (condition),
                                      .exit = { .kind = kind, .location = location } });
}

struct region *
perform (struct value *effect)
{
  return new_step (effect, NULL);
}

struct region *
only_if (struct value *condition, struct region *inner)
{
  sequence arm = { 0 };

  if (equals (condition, 1))
    return inner;
  PUSH (arm, inner);
  return new_branch (new_test (condition), arm, (sequence){ 0 });
}

void
append_regions (sequence *to, sequence more)
{
  EACH (region, more)
    PUSH (*to, *region);
}

sequence
copy_regions (sequence regions)
{
  sequence copies = { 0 };

  EACH (region, regions)
    {
      struct region *copy = new_region (**region);
      if (copy->kind == REGION_BRANCH)
        {
          copy->branch.if_true = copy_regions (copy->branch.if_true);
          copy->branch.if_false = copy_regions (copy->branch.if_false);
        }
      else if (copy->kind == REGION_LOOP)
        copy->loop.body = copy_regions (copy->loop.body);
      PUSH (copies, copy);
    }
  return copies;
}

bool
is_effect_step (const struct region *region, enum op op)
{
  return region->kind == REGION_STEP && region->value->op == op;
}

struct value *
condition_of (const struct region *region)
{
  return region->value->op == OP_TEST ? region->value->in[0] : region->value;
}

bool
is_run_time_branch (const struct region *region)
{
  return region->kind == REGION_BRANCH && !is_early (condition_of (region));
}

unsigned
turns_of (const struct value *index)
{
  const unsigned step = index->len ? index->len / 8 : WIDEST_VECTOR;

  return (index->loop.bytes + step - 1) / step;
}

static void
add_events (event_list *events, sequence regions)
{
  EACH (item, regions)
    {
      struct region *region = *item;
      PUSH (*events, (struct event){ AT_START, region });
      if (region->kind == REGION_BRANCH)
        {
          add_events (events, region->branch.if_true);
          if (region->branch.if_false.count)
            PUSH (*events, (struct event){ AT_ELSE, region });
          add_events (events, region->branch.if_false);
        }
      else if (region->kind == REGION_LOOP)
        add_events (events, region->loop.body);
      else
        continue;
      PUSH (*events, (struct event){ AT_END, region });
    }
}

event_list
flatten (sequence regions)
{
  event_list events = { 0 };

  add_events (&events, regions);
  return events;
}

bool
places_label (const struct event *event)
{
  return event->moment != AT_START && is_run_time_branch (event->region);
}

struct value *
event_target (const struct event *event)
{
  const struct region *region = event->region;

  return region->kind == REGION_STEP || region->kind == REGION_COPY ? region->target : NULL;
}

unsigned
event_inputs (const struct event *event, struct value *inputs[MAX_INPUTS])
{
  const struct region *region = event->region;
  unsigned count = 0;

  if (event->moment != AT_START || region->kind == REGION_LOOP)
    return 0;
  /* An argument's copy of itself reads the caller's temporary.  */
  if (region->kind == REGION_COPY)
    {
      inputs[0] = region->value;
      return !is_immediate (region->value) && region->value != region->target;
    }

  const struct value *user = region->kind == REGION_STEP ? region->value : condition_of (region);
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    if (user->in[i] && !is_immediate (user->in[i]))
      inputs[count++] = user->in[i];
  return count;
}

value_list
roots_of (sequence regions)
{
  const event_list events = flatten (regions);
  value_list roots = { 0 };

  EACH (event, events)
    if (event->moment == AT_START)
      PUSH (roots, event->region->value);
  return roots;
}

void
replace_roots (sequence regions, value_list roots)
{
  const event_list events = flatten (regions);

  EACH (event, events)
    if (event->moment == AT_START)
      event->region->value = *roots.items++;
}

value_list
values_in (sequence regions)
{
  return collect (roots_of (regions));
}
