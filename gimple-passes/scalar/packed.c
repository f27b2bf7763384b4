/* Work on packed 8- and 16-bit lanes a word at a time.

   Needs:  bit tracking.
   Gives:  one op for lanes that are each the same sum, difference, average or logic
           of the same lanes of two words.
   Spoils: nothing.  */

#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/ir/runs.h"
#include "gimple-passes/scalar/scalar.h"

#include <string.h>

/* The word that holds input SIDE of every lane, or NULL.  */
static struct value *
gather_inputs (const struct runs *runs, unsigned side)
{
  struct bits word = { { BIT_ZERO } };

  for (const struct bit_run *run = runs->at; run < runs->at + runs->count; run++)
    {
      const struct bits lane = bits_of (unwrapped (run->value)->in[side]);
      memcpy (&word.at[run->first], lane.at, run->len * sizeof (bit));
    }
  return value_with_bits (&word);
}

/* Lanes of (a + b) >> 1 or (a + b + 1) >> 1, unsigned.  Halving the XOR keeps the carry inside each
   lane.  */
static struct value *
pack_averages (struct runs *runs, unsigned lane)
{
  unsigned rounded = 0;

  for (struct bit_run *run = runs->at; run < runs->at + runs->count; run++)
    {
      const struct value *half = run->value;
      struct value *sum = half->op == OP_EXTRACT && half->pos == 1 ? half->in[0] : NULL;
      if (sum && sum->op == OP_ADD && equals (sum->in[1], 1))
        sum = sum->in[0], rounded++;
      if (!sum || sum->op != OP_ADD || !fits (sum->in[0], lane, false)
          || !fits (sum->in[1], lane, false))
        return NULL;
      run->value = sum;
    }

  struct value *a = gather_inputs (runs, 0), *b = gather_inputs (runs, 1);
  if (!a || !b || rounded % runs->count)
    return NULL;

  const int64_t below_top = (int64_t)(UINT64_MAX / low_mask (lane) * low_mask (lane - 1));
  struct value *half
      = with_constant (OP_AND, with_constant (OP_SHR, binary (OP_XOR, a, b), 1), below_top);
  return binary (rounded ? OP_SUB : OP_ADD, binary (rounded ? OP_OR : OP_AND, a, b), half);
}

static struct value *
pack (const struct value *v, unsigned width)
{
  struct runs runs;

  if (!split_runs (v, width, &runs) || runs.count < 2)
    return NULL;

  const unsigned lane = runs.at[0].len;
  const enum op op = unwrapped (runs.at[0].value)->op;
  bool is_one_op = has (op, OP_MODULAR) && op != OP_MUL;
  if ((lane != 8 && lane != 16) || lane * runs.count != width)
    return NULL;
  for (const struct bit_run *run = runs.at; run < runs.at + runs.count; run++)
    {
      if (run->len != lane)
        return NULL;
      is_one_op &= unwrapped (run->value)->op == op
                   && equal_low_bits (run->value, unwrapped (run->value), lane);
    }
  if (!is_one_op)
    return pack_averages (&runs, lane);

  struct value *a = gather_inputs (&runs, 0), *b = gather_inputs (&runs, 1);
  if (!a || !b)
    return NULL;
  if (op != OP_ADD && op != OP_SUB)
    return binary (op, a, b);
  return build ((struct value){ .op = op == OP_ADD ? OP_PACKED_ADD : OP_PACKED_SUB,
                                .lane = lane,
                                .len = width,
                                .in = { a, b } });
}

static struct value *
pack_word (const struct value *old, const struct value *model, void *data)
{
  const bool *is_outermost = data;

  if (!is_outermost[old->slot] || is_early (old) || !is_copy (old))
    return NULL;

  struct value *v = build (*model);
  const bool is_signed = v->range.low < 0;
  const unsigned width = fits (v, 32, is_signed) ? 32 : 64;
  struct value *packed = pack (v, width);
  return packed ? wrap (packed, width, is_signed) : v;
}

void
pack_lanes (struct body *body)
{
  const value_list all = values_in (body->regions);

  rewrite (body->regions, all, pack_word, find_outermost_copies (all));
}
