/* Questions about a body that several passes ask.  */

#include "gimple-passes/ir/helper.h"

void
restore_slots (const struct body *body)
{
  EACH (v, body->values)
    (*v)->slot = v - body->values.items;
}

bool
may_write (const struct body *body, const struct value *effect)
{
  if (effect->op == OP_RESULT)
    return effect->result.is_one_of_several;
  if (effect->op == OP_STORE_FIRST)
    return false;
  if (has (effect->op, OP_IN_GUEST))
    return body->has_barriers;
  return has (effect->op, OP_EFFECT)
         && (has (effect->op, OP_IN_STATE) || effect->op == OP_PASS
             || op_info[effect->op].payload == PAYLOAD_CALL);
}

/* The two results of an op have their temporaries under one slot.  */
struct temp *
temp_of (const struct body *body, const struct value *v)
{
  return v->op == OP_LOW_RESULT ? &body->low_temps[v->in[0]->slot] : &body->temps[v->slot];
}

const char *
temp_name (const struct body *body, struct temp temp)
{
  if (temp.class == TEMP_RESULT)
    return "ret";

  const enum temp_class plain
      = temp.class >= TEMP_I32_ACROSS_LABELS ? temp.class - TEMP_I32_ACROSS_LABELS : temp.class;
  return arena_printf ("%c%u", "wdv"[plain],
                       temp.number - 1 + (plain == temp.class ? 0 : body->temp_counts[plain]));
}

void
drop_version (struct helper *helper, const struct value *subject, int64_t number,
              const struct refusal *cause)
{
  PUSH (helper->dropped, (struct dropped_version){ subject, number, *cause });
}
