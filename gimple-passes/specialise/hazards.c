/* The specialiser takes distinct bases not to overlap.  That is wrong only if
   something written through one is later read or written through another, so
   record the distances between bases at which that would happen, as exits.  */

#include "gimple-passes/specialise/run.h"

#include <stdlib.h>
#include <sys/param.h>

/* Past the first few, extents this close are kept as one.  */
enum
{
  FEW_EXTENTS = 2,
  NEARBY = 32
};

static void
add_hazard (struct run *run, struct value *writer, struct value *reader, int64_t from, int64_t to)
{
  for (unsigned i = run->hazards.count; i-- > 0;)
    {
      const struct hazard known = run->hazards.items[i];
      if (known.writer == writer && known.reader == reader && known.condition == run->read_condition
          && from < known.to && to > known.from)
        {
          from = MIN (known.from, from);
          to = MAX (known.to, to);
          run->hazards.items[i] = run->hazards.items[--run->hazards.count];
        }
    }
  check_limit (LIMIT_AREAS, run->hazards.count + 1);
  PUSH (run->hazards, (struct hazard){ writer, reader, run->read_condition, from, to });
}

/* Takes the extents within SLACK bytes of EXTENT out of the list, and into it.  */
static bool
absorb_written (struct run *run, struct extent *extent, int64_t slack)
{
  const unsigned count = run->written.count;

  for (unsigned i = count; i-- > 0;)
    {
      const struct extent known = run->written.items[i];
      if (known.area.base == extent->area.base && known.area.index == extent->area.index
          && extent->from <= known.to + slack && extent->to >= known.from - slack)
        {
          extent->from = MIN (known.from, extent->from);
          extent->to = MAX (known.to, extent->to);
          run->written.items[i] = run->written.items[--run->written.count];
        }
    }
  return run->written.count < count;
}

static void
add_written (struct run *run, struct extent extent)
{
  const bool is_crowded
      = (extent.area.base->needs & run->pointer_parameters) && run->written.count >= FEW_EXTENTS;

  if (!absorb_written (run, &extent, 0) && is_crowded)
    absorb_written (run, &extent, NEARBY);
  check_limit (LIMIT_AREAS, run->written.count + 1);
  PUSH (run->written, extent);
}

void
note_access (struct state *state, struct area area, int64_t offset, unsigned size, bool is_write)
{
  struct run *run = state->run;

  if (area.base->op == OP_LOCAL)
    return;
  if (run->open_clear)
    ask_for_constant (state, run->open_length, REASON_RUN_TIME_LENGTH, NULL);

  run->body->has_unaligned_access |= area.base->op == OP_PARAMETER && offset % size;
  run->reads_after_guest |= run->effects.count != 0 && !is_write;

  const int64_t end = offset + area.max_index + size;
  if (run->tactics.keeps_loops
      && note_beside_loops (state, (struct extent){ area, offset, end }, is_write))
    return;
  EACH (earlier, run->written)
    if (earlier->area.base != area.base)
      add_hazard (run, earlier->area.base, area.base, earlier->from - end, earlier->to - offset);
    else if ((earlier->area.index || (is_write && area.index)) && earlier->area.index != area.index
             && earlier->from < end && earlier->to > offset)
      refuse (REASON_RUN_TIME_INDEX,
              "accesses an array through a run-time index, and writes it through another");
  if (is_write)
    add_written (run, (struct extent){ area, offset, end });
}

static int
compare_hazards (const void *first, const void *second)
{
  const struct hazard *a = first, *b = second;

  if (a->writer != b->writer || a->reader != b->reader)
    return a->writer != b->writer ? (int)(a->writer->id - b->writer->id)
                                  : (int)(a->reader->id - b->reader->id);
  if (a->condition != b->condition)
    return (int)(a->condition->id - b->condition->id);
  return (a->from > b->from) - (a->from < b->from);
}

void
add_overlap_exits (struct run *run, sequence *regions)
{
  if (run->hazards.count)
    qsort (run->hazards.items, run->hazards.count, sizeof (struct hazard), compare_hazards);
  EACH (hazard, run->hazards)
    {
      struct value *distance = binary (OP_SUB, hazard->reader, hazard->writer);
      struct value *overlaps = intern (
          &(struct value){ .op = OP_IS_BETWEEN,
                           .in = { distance, constant (hazard->from), constant (hazard->to) } });
      PUSH (*regions, new_exit (EXIT_OVERLAP, binary (OP_AND, hazard->condition, overlaps),
                                current_location));
    }
}
