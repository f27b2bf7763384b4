/* Compute a column's expression on host vectors.

   C widens to int or int64_t where the host has a same-width op, so go by
   demand and by range: a modular op needs only its inputs' low bits, and any
   other needs inputs that fit a lane.  Saturating ops and halving sums cover
   the cases that need just one bit more.  */

#include "gimple-passes/graph/addresses.h"
#include "gimple-passes/vector/vector.h"

#include <sys/param.h>

struct lowered
{
  const struct value *v;
  unsigned wanted;
  struct value *lanes;
};

#define ZERO_SOURCE (INT64_MIN / 2) /* H2T_ZERO in the runtime */

static unsigned width;
static LIST (struct lowered) done;

static struct value *low (struct value *v, unsigned wanted);

static void __attribute__ ((noreturn)) cannot (void)
{
  refuse (REASON_UNSUPPORTED, "an operation that host vectors lack");
}

static struct value *
vector (struct value model)
{
  model.kind = KIND_VECTOR;
  model.lane = model.lane ? model.lane : width;
  return intern (&model);
}

static struct value *
op2 (enum op op, struct value *a, struct value *b)
{
  return vector ((struct value){ .op = op, .in = { a, b } });
}

static struct value *
splat (int64_t number)
{
  return op2 (OP_DUP, constant (sign_extend (number, width)), NULL);
}

static bool
is_splat (const struct value *v, int64_t number)
{
  return v->op == OP_DUP && equals (v->in[0], number);
}

static struct value *
shift (enum op op, struct value *a, unsigned count)
{
  return count ? op2 (op, a, constant (MIN (count, width - 1))) : a;
}

static struct value *
compare (enum op condition, struct value *a, struct value *b)
{
  return vector ((struct value){ .op = OP_CMP, .condition = condition, .in = { a, b } });
}

/* Whether lanes hold both A and B as signed numbers; otherwise they must as unsigned ones.  */
static bool
are_signed (const struct value *a, const struct value *b)
{
  if (fits (a, width, true) && fits (b, width, true))
    return true;
  if (!fits (a, width, false) || !fits (b, width, false))
    cannot ();
  return false;
}

static bool
both_fit (const struct value *a, const struct value *b)
{
  return (fits (a, width, true) && fits (b, width, true))
         || (fits (a, width, false) && fits (b, width, false));
}

static struct value *
whole (struct value *v)
{
  return low (v, width);
}

static struct value *
extend (struct value *lanes, unsigned from, bool is_signed)
{
  if (from >= width)
    return lanes;
  return is_signed ? shift (OP_SAR, shift (OP_SHL, lanes, width - from), width - from)
                   : op2 (OP_AND, lanes, splat ((int64_t)low_mask (from)));
}

/* A sum that signed lanes cannot hold, as masks.  */
struct overflow
{
  struct value *wrapped, *overflows, *falls;
};

/* The sum wraps exactly where it moves from A the other way than B's sign says.  */
static bool
add_with_overflow (struct value *a, struct value *b, struct overflow *sum)
{
  const struct range limits = range_of_bits (width, true);
  const int64_t excess = MAX (b->range.high, limits.high) - limits.high;

  if (width == 64 || !fits (a, width, true) || excess > limits.high
      || b->range.low < limits.low + excess)
    return false;

  struct value *x = whole (a), *y = whole (b);
  sum->wrapped = op2 (OP_ADD, x, y);
  sum->falls = compare (OP_LT, excess ? op2 (OP_SUB, y, splat (excess)) : y, splat (-excess));
  sum->overflows = op2 (OP_XOR, compare (OP_LT, sum->wrapped, x), sum->falls);
  return true;
}

static bool
find_overflow (struct value *v, struct overflow *sum)
{
  if (v->op == OP_SUB)
    return add_with_overflow (v->in[0], negate (v->in[1]), sum);
  for (unsigned i = 0; i < 2 && v->op == OP_ADD; i++)
    {
      struct value *a = v->in[i], *b = v->in[!i];
      if (add_with_overflow (a, b, sum))
        return true;
      for (unsigned j = 0; j < 2 && a->op == OP_ADD; j++)
        if (add_with_overflow (a->in[j], binary (OP_ADD, a->in[!j], b), sum))
          return true;
    }
  return false;
}

/* A test of whether a sum is outside the lane's range, or NULL.  */
static struct value *
overflow_mask (const struct value *c)
{
  const struct range limits = range_of_bits (width, true);
  struct overflow sum;
  struct range cut;

  for (unsigned i = 0; i < 2 && (c->op == OP_EQ || c->op == OP_NE); i++)
    if (is_cut_from (c->in[!i], c->in[i], &cut) && cut.low == limits.low
        && find_overflow (c->in[i], &sum))
      return c->op == OP_NE ? sum.overflows : op2 (OP_NOT, sum.overflows, NULL);

  const bool is_low = equals (c->in[1], limits.low);
  if ((c->op != OP_LT && c->op != OP_GE) || !(is_low || equals (c->in[1], limits.high + 1))
      || !find_overflow (c->in[0], &sum))
    return NULL;

  struct value *beyond = op2 (is_low ? OP_AND : OP_ANDC, sum.overflows, sum.falls);
  return is_low == (c->op == OP_LT) ? beyond : op2 (OP_NOT, beyond, NULL);
}

static struct value *
comparison_mask (const struct value *c)
{
  struct value *a = c->in[0], *b = c->in[1];
  struct value *outside = both_fit (a, b) ? NULL : overflow_mask (c);
  enum op op = c->op;

  if (outside)
    return outside;
  if ((op == OP_LT || op == OP_GE) && equals (b, 0) && a->op == OP_SUB && !both_fit (a, b)
      && width < 64)
    b = a->in[1], a = a->in[0];
  if (!are_signed (a, b))
    op = op == OP_LT ? OP_LTU : op == OP_GE ? OP_GEU : op;
  return compare (op, whole (a), whole (b));
}

/* All ones in the lanes where C is 1.  */
static struct value *
mask (struct value *c)
{
  if (!c->index || is_early (c))
    return whole (negate (c));
  if (has (c->op, OP_COMPARISON))
    return comparison_mask (c);
  if (c->op == OP_XOR && equals (c->in[1], 1) && is_boolean (c->in[0]))
    return op2 (OP_NOT, mask (c->in[0]), NULL);
  if ((c->op == OP_AND || c->op == OP_OR || c->op == OP_XOR) && is_boolean (c->in[0])
      && is_boolean (c->in[1]))
    {
      struct value *a = low (negate (c->in[0]), width), *b = low (negate (c->in[1]), width);
      const bool are_both_ways
          = c->op == OP_OR && a->in[0] == b->in[0] && a->in[1] == b->in[1]
            && ((a->op == OP_AND && b->op == OP_ANDC) || (a->op == OP_ANDC && b->op == OP_AND));
      return are_both_ways ? a->in[0] : op2 (c->op, a, b);
    }
  if (c->op == OP_EXTRACT && c->len == 1 && c->pos < width)
    {
      struct value *one = splat ((int64_t)(UINT64_C (1) << c->pos));
      return compare (OP_EQ, op2 (OP_AND, low (c->in[0], c->pos + 1), one), one);
    }
  return op2 (OP_NEG, whole (c), NULL);
}

static struct value *
select_lanes (struct value *where, struct value *t, struct value *f)
{
  if (is_splat (f, 0) || is_splat (t, 0))
    return is_splat (f, 0) ? op2 (OP_AND, t, where) : op2 (OP_ANDC, f, where);
  if (is_splat (t, -1))
    return op2 (OP_OR, f, where);
  if (where->op == OP_CMP)
    return vector ((struct value){ .op = OP_MOVCOND,
                                   .condition = where->condition,
                                   .in = { where->in[0], where->in[1], t, f } });
  return vector ((struct value){ .op = OP_BITSEL, .in = { where, t, f } });
}

/* (A + B) >> 1, (A + B + 1) >> 1 or (A - B) >> 1, with no carry out of the lane.  */
static struct value *
halve (enum op op, struct value *a, struct value *b, bool round_up, bool *is_signed)
{
  *is_signed = are_signed (a, b);

  struct value *x = whole (a), *y = whole (b),
               *half = shift (*is_signed ? OP_SAR : OP_SHR, op2 (OP_XOR, x, y), 1);
  if (op == OP_ADD)
    return round_up ? op2 (OP_SUB, op2 (OP_OR, x, y), half)
                    : op2 (OP_ADD, op2 (OP_AND, x, y), half);
  *is_signed = true;
  return op2 (OP_SUB, half, op2 (OP_ANDC, y, x));
}

/* A whole lane of V >> COUNT, where V itself may be a bit too wide.  */
static struct value *
shifted_right (struct value *v, unsigned count)
{
  struct value *a = v->in[0], *b = v->in[1];
  bool is_signed;

  if (both_fit (v, v) && (count < width || v->range.low < 0))
    return shift (v->range.low < 0 ? OP_SAR : OP_SHR, whole (v), count);
  if ((v->op != OP_ADD && v->op != OP_SUB) || count == 0 || count >= width)
    cannot ();

  const bool rounds = v->op == OP_ADD && equals (b, (int64_t)(UINT64_C (1) << (count - 1)));
  if (rounds && both_fit (a, a))
    {
      struct value *twice = shifted_right (a, count - 1);
      return op2 (OP_SUB, twice, shift (a->range.low < 0 ? OP_SAR : OP_SHR, twice, 1));
    }

  struct value *half = rounds && count == 1 && a->op == OP_ADD
                           ? halve (OP_ADD, a->in[0], a->in[1], true, &is_signed)
                           : halve (v->op, a, b, false, &is_signed);
  return shift (is_signed ? OP_SAR : OP_SHR, half, count - 1);
}

static struct value *
field (const struct value *v, unsigned wanted)
{
  struct value *a = v->in[0];
  const bool is_signed = v->op == OP_SEXTRACT;
  const unsigned pos = v->pos, len = v->len, end = pos + MIN (len, wanted);
  const bool is_top = fits (a, pos + len, is_signed) && (is_signed || a->range.low >= 0);

  if (is_signed && len == 1 && pos == 0 && is_boolean (a))
    return mask (a);
  if (end > width || (pos && wanted > len && is_top && both_fit (a, a)))
    {
      struct value *moved = shifted_right (a, pos);
      return wanted <= len || is_top ? moved : extend (moved, len, is_signed);
    }

  struct value *source = low (a, end);
  if (wanted <= len)
    return shift (OP_SHR, source, pos);
  if (is_signed)
    return shift (OP_SAR, shift (OP_SHL, source, width - end), width - len);
  return extend (shift (OP_SHR, source, pos), end == width ? width : len, false);
}

static struct value *
variable_shift (const struct value *v, unsigned wanted)
{
  struct value *a = v->in[0], *count = wrap (v->in[1], 6, false);
  const enum op op = v->op == OP_SHL                       ? OP_SHL
                     : v->op == OP_SAR && a->range.low < 0 ? OP_SAR
                                                           : OP_SHR;

  if (op != OP_SHL && !fits (a, width, op == OP_SAR))
    cannot ();

  /* Hosts disagree about counts beyond the lane.  */
  struct value *safe = op == OP_SAR ? with_constant (OP_SMIN, count, width - 1)
                                    : with_constant (OP_AND, count, width - 1);
  struct value *shifted
      = op2 (op, low (a, op == OP_SHL ? wanted : width), count->index ? whole (safe) : safe);
  return op == OP_SAR || safe == count
             ? shifted
             : op2 (OP_AND, shifted, mask (with_constant (OP_LT, count, width)));
}

/* V, clamped to the lane's own range.  */
static struct value *
saturated (struct value *v, bool is_signed)
{
  const bool doubles = v->op == OP_SHL && equals (v->in[1], 1), adds = v->op == OP_ADD || doubles;
  struct value *a = v->in[0], *b = doubles ? a : v->in[1];

  if (fits (v, width, is_signed))
    return whole (v);
  if (both_fit (v, v))
    return is_signed ? op2 (OP_UMIN, whole (v), splat ((int64_t)low_mask (width - 1)))
                     : op2 (OP_SMAX, whole (v), splat (0));

  /* A number that is too large only at its top, and by little, fits once it is lowered by that
     much.  */
  const struct range limits = range_of_bits (width, is_signed);
  const int64_t excess = v->range.high > limits.high ? v->range.high - limits.high : 0;
  if (width < 64 && excess > 0 && v->range.low >= limits.low + excess && (width > 16 || !adds))
    {
      struct value *lowered = op2 (OP_SUB, whole (v), splat (excess));
      return op2 (OP_ADD,
                  op2 (is_signed ? OP_SMIN : OP_UMIN, lowered, splat (limits.high - excess)),
                  splat (excess));
    }
  if (!adds && v->op != OP_SUB)
    cannot ();

  struct overflow sum;
  if (is_signed && !(fits (a, width, true) && fits (b, width, true)) && find_overflow (v, &sum))
    return select_lanes (compare (OP_EQ, sum.overflows, splat (0)), sum.wrapped,
                         op2 (OP_XOR, sum.falls, splat (limits.high)));
  if (adds && fits (b, width, false) && !fits (b, width, true) && fits (a, width, true))
    a = v->in[1], b = v->in[0];
  if (!fits (a, width, is_signed))
    cannot ();

  struct value *x = whole (a);
  if (fits (b, width, is_signed))
    return op2 (is_signed ? (adds ? OP_SSADD : OP_SSSUB) : (adds ? OP_USADD : OP_USSUB), x,
                whole (b));
  if (is_signed || !fits (b, width, true))
    cannot ();

  /* Flipping the top bit maps the unsigned range onto the signed one.  */
  struct value *top = splat ((int64_t)(UINT64_C (1) << (width - 1)));
  return op2 (OP_XOR, op2 (adds ? OP_SSADD : OP_SSSUB, op2 (OP_XOR, x, top), whole (b)), top);
}

static struct value *
extremum (struct value *v)
{
  struct value *a = v->in[0], *b = v->in[1];

  if (both_fit (a, b) && (a->op != OP_SMAX || both_fit (a->in[0], a->in[1])))
    {
      const bool is_min = v->op == OP_SMIN || v->op == OP_UMIN,
                 is_signed = (v->op == OP_SMIN || v->op == OP_SMAX) && are_signed (a, b);
      struct value *x = whole (a);
      return op2 (is_signed ? (is_min ? OP_SMIN : OP_SMAX) : (is_min ? OP_UMIN : OP_UMAX), x,
                  whole (b));
    }
  if (v->op == OP_UMIN || v->op == OP_UMAX || !is_constant (b) || !both_fit (v, v))
    cannot ();

  /* A clamp, whose bounds are its range.  */
  const bool is_two_sided = v->op == OP_SMIN && a->op == OP_SMAX && is_constant (a->in[1]);
  struct value *x = is_two_sided ? a->in[0] : a;
  const int64_t lowest = is_two_sided ? a->in[1]->imm : v->op == OP_SMAX ? b->imm : x->range.low;
  const int64_t highest = v->op == OP_SMIN ? b->imm : x->range.high;
  const bool is_signed = lowest < 0
                         || (signed_bits (range_between (lowest, highest)) <= width
                             && x->range.low < 0 && x->in[0] && x->in[0]->range.low < 0);
  const struct range limits = range_of_bits (width, is_signed);
  if (lowest < limits.low || highest > limits.high)
    cannot ();

  struct value *lanes = saturated (x, is_signed);
  if (lowest > MAX (limits.low, x->range.low))
    lanes = op2 (is_signed ? OP_SMAX : OP_UMAX, lanes, splat (lowest));
  return highest < MIN (limits.high, x->range.high)
             ? op2 (is_signed ? OP_SMIN : OP_UMIN, lanes, splat (highest))
             : lanes;
}

/* No common host multiplies 64-bit lanes, so that works only where 32 bits hold what is wanted.  */
static struct value *
product (struct value *v, unsigned wanted)
{
  const bool is_signed = v->range.low < 0;

  if (width == 64 && wanted > 32 && !fits (v, 32, is_signed))
    cannot ();

  const unsigned bits = MIN (wanted, 32);
  struct value *a = low (v->in[0], bits);
  struct value *lanes = vector (
      (struct value){ .op = OP_MUL, .lane = MIN (width, 32), .in = { a, low (v->in[1], bits) } });
  return wanted > 32 ? extend (lanes, 32, is_signed) : lanes;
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
      *ops = MAX (*ops, v->span);
      return with_constant (OP_ADD, v->in[ACCESS_BASE], v->imm);
    }
  if (v->op != OP_SELECT || !is_early (v->in[0]))
    return NULL;

  struct value *if_true = source_offset (v->in[1], bits, ops),
               *if_false = source_offset (v->in[2], bits, ops);
  return if_true && if_false ? choose (v->in[0], if_true, if_false) : NULL;
}

static struct value *
gathered (struct value *offset, unsigned loaded_bits, unsigned ops, unsigned wanted)
{
  const unsigned bits = MIN (loaded_bits, width);

  if (bits == width && is_consecutive (offset))
    return vector ((struct value){ .op = OP_LOAD, .in = { offset } });

  struct value *lanes
      = vector ((struct value){ .op = OP_GATHER, .len = bits, .span = ops, .in = { offset } });
  return wanted > bits ? extend (lanes, bits, false) : lanes;
}

/* Each byte is picked from the 16 at OFFSET by a run-time index.  The runtime makes a tree of
   selects.  */
static struct value *
permuted (struct value *v)
{
  enum
  {
    TABLE_BYTES = 16
  };
  struct value *offset = with_constant (OP_ADD, v->in[ACCESS_BASE], v->imm), *words[2];

  if (width != 8 || v->len != 8 || v->span != TABLE_BYTES - 1 || !v->index)
    cannot ();
  for (unsigned i = 0; i < 2; i++)
    words[i]
        = vector ((struct value){ .op = OP_GATHER,
                                  .len = 8,
                                  .span = offset->index ? 5 : 1,
                                  .in = { binary (OP_ADD, with_constant (OP_ADD, offset, 8 * i),
                                                  wrap (v->index, 3, false)) } });
  return vector ((struct value){ .op = OP_PERMUTE,
                                 .in = { words[0], words[1], low (v->in[ACCESS_INDEX], 4) } });
}

static struct value *
loaded (struct value *v, unsigned wanted)
{
  unsigned ops = 1;

  if (v->in[ACCESS_INDEX])
    return permuted (v);

  struct value *offset = source_offset (v, v->len, &ops);
  return gathered (offset, v->len, ops, wanted);
}

static struct value *
selected (struct value *v, unsigned wanted)
{
  unsigned ops = 1;
  struct value *offset = source_offset (v, width, &ops);

  if (offset)
    return gathered (offset, width, ops, wanted);

  struct value *t = low (v->in[1], wanted), *f = low (v->in[2], wanted);
  if (is_early (v->in[0]) && !v->in[0]->index)
    return vector ((struct value){ .op = OP_SELECT, .in = { v->in[0], t, f } });
  return select_lanes (mask (v->in[0]), t, f);
}

static struct value *
modular (struct value *v, unsigned wanted)
{
  struct value *a = v->in[0], *b = v->in[1];

  if (v->op == OP_SUB && equals (a, 0))
    return is_boolean (b) ? mask (b) : op2 (OP_NEG, low (b, wanted), NULL);
  if (v->op == OP_XOR && is_constant (b) && !(~b->imm & low_mask (wanted)))
    return op2 (OP_NOT, low (a, wanted), NULL);
  if (v->op == OP_AND && is_constant (b))
    {
      const unsigned needed = bit_length (b->imm & low_mask (wanted));
      return needed ? op2 (OP_AND, low (a, needed), splat (b->imm)) : splat (0);
    }

  struct value *x = low (a, wanted), *y = low (b, wanted);
  if ((v->op == OP_OR || v->op == OP_XOR || v->op == OP_ADD)
      && (is_splat (x, 0) || is_splat (y, 0)))
    return is_splat (x, 0) ? y : x;
  if (v->op == OP_AND && (x->op == OP_NOT || y->op == OP_NOT))
    return x->op == OP_NOT ? op2 (OP_ANDC, y, x->in[0]) : op2 (OP_ANDC, x, y->in[0]);
  return op2 (v->op, x, y);
}

static struct value *
lower_lanes (struct value *v, unsigned wanted)
{
  if (is_constant (v))
    return splat (v->imm);
  if (v->op == OP_LOAD && !(v->in[ACCESS_INDEX] && !v->index)
      && (v->index || (v->needs & NEEDS_PARAMETERS)))
    return loaded (v, wanted);
  if (!v->index && has (v->op, OP_FIELD) && v->pos == 0 && v->len >= wanted)
    return low (v->in[0], wanted);
  if (!v->index || is_early (v))
    return op2 (v->index ? OP_LANES : OP_DUP, v, NULL);
  if (has (v->op, OP_COMPARISON))
    return wanted == 1 ? mask (v) : op2 (OP_AND, mask (v), splat (1));

  switch (v->op)
    {
    case OP_MUL:
      return product (v, wanted);
    case OP_ADD:
    case OP_SUB:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
      return modular (v, wanted);
    case OP_EXTRACT:
    case OP_SEXTRACT:
      return field (v, wanted);
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
      return extremum (v);
    case OP_SHL:
      if (is_constant (v->in[1]))
        return v->in[1]->imm >= wanted
                   ? splat (0)
                   : shift (OP_SHL, low (v->in[0], wanted - v->in[1]->imm), v->in[1]->imm);
      /* fall through */
    case OP_SHR:
    case OP_SAR:
      return variable_shift (v, wanted);
    case OP_SELECT:
      return selected (v, wanted);
    case OP_ABS:
      if (fits (v->in[0], width, true))
        return op2 (OP_ABS, whole (v->in[0]), NULL);
      if (v->in[0]->op != OP_SUB || !both_fit (v->in[0]->in[0], v->in[0]->in[1]))
        cannot ();
      return low (binary (OP_SUB, binary (OP_SMAX, v->in[0]->in[0], v->in[0]->in[1]),
                          binary (OP_SMIN, v->in[0]->in[0], v->in[0]->in[1])),
                  wanted);
    default:
      cannot ();
    }
}

/* Lanes whose low WANTED bits are V's.  */
static struct value *
low (struct value *v, unsigned wanted)
{
  enum
  {
    MAX_LOWERED = 2000
  };

  EACH (known, done)
    if (known->v == v && known->wanted >= wanted)
      return known->lanes;
  if (done.count > MAX_LOWERED)
    cannot ();

  struct value *lanes = lower_lanes (v, wanted);
  PUSH (done, (struct lowered){ v, wanted, lanes });
  return lanes;
}

static void
start (unsigned bits)
{
  width = bits;
  done.count = 0;
}

struct value *
vectorise (struct value *v, unsigned bits)
{
  start (bits);
  return whole (v);
}

struct value *
vectorise_condition (struct value *condition, unsigned bits)
{
  start (bits);
  return mask (condition);
}

/* Halves each lane of V and moves the results together, to the low or the high half of each 64
   bits.  */
static struct value *
squeezed (struct value *v, unsigned bits, bool is_high)
{
  start (bits);

  struct value *lanes
      = is_high ? shift (OP_SHL, low (v, bits / 2), bits / 2) : whole (wrap (v, bits / 2, false));
  for (width = 2 * bits; width <= 64; width *= 2)
    {
      lanes = op2 (OP_OR, lanes, shift (is_high ? OP_SHL : OP_SHR, lanes, width / 4));
      if (width < 64)
        lanes = op2 (OP_AND, lanes,
                     splat ((int64_t)(low_mask (width / 2) << (is_high ? width / 2 : 0))));
    }
  width = 64;
  return lanes;
}

struct value *
vectorise_narrowing (struct value *low_lanes, struct value *high_lanes, unsigned bits)
{
  struct value *bottom = squeezed (low_lanes, bits, false),
               *top = squeezed (high_lanes, bits, true);

  return vector ((struct value){ .op = OP_BITSEL, .in = { splat (UINT32_MAX), bottom, top } });
}
