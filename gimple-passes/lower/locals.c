/* Choose which translation-time values get a name in the emitter.  The others nest into their
   users.  All are total, so a local may stand ahead of the branch that needs it.

   Needs:  the schedule.
   Gives:  LOCALS.
   Spoils: nothing.  */

#include "gimple-passes/lower/lower.h"

enum
{
  LONG_EXPRESSION = 12
};

/* A constant vector prints its number once for each use.  */
static unsigned *
count_printed_uses (value_list all)
{
  unsigned *uses = count_uses (all);

  EACH (v, all)
    if ((*v)->op == OP_DUP && is_immediate (*v))
      uses[(*v)->in[0]->slot] += uses[(*v)->slot] - 1;
  return uses;
}

/* A name would say less than these do.  */
static bool
reads_well (const struct value *v)
{
  return v->op == OP_IS_BETWEEN
         || (v->op == OP_SUB && equals (v->in[0], 0) && has (v->in[1]->op, OP_LEAF));
}

static void
choose_locals (struct body *body, unsigned fewest_uses)
{
  const unsigned *uses = count_printed_uses (body->values);
  unsigned *nested_ops = NEW_ARRAY (unsigned, body->values.count);

  body->locals = NEW_ARRAY (bool, body->values.count);
  EACH (item, body->values)
    {
      const struct value *v = *item;
      if (!is_early (v)
          || (has (v->op, OP_LEAF | OP_EFFECT) && !(v->op == OP_OBSERVED && body->keeps_loops)))
        continue;

      unsigned ops = 1;
      for (unsigned i = 0; i < MAX_INPUTS && v->in[i]; i++)
        ops += nested_ops[v->in[i]->slot];
      check_limit (LIMIT_EXPRESSION_OPS, ops);
      body->locals[v->slot]
          = !v->index && !v->epoch && !reads_well (v)
            && (uses[v->slot] >= fewest_uses || (body->observations && ops > LONG_EXPRESSION));
      nested_ops[v->slot] = body->locals[v->slot] ? 0 : ops;
    }
}

void
name_shared_values (struct body *body)
{
  choose_locals (body, 2);
}

void
name_all_values (struct body *body)
{
  choose_locals (body, 1);
}
