/* A signed interval and the known bits of each number; each tightens the other.  */

#include "gimple-passes/ir/value.h"

#include <sys/param.h>

#define SIGN_BIT (UINT64_C (1) << 63)

static const struct range anything = { INT64_MIN, INT64_MAX, 0, 0 };

/* An empty result has LOW above HIGH.  */
static struct range
tighten (struct range r)
{
  const uint64_t unknown_sign = ~(r.zeros | r.ones) & SIGN_BIT;

  r.low = MAX (r.low, (int64_t)(r.ones | unknown_sign));
  r.high = MIN (r.high, (int64_t)(~r.zeros & ~unknown_sign));

  const uint64_t common = ~low_mask (bit_length (r.low ^ r.high));
  r.zeros |= ~r.low & common;
  r.ones |= r.low & common;
  return r;
}

struct range
range_between (int64_t low, int64_t high)
{
  return tighten ((struct range){ low, high, 0, 0 });
}

struct range
range_of_bits (unsigned bits, bool is_signed)
{
  if (bits >= 64)
    return anything;
  return is_signed ? range_between (-(INT64_C (1) << (bits - 1)), (int64_t)low_mask (bits - 1))
                   : range_between (0, (int64_t)low_mask (bits));
}

struct range
intersect (struct range a, struct range b)
{
  return tighten ((struct range){ MAX (a.low, b.low), MIN (a.high, b.high), a.zeros | b.zeros,
                                  a.ones | b.ones });
}

static struct range
join (struct range a, struct range b)
{
  return (struct range){ MIN (a.low, b.low), MAX (a.high, b.high), a.zeros & b.zeros,
                         a.ones & b.ones };
}

static struct range
with_bits (struct range r, uint64_t zeros, uint64_t ones)
{
  r.zeros |= zeros;
  r.ones |= ones;
  return tighten (r);
}

/* Exact bounds, which say nothing once they wrap.  */
static struct range
exact (__int128 low, __int128 high)
{
  return low < INT64_MIN || high > INT64_MAX ? anything
                                             : range_between ((int64_t)low, (int64_t)high);
}

unsigned
signed_bits (struct range r)
{
  return 1 + bit_length ((r.low < 0 ? ~r.low : r.low) | (r.high < 0 ? ~r.high : r.high));
}

static bool
range_fits (struct range r, unsigned bits, bool is_signed)
{
  return bits >= 64
         || (is_signed ? signed_bits (r) <= bits : r.low >= 0 && bit_length (r.high) <= bits);
}

bool
fits (const struct value *v, unsigned bits, bool is_signed)
{
  return range_fits (v->range, bits, is_signed);
}

bool
is_boolean (const struct value *v)
{
  return fits (v, 1, false);
}

uint64_t
range_span (struct range r)
{
  return (uint64_t)r.high - (uint64_t)r.low;
}

static struct range
complement (struct range r)
{
  return (struct range){ ~r.high, ~r.low, r.ones, r.zeros };
}

/* A carry is known where the least and the greatest sum agree on it.  */
static struct range
sum (struct range a, struct range b, unsigned carry)
{
  const uint64_t least = a.ones + b.ones + carry, greatest = ~a.zeros + ~b.zeros + carry;
  const uint64_t carries = (least ^ a.ones ^ b.ones) | ~(greatest ^ a.zeros ^ b.zeros);
  const uint64_t known = (a.zeros | a.ones) & (b.zeros | b.ones) & carries;

  return with_bits (exact ((__int128)a.low + b.low + carry, (__int128)a.high + b.high + carry),
                    ~least & known, least & known);
}

static struct range
product (struct range a, __int128 b_low, __int128 b_high, unsigned b_zeros, unsigned shift)
{
  const __int128 p = a.low * b_low, q = a.low * b_high, r = a.high * b_low, s = a.high * b_high;
  const struct range bounds
      = exact (MIN (MIN (p, q), MIN (r, s)) >> shift, MAX (MAX (p, q), MAX (r, s)) >> shift);

  return shift ? bounds : with_bits (bounds, low_mask (trailing_zeros (~a.zeros) + b_zeros), 0);
}

static struct range
conjunction (struct range a, struct range b)
{
  struct range r = range_of_bits (MAX (signed_bits (a), signed_bits (b)), true);

  if (a.low >= 0)
    r = intersect (r, range_between (0, a.high));
  if (b.low >= 0)
    r = intersect (r, range_between (0, b.high));
  return with_bits (r, a.zeros | b.zeros, a.ones & b.ones);
}

static struct range
exclusive (struct range a, struct range b)
{
  if (b.ones == UINT64_MAX)
    return complement (a);
  return with_bits (range_of_bits (MAX (signed_bits (a), signed_bits (b)), true),
                    (a.zeros & b.zeros) | (a.ones & b.ones),
                    (a.zeros & b.ones) | (a.ones & b.zeros));
}

static struct range
shift (enum op op, struct range a, struct range count)
{
  const bool in_range = count.low >= 0 && count.high < 64;
  const unsigned least = in_range ? count.low : 0, most = in_range ? count.high : 63;
  struct range r;

  if (op == OP_SHL)
    {
      r = product (a, (__int128)1 << least, (__int128)1 << most, least, 0);
      return least == most ? with_bits (r, a.zeros << least, a.ones << least) : r;
    }
  if (op == OP_SHR && a.low < 0)
    {
      r = range_of_bits (64 - least, false);
      return least == most ? with_bits (r, a.zeros >> least, a.ones >> least) : r;
    }
  r = range_between (MIN (a.low >> least, a.low >> most), MAX (a.high >> least, a.high >> most));
  return least == most ? with_bits (r, (int64_t)a.zeros >> least, (int64_t)a.ones >> least) : r;
}

static struct range
field (struct range a, unsigned pos, unsigned len, bool is_signed)
{
  const struct range moved = shift (OP_SAR, a, range_between (pos, pos));

  if (range_fits (moved, len, is_signed))
    return moved;

  /* An interval that the cut does not split stays one.  */
  const int64_t low
      = is_signed ? sign_extend (moved.low, len) : (int64_t)(moved.low & low_mask (len)),
      high = is_signed ? sign_extend (moved.high, len) : (int64_t)(moved.high & low_mask (len));
  const struct range cut = low <= high && range_span (moved) <= low_mask (len)
                               ? range_between (low, high)
                               : range_of_bits (len, is_signed);
  if (is_signed)
    return with_bits (cut, sign_extend (moved.zeros, len), sign_extend (moved.ones, len));
  return with_bits (cut, moved.zeros & low_mask (len), moved.ones & low_mask (len));
}

static __int128
magnitude (struct range r)
{
  return MAX (-(__int128)r.low, (__int128)r.high);
}

static struct range
quotient (enum op op, struct range a, struct range b)
{
  if (op == OP_DIVU && a.low < 0)
    return anything;
  if (b.low > 0)
    return range_between (MIN (a.low / b.low, a.low / b.high),
                          MAX (a.high / b.low, a.high / b.high));
  return exact (op == OP_DIVU ? 0 : -magnitude (a), magnitude (a));
}

static struct range
remainder_range (enum op op, struct range a, struct range b)
{
  const __int128 most = MAX (magnitude (b) - 1, 0);

  if (op == OP_REM)
    return exact (MAX (MIN (a.low, 0), -most), MIN (MAX (a.high, 0), most));
  return intersect (a.low >= 0 ? range_between (0, a.high) : anything,
                    b.low >= 0 ? exact (0, most) : anything);
}

static struct range
truth (bool always, bool never)
{
  return range_between (always, !never);
}

static bool
same_sign (struct range a, struct range b)
{
  return (a.low >= 0 && b.low >= 0) || (a.high < 0 && b.high < 0);
}

static struct range
comparison (enum op op, struct range a, struct range b)
{
  switch (op)
    {
    case OP_EQ:
      return truth (a.low == b.high && a.high == b.low,
                    a.high < b.low || b.high < a.low || (a.zeros & b.ones) || (a.ones & b.zeros));
    case OP_LT:
      return truth (a.high < b.low, a.low >= b.high);
    case OP_LTU:
      return same_sign (a, b) ? comparison (OP_LT, a, b)
                              : truth (~a.zeros < b.ones, a.ones >= ~b.zeros);
    default:
      {
        const struct range opposite = comparison (inverse_comparison (op), a, b);
        return range_between (!opposite.high, !opposite.low);
      }
    }
}

static struct range
extremum (enum op op, struct range a, struct range b)
{
  const struct range either = join (a, b);

  if (op == OP_SMIN || (op == OP_UMIN && same_sign (a, b)))
    return intersect (either, range_between (either.low, MIN (a.high, b.high)));
  if (op == OP_SMAX || same_sign (a, b))
    return intersect (either, range_between (MAX (a.low, b.low), either.high));
  if (op == OP_UMIN && (a.low >= 0 || b.low >= 0))
    return intersect (either, range_between (0, a.low >= 0 ? a.high : b.high));
  return either;
}

static struct range
bit_count (const struct value *model, struct range a, struct range if_zero)
{
  const struct range low = field (a, 0, model->len, false);
  const uint64_t possible = ~low.zeros;
  struct range r;

  if (model->op == OP_CTPOP)
    return range_between (__builtin_popcountll (low.ones), __builtin_popcountll (possible));
  if (!possible)
    return if_zero;
  if (model->op == OP_CLZ)
    r = range_between (model->len - bit_length (possible),
                       model->len - MAX (bit_length (low.ones), 1));
  else
    r = range_between (trailing_zeros (possible),
                       MIN (trailing_zeros (low.ones), bit_length (possible) - 1));
  return low.ones || low.low > 0 ? r : join (r, if_zero);
}

static struct range
pattern_range (const struct pattern *pattern)
{
  struct range r = range_between (pattern->entries[0], pattern->entries[0]);

  for (unsigned i = 1; i < pattern->count; i++)
    r = join (r, range_between (pattern->entries[i], pattern->entries[i]));
  return r;
}

struct range
transfer_range (const struct value *model, const struct range inputs[MAX_INPUTS])
{
  const struct range a = inputs[0], b = inputs[1], c = inputs[2];
  const enum op op = model->op;
  const uint64_t mask = low_mask (model->len) << (model->pos & 63);

  if (has (op, OP_COMPARISON))
    return comparison (op, a, b);
  switch (op)
    {
    case OP_CONSTANT:
      return range_between (model->number, model->number);
    case OP_INDEX:
      if (is_kept_index (model) && model->len)
        return range_between (0, MAX (a.high, 2) - 1);
      return with_bits (range_between (0, MAX_WRITTEN_BYTES - (1 << model->pos)),
                        low_mask (model->pos), 0);
    case OP_PARAMETER:
    case OP_IS_CONSTANT:
    case OP_AS_CONSTANT:
    case OP_LOAD:
    case OP_STORED:
    case OP_TABLE:
    case OP_VARIABLE:
    case OP_HOST_LOAD:
    case OP_GUEST_LOAD:
    case OP_CALL_FOR:
    case OP_TOTAL:
    case OP_PEEKED:
      return range_of_bits (model->len, model->is_signed);
    case OP_HAS_VECTORS:
    case OP_IS_USER_MODE:
    case OP_IS_STEADY:
    case OP_IS_BETWEEN:
    case OP_ALL_SET:
      return range_between (0, 1);
    case OP_SUBJECT:
    case OP_OBSERVED:
      return model->subject->range;
    case OP_INSERT:
      return range_of_bits (model->len, false);
    case OP_PATTERN:
      return pattern_range (model->pattern);
    case OP_ADD:
      return sum (a, b, 0);
    case OP_SUB:
      return sum (a, complement (b), 1);
    case OP_MUL:
      return product (a, b.low, b.high, trailing_zeros (~b.zeros), 0);
    case OP_MULH:
      return product (a, b.low, b.high, 0, 64);
    case OP_MULHU:
      return a.low >= 0 && b.low >= 0 ? product (a, b.low, b.high, 0, 64) : anything;
    case OP_AND:
      return conjunction (a, b);
    case OP_OR:
      return complement (conjunction (complement (a), complement (b)));
    case OP_XOR:
      return exclusive (a, b);
    case OP_SHL:
    case OP_SHR:
    case OP_SAR:
      return shift (op, a, b);
    case OP_DIV:
    case OP_DIVU:
      return quotient (op, a, b);
    case OP_REM:
    case OP_REMU:
      return remainder_range (op, a, b);
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
      return extremum (op, a, b);
    case OP_ABS:
      return exact (0, magnitude (a));
    case OP_SELECT:
      return a.low > 0 ? b : a.high == 0 && a.low == 0 ? c : join (b, c);
    case OP_EXTRACT:
    case OP_SEXTRACT:
      return field (a, model->pos, model->len, op == OP_SEXTRACT);
    case OP_DEPOSIT:
      return with_bits (anything, (a.zeros & ~mask) | (b.zeros << model->pos & mask),
                        (a.ones & ~mask) | (b.ones << model->pos & mask));
    case OP_CLZ:
    case OP_CTZ:
    case OP_CTPOP:
      return bit_count (model, a, b);
    case OP_CLRSB:
      return range_between (0, model->len - 1);
    case OP_BSWAP:
    case OP_ROTL:
    case OP_PACKED_ADD:
    case OP_PACKED_SUB:
      return range_of_bits (model->len, false);
    default:
      return anything;
    }
}
