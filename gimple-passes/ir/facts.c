/* Ranges that hold only under a condition.  Only recent facts and nearby inputs are consulted.  */

#include "gimple-passes/ir/facts.h"
#include "gimple-passes/ir/bits.h"

enum
{
  RECENT_FACTS = 24,
  NEARBY_INPUTS = 4
};

const struct fact *
assume_range (const struct fact *facts, const struct value *v, struct range range)
{
  const struct fact added = { v, range, facts, facts ? facts->length + 1 : 1 };

  return range.low <= range.high ? arena_copy (&added, sizeof added) : facts;
}

static const struct fact *
assume_between (const struct fact *facts, const struct value *v, int64_t low, int64_t high)
{
  return low <= high ? assume_range (facts, v,
                                     intersect (range_given (facts, v), range_between (low, high)))
                     : facts;
}

const struct fact *
assume_condition (const struct fact *facts, const struct value *condition, bool holds)
{
  const struct value *a = condition->in[0], *b = condition->in[1];

  if (condition->op == (holds ? OP_AND : OP_OR) && is_boolean (a) && is_boolean (b))
    return assume_condition (assume_condition (facts, a, holds), b, holds);
  if (!has (condition->op, OP_COMPARISON))
    return facts;

  const struct range x = range_given (facts, a), y = range_given (facts, b);
  switch (holds ? condition->op : inverse_comparison (condition->op))
    {
    case OP_EQ:
      return assume_between (facts, a, y.low, y.high);
    case OP_NE:
      if (y.low != y.high || x.low == x.high)
        return facts;
      return assume_between (facts, a, x.low + (x.low == y.low), x.high - (x.high == y.low));
    case OP_LT:
      return y.high > INT64_MIN ? assume_between (facts, a, INT64_MIN, y.high - 1) : facts;
    case OP_GE:
      return assume_between (facts, a, y.low, INT64_MAX);
    case OP_LTU:
      return y.low >= 0 ? assume_between (facts, a, 0, y.high - 1) : facts;
    default:
      return facts;
    }
}

const struct fact *
common_facts (const struct fact *a, const struct fact *b)
{
  while (a && b && a != b)
    if (a->length > b->length)
      a = a->next;
    else
      b = b->next;
  return a == b ? a : NULL;
}

/* A field that repeats a sign bit may no longer name the value that it came from.  */
static bool
copies_sign (const struct value *v, const struct fact *fact)
{
  return has (v->op, OP_FIELD) && v->len == 1 && v->bits
         && (fact->range.low >= 0 || fact->range.high < 0) && v->op != OP_DEPOSIT
         && v->bits[0] == bits_of (fact->value).at[63];
}

/* C tests a whole word and then uses its low byte, say.  */
static bool
is_low_part (const struct value *v, const struct fact *fact)
{
  struct range whole;

  return is_cut_from (v, fact->value, &whole) && fact->range.low >= whole.low
         && fact->range.high <= whole.high;
}

static struct range
refine (const struct fact *facts, const struct value *v, unsigned depth)
{
  struct range range = v->range;
  unsigned seen = 0;

  if (is_constant (v))
    return range;
  for (const struct fact *fact = facts; fact && seen < RECENT_FACTS; fact = fact->next, seen++)
    if (fact->value == v)
      return fact->range;
    else if (copies_sign (v, fact))
      {
        const int64_t sign = fact->range.low >= 0 ? 0 : v->op == OP_SEXTRACT ? -1 : 1;
        return range_between (sign, sign);
      }
    else if (is_low_part (v, fact))
      {
        const struct range both = intersect (range, fact->range);
        range = both.low <= both.high ? both : range;
      }
  if (depth == 0 || !has (v->op, OP_PURE))
    return range;

  struct range inputs[MAX_INPUTS] = { { 0 } };
  for (unsigned i = 0; i < MAX_INPUTS && v->in[i]; i++)
    inputs[i] = refine (facts, v->in[i], depth - 1);
  range = intersect (range, transfer_range (v, inputs));
  return range.low <= range.high ? range : v->range;
}

struct range
range_given (const struct fact *facts, const struct value *v)
{
  return facts ? refine (facts, v, NEARBY_INPUTS) : v->range;
}
