/* Make one version of those that came out alike, and drop the ones that an emitter has no room
   for.  */

#include "gimple-passes/lower/lower.h"

#include <string.h>

static bool
is_same_pattern (const struct pattern *a, const struct pattern *b)
{
  return a->count == b->count
         && memcmp (a->entries, b->entries, a->count * sizeof *a->entries) == 0;
}

/* What is left out here never shows in an emitter.  */
static bool
is_alike (const struct value *a, const struct value *b)
{
  struct value like_a = *b;

  if (a->op != b->op)
    return false;
  if (a->op == OP_INDEX)
    like_a.loop.bytes = a->loop.bytes;
  else if (a->op == OP_PATTERN && is_same_pattern (a->pattern, b->pattern))
    like_a.pattern = a->pattern;
  else if (op_info[a->op].payload == PAYLOAD_ACCESS)
    like_a.access.gather_ops = a->access.gather_ops;
  return is_same_op (a, &like_a);
}

static int64_t
slot_of (const struct value *v)
{
  return v ? (int64_t)v->slot : -1;
}

/* How a body's values and regions refer to each other, and to temporaries.  */
static number_list
wiring_of (const struct body *body)
{
  const event_list events = flatten (body->regions);
  number_list wiring = { 0 };

  restore_slots (body);
  EACH (v, body->values)
    {
      for (unsigned i = 0; i < MAX_INPUTS; i++)
        PUSH (wiring, slot_of ((*v)->in[i]));
      PUSH (wiring, body->temps[(*v)->slot].class);
      PUSH (wiring, body->temps[(*v)->slot].number);
    }
  EACH (event, events)
    {
      const struct region *region = event->region;
      PUSH (wiring, region->kind);
      PUSH (wiring, event->moment);
      PUSH (wiring, is_constant (region->value) ? region->value->number : slot_of (region->value));
      PUSH (wiring, slot_of (event_target (event)));
      if (region->kind == REGION_EXIT)
        PUSH (wiring, region->exit.kind);
    }
  return wiring;
}

static bool
is_same_list (number_list a, number_list b)
{
  return a.count == b.count
         && (a.count == 0 || memcmp (a.items, b.items, a.count * sizeof *a.items) == 0);
}

/* The wiring does not show which barrier a load comes after.  */
static bool
is_same_body (const struct body *a, const struct body *b)
{
  if (a->values.count != b->values.count || a->vector_bytes != b->vector_bytes
      || a->lane_ops != b->lane_ops || a->has_barriers || b->has_barriers)
    return false;
  for (unsigned n = 0; n < a->values.count; n++)
    if (!is_alike (a->values.items[n], b->values.items[n]))
      return false;

  const number_list wiring = wiring_of (a);
  return is_same_list (wiring, wiring_of (b));
}

static bool
is_same_version (const struct version *a, const struct version *b)
{
  if (a->body || b->body)
    return a->body && b->body && is_same_body (a->body, b->body);
  if (a->subject != b->subject || a->choices.count != b->choices.count)
    return false;
  for (unsigned n = 0; n < a->choices.count; n++)
    if (!is_same_list (a->choices.items[n]->numbers, b->choices.items[n]->numbers)
        || !is_same_version (a->choices.items[n], b->choices.items[n]))
      return false;
  return true;
}

/* A line for each step, temporary and local.  */
static unsigned
count_lines (const struct version *version)
{
  const struct body *body = version->body;
  unsigned lines = body ? flatten (body->regions).count : 0;

  for (enum temp_class class = 0; body && class < TEMP_CLASS_COUNT; class++)
    lines += body->temp_counts[class];
  /* Most of a kept loop's are for checking its operands.  */
  for (unsigned slot = 0; body && !body->keeps_loops && slot < body->values.count; slot++)
    lines += body->locals[slot] || body->values.items[slot]->op == OP_PATTERN;
  EACH (choice, version->choices)
    lines += count_lines (*choice);
  return lines;
}

void
merge_versions (struct helper *helper, struct version *version)
{
  const struct refusal no_room
      = { REASON_TOO_LARGE, limit_text (LIMIT_EMITTER_LINES), helper->function->location };
  unsigned kept = 0, lines = 0;

  EACH (item, version->choices)
    {
      struct version *choice = *item, **same = version->choices.items;
      const int64_t number = choice->numbers.items[0];

      merge_versions (helper, choice);
      while (same < version->choices.items + kept && !is_same_version (*same, choice))
        same++;
      if (same < version->choices.items + kept)
        PUSH ((*same)->numbers, number);
      else if (kept && helper->policy.can_fall_back
               && lines + count_lines (choice) > MAX_EMITTER_LINES)
        drop_version (helper, version->subject, number, &no_room);
      else
        {
          lines += count_lines (choice);
          version->choices.items[kept++] = choice;
        }
    }
  version->choices.count = kept;
}
