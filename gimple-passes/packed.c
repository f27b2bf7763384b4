/* Work on packed 8- and 16-bit lanes a word at a time.

   Needs:  bit tracking.
   Gives:  one op for lanes that are each the same sum, difference or logic
           of the same lanes of two words.
   Spoils: nothing.  */

#include "gimple-passes/graph/rewrite.h"
#include "gimple-passes/graph/runs.h"
#include "gimple-passes/passes.h"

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

static struct value *
pack (const struct value *v, unsigned width)
{
  struct runs runs;

  if (!split_runs (v, width, &runs) || runs.count < 2)
    return NULL;

  const unsigned lane = runs.at[0].len;
  const enum op op = unwrapped (runs.at[0].value)->op;
  if ((lane != 8 && lane != 16) || lane * runs.count != width || !has (op, OP_MODULAR) || op == OP_MUL)
    return NULL;
  for (const struct bit_run *run = runs.at; run < runs.at + runs.count; run++)
    if (run->len != lane || unwrapped (run->value)->op != op || !equal_low_bits (run->value, unwrapped (run->value), lane))
      return NULL;

  struct value *a = gather_inputs (&runs, 0), *b = gather_inputs (&runs, 1);
  if (!a || !b)
    return NULL;
  if (op != OP_ADD && op != OP_SUB)
    return binary (op, a, b);
  return build ((struct value){ .op = op == OP_ADD ? OP_PACKED_ADD : OP_PACKED_SUB, .pos = lane, .len = width, .in = { a, b } });
}

static struct value *
pack_word (const struct value *old, const struct value *model, void *data)
{
  (void) data;
  if (old->kind != KIND_NUMBER || is_early (old) || (old->op != OP_OR && !has (old->op, OP_FIELD)))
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
  rewrite (body->effects, collect (body->effects), pack_word, NULL);
}
