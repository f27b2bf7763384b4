/* Compute a column's expression on host vectors.

   C widens to int or int64_t where the host has a same-width op, so go by
   demand and by range: a modular op needs only its inputs' low bits, and any
   other needs inputs that fit a lane.  Saturating ops and halving sums cover
   the cases that need just one bit more.  */

#include "gimple-passes/ir/addresses.h"
#include "gimple-passes/vector/columns.h"

#include <sys/param.h>

struct lowered
{
  const struct value *v;
  unsigned wanted;
  struct value *lanes;
};

/* One expression on its way to lanes of WIDTH bits.  */
struct lanes
{
  unsigned width;
  LIST (struct lowered) done;
};

static struct value *low (struct lanes *l, struct value *v, unsigned wanted);

[[noreturn]] static void
cannot (void)
{
  refuse (REASON_UNSUPPORTED, "an operation that host vectors lack");
}

static struct value *
vector (struct lanes *l, struct value model)
{
  model.kind = KIND_VECTOR;
  model.lane = model.lane ? model.lane : l->width;
  return intern (&model);
}

static struct value *
op2 (struct lanes *l, enum op op, struct value *a, struct value *b)
{
  return vector (l, (struct value){ .op = op, .in = { a, b } });
}

static struct value *
splat (struct lanes *l, int64_t number)
{
  return op2 (l, OP_DUP, constant (sign_extend (number, l->width)), NULL);
}

static bool
is_splat (const struct value *v, int64_t number)
{
  return v->op == OP_DUP && equals (v->in[0], number);
}

static struct value *
shift (struct lanes *l, enum op op, struct value *a, unsigned count)
{
  return count ? op2 (l, op, a, constant (MIN (count, l->width - 1))) : a;
}

static struct value *
compare (struct lanes *l, enum op condition, struct value *a, struct value *b)
{
  return vector (l, (struct value){ .op = OP_CMP, .condition = condition, .in = { a, b } });
}

/* Whether lanes hold both A and B as signed numbers; otherwise they must as unsigned ones.  */
static bool
are_signed (struct lanes *l, const struct value *a, const struct value *b)
{
  if (fits (a, l->width, true) && fits (b, l->width, true))
    return true;
  if (!fits (a, l->width, false) || !fits (b, l->width, false))
    cannot ();
  return false;
}

static bool
both_fit (struct lanes *l, const struct value *a, const struct value *b)
{
  return (fits (a, l->width, true) && fits (b, l->width, true))
         || (fits (a, l->width, false) && fits (b, l->width, false));
}

static struct value *
whole (struct lanes *l, struct value *v)
{
  return low (l, v, l->width);
}

static struct value *
extend (struct lanes *l, struct value *lanes, unsigned from, bool is_signed)
{
  if (from >= l->width)
    return lanes;
  return is_signed ? shift (l, OP_SAR, shift (l, OP_SHL, lanes, l->width - from), l->width - from)
                   : op2 (l, OP_AND, lanes, splat (l, (int64_t)low_mask (from)));
}

/* A sum that signed lanes cannot hold, as masks.  */
struct overflow
{
  struct value *wrapped, *overflows, *falls;
};

/* The sum wraps exactly where it moves from A the other way than B's sign says.  */
static bool
add_with_overflow (struct lanes *l, struct value *a, struct value *b, struct overflow *sum)
{
  const struct range limits = range_of_bits (l->width, true);
  const int64_t excess = MAX (b->range.high, limits.high) - limits.high;

  if (l->width == 64 || !fits (a, l->width, true) || excess > limits.high
      || b->range.low < limits.low + excess)
    return false;

  struct value *x = whole (l, a), *y = whole (l, b);
  sum->wrapped = op2 (l, OP_ADD, x, y);
  sum->falls
      = compare (l, OP_LT, excess ? op2 (l, OP_SUB, y, splat (l, excess)) : y, splat (l, -excess));
  sum->overflows = op2 (l, OP_XOR, compare (l, OP_LT, sum->wrapped, x), sum->falls);
  return true;
}

static bool
find_overflow (struct lanes *l, struct value *v, struct overflow *sum)
{
  if (v->op == OP_SUB)
    return add_with_overflow (l, v->in[0], negate (v->in[1]), sum);
  for (unsigned i = 0; i < 2 && v->op == OP_ADD; i++)
    {
      struct value *a = v->in[i], *b = v->in[!i];
      if (add_with_overflow (l, a, b, sum))
        return true;
      for (unsigned j = 0; j < 2 && a->op == OP_ADD; j++)
        if (add_with_overflow (l, a->in[j], binary (OP_ADD, a->in[!j], b), sum))
          return true;
    }
  return false;
}

/* A test of whether a sum is outside the lane's range, or NULL.  */
static struct value *
overflow_mask (struct lanes *l, const struct value *c)
{
  const struct range limits = range_of_bits (l->width, true);
  struct overflow sum;
  struct range cut;

  for (unsigned i = 0; i < 2 && (c->op == OP_EQ || c->op == OP_NE); i++)
    if (is_cut_from (c->in[!i], c->in[i], &cut) && cut.low == limits.low
        && find_overflow (l, c->in[i], &sum))
      return c->op == OP_NE ? sum.overflows : op2 (l, OP_NOT, sum.overflows, NULL);

  const bool is_low = equals (c->in[1], limits.low);
  if ((c->op != OP_LT && c->op != OP_GE) || !(is_low || equals (c->in[1], limits.high + 1))
      || !find_overflow (l, c->in[0], &sum))
    return NULL;

  struct value *beyond = op2 (l, is_low ? OP_AND : OP_ANDC, sum.overflows, sum.falls);
  return is_low == (c->op == OP_LT) ? beyond : op2 (l, OP_NOT, beyond, NULL);
}

static struct value *
comparison_mask (struct lanes *l, const struct value *c)
{
  struct value *a = c->in[0], *b = c->in[1];
  struct value *outside = both_fit (l, a, b) ? NULL : overflow_mask (l, c);
  enum op op = c->op;

  if (outside)
    return outside;
  /* The sign's copies are tested by the sign itself.  */
  for (unsigned i = 0; i < 2 && (op == OP_EQ || op == OP_NE) && equals (b, 0) && a->op == OP_AND
                       && !both_fit (l, a, b);
       i++)
    if (is_early (a->in[i]) && fits (a->in[!i], l->width, true))
      {
        struct value *has_top
            = with_constant (OP_NE, with_constant (OP_SHR, a->in[i], l->width - 1), 0);
        struct value *tested
            = binary (OP_OR, a->in[i], with_constant (OP_SHL, has_top, l->width - 1));
        return compare (l, op, op2 (l, OP_AND, whole (l, a->in[!i]), whole (l, tested)),
                        splat (l, 0));
      }
  if ((op == OP_LT || op == OP_GE) && equals (b, 0) && a->op == OP_SUB && !both_fit (l, a, b)
      && l->width < 64)
    b = a->in[1], a = a->in[0];
  if (!are_signed (l, a, b))
    op = op == OP_LT ? OP_LTU : op == OP_GE ? OP_GEU : op;
  return compare (l, op, whole (l, a), whole (l, b));
}

/* All ones in the lanes where C is 1.  */
static struct value *
mask (struct lanes *l, struct value *c)
{
  if (!c->index || is_early (c))
    return whole (l, negate (c));
  if (has (c->op, OP_COMPARISON))
    return comparison_mask (l, c);
  if (c->op == OP_XOR && equals (c->in[1], 1) && is_boolean (c->in[0]))
    return op2 (l, OP_NOT, mask (l, c->in[0]), NULL);
  if ((c->op == OP_AND || c->op == OP_OR || c->op == OP_XOR) && is_boolean (c->in[0])
      && is_boolean (c->in[1]))
    {
      struct value *a = low (l, negate (c->in[0]), l->width),
                   *b = low (l, negate (c->in[1]), l->width);
      const bool are_both_ways
          = c->op == OP_OR && a->in[0] == b->in[0] && a->in[1] == b->in[1]
            && ((a->op == OP_AND && b->op == OP_ANDC) || (a->op == OP_ANDC && b->op == OP_AND));
      return are_both_ways ? a->in[0] : op2 (l, c->op, a, b);
    }
  if (c->op == OP_EXTRACT && c->len == 1 && c->pos < l->width)
    {
      struct value *one = splat (l, (int64_t)(UINT64_C (1) << c->pos));
      return compare (l, OP_EQ, op2 (l, OP_AND, low (l, c->in[0], c->pos + 1), one), one);
    }
  return op2 (l, OP_NEG, whole (l, c), NULL);
}

static struct value *
select_lanes (struct lanes *l, struct value *where, struct value *t, struct value *f)
{
  if (is_splat (f, 0) || is_splat (t, 0))
    return is_splat (f, 0) ? op2 (l, OP_AND, t, where) : op2 (l, OP_ANDC, f, where);
  if (is_splat (t, -1))
    return op2 (l, OP_OR, f, where);
  if (where->op == OP_CMP)
    return vector (l, (struct value){ .op = OP_MOVCOND,
                                      .condition = where->condition,
                                      .in = { where->in[0], where->in[1], t, f } });
  return vector (l, (struct value){ .op = OP_BITSEL, .in = { where, t, f } });
}

/* (A + B) >> 1, (A + B + 1) >> 1 or (A - B) >> 1, with no carry out of the lane.  */
static struct value *
halve (struct lanes *l, enum op op, struct value *a, struct value *b, bool round_up,
       bool *is_signed)
{
  *is_signed = are_signed (l, a, b);

  struct value *x = whole (l, a), *y = whole (l, b),
               *half = shift (l, *is_signed ? OP_SAR : OP_SHR, op2 (l, OP_XOR, x, y), 1);
  if (op == OP_ADD)
    return round_up ? op2 (l, OP_SUB, op2 (l, OP_OR, x, y), half)
                    : op2 (l, OP_ADD, op2 (l, OP_AND, x, y), half);
  *is_signed = true;
  return op2 (l, OP_SUB, half, op2 (l, OP_ANDC, y, x));
}

/* A whole lane of V >> COUNT, where V itself may be a bit too wide.  */
static struct value *
shifted_right (struct lanes *l, struct value *v, unsigned count)
{
  struct value *a = v->in[0], *b = v->in[1];
  bool is_signed;

  if (both_fit (l, v, v) && (count < l->width || v->range.low < 0))
    return shift (l, v->range.low < 0 ? OP_SAR : OP_SHR, whole (l, v), count);
  if ((v->op != OP_ADD && v->op != OP_SUB) || count == 0 || count >= l->width)
    cannot ();

  const bool rounds = v->op == OP_ADD && equals (b, (int64_t)(UINT64_C (1) << (count - 1)));
  if (rounds && both_fit (l, a, a))
    {
      struct value *twice = shifted_right (l, a, count - 1);
      return op2 (l, OP_SUB, twice, shift (l, a->range.low < 0 ? OP_SAR : OP_SHR, twice, 1));
    }

  struct value *half = rounds && count == 1 && a->op == OP_ADD
                           ? halve (l, OP_ADD, a->in[0], a->in[1], true, &is_signed)
                           : halve (l, v->op, a, b, false, &is_signed);
  return shift (l, is_signed ? OP_SAR : OP_SHR, half, count - 1);
}

static struct value *
field (struct lanes *l, const struct value *v, unsigned wanted)
{
  struct value *a = v->in[0];
  const bool is_signed = v->op == OP_SEXTRACT;
  const unsigned pos = v->pos, len = v->len, end = pos + MIN (len, wanted);
  const bool is_top = fits (a, pos + len, is_signed) && (is_signed || a->range.low >= 0);

  if (is_signed && len == 1 && pos == 0 && is_boolean (a))
    return mask (l, a);
  if (end > l->width || (pos && wanted > len && is_top && both_fit (l, a, a)))
    {
      struct value *moved = shifted_right (l, a, pos);
      return wanted <= len || is_top ? moved : extend (l, moved, len, is_signed);
    }

  struct value *source = low (l, a, end);
  if (wanted <= len)
    return shift (l, OP_SHR, source, pos);
  if (is_signed)
    return shift (l, OP_SAR, shift (l, OP_SHL, source, l->width - end), l->width - len);
  return extend (l, shift (l, OP_SHR, source, pos), end == l->width ? l->width : len, false);
}

static struct value *
variable_shift (struct lanes *l, const struct value *v, unsigned wanted)
{
  struct value *a = v->in[0], *count = wrap (v->in[1], 6, false);
  const bool sees_only_sign = v->op == OP_SAR || count->range.high + wanted <= 64;
  const enum op op = v->op == OP_SHL                      ? OP_SHL
                     : sees_only_sign && a->range.low < 0 ? OP_SAR
                                                          : OP_SHR;

  if (op != OP_SHL && !fits (a, l->width, op == OP_SAR))
    cannot ();

  /* Hosts disagree about counts beyond the lane.  */
  struct value *safe = op == OP_SAR ? with_constant (OP_SMIN, count, l->width - 1)
                                    : with_constant (OP_AND, count, l->width - 1);
  struct value *shifted = op2 (l, op, low (l, a, op == OP_SHL ? wanted : l->width),
                               count->index ? whole (l, safe) : safe);
  return op == OP_SAR || safe == count
             ? shifted
             : op2 (l, OP_AND, shifted, mask (l, with_constant (OP_LT, count, l->width)));
}

/* V, clamped to the lane's own range.  */
static struct value *
saturated (struct lanes *l, struct value *v, bool is_signed)
{
  const bool doubles = v->op == OP_SHL && equals (v->in[1], 1), adds = v->op == OP_ADD || doubles;
  struct value *a = v->in[0], *b = doubles ? a : v->in[1];

  if (fits (v, l->width, is_signed))
    return whole (l, v);
  if (both_fit (l, v, v))
    return is_signed ? op2 (l, OP_UMIN, whole (l, v), splat (l, (int64_t)low_mask (l->width - 1)))
                     : op2 (l, OP_SMAX, whole (l, v), splat (l, 0));

  /* A number that is too large only at its top, and by little, fits once it is lowered by that
     much.  */
  const struct range limits = range_of_bits (l->width, is_signed);
  const int64_t excess = v->range.high > limits.high ? v->range.high - limits.high : 0;
  if (l->width < 64 && excess > 0 && v->range.low >= limits.low + excess
      && (l->width > 16 || !adds))
    {
      struct value *lowered = op2 (l, OP_SUB, whole (l, v), splat (l, excess));
      return op2 (l, OP_ADD,
                  op2 (l, is_signed ? OP_SMIN : OP_UMIN, lowered, splat (l, limits.high - excess)),
                  splat (l, excess));
    }
  if (!adds && v->op != OP_SUB)
    cannot ();

  struct overflow sum;
  if (is_signed && !(fits (a, l->width, true) && fits (b, l->width, true))
      && find_overflow (l, v, &sum))
    return select_lanes (l, compare (l, OP_EQ, sum.overflows, splat (l, 0)), sum.wrapped,
                         op2 (l, OP_XOR, sum.falls, splat (l, limits.high)));
  if (adds && fits (b, l->width, false) && !fits (b, l->width, true) && fits (a, l->width, true))
    a = v->in[1], b = v->in[0];
  if (!fits (a, l->width, is_signed))
    cannot ();

  struct value *x = whole (l, a);
  if (fits (b, l->width, is_signed))
    return op2 (l, is_signed ? (adds ? OP_SSADD : OP_SSSUB) : (adds ? OP_USADD : OP_USSUB), x,
                whole (l, b));
  if (is_signed || !fits (b, l->width, true))
    cannot ();

  /* Flipping the top bit maps the unsigned range onto the signed one.  */
  struct value *top = splat (l, (int64_t)(UINT64_C (1) << (l->width - 1)));
  return op2 (l, OP_XOR, op2 (l, adds ? OP_SSADD : OP_SSSUB, op2 (l, OP_XOR, x, top), whole (l, b)),
              top);
}

static struct value *
extremum (struct lanes *l, struct value *v)
{
  struct value *a = v->in[0], *b = v->in[1];

  if (both_fit (l, a, b) && (a->op != OP_SMAX || both_fit (l, a->in[0], a->in[1])))
    {
      const bool is_min = v->op == OP_SMIN || v->op == OP_UMIN,
                 is_signed = (v->op == OP_SMIN || v->op == OP_SMAX) && are_signed (l, a, b);
      struct value *x = whole (l, a);
      return op2 (l, is_signed ? (is_min ? OP_SMIN : OP_SMAX) : (is_min ? OP_UMIN : OP_UMAX), x,
                  whole (l, b));
    }
  if (v->op == OP_UMIN || v->op == OP_UMAX || !is_constant (b) || !both_fit (l, v, v))
    cannot ();

  /* A clamp, whose bounds are its range.  */
  const bool is_two_sided = v->op == OP_SMIN && a->op == OP_SMAX && is_constant (a->in[1]);
  struct value *x = is_two_sided ? a->in[0] : a;
  const int64_t lowest = is_two_sided       ? a->in[1]->number
                         : v->op == OP_SMAX ? b->number
                                            : x->range.low;
  const int64_t highest = v->op == OP_SMIN ? b->number : x->range.high;
  const bool is_signed = lowest < 0
                         || (signed_bits (range_between (lowest, highest)) <= l->width
                             && x->range.low < 0 && x->in[0] && x->in[0]->range.low < 0);
  const struct range limits = range_of_bits (l->width, is_signed);
  if (lowest < limits.low || highest > limits.high)
    cannot ();

  struct value *lanes = saturated (l, x, is_signed);
  if (lowest > MAX (limits.low, x->range.low))
    lanes = op2 (l, is_signed ? OP_SMAX : OP_UMAX, lanes, splat (l, lowest));
  return highest < MIN (limits.high, x->range.high)
             ? op2 (l, is_signed ? OP_SMIN : OP_UMIN, lanes, splat (l, highest))
             : lanes;
}

/* No common host multiplies 64-bit lanes, so that works only where 32 bits hold what is wanted.  */
static struct value *
product (struct lanes *l, struct value *v, unsigned wanted)
{
  const bool is_signed = v->range.low < 0;

  if (l->width == 64 && wanted > 32 && !fits (v, 32, is_signed))
    cannot ();

  const unsigned bits = MIN (wanted, 32);
  struct value *a = low (l, v->in[0], bits);
  struct value *lanes = vector (l, (struct value){ .op = OP_MUL,
                                                   .lane = MIN (l->width, 32),
                                                   .in = { a, low (l, v->in[1], bits) } });
  return wanted > 32 ? extend (l, lanes, 32, is_signed) : lanes;
}

static bool
is_consecutive (struct value *offset)
{
  struct address address;
  bool found = false;

  if (!split_address (offset, &address))
    return false;
  for (unsigned i = 0; i < address.term_count; i++)
    if (address.terms[i].value->op == OP_INDEX && address.terms[i].scale == 1)
      found = true;
    else if (address.terms[i].value->index)
      return false;
  return found;
}

/* The offset that V is loaded from, if it is a load of BITS, a zero, or a translation-time choice
   among such.  */
static struct value *
source_offset (struct value *v, unsigned bits, unsigned *ops)
{
  if (equals (v, 0))
    return constant (ZERO_SOURCE);
  if (v->op == OP_LOAD && v->len == bits && !v->in[ACCESS_INDEX])
    {
      *ops = MAX (*ops, v->access.gather_ops);
      return with_constant (OP_ADD, v->in[ACCESS_BASE], v->access.offset);
    }
  if (v->op != OP_SELECT || !is_early (v->in[0]))
    return NULL;

  struct value *if_true = source_offset (v->in[1], bits, ops),
               *if_false = source_offset (v->in[2], bits, ops);
  return if_true && if_false ? choose (v->in[0], if_true, if_false) : NULL;
}

static struct value *
gathered (struct lanes *l, struct value *offset, unsigned loaded_bits, unsigned ops,
          unsigned wanted)
{
  const unsigned bits = MIN (loaded_bits, l->width);

  if (bits == l->width && is_consecutive (offset))
    return vector (l, (struct value){ .op = OP_LOAD, .in = { offset } });

  struct value *lanes = vector (
      l,
      (struct value){ .op = OP_GATHER, .len = bits, .access.gather_ops = ops, .in = { offset } });
  return wanted > bits ? extend (l, lanes, bits, false) : lanes;
}

/* Each byte is picked from the 16 at OFFSET by a run-time index.  The runtime makes a tree of
   selects.  */
static struct value *
permuted (struct lanes *l, struct value *v)
{
  enum
  {
    TABLE_BYTES = 16,
    BLENDED_WORD_OPS = 5
  };
  struct value *offset = with_constant (OP_ADD, v->in[ACCESS_BASE], v->access.offset), *words[2];

  if (l->width != 8 || v->len != 8 || v->access.max_index != TABLE_BYTES - 1 || !v->index)
    cannot ();
  for (unsigned i = 0; i < 2; i++)
    words[i]
        = vector (l, (struct value){ .op = OP_GATHER,
                                     .len = 8,
                                     .access.gather_ops = offset->index ? BLENDED_WORD_OPS : 1,
                                     .in = { binary (OP_ADD, with_constant (OP_ADD, offset, 8 * i),
                                                     wrap (v->index, 3, false)) } });
  return vector (l,
                 (struct value){ .op = OP_PERMUTE,
                                 .in = { words[0], words[1], low (l, v->in[ACCESS_INDEX], 4) } });
}

static struct value *
loaded (struct lanes *l, struct value *v, unsigned wanted)
{
  unsigned ops = 1;

  if (v->in[ACCESS_INDEX])
    return permuted (l, v);

  struct value *offset = source_offset (v, v->len, &ops);
  return gathered (l, offset, v->len, ops, wanted);
}

static struct value *
selected (struct lanes *l, struct value *v, unsigned wanted)
{
  unsigned ops = 1;
  struct value *offset = source_offset (v, l->width, &ops);

  if (offset)
    return gathered (l, offset, l->width, ops, wanted);

  struct value *t = low (l, v->in[1], wanted), *f = low (l, v->in[2], wanted);
  if (is_early (v->in[0]) && !v->in[0]->index)
    return vector (l, (struct value){ .op = OP_SELECT, .in = { v->in[0], t, f } });
  return select_lanes (l, mask (l, v->in[0]), t, f);
}

static struct value *
modular (struct lanes *l, struct value *v, unsigned wanted)
{
  struct value *a = v->in[0], *b = v->in[1];

  if (v->op == OP_SUB && equals (a, 0))
    return is_boolean (b) ? mask (l, b) : op2 (l, OP_NEG, low (l, b, wanted), NULL);
  if (v->op == OP_XOR && is_constant (b) && !(~b->number & low_mask (wanted)))
    return op2 (l, OP_NOT, low (l, a, wanted), NULL);
  if (v->op == OP_AND && is_constant (b))
    {
      const unsigned needed = bit_length (b->number & low_mask (wanted));
      return needed ? op2 (l, OP_AND, low (l, a, needed), splat (l, b->number)) : splat (l, 0);
    }

  struct value *x = low (l, a, wanted), *y = low (l, b, wanted);
  if ((v->op == OP_OR || v->op == OP_XOR || v->op == OP_ADD)
      && (is_splat (x, 0) || is_splat (y, 0)))
    return is_splat (x, 0) ? y : x;
  if (v->op == OP_AND && (x->op == OP_NOT || y->op == OP_NOT))
    return x->op == OP_NOT ? op2 (l, OP_ANDC, y, x->in[0]) : op2 (l, OP_ANDC, x, y->in[0]);
  return op2 (l, v->op, x, y);
}

static struct value *
lower_lanes (struct lanes *l, struct value *v, unsigned wanted)
{
  if (is_constant (v))
    return splat (l, v->number);
  if (v->op == OP_LOAD && !(v->in[ACCESS_INDEX] && !v->index)
      && (v->index || (v->needs & (NEEDS_PARAMETERS | NEEDS_WINDOW))))
    return loaded (l, v, wanted);
  if (!v->index && has (v->op, OP_FIELD) && v->pos == 0 && v->len >= wanted)
    return low (l, v->in[0], wanted);
  if (!v->index || is_early (v))
    return op2 (l, v->index ? OP_LANES : OP_DUP, v, NULL);
  if (has (v->op, OP_COMPARISON))
    return wanted == 1 ? mask (l, v) : op2 (l, OP_AND, mask (l, v), splat (l, 1));

  switch (v->op)
    {
    case OP_MUL:
      return product (l, v, wanted);
    case OP_ADD:
    case OP_SUB:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
      return modular (l, v, wanted);
    case OP_EXTRACT:
    case OP_SEXTRACT:
      return field (l, v, wanted);
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
      return extremum (l, v);
    case OP_SHL:
      if (is_constant (v->in[1]))
        return v->in[1]->number >= wanted
                   ? splat (l, 0)
                   : shift (l, OP_SHL, low (l, v->in[0], wanted - v->in[1]->number),
                            v->in[1]->number);
      /* fall through */
    case OP_SHR:
    case OP_SAR:
      return variable_shift (l, v, wanted);
    case OP_SELECT:
      return selected (l, v, wanted);
    case OP_ABS:
      if (fits (v->in[0], l->width, true))
        return op2 (l, OP_ABS, whole (l, v->in[0]), NULL);
      if (v->in[0]->op != OP_SUB || !both_fit (l, v->in[0]->in[0], v->in[0]->in[1]))
        cannot ();
      return low (l,
                  binary (OP_SUB, binary (OP_SMAX, v->in[0]->in[0], v->in[0]->in[1]),
                          binary (OP_SMIN, v->in[0]->in[0], v->in[0]->in[1])),
                  wanted);
    default:
      cannot ();
    }
}

/* Lanes whose low WANTED bits are V's.  */
static struct value *
low (struct lanes *l, struct value *v, unsigned wanted)
{
  enum
  {
    MAX_LOWERED = 2000
  };

  EACH (known, l->done)
    if (known->v == v && known->wanted >= wanted)
      return known->lanes;
  if (l->done.count > MAX_LOWERED)
    cannot ();

  struct value *lanes = lower_lanes (l, v, wanted);
  PUSH (l->done, (struct lowered){ v, wanted, lanes });
  return lanes;
}

struct value *
vectorise (struct value *v, unsigned bits)
{
  return whole (&(struct lanes){ .width = bits }, v);
}

struct value *
vectorise_condition (struct value *condition, unsigned bits)
{
  return mask (&(struct lanes){ .width = bits }, condition);
}

/* Halves each lane of V and moves the results together, to the low or the high half of each 64
   bits.  */
static struct value *
squeezed (struct value *v, unsigned bits, bool is_high)
{
  struct lanes *l = &(struct lanes){ .width = bits };
  struct value *lanes = is_high ? shift (l, OP_SHL, low (l, v, bits / 2), bits / 2)
                                : whole (l, wrap (v, bits / 2, false));
  for (l->width = 2 * bits; l->width <= 64; l->width *= 2)
    {
      lanes = op2 (l, OP_OR, lanes, shift (l, is_high ? OP_SHL : OP_SHR, lanes, l->width / 4));
      if (l->width < 64)
        lanes = op2 (l, OP_AND, lanes,
                     splat (l, (int64_t)(low_mask (l->width / 2) << (is_high ? l->width / 2 : 0))));
    }
  return lanes;
}

struct value *
vectorise_narrowing (struct value *low_lanes, struct value *high_lanes, unsigned bits)
{
  struct value *bottom = squeezed (low_lanes, bits, false),
               *top = squeezed (high_lanes, bits, true);

  struct lanes *l = &(struct lanes){ .width = 64 };
  return vector (l,
                 (struct value){ .op = OP_BITSEL, .in = { splat (l, UINT32_MAX), bottom, top } });
}

bool
uses_expanded_vector_op (const struct body *body)
{
  EACH (v, body->values)
    if ((*v)->kind == KIND_VECTOR
        && ((*v)->op == OP_SSADD || (*v)->op == OP_SSSUB
            || (has ((*v)->op, OP_SHIFT) && (*v)->in[1]->kind == KIND_VECTOR)))
      return true;
  return false;
}
