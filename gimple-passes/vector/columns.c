/* Turn runs of stores into loops over columns.

   The bytes of a result are cut into columns of 1, 2, 4 or 8 bytes.  If one
   expression gives every column, it is computed once on whole host vectors,
   or failing that in a scalar loop.  Each size is tried and the cheapest kept.

   Needs:  the stores of each base in ascending order.
   Gives:  loops first, then the other stores.  A loop reads a column after it
           has stored earlier ones; the emitter declines if those overlap.
   Spoils: nothing.  */

#include "gimple-passes/graph/runs.h"
#include "gimple-passes/passes.h"
#include "gimple-passes/specialise/memory.h"
#include "gimple-passes/vector/vector.h"

#include <limits.h>
#include <sys/param.h>

enum
{
  WORD = 8,
  SMALL_VECTOR = 16,
  WIDEST_VECTOR = 32,
  NARROWING_OPS = 16,
  REGISTER_MOVE_OPS = 10
};

/* BYTES contiguous bytes of AREA, from OFFSET.  */
struct region
{
  const struct memory *memory;
  struct area area;
  int64_t offset, bytes;
  bool may_be_global;
};

struct plan
{
  const struct region *region;
  unsigned column_bytes;
  bool on_vectors, narrows;
  struct value *store;
  unsigned cost;
  bool may_be_skipped;
};

struct plans
{
  LIST (struct plan) loops;
  value_list flat;
  unsigned cost;
};

static struct value *
column_value (const struct region *region, int64_t at, unsigned bytes)
{
  struct value *v = read_memory (region->memory, region->area, region->offset + at, bytes);
  struct runs runs;

  /* Lanes that were inserted one by one no longer need what they replaced.  */
  return split_runs (v, 8 * bytes, &runs) && runs.count > 1 ? join_runs (&runs) : v;
}

/* A result with half the width of its sources is computed in two parts at their width, one for each
   half of every word.  */
static struct value *
narrowing_store (const struct columns *columns, struct value **values)
{
  const struct columns wide = { columns->index, columns->count / 2, 2 * columns->bytes };
  const unsigned per_word = WORD / wide.bytes;
  struct value *parts[2];

  for (unsigned part = 0; part < 2; part++)
    {
      struct value **lanes = NEW_ARRAY (struct value *, wide.count);
      for (unsigned k = 0; k < wide.count; k++)
        lanes[k] = values[(2 * (k / per_word) + part) * per_word + k % per_word];
      parts[part] = generalise (&wide, lanes);
    }
  return vectorise_narrowing (parts[0], parts[1], 8 * wide.bytes);
}

static bool
is_old_value (const struct region *region, const struct value *v)
{
  return v && v->op == OP_LOAD && v->in[ACCESS_BASE] == region->area.base;
}

static void
make_plan (void *data)
{
  struct plan *plan = data;
  const struct region *region = plan->region;
  const unsigned bytes = plan->column_bytes;
  struct value *index = intern (&(struct value){
      .op = OP_INDEX, .imm = region->bytes, .len = plan->on_vectors ? 0 : 8 * bytes });
  const struct columns columns = { index, region->bytes / bytes, bytes };
  struct value **values = NEW_ARRAY (struct value *, columns.count);

  for (unsigned k = 0; k < columns.count; k++)
    values[k] = column_value (region, (int64_t)k * bytes, bytes);

  struct value *v = plan->narrows ? NULL : generalise (&columns, values);
  /* C may skip the whole loop under such a condition.  */
  plan->may_be_skipped
      = v && v->op == OP_SELECT && !v->in[0]->index && !is_early (v->in[0])
        && (is_old_value (region, values[0]->in[1]) || is_old_value (region, values[0]->in[2]));
  if (plan->on_vectors)
    v = plan->narrows ? narrowing_store (&columns, values) : vectorise (v, 8 * bytes);
  plan->store
      = new_effect ((struct value){ .op = OP_STORE,
                                    .kind = plan->on_vectors ? KIND_VECTOR : KIND_NUMBER,
                                    .imm = region->offset,
                                    .len = 8 * bytes,
                                    .in = { binary (OP_ADD, region->area.base, index), NULL, v } });
  /* A wide load after narrow stores stalls, which counts against the scalar loop.  */
  plan->cost = cost_of ((value_list){ &plan->store, 1 },
                        plan->on_vectors ? (region->bytes + WIDEST_VECTOR - 1) / WIDEST_VECTOR
                                         : 2 * columns.count);
}

static unsigned
narrowest_piece (const struct region *region)
{
  unsigned narrowest = WORD;

  for (int64_t at = 0, n; at < region->bytes; at += n)
    {
      n = piece_size (region->memory, region->area, region->offset + at, region->bytes - at);
      narrowest = MIN (narrowest, n);

      /* GCC copies a small array of lanes as one integer.  */
      struct runs runs;
      if (split_runs (read_memory (region->memory, region->area, region->offset + at, n), 8 * n,
                      &runs)
          && runs.count > 1 && runs.at[1].first % 8 == 0)
        narrowest = MIN (narrowest, 1U << trailing_zeros (runs.at[1].first / 8));
    }
  return narrowest;
}

/* What the C code does for a word: its ops and its stores.  Two words show how much they share.  */
static unsigned
ops_per_word (const struct region *region)
{
  const int64_t bytes = MIN (region->bytes, SMALL_VECTOR);
  value_list pieces = { 0 };

  for (int64_t at = 0, n; at < bytes; at += n)
    {
      n = piece_size (region->memory, region->area, region->offset + at, WORD - at % WORD);
      PUSH (pieces, read_memory (region->memory, region->area, region->offset + at, n));
    }
  return (cost_of (pieces, 1) + pieces.count) * WORD / bytes;
}

static struct plan
best_plan (const struct region *region, bool on_vectors)
{
  struct plan best = { .cost = UINT_MAX };
  const unsigned narrowest = narrowest_piece (region);
  struct refusal ignored;

  for (unsigned bytes = narrowest; bytes <= WORD && 2 * bytes <= region->bytes; bytes *= 2)
    {
      struct plan plan = { .region = region, .column_bytes = bytes, .on_vectors = on_vectors };
      if (attempt (make_plan, &plan, &ignored) && plan.cost < best.cost)
        best = plan;
      else if (best.store && plan.store && plan.cost > best.cost + best.cost / 2)
        break;
      /* The runtime finds the best way to move bytes.  */
      if (best.store && best.store->in[STORE_VALUE]->op == OP_GATHER)
        return best;
    }

  struct plan narrowing
      = { .region = region, .column_bytes = narrowest, .on_vectors = true, .narrows = true };
  if (on_vectors && narrowest < WORD && best.cost > NARROWING_OPS * region->bytes / WIDEST_VECTOR
      && region->bytes >= 4 * narrowest && attempt (make_plan, &narrowing, &ignored)
      && narrowing.cost < best.cost)
    return narrowing;
  return best;
}

/* Narrow stores to a register are merged, since a wide load after them would stall.  */
static void
add_flat (struct plans *plans, const struct region *region)
{
  const unsigned before = plans->flat.count;

  for (int64_t at = 0, n; at < region->bytes; at += n)
    {
      const int64_t offset = region->offset + at;
      const bool is_word
          = !is_constant (region->area.base) && offset % WORD == 0 && at + WORD <= region->bytes;
      n = is_word ? WORD : piece_size (region->memory, region->area, offset, region->bytes - at);
      PUSH (plans->flat, new_effect ((struct value){
                             .op = OP_STORE,
                             .imm = offset,
                             .len = 8 * n,
                             .span = region->area.span,
                             .in = { region->area.base, region->area.index,
                                     read_memory (region->memory, region->area, offset, n) } }));
    }
  plans->cost
      += cost_of ((value_list){ plans->flat.items + before, plans->flat.count - before }, 1);
}

static struct region *
part_of (const struct region *region, int64_t from, int64_t to)
{
  struct region *part = arena_copy (region, sizeof *region);

  part->offset += from;
  part->bytes = to - from;
  return part;
}

static void
append (struct plans *plans, const struct plans *more)
{
  EACH (loop, more->loops)
    PUSH (plans->loops, *loop);
  EACH (store, more->flat)
    PUSH (plans->flat, *store);
  plans->cost += more->cost;
}

/* A vector that an argument picks by number.  If it is made of globals, moving them costs extra. */
static bool
is_register (const struct region *region)
{
  return region->may_be_global && region->bytes == SMALL_VECTOR && !is_constant (region->area.base)
         && region->offset % WORD == 0 && ops_per_word (region) > REGISTER_MOVE_OPS;
}

/* A pair of registers, or a pack of two sources, has a different expression in each half.  */
static void
plan_aligned (struct plans *plans, const struct region *region, const struct body *body,
              unsigned halvings)
{
  enum
  {
    PLAIN_OPS = 6
  };
  struct plan loop = body->keeps_scalar || (region->may_be_global && !is_register (region))
                         ? (struct plan){ .cost = UINT_MAX }
                         : best_plan (region, true);
  struct plans own = { 0 }, halves = { 0 };
  const bool is_plain
      = loop.store && loop.cost <= PLAIN_OPS * (region->bytes + WIDEST_VECTOR - 1) / WIDEST_VECTOR;

  if (!is_plain && (region->bytes > SMALL_VECTOR || (body->is_sized && !region->may_be_global)))
    {
      const struct plan scalar = best_plan (region, false);
      loop = scalar.cost < loop.cost ? scalar : loop;
    }
  if (loop.store)
    {
      PUSH (own.loops, loop);
      own.cost = loop.cost;
    }
  else
    add_flat (&own, region);

  const int64_t half = region->bytes / 2;
  if (!is_plain && halvings && half % WIDEST_VECTOR == 0 && !body->is_sized)
    for (unsigned i = 0; i < 2; i++)
      plan_aligned (&halves, part_of (region, i * half, (i + 1) * half), body, halvings - 1);
  append (plans, halves.loops.count && (halves.cost < own.cost || !loop.store) ? &halves : &own);
}

static int64_t
without_zero_tail (const struct region *region)
{
  int64_t end = region->bytes;

  while (
      end >= WORD && (region->offset + end) % WORD == 0
      && equals (read_memory (region->memory, region->area, region->offset + end - WORD, WORD), 0))
    end -= WORD;
  return region->bytes - end >= SMALL_VECTOR ? end : region->bytes;
}

static void
plan_region (struct plans *plans, const struct region *region, const struct body *body)
{
  const int64_t used = region->area.index ? region->bytes : without_zero_tail (region);
  const int64_t unit = used < SMALL_VECTOR ? WORD : SMALL_VECTOR;
  const int64_t from = region->may_be_global ? 0 : MIN (-region->offset & (unit - 1), used),
                to = from + (used - from) / unit * unit;

  if (region->area.index || to == from
      || (region->may_be_global && used <= 4 * WIDEST_VECTOR / 2
          && !(used == region->bytes && is_register (region))))
    add_flat (plans, part_of (region, 0, used));
  else
    {
      add_flat (plans, part_of (region, 0, from));
      plan_aligned (plans, part_of (region, from, to), body, 2);
      add_flat (plans, part_of (region, to, used));
    }
  if (used < region->bytes)
    PUSH (plans->flat,
          new_effect ((struct value){
              .op = OP_CLEAR,
              .imm = region->offset + used,
              .in = { region->area.base, constant (region->offset + region->bytes) } }));
}

/* Loops of one length and step become one, and so share their loads.  */
static void
add_loops (value_list *effects, struct plans *plans, struct body *body)
{
  value_list *flat = &plans->flat;
  unsigned vector_ops = 0;

  EACH (loop, plans->loops)
    {
      bool is_first = true;
      for (const struct plan *other = plans->loops.items; other < loop; other++)
        is_first &= other->store->index != loop->store->index;
      for (const struct plan *other = loop;
           is_first && other < plans->loops.items + plans->loops.count; other++)
        if (other->store->index == loop->store->index)
          PUSH (*effects, other->store);

      if (is_first && loop->on_vectors)
        add_sticky_stores (effects, flat, loop->store->index);
      if (loop->on_vectors)
        {
          const unsigned bytes = loop->region->bytes;
          body->vector_bytes = !body->vector_bytes || body->vector_bytes == bytes
                                   ? bytes
                                   : 1U << trailing_zeros (body->vector_bytes | bytes);
          vector_ops += loop->may_be_skipped ? 0 : ops_per_word (loop->region) * bytes;
        }
    }
  body->lane_ops = body->vector_bytes ? vector_ops / body->vector_bytes : 0;
}

static bool
is_through_pointer (const struct value *base)
{
  return base->op == OP_PARAMETER
         || (base->op == OP_ADD
             && (is_through_pointer (base->in[0]) || is_through_pointer (base->in[1])));
}

void
form_columns (struct body *body)
{
  struct value **effect = body->effects.items, **limit = effect + body->effects.count;
  value_list effects = { 0 };
  struct plans plans = { 0 };

  /* Only the stores after the last guest access may be regrouped.  */
  struct value **first = limit;
  while (first > effect
         && (first[-1]->op == OP_STORE || first[-1]->op == OP_CLEAR || first[-1]->op == OP_RESULT))
    first--;
  for (; effect < first; effect++)
    PUSH (effects, *effect);

  bool may_loop = true;
  EACH (earlier, effects)
    may_loop &= (*earlier)->op == OP_GUARD || (*earlier)->op == OP_COLD;
  while (may_loop && effect < limit && (*effect)->op == OP_STORE)
    {
      struct memory *memory = NEW (struct memory);
      const struct area area
          = { (*effect)->in[ACCESS_BASE], (*effect)->in[ACCESS_INDEX], (*effect)->span };
      struct region region = { memory, area, (*effect)->imm, 0, !is_through_pointer (area.base) };
      for (; effect < limit && (*effect)->op == OP_STORE && (*effect)->in[ACCESS_BASE] == area.base
             && (*effect)->in[ACCESS_INDEX] == area.index
             && (*effect)->imm == region.offset + region.bytes;
           effect++)
        {
          write_memory (memory, area, (*effect)->imm, (*effect)->len / 8,
                        (*effect)->in[STORE_VALUE]);
          region.bytes += (*effect)->len / 8;
        }
      plan_region (&plans, &region, body);
    }

  add_loops (&effects, &plans, body);
  EACH (store, plans.flat)
    PUSH (effects, *store);
  for (; effect < limit; effect++)
    PUSH (effects, *effect);
  body->effects = effects;
}
