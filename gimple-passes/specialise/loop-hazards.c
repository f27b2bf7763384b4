/* Where a kept loop's accesses must not meet others.

   The emitter reads what lies outside of loops first, then runs the loops in their order, a host
   vector at a time, and makes the other stores last.  It declines the site wherever that could
   differ from C's order.  */

#include "gimple-passes/ir/turns.h"
#include "gimple-passes/specialise/run.h"

#include <sys/param.h>

enum
{
  SMALLEST_PAGE_BITS = 10
};

static void
add_beside_loops (struct run *run, struct extent added)
{
  EACH (known, run->beside_loops)
    if (known->area.base == added.area.base)
      {
        known->from = MIN (known->from, added.from);
        known->to = MAX (known->to, added.to);
        return;
      }
  check_limit (LIMIT_AREAS, run->beside_loops.count + 1);
  PUSH (run->beside_loops, added);
}

/* Another thread would see an old value being written back.  */
static void
check_window_write (struct state *state)
{
  const struct run *run = state->run;

  if (paths_except (run->loop ? run->loop->paths : all_paths,
                    paths_either (state->paths, run->cold_paths))
          != no_path
      && !ask_for_full_masks (state))
    refuse (REASON_GUEST_ACCESS, "by a store that only some paths make");
}

bool
note_beside_loops (struct state *state, struct extent accessed, bool is_write)
{
  struct run *run = state->run;
  struct value *base = accessed.area.base;
  struct window *window = window_of (run, base);

  if (run->loop && !is_write)
    {
      if (base->index && has_other_indexed_writes (&state->memory, base))
        go_cold (run, state->paths, NULL, false, REASON_UNSUPPORTED,
                 "a loop that reads after it has written in the same turn");
      PUSH (run->loop->reads,
            (struct loop_read){
                with_constant (OP_ADD, base, accessed.from),
                binary (OP_AND, has_turns (run->loop), early_condition (state, run->loop->paths)),
                accessed.to - accessed.from });
    }
  if (window && is_write)
    check_window_write (state);
  if (base->index)
    return true;
  if (window)
    window->is_used_outside_loops = true;
  if (is_write || run->has_kept_loops)
    add_beside_loops (run, accessed);
  /* A window has one base, and meets no other.  */
  if (window && base->op != OP_WINDOW)
    refuse (REASON_GUEST_ACCESS, "at a place that is no constant distance from its probe");
  return window;
}

/* Where no order is known, the span is that of each turn.  */
static struct span
span_of (struct value *offset, unsigned size, struct value *happens)
{
  if (!is_rising (offset))
    return (struct span){ offset, with_constant (OP_ADD, offset, size), happens };
  return (struct span){ in_first_turn (offset), with_constant (OP_ADD, in_last_turn (offset), size),
                        happens };
}

/* A - B, with the terms that they share taken out.  */
static struct value *
distance (struct value *a, struct value *b)
{
  struct value *difference = binary (OP_SUB, a, b);
  struct address sum;

  return split_address (difference, &sum) ? offset_from_root (&sum) : difference;
}

static struct value *
spans_meet (struct span a, struct span b)
{
  struct value *meet = intern (&(struct value){
      .op = OP_IS_BETWEEN,
      .in = { distance (b.from, a.from), distance (b.from, b.to), distance (a.to, a.from) } });

  return binary (OP_AND, binary (OP_AND, a.happens, b.happens), meet);
}

static struct span
span_of_extent (const struct extent *extent)
{
  return (struct span){ with_constant (OP_ADD, extent->area.base, extent->from),
                        with_constant (OP_ADD, extent->area.base, extent->to), constant (1) };
}

static void
decline_if (struct run *run, struct value *condition)
{
  EACH (known, run->overlaps)
    if (*known == condition)
      return;
  if (!equals (condition, 0))
    PUSH (run->overlaps, condition);
}

/* Whether READ may meet what an earlier turn has stored.  A read that keeps ahead does not.  */
static struct value *
meets_earlier_turn (const struct loop_read *read, struct value *stored, unsigned size,
                    struct span written)
{
  struct value *meets = spans_meet (span_of (read->offset, read->size, read->happens), written);
  int64_t read_step, stored_step;

  if (!is_linear (read->offset, &read_step))
    return meets;

  /* The words of an array of bits go by more slowly than any elements do.  */
  if (!is_linear (stored, &stored_step) && !find_bit_place (stored, &(struct bit_place){ 0 }))
    return meets;
  if (!is_linear (stored, &stored_step))
    return read_step > 0
               ? binary (OP_AND, meets, binary (OP_LT, in_first_turn (read->offset), written.from))
               : meets;
  if (stored_step < size)
    return meets;

  struct value *lead = distance (read->offset, stored);
  struct value *is_behind = with_constant (OP_LT, in_first_turn (lead), 0);
  if (read_step < stored_step)
    is_behind = binary (OP_OR, is_behind, with_constant (OP_LT, in_last_turn (lead), 0));
  return binary (OP_AND, meets, is_behind);
}

/* Two pages may be the same memory, so this goes by the addresses within a page.  */
static void
check_between_windows (struct state *state, const struct loop_read *read, struct value *stored,
                       struct span written)
{
  const struct run *run = state->run;
  int64_t read_step, stored_step;

  if (!is_linear (read->offset, &read_step) || !is_linear (stored, &stored_step)
      || read_step != stored_step || read_step != read->size)
    refuse (REASON_GUEST_ACCESS, "at two places that it goes through at different speeds");

  struct value *lag = binary (OP_SUB, guest_address_of (run, written.from),
                              guest_address_of (run, in_first_turn (read->offset)));
  struct value *within = wrap (with_constant (OP_ADD, lag, -1), SMALLEST_PAGE_BITS, false);
  struct value *reach = with_constant (OP_ADD, distance (written.to, written.from), -1);
  go_cold_if (state, binary (OP_AND, written.happens, binary (OP_LT, within, reach)),
              REASON_GUEST_ACCESS, "at two places that overlap");
}

static void
check_store (struct state *state, const struct value *store)
{
  struct run *run = state->run;
  struct value *stored = with_constant (OP_ADD, store->in[ACCESS_BASE], store->access.offset);
  const struct window *window = window_of (run, stored);

  if (!is_rising (stored))
    refuse (REASON_UNSUPPORTED, "a loop that does not store in order");

  const struct span written = span_of (stored, store->len / 8, has_turns (run->loop));
  EACH (read, run->loop->reads)
    if (!read->offset->index || (read->offset == stored && !window))
      continue;
    else if (window == window_of (run, read->offset))
      decline_if (run, meets_earlier_turn (read, stored, store->len / 8, written));
    else if (window && window_of (run, read->offset))
      check_between_windows (state, read, stored, written);
  PUSH (run->loop_writes, written);
}

void
check_loop (struct state *state, value_list stores)
{
  struct run *run = state->run;

  EACH (read, run->loop->reads)
    EACH (earlier, run->written)
      if (!window_of (run, read->offset))
        decline_if (run, spans_meet (span_of (read->offset, read->size, read->happens),
                                     span_of_extent (earlier)));
  EACH (store, stores)
    {
      check_store (state, *store);
      if (store == stores.items)
        continue;

      /* Stores to the state may be made a vector at a time.  Those to guest memory keep their
       * order. */
      const struct span *last = &run->loop_writes.items[run->loop_writes.count - 1];
      if (!((last->from->needs | last[-1].from->needs) & NEEDS_WINDOW))
        decline_if (run, binary (OP_AND, last->happens,
                                 with_constant (OP_LT, distance (last->from, last[-1].to), 0)));
      else if ((*store)->in[ACCESS_BASE] != store[-1]->in[ACCESS_BASE])
        refuse (REASON_GUEST_ACCESS, "by stores that may overlap within one turn");
    }
}

static struct region *
overlap_exit (struct value *condition)
{
  sequence body = { 0 };

  if (!condition->index)
    return new_exit (EXIT_OVERLAP, condition, current_location);

  struct value *turn = new_effect (*condition->index);
  PUSH (body, new_exit (EXIT_OVERLAP, at_index (condition, turn), current_location));
  return new_loop (turn, body);
}

void
add_loop_overlap_exits (struct run *run, sequence *regions)
{
  EACH (written, run->loop_writes)
    EACH (other, run->beside_loops)
      if (window_of (run, written->from) == window_of (run, other->area.base))
        decline_if (run, spans_meet (*written, span_of_extent (other)));
  EACH (condition, run->overlaps)
    PUSH (*regions, overlap_exit (*condition));
}
