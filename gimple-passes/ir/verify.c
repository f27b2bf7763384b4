/* Check that a body's regions are in an order that is safe.  */

#include "gimple-passes/ir/verify.h"

#include <sys/param.h>

struct walk
{
  const struct body *body;
  bool *is_performed;       /* by slot */
  unsigned *latest_effects; /* by slot: the latest serial among the effects that it reads */
  unsigned latest_performed;
  const struct value *index;
  bool has_acted, has_result;
};

static const char *
check_exit (const struct walk *walk, const struct region *exit)
{
  if (walk->has_acted)
    return "an exit comes after an effect that the helper's call would repeat";
  if (exit->exit.kind != EXIT_SIDE && !is_early (condition_of (exit)))
    return "a site is declined by a test that is not known at translation time";
  return NULL;
}

static const char *
check_effect (struct walk *walk, const struct value *effect)
{
  if (walk->is_performed[effect->slot])
    return "an effect stands twice";
  walk->is_performed[effect->slot] = true;
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    if (effect->in[i] && walk->latest_effects[effect->in[i]->slot] > walk->latest_performed)
      return "a load's value is used above the load";
  if (effect->index && effect->index != walk->index)
    return "a loop's index is used outside the loop";
  if (effect->op == OP_TEST)
    return NULL;
  if (walk->has_result && has (effect->op, OP_IN_STATE | OP_MAY_TRAP))
    return "an access comes after the result";
  if (has (effect->op, OP_MAY_TRAP | OP_READS))
    {
      if (effect->serial < walk->latest_performed)
        return "accesses that may trap are out of order";
      walk->latest_performed = effect->serial;
    }

  const bool is_exit = effect->op == OP_GUARD || effect->op == OP_PROBE;
  if (is_exit && walk->has_acted)
    return "a guard or a probe comes after an effect that the helper's call would repeat";
  walk->has_acted |= effect->op != OP_HOST_LOAD && !is_exit && effect->op != OP_STORE_FIRST;
  walk->has_result |= effect->op == OP_RESULT;
  return NULL;
}

static const char *
check_event (struct walk *walk, const struct event *event, enum stage stage)
{
  const struct region *region = event->region;
  const bool is_effect = has (region->value->op, OP_EFFECT);

  if (region->kind == REGION_LOOP)
    {
      const bool is_nested = walk->index && event->moment == AT_START;
      walk->index = event->moment == AT_START ? region->value : NULL;
      return is_nested || region->value->op != OP_INDEX ? "a loop has no index of its own" : NULL;
    }
  if (event->moment != AT_START || region->kind == REGION_COPY)
    return NULL;
  if (!is_effect && stage < STAGE_SCHEDULED)
    return "a region holds a value that is no effect";

  const char *fault = region->kind == REGION_EXIT ? check_exit (walk, region) : NULL;
  return fault || !is_effect ? fault : check_effect (walk, region->value);
}

static const char *
check_regions (const struct body *body, value_list all, enum stage stage)
{
  const event_list events = flatten (body->regions);
  struct walk walk = { .body = body,
                       .is_performed = NEW_ARRAY (bool, all.count),
                       .latest_effects = NEW_ARRAY (unsigned, all.count) };
  const char *fault = NULL;

  EACH (item, all)
    {
      const struct value *v = *item;
      unsigned *latest = &walk.latest_effects[v->slot];
      *latest = has (v->op, OP_EFFECT) ? v->serial : 0;
      for (unsigned i = 0; i < MAX_INPUTS; i++)
        *latest = v->in[i] ? MAX (*latest, walk.latest_effects[v->in[i]->slot]) : *latest;
    }
  EACH (event, events)
    fault = fault ? fault : check_event (&walk, event, stage);
  EACH (v, all)
    if (!fault && has ((*v)->op, OP_EFFECT) && !walk.is_performed[(*v)->slot])
      fault = "an effect is used that stands in no region";
  return fault;
}

void
verify_body (const struct body *body, enum stage stage, const char *pass)
{
  const value_list all = stage >= STAGE_SCHEDULED ? body->values : values_in (body->regions);
  const char *fault = NULL;

  EACH (v, all)
    if (!fault && (fault = check_value (*v, stage)))
      fault = arena_printf ("%s %s", op_info[(*v)->op].name, fault);
  fault = fault ? fault : check_regions (body, all, stage);
  if (!fault && stage >= STAGE_SCHEDULED)
    fault = check_steps (body, stage);
  if (fault)
    refuse (REASON_BROKEN_IR, arena_printf ("after the pass '%s', %s", pass, fault));
}
