/* Values that depend on the index of a kept loop.  */

#include "gimple-passes/ir/turns.h"
#include "gimple-passes/ir/addresses.h"
#include "gimple-passes/ir/rewrite.h"

enum
{
  WORD_BYTES = 8,
  BIT_NUMBER_SHIFT = 6
};

static struct value *
replace_index (const struct value *old, const struct value *, void *index)
{
  return old->op == OP_INDEX ? index : NULL;
}

struct value *
at_index (struct value *v, struct value *index)
{
  return v->index ? rewrite_one (v, replace_index, index) : v;
}

struct value *
in_first_turn (struct value *v)
{
  return at_index (v, constant (0));
}

struct value *
in_last_turn (struct value *v)
{
  return v->index ? at_index (v, with_constant (OP_ADD, v->index->in[INDEX_BOUND], -1)) : v;
}

bool
is_linear (struct value *v, int64_t *step)
{
  struct address sum;

  *step = 0;
  if (!split_address (v, &sum))
    return false;
  for (const struct term *term = sum.terms; term < sum.terms + sum.term_count; term++)
    if (term->value->op == OP_INDEX)
      *step = term->scale;
    else if (term->value->index && term->scale)
      return false;
  return true;
}

bool
is_rising (const struct value *v)
{
  const struct value *a = v->in[0], *b = v->in[1];

  if (!v->index || v->op == OP_INDEX)
    return true;
  switch (v->op)
    {
    case OP_ADD:
      return is_rising (a) && is_rising (b);
    case OP_SUB:
      return is_rising (a) && !b->index;
    case OP_SHL:
      return is_rising (a) && is_constant (b);
    case OP_MUL:
      return a->index ? is_rising (a) && !b->index && b->range.low >= 0
                      : is_rising (b) && a->range.low >= 0;
    case OP_EXTRACT:
      return is_rising (a) && a->range.low >= 0 && fits (a, v->pos + v->len, false);
    default:
      return false;
    }
}

bool
find_bit_place (struct value *word, struct bit_place *place)
{
  struct address sum;
  int64_t step;

  *place = (struct bit_place){ 0 };
  if (!split_address (word, &sum))
    return false;
  for (struct term *term = sum.terms; term < sum.terms + sum.term_count; term++)
    if (!place->number && term->value->index && term->scale == WORD_BYTES
        && term->value->op == OP_EXTRACT && term->value->pos == BIT_NUMBER_SHIFT
        && is_rising (term->value))
      {
        place->number = term->value->in[0];
        term->scale = 0;
      }
  place->base = offset_from_root (&sum);
  return place->number && !place->base->index && is_linear (place->number, &step) && step == 1;
}

bool
is_picked_bit (const struct value *v)
{
  if (v->op != OP_EXTRACT || v->pos != 0 || v->len != 1)
    return false;

  const struct value *shifted = v->in[0], *word = shifted->in[0];
  return (shifted->op == OP_SHR || shifted->op == OP_SAR) && is_early (shifted->in[1])
         && word->op == OP_LOAD && word->len == 8 * WORD_BYTES && !word->in[ACCESS_INDEX];
}

struct value *
neutral_for (enum op combiner, unsigned bits)
{
  const int64_t most = (int64_t)low_mask (bits - 1);

  return constant (combiner == OP_SMIN                         ? most
                   : combiner == OP_SMAX                       ? ~most
                   : combiner == OP_UMIN || combiner == OP_AND ? (int64_t)low_mask (bits)
                                                               : 0);
}
