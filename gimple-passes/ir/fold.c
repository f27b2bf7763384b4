/* Building numbers.  Each rule moves toward cheaper or more canonical code, so folding ends.

   Canonical forms: a constant input comes last; subtracting a constant is an
   ADD; a constant right shift or a low mask is a field; NOT is XOR with -1;
   an operation on non-negative numbers is the signed one.  */

#include "gimple-passes/ir/bits.h"

struct value *
unary (enum op op, struct value *a)
{
  return build ((struct value){ .op = op, .in = { a } });
}

struct value *
binary (enum op op, struct value *a, struct value *b)
{
  return build ((struct value){ .op = op, .in = { a, b } });
}

struct value *
with_constant (enum op op, struct value *a, int64_t b)
{
  return binary (op, a, constant (b));
}

struct value *
of_width (enum op op, unsigned bits, struct value *a, struct value *b)
{
  return build ((struct value){ .op = op, .len = bits, .in = { a, b } });
}

struct value *
extract (struct value *a, unsigned pos, unsigned len, bool is_signed)
{
  if (pos == 0 && fits (a, len, is_signed))
    return a;
  return build ((struct value){
      .op = is_signed ? OP_SEXTRACT : OP_EXTRACT, .pos = pos, .len = len, .in = { a } });
}

struct value *
wrap (struct value *a, unsigned bits, bool is_signed)
{
  return extract (a, 0, bits, is_signed);
}

struct value *
choose (struct value *condition, struct value *if_true, struct value *if_false)
{
  return if_true == if_false
             ? if_true
             : build ((struct value){ .op = OP_SELECT, .in = { condition, if_true, if_false } });
}

struct value *
logical_not (struct value *condition)
{
  return with_constant (OP_XOR, condition, 1);
}

struct value *
negate (struct value *a)
{
  return binary (OP_SUB, constant (0), a);
}

struct value *
load (struct value *base, int64_t offset, unsigned bits)
{
  return intern (
      &(struct value){ .op = OP_LOAD, .access.offset = offset, .len = bits, .in = { base } });
}

static bool
is_extension (const struct value *v)
{
  return (v->op == OP_EXTRACT || v->op == OP_SEXTRACT) && v->pos == 0;
}

struct value *
unwrapped (struct value *v)
{
  while (is_extension (v))
    v = v->in[0];
  return v;
}

enum op
inverse_comparison (enum op op)
{
  switch (op)
    {
    case OP_EQ:
      return OP_NE;
    case OP_NE:
      return OP_EQ;
    case OP_LT:
      return OP_GE;
    case OP_GE:
      return OP_LT;
    case OP_LTU:
      return OP_GEU;
    case OP_GEU:
      return OP_LTU;
    case OP_TSTEQ:
      return OP_TSTNE;
    default:
      return OP_TSTEQ;
    }
}

static bool
is_negation (const struct value *v)
{
  return v->op == OP_SUB && equals (v->in[0], 0);
}

static struct value *
fold_add (struct value *a, struct value *b)
{
  if (equals (b, 0))
    return a;
  if (equals (b, 1) && a->op == OP_XOR && equals (a->in[1], -1))
    return negate (a->in[0]);
  if (is_constant (b) && a->op == OP_SUB && is_constant (a->in[0]))
    return binary (OP_SUB, binary (OP_ADD, a->in[0], b), a->in[1]);
  if (is_negation (b))
    return binary (OP_SUB, a, b->in[1]);
  return is_negation (a) ? binary (OP_SUB, b, a->in[1]) : NULL;
}

static struct value *
fold_sub (struct value *a, struct value *b)
{
  if (a == b)
    return constant (0);
  if (is_constant (b))
    return binary (OP_ADD, a, negate (b));
  if (equals (a, -1))
    return with_constant (OP_XOR, b, -1);
  if (is_negation (b))
    return binary (OP_ADD, a, b->in[1]);
  if (is_constant (a) && b->op == OP_ADD && is_constant (b->in[1]))
    return binary (OP_SUB, binary (OP_SUB, a, b->in[1]), b->in[0]);
  if (a->op == OP_ADD && (a->in[0] == b || a->in[1] == b))
    return a->in[a->in[0] == b];
  return NULL;
}

static struct value *
fold_mul (struct value *a, const struct value *b)
{
  if (equals (b, -1))
    return negate (a);
  return is_constant (b) && is_power_of_two (b->number)
             ? with_constant (OP_SHL, a, trailing_zeros (b->number))
             : NULL;
}

/* (x & k) | (y & k)  =>  (x | y) & k, which merges the conditions of a sticky flag.  */
static struct value *
factor_mask (struct value *a, struct value *b)
{
  if (a->op == OP_AND && b->op == OP_AND)
    for (unsigned i = 0; i < 2; i++)
      for (unsigned j = 0; j < 2; j++)
        if (a->in[i] == b->in[j])
          return binary (OP_AND, binary (OP_OR, a->in[!i], b->in[!j]), a->in[i]);
  return NULL;
}

static struct value *
fold_logic (enum op op, struct value *a, struct value *b)
{
  if (a == b)
    return op == OP_XOR ? constant (0) : a;
  if (is_constant (b)
      && (op == OP_AND  ? ~b->number & ~a->range.zeros
          : op == OP_OR ? b->number & ~a->range.ones
                        : (uint64_t)b->number)
             == 0)
    return a;
  if (op == OP_XOR)
    return equals (b, 1) && has (a->op, OP_COMPARISON)
               ? binary (inverse_comparison (a->op), a->in[0], a->in[1])
               : NULL;
  if (op == OP_AND && is_constant (b) && is_power_of_two ((uint64_t)b->number + 1))
    return wrap (a, bit_length (b->number), false);

  /* One input already holds the other.  */
  for (unsigned i = 0; i < 2; i++)
    {
      struct value *outer = i ? a : b, *inner = i ? b : a;
      if ((outer->op == OP_AND || outer->op == OP_OR)
          && (outer->in[0] == inner || outer->in[1] == inner))
        return outer->op == op ? outer : inner;
    }
  if (has (a->op, OP_COMPARISON) && b->op == inverse_comparison (a->op) && a->in[0] == b->in[0]
      && a->in[1] == b->in[1])
    return constant (op == OP_OR);
  return op == OP_OR ? factor_mask (a, b) : NULL;
}

static struct value *
fold_shift (enum op op, struct value *a, struct value *count)
{
  if (!is_constant (count))
    return op == OP_SHR && a->range.low >= 0 ? binary (OP_SAR, a, count) : NULL;

  const unsigned n = count->number & 63;
  if (n == 0)
    return a;
  if (op != OP_SHL)
    return extract (a, n, 64 - n, op == OP_SAR);
  return count->number != n ? with_constant (op, a, n) : NULL;
}

/* For |x| < 2^32 and 2 < d < 2^32, the error of this reciprocal never reaches the quotient.  */
static struct value *
divide_by_constant (struct value *a, int64_t divisor)
{
  if (divisor < 0)
    {
      struct value *quotient = divisor == INT64_MIN ? NULL : divide_by_constant (a, -divisor);
      return quotient ? negate (quotient) : NULL;
    }
  if (is_power_of_two (divisor))
    {
      struct value *bias = with_constant (OP_AND, with_constant (OP_SAR, a, 63), divisor - 1);
      return with_constant (OP_SAR, binary (OP_ADD, a, bias), trailing_zeros (divisor));
    }
  if (divisor == 0 || divisor > UINT32_MAX || !fits (a, 33, true) || is_early (a))
    return NULL;
  return binary (OP_ADD, with_constant (OP_MULH, a, (int64_t)(UINT64_MAX / divisor + 1)),
                 with_constant (OP_LT, a, 0));
}

static struct value *
fold_division (enum op op, struct value *a, struct value *b)
{
  const bool is_unsigned = op == OP_DIVU || op == OP_REMU,
             is_quotient = op == OP_DIV || op == OP_DIVU;

  if (is_constant (b) && is_power_of_two (b->number)
      && (is_unsigned || (a->range.low >= 0 && b->number > 0)))
    return is_quotient ? with_constant (OP_SHR, a, trailing_zeros (b->number))
                       : with_constant (OP_AND, a, (int64_t)((uint64_t)b->number - 1));
  if (is_unsigned)
    return a->range.low >= 0 && b->range.low >= 0 ? binary (is_quotient ? OP_DIV : OP_REM, a, b)
                                                  : NULL;

  struct value *quotient = is_constant (b) ? divide_by_constant (a, b->number) : NULL;
  return !quotient || is_quotient ? quotient : binary (OP_SUB, a, binary (OP_MUL, quotient, b));
}

static struct value *
fold_extremum (enum op op, struct value *a, struct value *b)
{
  const bool is_min = op == OP_SMIN || op == OP_UMIN;

  if (a == b)
    return a;
  if (op == OP_UMIN || op == OP_UMAX)
    return a->range.low >= 0 && b->range.low >= 0 ? binary (is_min ? OP_SMIN : OP_SMAX, a, b)
                                                  : NULL;
  if (a->range.high <= b->range.low || b->range.high <= a->range.low)
    return (a->range.high <= b->range.low) == is_min ? a : b;
  /* A clamp is always smin (smax (x, low), high).  */
  if (op == OP_SMAX && is_constant (b) && a->op == OP_SMIN && is_constant (a->in[1])
      && b->number <= a->in[1]->number)
    return binary (OP_SMIN, binary (OP_SMAX, a->in[0], b), a->in[1]);
  return NULL;
}

static struct value *
fold_field (const struct value *model)
{
  struct value *a = model->in[0];
  const bool is_signed = model->op == OP_SEXTRACT;
  const unsigned pos = model->pos, len = model->len;

  if (pos == 0 && fits (a, len, is_signed))
    return a;
  if ((a->op == OP_EXTRACT || a->op == OP_SEXTRACT) && pos + len <= a->len)
    return extract (a->in[0], a->pos + pos, len, is_signed);

  const unsigned used = bit_length (a->range.high);
  if (a->range.low >= 0 && pos < used && pos + len > used)
    return extract (a, pos, used - pos, false);
  /* A counter that wraps on every step needs to wrap only once.  */
  if (a->op == OP_ADD && is_constant (a->in[1]) && is_extension (a->in[0])
      && a->in[0]->len >= pos + len && a->in[0]->in[0]->op == OP_ADD
      && is_constant (a->in[0]->in[0]->in[1]))
    return extract (binary (OP_ADD, a->in[0]->in[0], a->in[1]), pos, len, is_signed);
  return NULL;
}

static struct value *
apply_rules (const struct value *model)
{
  const enum op op = model->op;
  struct value *a = model->in[0], *b = model->in[1];

  if (has (op, OP_COMPARISON))
    return fold_comparison (op, a, b);
  /* (x op c) op d  =>  x op (c op d).  */
  if (has (op, OP_MODULAR) && has (op, OP_COMMUTATIVE) && a->op == op && is_constant (b)
      && is_constant (a->in[1]))
    return binary (op, a->in[0], binary (op, a->in[1], b));

  switch (op)
    {
    case OP_ADD:
      return fold_add (a, b);
    case OP_SUB:
      return fold_sub (a, b);
    case OP_MUL:
      return fold_mul (a, b);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
      return fold_logic (op, a, b);
    case OP_SHL:
    case OP_SHR:
    case OP_SAR:
      return fold_shift (op, a, b);
    case OP_DIV:
    case OP_DIVU:
    case OP_REM:
    case OP_REMU:
      return fold_division (op, a, b);
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
      return fold_extremum (op, a, b);
    case OP_ABS:
      return a->range.low >= 0 ? a : NULL;
    case OP_SELECT:
      return fold_select (a, b, model->in[2]);
    case OP_EXTRACT:
    case OP_SEXTRACT:
      return fold_field (model);
    case OP_ROTL:
      return is_constant (b) && b->number % model->len == 0 ? wrap (a, model->len, false) : NULL;
    default:
      return NULL;
    }
}

struct value *
build (struct value model)
{
  if (model.kind != KIND_NUMBER || !has (model.op, OP_PURE))
    return intern (&model);

  int64_t numbers[MAX_INPUTS] = { 0 };
  struct range ranges[MAX_INPUTS] = { { 0 } };
  bool all_constant = true;

  if (has (model.op, OP_COMMUTATIVE) && is_constant (model.in[0]))
    {
      struct value *first = model.in[0];
      model.in[0] = model.in[1];
      model.in[1] = first;
    }
  for (unsigned i = 0; i < MAX_INPUTS && model.in[i]; i++)
    {
      all_constant &= is_constant (model.in[i]);
      numbers[i] = model.in[i]->number;
      ranges[i] = model.in[i]->range;
    }
  if (all_constant)
    return constant (evaluate (&model, numbers));

  const struct range range = transfer_range (&model, ranges);
  if (range.low == range.high)
    return constant (range.low);

  struct bits bits;
  struct value *simpler = apply_rules (&model);
  if (!simpler && transfer_bits (&model, &bits))
    simpler = value_with_bits (&bits);
  return simpler ? simpler : intern (&model);
}
