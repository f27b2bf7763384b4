/* Rules for comparisons.  Their constant, if any, ends up second.  */

#include "gimple-passes/ir/bits.h"

/* V is 0 exactly where the result is.  */
static struct value *
zero_tested (struct value *v)
{
  if (v->op == OP_SHL && is_constant (v->in[1]) && fits (v->in[0], 64 - v->in[1]->number, true))
    return v->in[0];
  if (v->op == OP_SEXTRACT && v->len == 1)
    return extract (v->in[0], v->pos, 1, false);
  if (v->op == OP_SUB && equals (v->in[0], 0))
    return v->in[1];
  return NULL;
}

bool
is_cut_from (const struct value *narrow, const struct value *x, struct range *whole)
{
  const bool is_signed = narrow->range.low < 0;
  const unsigned bits = is_signed ? signed_bits (narrow->range) : bit_length (narrow->range.high);

  *whole = range_of_bits (bits, is_signed);
  return bits + !is_signed < 64 && equal_low_bits (narrow, x, bits);
}

/* Where X can leave NARROW's type on one side only, one comparison tells.  */
static struct value *
fold_overflow_test (enum op op, const struct value *narrow, struct value *x)
{
  struct range whole;

  if (!is_cut_from (narrow, x, &whole))
    return NULL;
  if (x->range.low >= whole.low)
    return with_constant (op == OP_EQ ? OP_LT : OP_GE, x, whole.high + 1);
  return x->range.high <= whole.high ? with_constant (op == OP_EQ ? OP_GE : OP_LT, x, whole.low)
                                     : NULL;
}

static struct value *
fold_equality (enum op op, struct value *a, struct value *b)
{
  if (!is_constant (b))
    {
      struct value *test = fold_overflow_test (op, a, b);
      return test ? test : fold_overflow_test (op, b, a);
    }

  const uint64_t possible = ~a->range.zeros;
  if (is_power_of_two (possible) && (b->number == 0 || (uint64_t)b->number == possible))
    {
      struct value *is_set = extract (a, trailing_zeros (possible), 1, false);
      return (op == OP_NE) == (b->number == 0) ? is_set : logical_not (is_set);
    }
  if ((a->op == OP_ADD || a->op == OP_XOR) && is_constant (a->in[1]))
    return binary (op, a->in[0], binary (a->op == OP_ADD ? OP_SUB : OP_XOR, b, a->in[1]));
  /* An extension that loses nothing can move to the constant.  */
  if ((a->op == OP_EXTRACT || a->op == OP_SEXTRACT) && a->pos == 0
      && fits (b, a->len, a->op == OP_SEXTRACT) && fits (a->in[0], a->len, a->op == OP_EXTRACT))
    return binary (op, a->in[0], wrap (b, a->len, a->op == OP_EXTRACT));
  if (b->number != 0)
    return NULL;
  if (zero_tested (a))
    return binary (op, zero_tested (a), b);
  return a->op == OP_SUB || a->op == OP_XOR ? binary (op, a->in[0], a->in[1]) : NULL;
}

static struct value *
fold_order (enum op op, struct value *a, struct value *b)
{
  const bool is_unsigned = op == OP_LTU || op == OP_GEU, is_less = op == OP_LT || op == OP_LTU;

  if (is_unsigned && a->range.low >= 0 && b->range.low >= 0)
    return binary (is_less ? OP_LT : OP_GE, a, b);
  /* c < x  =>  x >= c + 1.  The ranges have settled the case where that wraps.  */
  if (is_constant (a))
    return binary (inverse_comparison (op), b, with_constant (OP_ADD, a, 1));
  if (is_unsigned && equals (b, 1))
    return with_constant (is_less ? OP_EQ : OP_NE, a, 0);
  if (!is_unsigned && is_constant (b) && a->range.low == 0 && b->number == 1
      && is_power_of_two (~a->range.zeros))
    return with_constant (is_less ? OP_EQ : OP_NE, a, 0);
  return NULL;
}

struct value *
fold_comparison (enum op op, struct value *a, struct value *b)
{
  if (a == b)
    return constant (op == OP_EQ || op == OP_GE || op == OP_GEU);
  if (a->op == OP_SELECT && is_constant (b) && is_constant (a->in[1]) && is_constant (a->in[2]))
    return choose (a->in[0], binary (op, a->in[1], b), binary (op, a->in[2], b));
  return op == OP_EQ || op == OP_NE ? fold_equality (op, a, b) : fold_order (op, a, b);
}
