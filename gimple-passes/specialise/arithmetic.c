/* C's operations on up to 64 bits, as numbers.  Signed overflow wraps, as under -fwrapv.  */

#include "gimple-passes/specialise/run.h"

#include <stdlib.h>

enum
{
  NESTED_SELECTS = 3
};

struct value *
convert (struct value *v, struct type from, struct type to)
{
  if (to.bits > 64)
    return from.bits > 64 ? v
                          : pair (v, from.is_signed ? with_constant (OP_SAR, v, 63) : constant (0));
  return wrap (v->op == OP_PAIR ? v->in[0] : v, to.bits, to.is_signed);
}

struct value *
merge_values (struct value *condition, struct value *if_true, struct value *if_false)
{
  if (!if_true || !if_false)
    return if_true ? if_true : if_false;
  if (if_true->op != OP_PAIR || if_false->op != OP_PAIR)
    return choose (condition, if_true, if_false);

  struct value *low = choose (condition, if_true->in[0], if_false->in[0]);
  return pair (low, choose (condition, if_true->in[1], if_false->in[1]));
}

static struct value *
relate (enum op op, struct value *a, struct value *b)
{
  struct value *known = (a->needs | b->needs) & NEEDS_ADDRESS ? relate_addresses (op, a, b) : NULL;

  return known ? known : binary (op, a, b);
}

static struct value *
parity (struct value *a, unsigned bits)
{
  return with_constant (OP_AND, of_width (OP_CTPOP, bits, a, NULL), 1);
}

/* TCG rotates only whole words; a narrower value is shifted beside a copy of itself.  */
static struct value *
rotate_left (struct value *a, struct value *count, unsigned bits)
{
  if (bits >= 32)
    return of_width (OP_ROTL, bits, a, count);

  struct value *low = wrap (a, bits, false);
  return extract (binary (OP_SHL, binary (OP_OR, low, with_constant (OP_SHL, low, bits)), count),
                  bits, bits, false);
}

/* A count is often clamped by a select, whose arms are in range only under its condition.  */
static bool
is_below (const struct fact *facts, const struct value *v, int64_t limit, unsigned selects)
{
  const struct range range = range_given (facts, v);

  if (range.low >= 0 && range.high < limit)
    return true;
  return v->op == OP_SELECT && selects
         && is_below (assume_condition (facts, v->in[0], true), v->in[1], limit, selects - 1)
         && is_below (assume_condition (facts, v->in[0], false), v->in[2], limit, selects - 1);
}

/* C leaves a count that is out of range undefined.  What the helper then gives depends on the
   instructions that GCC chose, so only the helper can tell.  */
void
check_shift_count (struct state *state, struct value *count, struct type shifted)
{
  struct value *low = count->op == OP_PAIR ? count->in[0] : count;

  if (state->run->policy->can_fall_back
      && !is_below (state->facts, low, shifted.bits, NESTED_SELECTS))
    go_cold_unless_below (state, low, shifted.bits, REASON_SHIFT_COUNT, NULL);
}

/* The result, right in the low bits that its type has.  */
static struct value *
compute_unwrapped (enum code code, struct type type, struct value *a, struct value *b)
{
  const bool is_signed = type.is_signed;
  const enum op less = is_signed ? OP_LT : OP_LTU;
  const unsigned bits = type.bits;

  /* The op also runs where C branched around it, and in an emitter with no call to make.  */
  if ((code == CODE_SHL || code == CODE_SHR) && bits <= 32)
    b = with_constant (OP_AND, b, 31);

  /* Adding 0xffffffff is subtracting 1, which keeps the range small.  */
  if (code == CODE_ADD && is_constant (b))
    b = wrap (b, bits, true);

  switch (code)
    {
    case CODE_ADD:
      return binary (OP_ADD, a, b);
    case CODE_SUB:
      return relate (OP_SUB, a, b);
    case CODE_MUL:
      return binary (OP_MUL, a, b);
    case CODE_DIV:
      return binary (is_signed ? OP_DIV : OP_DIVU, a, b);
    case CODE_REM:
      return binary (is_signed ? OP_REM : OP_REMU, a, b);
    case CODE_AND:
      return binary (OP_AND, a, b);
    case CODE_OR:
      return binary (OP_OR, a, b);
    case CODE_XOR:
      return binary (OP_XOR, a, b);
    case CODE_NOT:
      return with_constant (OP_XOR, a, is_signed ? -1 : (int64_t)low_mask (bits));
    case CODE_NEG:
      return negate (a);
    case CODE_ABS:
      return is_signed ? unary (OP_ABS, a) : a;
    case CODE_MIN:
      return binary (is_signed ? OP_SMIN : OP_UMIN, a, b);
    case CODE_MAX:
      return binary (is_signed ? OP_SMAX : OP_UMAX, a, b);
    case CODE_SHL:
      return binary (OP_SHL, a, b);
    case CODE_SHR:
      return binary (is_signed ? OP_SAR : OP_SHR, a, b);
    case CODE_ROTL:
    case CODE_ROTR:
      if (!is_power_of_two (bits))
        refuse (REASON_UNSUPPORTED, "a rotation of a bit-field");
      return rotate_left (a, with_constant (OP_AND, code == CODE_ROTL ? b : negate (b), bits - 1),
                          bits);
    case CODE_EQ:
      return relate (OP_EQ, a, b);
    case CODE_NE:
      return relate (OP_NE, a, b);
    case CODE_LT:
      return relate (less, a, b);
    case CODE_GT:
      return relate (less, b, a);
    case CODE_GE:
      return relate (inverse_comparison (less), a, b);
    case CODE_LE:
      return relate (inverse_comparison (less), b, a);
    case CODE_CLZ:
      return of_width (OP_CLZ, bits, a, constant (bits));
    case CODE_CTZ:
      return of_width (OP_CTZ, bits, a, constant (bits));
    case CODE_CLRSB:
      return of_width (OP_CLRSB, bits, a, NULL);
    case CODE_POPCOUNT:
      return of_width (OP_CTPOP, bits, a, NULL);
    case CODE_PARITY:
      return parity (a, bits);
    case CODE_FFS:
      return with_constant (OP_ADD, of_width (OP_CTZ, bits, a, constant (-1)), 1);
    case CODE_BSWAP:
      return of_width (OP_BSWAP, bits, a, NULL);
    default:
      abort ();
    }
}

struct value *
compute (const struct statement *statement, struct value **inputs)
{
  const struct type to = statement->result.type, from = statement->operands[0].type;

  switch (statement->code)
    {
    case CODE_CONVERT:
      return convert (inputs[0], from, to);
    case CODE_SELECT:
      return merge_values (with_constant (OP_NE, inputs[0], 0), inputs[1], inputs[2]);
    case CODE_ADD_OVERFLOWS:
    case CODE_SUB_OVERFLOWS:
    case CODE_MUL_OVERFLOWS:
      return convert (overflows (statement, inputs), (struct type){ .bits = 1 }, to);
    default:
      if (from.bits > 64 || to.bits > 64)
        return compute_wide (statement, inputs);
      if (statement->operand_count > 1)
        inputs[1] = inputs[1]->op == OP_PAIR ? inputs[1]->in[0] : inputs[1];
      return wrap (compute_unwrapped (statement->code, from, inputs[0],
                                      statement->operand_count > 1 ? inputs[1] : NULL),
                   to.bits, to.is_signed);
    }
}
