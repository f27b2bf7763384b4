/* Rules for selects, which are what is left of branches: minimum, maximum,
   absolute value, saturation and sticky flags, however the source spells them.  */

#include "gimple-passes/ir/bits.h"
#include "gimple-passes/ir/facts.h"

#include <sys/param.h>

/* Both arms fit this type, so any value with the right low bits will do.  */
static struct type
common_type (const struct value *a, const struct value *b)
{
  const struct range both
      = { MIN (a->range.low, b->range.low), MAX (a->range.high, b->range.high), 0, 0 };

  return both.low < 0 ? (struct type){ .bits = signed_bits (both), .is_signed = true }
                      : (struct type){ .bits = bit_length (both.high) };
}

static bool
is_difference (struct value *v, const struct value *a, const struct value *b, unsigned bits)
{
  const struct value *core = unwrapped (v);

  return core->op == OP_SUB && equal_low_bits (v, core, bits)
         && equal_low_bits (core->in[0], a, bits) && equal_low_bits (core->in[1], b, bits);
}

/* a < b ? t : f  as a minimum, a maximum or an absolute value.  */
static struct value *
match_order (const struct value *condition, struct value *t, struct value *f, unsigned bits)
{
  struct value *a = condition->in[0], *b = condition->in[1];
  const bool is_signed = condition->op == OP_LT;

  if (!is_signed && condition->op != OP_LTU)
    return NULL;
  if (equal_low_bits (t, a, bits) && equal_low_bits (f, b, bits))
    return binary (is_signed ? OP_SMIN : OP_UMIN, a, b);
  if (equal_low_bits (t, b, bits) && equal_low_bits (f, a, bits))
    return binary (is_signed ? OP_SMAX : OP_UMAX, a, b);
  if (is_signed && (equals (b, 0) || equals (b, 1)) && equal_low_bits (f, a, bits)
      && is_difference (t, constant (0), a, bits))
    return unary (OP_ABS, a);
  if (is_difference (t, b, a, bits) && is_difference (f, a, b, bits))
    return binary (OP_SUB, binary (is_signed ? OP_SMAX : OP_UMAX, a, b),
                   binary (is_signed ? OP_SMIN : OP_UMIN, a, b));
  return NULL;
}

struct interval
{
  struct value *x;
  int64_t low, high;
};

static bool
match_unchanged (const struct value *narrow, struct value *x, struct interval *found)
{
  struct range whole;
  const bool matches = is_cut_from (narrow, x, &whole);

  *found = (struct interval){ x, whole.low, whole.high };
  return matches;
}

/* HIGH == 0, where HIGH holds all the bits of X from some position up.  */
static bool
match_no_high_bits (const struct value *high, struct value *x, struct interval *found)
{
  unsigned from;

  if ((high->op == OP_EXTRACT || high->op == OP_SEXTRACT) && high->in[0] == x
      && (fits (x, high->pos + high->len, true) || fits (x, high->pos + high->len, false)))
    from = high->pos;
  else if (high->op == OP_AND && high->in[0] == x && is_constant (high->in[1])
           && is_power_of_two (-(uint64_t)high->in[1]->number))
    from = trailing_zeros (high->in[1]->number);
  else
    return false;
  *found = (struct interval){ x, 0, (int64_t)low_mask (from) };
  return true;
}

/* An unsigned test of a signed number, perhaps biased: 0 <= x + bias < limit.  */
static bool
match_unsigned_limit (const struct value *condition, struct interval *found)
{
  struct value *x = condition->in[0];
  const int64_t limit = condition->in[1]->number;

  if (limit <= 0)
    return false;
  if (condition->op == OP_LT)
    {
      if (x->op != OP_EXTRACT || x->pos != 0 || !fits (x->in[0], x->len, true)
          || (uint64_t)limit > low_mask (x->len - 1))
        return false;
      x = x->in[0];
    }
  *found = (struct interval){ x, 0, limit - 1 };
  if (x->op == OP_ADD && is_constant (x->in[1]) && x->in[1]->number > 0 && x->in[1]->number < limit)
    *found = (struct interval){ x->in[0], -x->in[1]->number, limit - 1 - x->in[1]->number };
  return true;
}

/* Whether OUTSIDE is BOUND, or the next number out, for all X from FIRST to LAST.  Updates
 *BOUND.  */
static bool
saturates (struct value *outside, struct value *x, int64_t first, int64_t last, unsigned bits,
           int64_t *bound)
{
  const struct range given = range_given (
      assume_range (NULL, x, intersect (x->range, range_between (first, last))), outside);
  const int64_t next = first > *bound ? first : last;

  if (given.low != given.high)
    return false;
  if (!((given.low ^ next) & low_mask (bits)))
    *bound = next;
  return !((given.low ^ *bound) & low_mask (bits));
}

static struct value *
match_clamp (struct interval in, struct value *inside, struct value *outside, unsigned bits)
{
  struct value *x = in.x, *kept = equal_low_bits (inside, x, bits) ? x : unwrapped (inside);

  /* The arm may have done the other half of the clamp already.  */
  const bool is_half = (kept->op == OP_SMIN ? x->range.high <= in.high
                                            : kept->op == OP_SMAX && x->range.low >= in.low)
                       && kept->in[0] == x && is_constant (kept->in[1])
                       && kept->in[1]->number >= in.low && kept->in[1]->number <= in.high;
  if (!equal_low_bits (inside, kept, bits) || (kept != x && !is_half))
    return NULL;
  if (x->range.low < in.low && !saturates (outside, x, x->range.low, in.low - 1, bits, &in.low))
    return NULL;
  if (x->range.high > in.high
      && !saturates (outside, x, in.high + 1, x->range.high, bits, &in.high))
    return NULL;
  return with_constant (OP_SMIN, with_constant (OP_SMAX, kept, in.low), in.high);
}

static struct value *
match_saturation (const struct value *condition, struct value *t, struct value *f, unsigned bits)
{
  struct value *a = condition->in[0], *b = condition->in[1], *clamp = NULL;
  struct interval in;

  if (condition->op == OP_EQ)
    {
      if (match_unchanged (a, b, &in))
        clamp = match_clamp (in, t, f, bits);
      if (!clamp && match_unchanged (b, a, &in))
        clamp = match_clamp (in, t, f, bits);
      if (!clamp && equals (b, 0) && match_no_high_bits (a, unwrapped (t), &in))
        clamp = match_clamp (in, t, f, bits);
      return clamp;
    }
  if (!is_constant (b))
    return NULL;
  if (match_unsigned_limit (condition, &in))
    clamp = match_clamp (in, t, f, bits);
  if (!clamp && condition->op == OP_LT)
    clamp = match_clamp ((struct interval){ a, INT64_MIN, b->number - 1 }, t, f, bits);
  if (!clamp && condition->op == OP_LT)
    clamp = match_clamp ((struct interval){ a, b->number, INT64_MAX }, f, t, bits);
  return clamp;
}

static struct value *
shifted_down (struct value *v, unsigned count)
{
  if (v->op == OP_SELECT && is_constant (v->in[1]) && is_constant (v->in[2]))
    return choose (v->in[0], shifted_down (v->in[1], count), shifted_down (v->in[2], count));
  return with_constant (OP_SAR, v, count);
}

/* limit - a < b, which keeps C's sum or difference from overflowing, as a test of that result.  */
static struct value *
as_test_of (const struct value *c, struct value *result)
{
  for (unsigned side = 0;
       side < 2 && c->op == OP_LT && (result->op == OP_ADD || result->op == OP_SUB); side++)
    {
      const struct value *room = c->in[side];
      struct value *x = room->in[result->op == OP_ADD], *y = c->in[!side],
                   *limit = room->in[result->op != OP_ADD];
      if (room->op == (result->op == OP_ADD ? OP_SUB : OP_ADD) && is_constant (limit)
          && fits (limit, 62, true) && fits (x, 62, true) && fits (y, 62, true)
          && binary (result->op, y, x) == result)
        return side ? binary (OP_LT, result, limit)
                    : binary (OP_GE, result, with_constant (OP_ADD, limit, 1));
    }
  return NULL;
}

/* Each arm clamps the side that its condition leaves open.  */
static struct value *
match_half_clamps (const struct value *c, struct value *t, struct value *f)
{
  const struct value *floor = t->op == OP_SMAX ? t : f, *ceiling = t->op == OP_SMAX ? f : t;
  struct value *x = t->in[0];

  if (floor->op != OP_SMAX || ceiling->op != OP_SMIN || f->in[0] != x || !is_constant (t->in[1])
      || !is_constant (f->in[1]) || floor->in[1]->number > ceiling->in[1]->number
      || range_given (assume_condition (NULL, c, floor == t), x).high > ceiling->in[1]->number
      || range_given (assume_condition (NULL, c, floor != t), x).low < floor->in[1]->number)
    return NULL;
  return binary (OP_SMIN, binary (OP_SMAX, x, floor->in[1]), ceiling->in[1]);
}

static struct value *
match_idiom (const struct value *c, struct value *t, struct value *f)
{
  const struct type type = common_type (t, f);
  struct value *test = as_test_of (c, is_constant (t) ? f : t);

  if (test && has (test->op, OP_COMPARISON))
    return choose (test, t, f);

  struct value *found = match_order (c, t, f, type.bits);
  if (!found)
    found = match_saturation (c, t, f, type.bits);
  if (!found)
    found = match_half_clamps (c, t, f);
  if (found)
    return wrap (found, type.bits, type.is_signed);

  /* GCC moves a shift of the result into both arms.  */
  const unsigned zeros = trailing_zeros (~(t->range.zeros & f->range.zeros));
  if (zeros == 0 || zeros == 64 || (t->op != OP_SHL && f->op != OP_SHL))
    return NULL;
  t = shifted_down (t, zeros);
  found = match_idiom (c, t, shifted_down (f, zeros));
  return found ? with_constant (OP_SHL, found, zeros) : NULL;
}

static struct value *
fold_boolean (struct value *c, struct value *t, struct value *f)
{
  if (is_constant (f))
    return f->number ? binary (OP_OR, logical_not (c), t) : binary (OP_AND, c, t);
  if (is_constant (t))
    return t->number ? binary (OP_OR, c, f) : binary (OP_AND, logical_not (c), f);
  for (unsigned i = 0; i < 2; i++)
    if (t->op == OP_OR && t->in[i] == f)
      return binary (OP_OR, f, binary (OP_AND, c, t->in[!i]));
    else if (f->op == OP_OR && f->in[i] == t)
      return binary (OP_OR, t, binary (OP_AND, logical_not (c), f->in[!i]));
  return NULL;
}

/* Whether AGAIN does to NOW what ONCE does to BEFORE, by setting and clearing
   bits alone.  Doing that twice is the same as doing it once.  */
static bool
repeats_update (const struct value *again, const struct value *now, const struct value *once,
                const struct value *before, unsigned depth)
{
  if (again == now)
    return once == before;
  if (depth == 0 || again->op != once->op)
    return false;
  if (again->op == OP_EXTRACT)
    return again->pos == 0 && once->pos == 0 && again->len == once->len
           && repeats_update (again->in[0], now, once->in[0], before, depth - 1);
  if (again->op == OP_AND || again->op == OP_OR)
    for (unsigned i = 0; i < 2; i++)
      for (unsigned j = 0; j < 2; j++)
        if (again->in[i] == once->in[j]
            && repeats_update (again->in[!i], now, once->in[!j], before, depth - 1))
          return true;
  return false;
}

/* The condition under which the select V gives its input number ARM.  */
static struct value *
gives (const struct value *v, unsigned arm)
{
  return arm == 1 ? v->in[0] : logical_not (v->in[0]);
}

/* Rules for a select whose arm INNER is another, and whose other arm is OTHER.  */
static struct value *
fold_nested (struct value *takes_inner, const struct value *inner, struct value *other)
{
  enum
  {
    UPDATE_DEPTH = 4
  };

  for (unsigned arm = 1; arm <= 2; arm++)
    {
      struct value *one = inner->in[arm], *rest = inner->in[3 - arm];
      if (gives (inner, arm) == takes_inner)
        return choose (takes_inner, one, other);
      if (rest == other)
        return choose (binary (OP_AND, takes_inner, gives (inner, arm)), one, rest);
    }
  for (unsigned arm = 1; arm <= 2; arm++)
    {
      struct value *one = inner->in[arm], *rest = inner->in[3 - arm];
      if (repeats_update (other, inner, one, rest, UPDATE_DEPTH))
        return choose (binary (OP_OR, gives (inner, arm), logical_not (takes_inner)), one, rest);
    }
  if (other->op == OP_SELECT && other->in[1] == inner->in[1] && other->in[2] == inner->in[2])
    return choose (choose (takes_inner, inner->in[0], other->in[0]), inner->in[1], inner->in[2]);
  return NULL;
}

struct value *
fold_select (struct value *c, struct value *t, struct value *f)
{
  struct value *simpler = NULL;

  if (is_constant (c) || t == f)
    return equals (c, 0) ? f : t;
  if (c->op == OP_NE || c->op == OP_GE || c->op == OP_GEU
      || (c->op == OP_XOR && equals (c->in[1], 1)))
    return choose (logical_not (c), f, t);
  if (is_boolean (t) && is_boolean (f))
    simpler = fold_boolean (c, t, f);
  if (!simpler && c->op == OP_EQ
      && ((t == c->in[0] && f == c->in[1]) || (t == c->in[1] && f == c->in[0])))
    return f;
  if (!simpler && c->op == OP_EQ && is_constant (t) && is_constant (c->in[1]))
    {
      /* The other arm may give that constant anyway.  */
      const struct range given = range_given (assume_condition (NULL, c, true), f);
      simpler = given.low == t->number && given.high == t->number ? f : NULL;
    }
  /* x == 0 ? n : clz (x)  is one op.  */
  if (!simpler && c->op == OP_EQ && equals (c->in[1], 0) && (f->op == OP_CLZ || f->op == OP_CTZ)
      && is_constant (t) && equal_low_bits (f->in[0], c->in[0], f->len)
      && (fits (c->in[0], f->len, false) || fits (c->in[0], f->len, true)))
    return of_width (f->op, f->len, f->in[0], t);

  if (!simpler && has (c->op, OP_COMPARISON))
    simpler = match_idiom (c, t, f);
  if (!simpler && t->op == OP_SELECT)
    simpler = fold_nested (c, t, f);
  if (!simpler && f->op == OP_SELECT)
    simpler = fold_nested (logical_not (c), f, t);
  return simpler;
}
