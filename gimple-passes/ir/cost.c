/* An op costs what costs.h says, unless it is a vector op that the host builds from others.  */

#include "gimple-passes/ir/cost.h"
#include "gimple-passes/ir/costs.h"
#include "gimple-passes/ir/region.h"

#include <limits.h>
#include <string.h>
#include <sys/param.h>

/* How many ops stand for one that an AVX2 host lacks.  */
enum
{
  PERMUTE_OPS = 50,
  BYTE_SHIFT_OPS = 2,
  UNPACKED_BYTE_OPS = 6,
  SATURATING_OPS = 7,
  SELECTING_OPS = 3
};

static unsigned
vector_ops (const struct value *v)
{
  const bool is_extremum = (v->op >= OP_SMIN && v->op <= OP_UMAX) || v->op == OP_ABS;

  if (v->op == OP_PERMUTE)
    return PERMUTE_OPS;
  if (v->op == OP_GATHER)
    return v->access.gather_ops;
  if (has (v->op, OP_SHIFT) && v->in[1]->kind == KIND_VECTOR)
    return v->lane >= 32 ? 1 : 8 * WIDEST_VECTOR / v->lane / 2;
  if (v->lane == 8 && (has (v->op, OP_SHIFT) || v->op == OP_MUL))
    return v->op == OP_SHL || v->op == OP_SHR ? BYTE_SHIFT_OPS : UNPACKED_BYTE_OPS;
  if (v->lane >= 32 && (v->op == OP_SSADD || v->op == OP_SSSUB))
    return SATURATING_OPS;
  return v->op == OP_BITSEL || (v->lane == 64 && (v->op == OP_SAR || is_extremum)) ? SELECTING_OPS
                                                                                   : 1;
}

unsigned
op_cost (const struct value *v)
{
  static const struct
  {
    const char *name;
    unsigned cost;
  } costs[] = {
#define COST_ROW(NAME, COST, DELAY) { NAME, COST },
    H2T_FOR_EACH_COST (COST_ROW)
#undef COST_ROW
  };
  const char *stem = op_info[v->op].stem;
  unsigned row = 0;

  if (is_immediate (v) || has (v->op, OP_LEAF))
    return 0;
  if (v->kind == KIND_VECTOR)
    return vector_ops (v);
  while (stem && strncmp (stem, costs[row].name, strlen (costs[row].name)) != 0)
    row++;
  return stem ? costs[row].cost : 1;
}

unsigned
cost_of (value_list roots, unsigned turns)
{
  const value_list all = collect (roots);
  unsigned cost = 0;

  EACH (v, all)
    cost += op_cost (*v) * ((*v)->index ? turns : 1);
  return cost;
}

static unsigned
count_steps (sequence regions, bool takes_shorter_arm)
{
  unsigned count = 0;

  EACH (item, regions)
    {
      const struct region *region = *item;
      if (region->kind == REGION_BRANCH)
        {
          const unsigned if_true = count_steps (region->branch.if_true, takes_shorter_arm),
                         if_false = count_steps (region->branch.if_false, takes_shorter_arm);
          count += is_run_time_branch (region) ? 1 + if_true + if_false
                   : takes_shorter_arm         ? MIN (if_true, if_false)
                                               : MAX (if_true, if_false);
        }
      else if (region->kind == REGION_LOOP)
        count += turns_of (region->value) * count_steps (region->loop.body, takes_shorter_arm);
      else
        count += region->kind != REGION_EXIT || region->exit.kind == EXIT_SIDE;
    }
  return count;
}

enum emitter_size
size_of (const struct version *version)
{
  enum
  {
    FEW_STEPS = 12
  };
  const struct body *body = version->body;
  enum emitter_size size = SIZE_SMALL;

  EACH (choice, version->choices)
    size = MAX (size, size_of (*choice));
  if (!body)
    return size;

  bool is_hot_path = body->observations;
  EACH (v, body->values)
    is_hot_path |= (*v)->op == OP_HOST_LOAD;
  if (body->keeps_loops)
    return SIZE_VECTOR_PATH;
  if (is_hot_path || body->vector_bytes)
    return is_hot_path ? SIZE_HOT_PATH : SIZE_HAS_VECTORS;
  return count_steps (body->regions, false) > FEW_STEPS ? SIZE_LARGE : SIZE_SMALL;
}

unsigned
call_ops_of (const struct version *version)
{
  unsigned sum = 0;

  EACH (choice, version->choices)
    sum += call_ops_of (*choice);
  return version->body ? (unsigned)version->body->call_ops : sum / MAX (version->choices.count, 1);
}

unsigned
fewest_ops (const struct version *version)
{
  unsigned fewest = version->body ? count_steps (version->body->regions, true) : UINT_MAX;

  EACH (choice, version->choices)
    fewest = MIN (fewest, fewest_ops (*choice));
  return fewest;
}
