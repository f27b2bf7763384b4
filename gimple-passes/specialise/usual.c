/* The usual case of a helper that accesses guest memory: its bytes lie within one page, its mask is
   full, and its addresses are far apart.

   These are guesses.  Each leaves the other case to a side exit, so it decides only the speed.  */

#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/ir/turns.h"
#include "gimple-passes/specialise/run.h"

#include <sys/param.h>

enum
{
  USUAL_PAGE_BYTES = 4096,
  ARGUMENT_DISTANCE = 16 * USUAL_PAGE_BYTES,
  MOST_OPS_ON_ROOM = 8,
  WORD_BITS = 64
};

static const char unusual[] = "other than within one page and under a full mask";

/* A constant that another file defines is taken for QEMU's mask of a page.  */
static bool
is_page_mask (const struct value *v)
{
  return is_constant (v)
             ? v->number <= -USUAL_PAGE_BYTES / 4 && is_power_of_two (-(uint64_t)v->number)
             : v->op == OP_TABLE && v->len == WORD_BITS && !v->symbol->bytes;
}

/* QEMU spells the bytes that are left in a page as -(address | mask).  */
static bool
depends_on_room (const struct value *v, unsigned ops)
{
  if (!v || is_early (v) || !has (v->op, OP_PURE) || ops == 0)
    return false;
  if (v->op == OP_OR && (is_page_mask (v->in[0]) || is_page_mask (v->in[1])))
    return true;
  return depends_on_room (v->in[0], ops - 1) || depends_on_room (v->in[1], ops - 1);
}

/* Each address is at the start of a page of its own, and each count is 0.  */
static struct value *
usual_leaf (const struct value *old, const struct value *, void *)
{
  if (is_constant (old) || has (old->op, OP_PURE))
    return NULL;
  if (old->op == OP_PARAMETER && !is_early (old))
    return constant ((old->parameter.number + INT64_C (1)) * ARGUMENT_DISTANCE);
  return constant (is_page_mask (old) ? -USUAL_PAGE_BYTES : 0);
}

static bool
usually_holds (struct value *condition)
{
  return equals (rewrite_one (condition, usual_leaf, NULL), 1);
}

static void
assume (struct state *state, struct value *condition)
{
  go_cold_if (state, logical_not (condition), REASON_GUEST_ACCESS, unusual);
}

/* Whether BIT is the one that each turn of the current loop picks from a mask.  If so, that is
   taken to be full.  */
static bool
assume_full_mask (struct state *state, struct value *bit_of_turn)
{
  const struct kept_loop *loop = state->run->loop;
  struct bit_place place;

  if (!loop || !state->run->effort->takes_masks_as_full || !is_picked_bit (bit_of_turn))
    return false;

  const struct value *shifted = bit_of_turn->in[0], *word = shifted->in[0];
  if (!find_bit_place (with_constant (OP_ADD, word->in[ACCESS_BASE], word->access.offset), &place)
      || place.number != loop->turn
      || shifted->in[1] != with_constant (OP_AND, loop->turn, WORD_BITS - 1))
    return false;
  assume (state, intern (&(struct value){ .op = OP_ALL_SET,
                                          .len = WORD_BITS,
                                          .in = { place.base, loop->turn->in[INDEX_BOUND] } }));
  return true;
}

struct value *
usual_condition (struct state *state, struct value *condition)
{
  if (!state->run->tactics.keeps_loops)
    return condition;
  if (assume_full_mask (state, condition))
    return constant (1);
  if (assume_full_mask (state, logical_not (condition)))
    return constant (0);
  if (!depends_on_room (condition, MOST_OPS_ON_ROOM))
    return condition;

  const bool holds = usually_holds (condition);
  assume (state, holds ? condition : logical_not (condition));
  return constant (holds);
}

struct value *
usual_minimum (struct state *state, struct value *minimum)
{
  struct value *inner = unwrapped (minimum);

  if (!state->run->tactics.keeps_loops || inner != minimum
      || (minimum->op != OP_SMIN && minimum->op != OP_UMIN))
    return minimum;
  for (unsigned i = 0; i < 2; i++)
    if (depends_on_room (minimum->in[i], MOST_OPS_ON_ROOM)
        && !depends_on_room (minimum->in[!i], MOST_OPS_ON_ROOM))
      {
        assume (state,
                binary (minimum->op == OP_SMIN ? OP_GE : OP_GEU, minimum->in[i], minimum->in[!i]));
        return minimum->in[!i];
      }
  return minimum;
}

static struct mask_word *
find_mask_word (struct run *run, struct value *base, int64_t offset)
{
  EACH (word, run->mask_words)
    if (word->base == base && word->offset == offset)
      return word;
  PUSH (run->mask_words, (struct mask_word){ base, offset, 0 });
  return &run->mask_words.items[run->mask_words.count - 1];
}

/* An operand that is used by its bits is a mask, with a bit for each byte of a vector.  */
struct value *
usual_mask_bits (struct state *state, struct value *bits)
{
  struct run *run = state->run;
  const bool is_field = bits->op == OP_EXTRACT,
             is_masked = bits->op == OP_AND && is_constant (bits->in[1]);
  const struct value *loaded = is_field || is_masked ? bits->in[0] : bits;

  if (!run->effort->takes_masks_as_full || run->loop || loaded->op != OP_LOAD
      || loaded->in[ACCESS_BASE]->op != OP_PARAMETER || loaded->in[ACCESS_INDEX]
      || 8 * (loaded->access.offset & 7) + loaded->len > WORD_BITS)
    return bits;

  const int64_t offset = loaded->access.offset & -8;
  const unsigned within = 8 * (loaded->access.offset - offset);
  const uint64_t picked = is_field    ? low_mask (bits->len) << bits->pos
                          : is_masked ? (uint64_t)bits->in[1]->number
                                      : UINT64_MAX;
  const uint64_t tested = (picked & low_mask (loaded->len)) << within;
  const int64_t size = run->effort->vector_bytes;
  const uint64_t full = size ? low_mask (MAX (size - 8 * offset, 0)) : UINT64_MAX;
  struct mask_word *word = find_mask_word (run, loaded->in[ACCESS_BASE], offset);
  struct value *usual
      = constant ((int64_t)((full & tested) >> (within + (is_field ? bits->pos : 0))));

  if (tested & ~word->tested)
    {
      /* On all paths, so that later tests of these bits need none.  */
      go_cold (run, paths_where (run->diagram, binary (OP_NE, bits, usual)), NULL, true,
               REASON_GUEST_ACCESS, unusual);
      word->tested |= tested;
    }
  return usual;
}

bool
ask_for_full_masks (struct state *state)
{
  if (state->run->effort->takes_masks_as_full)
    return false;
  state->run->effort->takes_masks_as_full = true;
  ask_for_rerun (state);
  return true;
}

struct value *
settle_paths (struct state *state)
{
  struct run *run = state->run;
  struct path *own = paths_except (state->paths, run->cold_paths), *usual = own;
  const value_list tests
      = path_tests (paths_within (own, paths_except (all_paths, run->cold_paths)));

  EACH (test, tests)
    if (!is_early (*test))
      {
        struct path *where = paths_where (run->diagram, *test);
        usual = (usually_holds (*test) ? paths_both : paths_except) (usual, where);
      }
  if (usual == no_path)
    {
      go_cold (run, state->paths, NULL, true, REASON_GUEST_ACCESS, unusual);
      state->paths = no_path;
      return constant (0);
    }

  struct path *others = paths_except (paths_decided_by (own, fixed_parameters ()), own);
  go_cold (run, paths_except (others, run->cold_paths), NULL, true, REASON_GUEST_ACCESS, unusual);
  return early_condition (state, all_paths);
}

/* All that decides where in memory REGIONS' loops start.  */
static value_list
offsets_in_loops (sequence regions)
{
  const value_list all = values_in (regions);
  value_list offsets = { 0 };

  EACH (v, all)
    if (has ((*v)->op, OP_IN_STATE) && (*v)->in[ACCESS_BASE]->index)
      PUSH (offsets, in_first_turn ((*v)->in[ACCESS_BASE]));
  return collect (offsets);
}

void
assume_no_restart (struct state *state)
{
  const value_list parts = offsets_in_loops (state->run->effects);

  EACH (part, parts)
    {
      const struct value *field = (*part)->op == OP_OBSERVED ? (*part)->subject : NULL;
      if (field && field->op == OP_LOAD
          && equals (read_memory (&state->memory, (struct area){ .base = field->in[ACCESS_BASE] },
                                  field->access.offset, field->len / 8),
                     0))
        narrow_observed (state, *part, constant (0));
    }
}
