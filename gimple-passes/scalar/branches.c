/* Choose, for each run-time select, between computing both arms and branching to one.

   A label costs TCG all that it holds in registers, and a branch that goes
   either way is often mispredicted.  So a select becomes a branch only if the
   ops that it then skips are likely to outweigh both.

   Needs:  nothing.
   Gives:  selects with IS_BRANCH, unless there are vectors, which outlive no label.
   Spoils: nothing.  */

#include "gimple-passes/ir/cost.h"
#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/scalar/scalar.h"

#include <sys/param.h>

enum
{
  LABELS_COST = 12,
  MISPREDICTION_COST = 60
};

/* Takes one use from V, and returns the cost of all that this leaves unused.  With CHANGE of 1, it
   puts the uses back.  */
static unsigned
count_down (const struct value *v, unsigned *uses, int change)
{
  if (!v || is_immediate (v) || has (v->op, OP_EFFECT))
    return 0;
  uses[v->slot] += change;
  if (uses[v->slot] != (change > 0))
    return 0;

  unsigned cost = op_cost (v);
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    cost += count_down (v->in[i], uses, change);
  return cost;
}

static unsigned
own_cost (const struct value *arm, unsigned *uses)
{
  count_down (arm, uses, -1);
  return count_down (arm, uses, 1);
}

static struct value *
make_branch (const struct value *old, const struct value *model, void *uses)
{
  if (old->op != OP_SELECT || old->index || is_early (old->in[0]))
    return NULL;

  const double taken = probability_of (old->in[0]);
  const double skipped
      = (1 - taken) * own_cost (old->in[1], uses) + taken * own_cost (old->in[2], uses);
  if (skipped <= LABELS_COST + MISPREDICTION_COST * MIN (taken, 1 - taken))
    return NULL;

  struct value branch = *model;
  branch.is_branch = true;
  return intern (&branch);
}

void
choose_branches (struct body *body)
{
  const value_list all = values_in (body->regions);

  if (!body->vector_bytes && !body->has_kept_vectors && all.count <= MOST_VALUES_TO_LOWER)
    rewrite (body->regions, all, make_branch, count_uses (all));
}
