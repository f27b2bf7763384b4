/* What a plan would cost on a common host, to choose among plans.  The dispatcher makes its own
   estimate.  */

#include "gimple-passes/vector/vector.h"

static unsigned
cost_of_op (const struct value *v)
{
  if (is_immediate (v))
    return 0;
  if (v->kind != KIND_VECTOR)
    return !has (v->op, OP_LEAF);

  const bool is_shift = v->op == OP_SHL || v->op == OP_SHR || v->op == OP_SAR;
  if (v->op == OP_PERMUTE)
    return 50;
  if (v->op == OP_GATHER)
    return v->span;
  if (is_shift && v->in[1]->kind == KIND_VECTOR)
    return v->lane >= 32 ? 1 : 256 / v->lane / 2;
  if (v->lane == 8 && (is_shift || v->op == OP_MUL))
    return v->op == OP_SHL || v->op == OP_SHR ? 2 : 6;
  if (v->lane >= 32 && (v->op == OP_SSADD || v->op == OP_SSSUB))
    return 7;
  return v->op == OP_BITSEL
                 || (v->lane == 64 && (v->op == OP_SAR || (v->op >= OP_SMIN && v->op <= OP_ABS)))
             ? 3
             : 1;
}

unsigned
cost_of (value_list roots, unsigned turns)
{
  const value_list all = collect (roots);
  unsigned cost = 0;

  EACH (v, all)
    cost += cost_of_op (*v) * ((*v)->index ? turns : 1);
  return cost;
}
