/* Turn runs of stores into loops over columns.

   The bytes of a result are cut into columns of 1, 2, 4 or 8 bytes.  If one
   expression gives every column, it is computed once on whole host vectors,
   or failing that in a scalar loop.  Each size is tried and the cheapest kept.

   Needs:  the stores of each base in ascending order.
   Gives:  loops first, then the other stores.  A loop reads a column after it
           has stored earlier ones; the emitter declines if those overlap.
   Spoils: nothing.  */

#include "gimple-passes/ir/runs.h"
#include "gimple-passes/ir/memory.h"
#include "gimple-passes/vector/columns.h"

#include <limits.h>
#include <sys/param.h>

enum
{
  WORD = 8,
  SMALL_VECTOR = 16,
  MOST_BYTES_IN_GLOBALS = 64, /* a strip no longer than this is taken for scalar registers */
  NARROWING_OPS = 16,
  LONG_CHAIN_OPS = 40,
  REGISTER_MOVE_OPS = 10
};

/* BYTES contiguous bytes of AREA, from OFFSET.  */
struct strip
{
  const struct memory *memory;
  struct area area;
  int64_t offset, bytes;
  bool may_be_global;
};

struct plan
{
  const struct strip *strip;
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
column_value (const struct strip *strip, int64_t at, unsigned bytes)
{
  struct value *v = read_memory (strip->memory, strip->area, strip->offset + at, bytes);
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
is_old_value (const struct strip *strip, const struct value *v)
{
  return v && v->op == OP_LOAD && v->in[ACCESS_BASE] == strip->area.base;
}

/* Whether a turn of STEP bytes would read what an earlier one has stored, wherever the strip is. */
static bool
reads_earlier_turn (const struct strip *strip, const struct columns *columns, struct value **values,
                    int64_t step)
{
  const value_list all = collect ((value_list){ values, columns->count });
  int64_t *first_read = NEW_ARRAY (int64_t, all.count);

  EACH (item, all)
    {
      const struct value *v = *item;
      const bool reads_strip
          = is_old_value (strip, v)
            && v->access.offset + v->access.max_index + v->len / 8 > strip->offset;
      first_read[v->slot] = reads_strip ? MAX (v->access.offset - strip->offset, 0) : INT64_MAX;
      for (unsigned i = 0; i < MAX_INPUTS && v->in[i]; i++)
        first_read[v->slot] = MIN (first_read[v->slot], first_read[v->in[i]->slot]);
    }
  for (unsigned k = 0; k < columns->count; k++)
    if (first_read[values[k]->slot] < (int64_t)k * columns->bytes / step * step)
      return true;
  return false;
}

static void
make_plan (void *data)
{
  struct plan *plan = data;
  const struct strip *strip = plan->strip;
  const unsigned bytes = plan->column_bytes;
  struct value *index = intern (&(struct value){ .op = OP_INDEX,
                                                 .loop.bytes = strip->bytes,
                                                 .len = plan->on_vectors ? 0 : 8 * bytes,
                                                 .in = { constant (strip->bytes) } });
  const struct columns columns = { index, strip->bytes / bytes, bytes };
  struct value **values = NEW_ARRAY (struct value *, columns.count);

  for (unsigned k = 0; k < columns.count; k++)
    values[k] = column_value (strip, (int64_t)k * bytes, bytes);

  if (reads_earlier_turn (strip, &columns, values, plan->on_vectors ? WIDEST_VECTOR : bytes))
    refuse (REASON_UNSUPPORTED, "a loop that reads what it has stored");

  struct value *v = plan->narrows ? NULL : generalise (&columns, values);
  /* C may skip the whole loop under such a condition.  */
  plan->may_be_skipped
      = v && v->op == OP_SELECT && !v->in[0]->index && !is_early (v->in[0])
        && (is_old_value (strip, values[0]->in[1]) || is_old_value (strip, values[0]->in[2]));
  if (plan->on_vectors)
    v = plan->narrows ? narrowing_store (&columns, values) : vectorise (v, 8 * bytes);
  plan->store
      = new_effect ((struct value){ .op = OP_STORE,
                                    .kind = plan->on_vectors ? KIND_VECTOR : KIND_NUMBER,
                                    .access.offset = strip->offset,
                                    .len = 8 * bytes,
                                    .in = { binary (OP_ADD, strip->area.base, index), NULL, v } });
  /* A wide load after narrow stores stalls, which counts against the scalar loop.  */
  plan->cost = cost_of ((value_list){ &plan->store, 1 },
                        plan->on_vectors ? (strip->bytes + WIDEST_VECTOR - 1) / WIDEST_VECTOR
                                         : 2 * columns.count);
}

static unsigned
narrowest_piece (const struct strip *strip)
{
  unsigned narrowest = WORD;

  for (int64_t at = 0, n; at < strip->bytes; at += n)
    {
      n = piece_size (strip->memory, strip->area, strip->offset + at, strip->bytes - at);
      narrowest = MIN (narrowest, n);

      /* GCC copies a small array of lanes as one integer.  */
      struct runs runs;
      if (split_runs (read_memory (strip->memory, strip->area, strip->offset + at, n), 8 * n, &runs)
          && runs.count > 1 && runs.at[1].first % 8 == 0)
        narrowest = MIN (narrowest, 1U << trailing_zeros (runs.at[1].first / 8));
    }
  return narrowest;
}

/* What the C code does for a word: its ops and its stores.  Two words show how much they share.  */
static unsigned
ops_per_word (const struct strip *strip)
{
  const int64_t bytes = MIN (strip->bytes, SMALL_VECTOR);
  value_list pieces = { 0 };

  for (int64_t at = 0, n; at < bytes; at += n)
    {
      n = piece_size (strip->memory, strip->area, strip->offset + at, WORD - at % WORD);
      PUSH (pieces, read_memory (strip->memory, strip->area, strip->offset + at, n));
    }
  return (cost_of (pieces, 1) + pieces.count) * WORD / bytes;
}

static struct plan
best_plan (const struct strip *strip, bool on_vectors)
{
  struct plan best = { .cost = UINT_MAX };
  const unsigned narrowest = narrowest_piece (strip);
  struct refusal ignored;

  for (unsigned bytes = narrowest; bytes <= WORD && 2 * bytes <= strip->bytes; bytes *= 2)
    {
      struct plan plan = { .strip = strip, .column_bytes = bytes, .on_vectors = on_vectors };
      if (attempt (make_plan, &plan, &ignored) && plan.cost < best.cost)
        best = plan;
      else if (best.store && plan.store && plan.cost > best.cost + best.cost / 2)
        break;
      /* The runtime finds the best way to move bytes.  */
      if (best.store && best.store->in[STORE_VALUE]->op == OP_GATHER)
        return best;
    }

  struct plan narrowing
      = { .strip = strip, .column_bytes = narrowest, .on_vectors = true, .narrows = true };
  if (on_vectors && narrowest < WORD && best.cost > NARROWING_OPS * strip->bytes / WIDEST_VECTOR
      && strip->bytes >= 4 * narrowest && attempt (make_plan, &narrowing, &ignored)
      && narrowing.cost < best.cost)
    return narrowing;
  return best;
}

/* Narrow stores to a register are merged, since a wide load after them would stall.  */
static void
add_flat (struct plans *plans, const struct strip *strip)
{
  const unsigned before = plans->flat.count;

  for (int64_t at = 0, n; at < strip->bytes; at += n)
    {
      const int64_t offset = strip->offset + at;
      const bool is_word
          = !is_constant (strip->area.base) && offset % WORD == 0 && at + WORD <= strip->bytes;
      n = is_word ? WORD : piece_size (strip->memory, strip->area, offset, strip->bytes - at);
      PUSH (plans->flat, new_effect ((struct value){
                             .op = OP_STORE,
                             .access = { offset, strip->area.max_index },
                             .len = 8 * n,
                             .in = { strip->area.base, strip->area.index,
                                     read_memory (strip->memory, strip->area, offset, n) } }));
    }
  plans->cost
      += cost_of ((value_list){ plans->flat.items + before, plans->flat.count - before }, 1);
}

static struct strip *
part_of (const struct strip *strip, int64_t from, int64_t to)
{
  struct strip *part = arena_copy (strip, sizeof *strip);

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
is_register (const struct strip *strip)
{
  return strip->may_be_global && strip->bytes == SMALL_VECTOR && !is_constant (strip->area.base)
         && strip->offset % WORD == 0 && ops_per_word (strip) > REGISTER_MOVE_OPS;
}

/* A pair of registers, or a pack of two sources, has a different expression in each half.  */
static void
plan_aligned (struct plans *plans, const struct strip *strip, const struct body *body,
              unsigned halvings)
{
  enum
  {
    PLAIN_OPS = 6
  };
  struct plan loop = body->keeps_scalar || (strip->may_be_global && !is_register (strip))
                         ? (struct plan){ .cost = UINT_MAX }
                         : best_plan (strip, true);
  struct plans own = { 0 }, halves = { 0 };
  const bool is_plain
      = loop.store && loop.cost <= PLAIN_OPS * (strip->bytes + WIDEST_VECTOR - 1) / WIDEST_VECTOR;

  if (!is_plain
      && (strip->bytes > SMALL_VECTOR || (body->is_one_of_several && !strip->may_be_global)))
    {
      const struct plan scalar = best_plan (strip, false);
      loop = scalar.cost < loop.cost ? scalar : loop;
    }
  /* The columns of a hash's round are a chain, of which vectors would repeat the most.  */
  if (!loop.store
      || (strip->bytes == SMALL_VECTOR && !body->is_one_of_several && loop.cost > LONG_CHAIN_OPS))
    add_flat (&own, strip);
  if (loop.store && (!own.flat.count || loop.cost <= own.cost))
    {
      own = (struct plans){ .cost = loop.cost };
      PUSH (own.loops, loop);
    }

  const int64_t half = strip->bytes / 2;
  if (!is_plain && halvings && half % WIDEST_VECTOR == 0 && !body->is_one_of_several)
    for (unsigned i = 0; i < 2; i++)
      plan_aligned (&halves, part_of (strip, i * half, (i + 1) * half), body, halvings - 1);
  append (plans, halves.loops.count && (halves.cost < own.cost || !loop.store) ? &halves : &own);
}

static int64_t
without_zero_tail (const struct strip *strip)
{
  int64_t end = strip->bytes;

  while (end >= WORD && (strip->offset + end) % WORD == 0
         && equals (read_memory (strip->memory, strip->area, strip->offset + end - WORD, WORD), 0))
    end -= WORD;
  return strip->bytes - end >= SMALL_VECTOR ? end : strip->bytes;
}

static void
plan_strip (struct plans *plans, const struct strip *strip, const struct body *body)
{
  const int64_t used = strip->area.index ? strip->bytes : without_zero_tail (strip);
  const int64_t unit = used < SMALL_VECTOR ? WORD : SMALL_VECTOR;
  const int64_t from = strip->may_be_global ? 0 : MIN (-strip->offset & (unit - 1), used),
                to = from + (used - from) / unit * unit;

  if (strip->area.index || to == from
      || (strip->may_be_global && used <= MOST_BYTES_IN_GLOBALS
          && !(used == strip->bytes && is_register (strip))))
    add_flat (plans, part_of (strip, 0, used));
  else
    {
      add_flat (plans, part_of (strip, 0, from));
      plan_aligned (plans, part_of (strip, from, to), body, 2);
      add_flat (plans, part_of (strip, to, used));
    }
  if (used < strip->bytes)
    PUSH (plans->flat,
          new_effect ((struct value){ .op = OP_CLEAR,
                                      .in = { strip->area.base, constant (strip->offset + used),
                                              constant (strip->offset + strip->bytes) } }));
}

/* Loops of one length and step become one, and so share their loads.  */
static void
add_loops (sequence *regions, struct plans *plans, struct body *body)
{
  unsigned vector_ops = 0, vector_bytes = 0;

  EACH (loop, plans->loops)
    {
      struct value *index = loop->store->index;
      sequence stores = { 0 };
      EACH (other, plans->loops)
        if (other->store->index == index)
          PUSH (stores, perform (other->store));

      const bool is_first = stores.items[0]->value == loop->store;
      if (is_first && loop->on_vectors)
        add_sticky_stores (&stores, &plans->flat, index);
      if (is_first)
        PUSH (*regions, new_loop (index, stores));
      if (loop->on_vectors)
        {
          const unsigned bytes = loop->strip->bytes;
          vector_bytes = !vector_bytes || vector_bytes == bytes
                             ? bytes
                             : 1U << trailing_zeros (vector_bytes | bytes);
          vector_ops += loop->may_be_skipped ? 0 : ops_per_word (loop->strip) * bytes;
        }
    }
  body->vector_bytes = vector_bytes ? constant (vector_bytes) : NULL;
  body->lane_ops = vector_bytes ? vector_ops / vector_bytes : 0;
}

static bool
is_through_pointer (const struct value *base)
{
  return base->op == OP_PARAMETER || base->op == OP_WINDOW
         || (base->op == OP_ADD
             && (is_through_pointer (base->in[0]) || is_through_pointer (base->in[1])));
}

/* Takes the stores from *NEXT on that continue each other.  */
static struct strip *
take_strip (struct region ***next, struct region **limit, bool moves_guest_memory)
{
  const struct value *first = (**next)->value;
  const struct area area
      = { first->in[ACCESS_BASE], first->in[ACCESS_INDEX], first->access.max_index };
  struct memory *memory = NEW (struct memory);
  struct strip strip = { memory, area, first->access.offset, 0,
                         !is_through_pointer (area.base) && !moves_guest_memory };

  *memory = new_memory ();
  for (; *next < limit && is_effect_step (**next, OP_STORE); ++*next)
    {
      const struct value *store = (**next)->value;
      if (store->in[ACCESS_BASE] != area.base || store->in[ACCESS_INDEX] != area.index
          || store->access.offset != strip.offset + strip.bytes)
        break;
      write_memory (memory, area, store->access.offset, store->len / 8, store->in[STORE_VALUE]);
      strip.bytes += store->len / 8;
    }
  return arena_copy (&strip, sizeof strip);
}

/* Whether REGION at most leaves for the helper's call.  */
static bool
is_exit (const struct region *region)
{
  if (region->kind != REGION_BRANCH)
    return region->kind == REGION_EXIT;
  return !is_run_time_branch (region) && region->branch.if_true.items[0]->kind == REGION_EXIT;
}

void
form_columns (struct body *body)
{
  struct region **next = body->regions.items, **limit = next + body->regions.count;
  sequence regions = { 0 };
  struct plans plans = { 0 };
  bool has_probe = false;

  /* A vector outlives no label or guest access, so only a body without those is regrouped.  */
  for (; next < limit
         && (is_exit (*next) || is_effect_step (*next, OP_HOST_LOAD)
             || is_effect_step (*next, OP_STORE_FIRST) || is_effect_step (*next, OP_PROBE));
       next++)
    {
      has_probe |= is_effect_step (*next, OP_PROBE);
      PUSH (regions, *next);
    }
  for (struct region **later = next; later < limit; later++)
    if (!is_effect_step (*later, OP_STORE) && !is_effect_step (*later, OP_CLEAR)
        && !is_effect_step (*later, OP_RESULT))
      return;
  while (next < limit && is_effect_step (*next, OP_STORE))
    plan_strip (&plans, take_strip (&next, limit, has_probe), body);

  add_loops (&regions, &plans, body);
  EACH (store, plans.flat)
    PUSH (regions, perform (*store));
  append_regions (&regions, (sequence){ next, limit - next });
  body->regions = regions;
}
