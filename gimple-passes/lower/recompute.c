/* Compute a cheap value again after a label, where keeping it would cost a spill and a reload.

   Needs:  lowered values.
   Gives:  a separate copy, after each run-time branch, of one-op
           values made from arguments alone.  Those still hold unless a store
           came between, since an argument may be the global that it wrote.
   Spoils: nothing.  */

#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/lower/lower.h"

static bool
is_cheap (const struct value *v)
{
  bool cheap = v->kind != KIND_NUMBER && v->op != OP_MUL
               && (has (v->op, OP_MODULAR) || has (v->op, OP_FIELD) || has (v->op, OP_IMMEDIATE));

  for (unsigned i = 0; cheap && i < MAX_INPUTS && v->in[i]; i++)
    cheap = is_early (v->in[i]) || (v->in[i]->op == OP_PARAMETER && !v->in[i]->parameter.is_half);
  return cheap;
}

struct renewal
{
  const bool *is_old; /* by slot: computed before the label */
  unsigned serial;
};

static struct value *
renew (const struct value *old, const struct value *model, void *data)
{
  const struct renewal *renewal = data;
  struct value copy = *model;

  if (!renewal->is_old[old->slot])
    return NULL;
  if (!is_cheap (old))
    return value_with_id (old->id);
  copy.serial = renewal->serial;
  return intern (&copy);
}

static void
mark (const struct value *v, bool *is_old)
{
  if (!v || is_old[v->slot])
    return;
  is_old[v->slot] = true;
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    mark (v->in[i], is_old);
}

void
recompute_after_labels (struct body *body)
{
  for (unsigned n = 0; n < body->regions.count && !body->has_barriers; n++)
    {
      const struct region *region = body->regions.items[n];
      if (is_effect_step (region, OP_STORE))
        return;
      if (!is_run_time_branch (region))
        continue;

      const value_list all = values_in (body->regions),
                       earlier = roots_of ((sequence){ body->regions.items, n + 1 });
      bool *is_old = NEW_ARRAY (bool, all.count);
      EACH (root, earlier)
        mark (*root, is_old);
      rewrite (body->regions, all, renew, &(struct renewal){ is_old, region->value->serial });
    }
}
