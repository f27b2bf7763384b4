/* Run each kept loop on host vectors.

   The loop's index then counts the bytes of its lanes, and the last vector may be only partly used.
   Each width of lane is tried, and the cheapest plan is taken.

   Needs:  kept loops that count turns.
   Gives:  each on vectors, or else as it was if it only stores elements.
   Spoils: folding, which would undo the order of its selects.  */

#include "gimple-passes/ir/turns.h"
#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/vector/columns.h"

#include <limits.h>

enum
{
  WORD = 8
};

struct plan
{
  const struct region *loop;
  unsigned bytes; /* in a lane of what it stores */
  bool narrows;   /* which is computed at twice that width, in two parts */
  struct region *made;
  unsigned cost;
};

static bool
is_known_for_loop (const struct value *v)
{
  return is_early (v) && !v->index;
}

/* The translation-time part of CONDITION is tested first, so that a site with no mask loads none.
 */
static struct value *
select_early_first (struct value *condition, struct value *if_true, struct value *if_false)
{
  struct value **in = condition->in;

  if (is_constant (condition) || if_true == if_false)
    return choose (condition, if_true, if_false);
  if (is_known_for_loop (condition))
    return intern (&(struct value){ .op = OP_SELECT, .in = { condition, if_true, if_false } });
  if (condition->op == OP_XOR && equals (in[1], 1))
    return select_early_first (in[0], if_false, if_true);
  if (condition->op == OP_SELECT && is_known_for_loop (in[0]))
    {
      struct value *first = select_early_first (in[1], if_true, if_false);
      return select_early_first (in[0], first, select_early_first (in[2], if_true, if_false));
    }
  for (unsigned i = 0; i < 2 && (condition->op == OP_AND || condition->op == OP_OR); i++)
    if (is_known_for_loop (in[i]) && is_boolean (in[0]) && is_boolean (in[1]))
      {
        struct value *rest = select_early_first (in[!i], if_true, if_false);
        return condition->op == OP_AND ? select_early_first (in[i], rest, if_false)
                                       : select_early_first (in[i], if_true, rest);
      }
  return intern (&(struct value){ .op = OP_SELECT, .in = { condition, if_true, if_false } });
}

static struct value *
order_select (const struct value *old, const struct value *model, void *)
{
  if (!old->index || is_early (old))
    return NULL;
  if (old->op == OP_SELECT)
    return select_early_first (model->in[0], model->in[1], model->in[2]);
  for (unsigned i = 0; i < 2 && (old->op == OP_AND || old->op == OP_OR); i++)
    if (is_known_for_loop (old->in[i]) && is_boolean (old->in[0]) && is_boolean (old->in[1]))
      return old->op == OP_AND ? select_early_first (model->in[i], model->in[!i], constant (0))
                               : select_early_first (model->in[i], constant (1), model->in[!i]);
  return NULL;
}

/* A lane tests its own bit of a mask in a piece as wide as itself.  */
static struct value *
narrow_mask (const struct value *old, const struct value *model, void *data)
{
  const unsigned bits = *(const unsigned *)data;

  if (!old->index || !is_picked_bit (model))
    return NULL;

  const struct value *word = model->in[0]->in[0];
  struct value *number = wrap (model->in[0]->in[1], 6, false);
  struct value *within = with_constant (OP_MUL, with_constant (OP_DIV, number, bits), bits / 8);
  struct value *piece
      = load (binary (OP_ADD, word->in[ACCESS_BASE], within), word->access.offset, bits);
  struct value *one = binary (OP_SHL, constant (1), with_constant (OP_AND, number, bits - 1));
  return binary (OP_EQ, binary (OP_AND, piece, one), one);
}

/* V for the turn that TURN gives each lane of BITS.  */
static struct value *
for_lanes (struct value *v, struct value *turn, unsigned bits)
{
  return rewrite_one (at_index (rewrite_one (v, narrow_mask, &bits), turn), order_select, NULL);
}

/* See vectorise_narrowing for the order of the lanes.  */
static struct value *
turn_of_lane (const struct plan *plan, struct value *index, unsigned part)
{
  if (!plan->narrows)
    return with_constant (OP_DIV, index, plan->bytes);

  const unsigned wide = 2 * plan->bytes, per_word = WORD / wide;
  struct value *half = with_constant (
      OP_ADD, with_constant (OP_MUL, with_constant (OP_DIV, index, WORD), 2), part);
  return binary (OP_ADD, with_constant (OP_MUL, half, per_word),
                 with_constant (OP_DIV, with_constant (OP_AND, index, WORD - 1), wide));
}

static struct region *
on_vectors (struct value effect, unsigned bits)
{
  effect.kind = KIND_VECTOR;
  effect.lane = bits;
  return perform (new_effect (effect));
}

/* The lanes beyond the last turn add nothing.  */
static struct region *
accumulate_lanes (const struct plan *plan, struct value effect, struct value *turn, unsigned bits)
{
  struct value *is_turn = binary (OP_LT, turn, plan->loop->value->in[INDEX_BOUND]);
  struct value *added = select_early_first (is_turn, for_lanes (effect.in[0], turn, bits),
                                            neutral_for (effect.combiner, effect.len));

  if (effect.len > bits)
    refuse (REASON_UNSUPPORTED, "a total that is wider than its loop's lanes");
  effect.in[0] = vectorise (added, bits);
  return on_vectors (effect, bits);
}

static struct region *
store_lanes (const struct plan *plan, struct value effect, struct value *index)
{
  const unsigned bits = 8 * plan->bytes << plan->narrows;
  struct value *parts[2];

  for (unsigned part = 0; part <= plan->narrows; part++)
    parts[part] = for_lanes (effect.in[STORE_VALUE], turn_of_lane (plan, index, part), bits);
  if (effect.op == OP_STORE_BIT)
    {
      if (plan->loop->loop.body.count > 1)
        refuse (REASON_UNSUPPORTED, "a mask beside other results");
      effect.in[BIT_NUMBER] = at_index (effect.in[BIT_NUMBER], turn_of_lane (plan, index, 0));
      effect.in[STORE_VALUE] = vectorise_condition (parts[0], bits);
      return on_vectors (effect, bits);
    }

  int64_t step;
  if (!is_linear (effect.in[ACCESS_BASE], &step) || step != plan->bytes
      || effect.len != 8 * plan->bytes
      || ((effect.in[ACCESS_BASE]->needs & NEEDS_WINDOW) && plan->loop->loop.body.count > 1))
    refuse (REASON_UNSUPPORTED, "stores that are apart");
  effect.in[ACCESS_BASE] = binary (OP_ADD, in_first_turn (effect.in[ACCESS_BASE]), index);
  effect.in[STORE_VALUE]
      = plan->narrows ? vectorise_narrowing (parts[0], parts[1], bits) : vectorise (parts[0], bits);
  return on_vectors (effect, 0);
}

static void
make_plan (void *data)
{
  struct plan *plan = data;
  const struct value *turn = plan->loop->value;
  const unsigned bits = 8 * plan->bytes << plan->narrows;
  struct value *index = new_effect (
      (struct value){ .op = OP_INDEX,
                      .pos = trailing_zeros (bits / 8),
                      .loop = { WIDEST_VECTOR, turn->loop.c_ops * WORD / plan->bytes },
                      .in = { with_constant (OP_MUL, turn->in[INDEX_BOUND], plan->bytes) } });
  sequence effects = { 0 };

  EACH (step, plan->loop->loop.body)
    if ((*step)->value->op != OP_ACCUMULATE)
      PUSH (effects, store_lanes (plan, *(*step)->value, index));
    else
      for (unsigned part = 0; part <= plan->narrows; part++)
        PUSH (effects,
              accumulate_lanes (plan, *(*step)->value, turn_of_lane (plan, index, part), bits));
  plan->made = new_loop (index, effects);
  plan->cost = cost_of (roots_of (effects), 1) * plan->bytes;
}

/* The size of the elements that LOOP stores, or 0.  */
static unsigned
stored_bytes (const struct region *loop)
{
  EACH (step, loop->loop.body)
    if ((*step)->value->op == OP_STORE)
      return (*step)->value->len / 8;
  return 0;
}

/* NULL if vectors cannot do it.  */
static struct region *
best_plan (const struct region *loop)
{
  const unsigned stored = stored_bytes (loop);
  struct plan best = { .cost = UINT_MAX };
  struct refusal ignored;

  for (unsigned bytes = 1; bytes <= WORD; bytes *= 2)
    {
      struct plan plan
          = { .loop = loop, .bytes = stored ? stored : bytes, .narrows = bytes == 2 * stored };
      if ((bytes == plan.bytes || plan.narrows) && attempt (make_plan, &plan, &ignored)
          && plan.cost < best.cost)
        best = plan;
    }
  return best.made;
}

static void
keep_scalar (const struct region *loop)
{
  EACH (step, loop->loop.body)
    {
      if ((*step)->value->op != OP_STORE)
        refuse (REASON_UNSUPPORTED, "a total or a mask, by an operation that host vectors lack");
      (*step)->value = rewrite_one ((*step)->value, order_select, NULL);
    }
}

void
vectorise_kept_loops (struct body *body)
{
  EACH (region, body->regions)
    if ((*region)->kind == REGION_LOOP && (*region)->loop.body.items[0]->kind != REGION_EXIT)
      {
        struct region *made = best_plan (*region);
        if (made)
          *region = made;
        else
          keep_scalar (*region);
        body->has_kept_vectors |= made != NULL;
      }
}
