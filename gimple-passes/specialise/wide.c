/* 128-bit arithmetic on pairs of numbers, and the overflow builtins, which need it.  */

#include "gimple-passes/specialise/run.h"

#define LOW(PAIR) ((PAIR)->in[0])
#define HIGH(PAIR) ((PAIR)->in[1])

static const struct type wide_type = { .bits = 128, .is_signed = true };

struct value *
pair (struct value *low, struct value *high)
{
  return intern (&(struct value){ .op = OP_PAIR, .in = { low, high } });
}

static bool
is_sign_extended (const struct value *a)
{
  return HIGH (a) == with_constant (OP_SAR, LOW (a), 63);
}

/* A sum or product that cannot leave 64 bits needs no high half of its own.  */
static struct value *
within_64_bits (enum op op, const struct value *a, const struct value *b)
{
  const unsigned x = signed_bits (LOW (a)->range), y = signed_bits (LOW (b)->range);

  if ((op == OP_MUL ? x + y > 64 : x == 64 || y == 64) || !is_sign_extended (a)
      || !is_sign_extended (b))
    return NULL;
  return convert (binary (op, LOW (a), LOW (b)), (struct type){ .bits = 64, .is_signed = true },
                  wide_type);
}

static struct value *
add_or_subtract (enum op op, const struct value *a, const struct value *b)
{
  struct value *narrow = within_64_bits (op, a, b);
  if (narrow)
    return narrow;

  struct value *low = binary (op, LOW (a), LOW (b));
  struct value *carry
      = op == OP_ADD ? binary (OP_LTU, low, LOW (a)) : binary (OP_LTU, LOW (a), LOW (b));
  return pair (low, binary (op, binary (op, HIGH (a), HIGH (b)), carry));
}

static struct value *
multiply (const struct value *a, const struct value *b)
{
  struct value *narrow = within_64_bits (OP_MUL, a, b);
  if (narrow)
    return narrow;

  struct value *low = binary (OP_MUL, LOW (a), LOW (b));
  if (is_sign_extended (a) && is_sign_extended (b))
    return pair (low, binary (OP_MULH, LOW (a), LOW (b)));

  struct value *high = binary (OP_MULHU, LOW (a), LOW (b));
  high = binary (OP_ADD, high, binary (OP_MUL, LOW (a), HIGH (b)));
  return pair (low, binary (OP_ADD, high, binary (OP_MUL, HIGH (a), LOW (b))));
}

/* Shifting by 1 and then by 63 - N moves the bits that cross halves, and none if N is 0.  */
static struct value *
shift (enum op op, const struct value *a, struct value *count)
{
  const bool is_left = op == OP_SHL;
  struct value *n = with_constant (OP_AND, count, 63), *crosses = extract (count, 6, 1, false);
  struct value *source = is_left ? LOW (a) : HIGH (a), *target = is_left ? HIGH (a) : LOW (a);
  const enum op along = is_left ? OP_SHL : OP_SHR, against = is_left ? OP_SHR : OP_SHL;

  struct value *moved
      = binary (against, with_constant (against, source, 1), with_constant (OP_XOR, n, 63));
  struct value *near = binary (op, source, n),
               *far = binary (OP_OR, binary (along, target, n), moved);
  struct value *vacated
      = choose (crosses, op == OP_SAR ? with_constant (OP_SAR, source, 63) : constant (0), near);
  struct value *filled = choose (crosses, near, far);
  return is_left ? pair (vacated, filled) : pair (filled, vacated);
}

static struct value *
differ (const struct value *a, const struct value *b)
{
  struct value *low = binary (OP_NE, LOW (a), LOW (b));

  return binary (OP_OR, low, binary (OP_NE, HIGH (a), HIGH (b)));
}

static struct value *
less (const struct value *a, const struct value *b, bool is_signed)
{
  if (is_signed && is_constant (LOW (b)) && equals (LOW (b), 0))
    return binary (OP_LT, HIGH (a), HIGH (b));

  struct value *by_low = binary (OP_LTU, LOW (a), LOW (b)),
               *by_high = binary (is_signed ? OP_LT : OP_LTU, HIGH (a), HIGH (b));
  return choose (binary (OP_EQ, HIGH (a), HIGH (b)), by_low, by_high);
}

static struct value *
halfwise (enum op op, const struct value *a, const struct value *b)
{
  struct value *low = binary (op, LOW (a), LOW (b));

  return pair (low, binary (op, HIGH (a), HIGH (b)));
}

struct value *
compute_wide (const struct statement *statement, struct value **inputs)
{
  const enum code code = statement->code;
  const bool is_signed = statement->operands[0].type.is_signed;
  struct value *zero = pair (constant (0), constant (0));
  struct value *a = convert (inputs[0], statement->operands[0].type, wide_type);
  struct value *b = statement->operand_count > 1
                        ? convert (inputs[1], statement->operands[1].type, wide_type)
                        : zero;

  switch (code)
    {
    case CODE_ADD:
      return convert (add_or_subtract (OP_ADD, a, b), wide_type, statement->result.type);
    case CODE_SUB:
      return convert (add_or_subtract (OP_SUB, a, b), wide_type, statement->result.type);
    case CODE_MUL:
      return convert (multiply (a, b), wide_type, statement->result.type);
    case CODE_NEG:
      return add_or_subtract (OP_SUB, zero, a);
    case CODE_ABS:
      return merge_values (less (a, zero, true), add_or_subtract (OP_SUB, zero, a), a);
    case CODE_AND:
      return halfwise (OP_AND, a, b);
    case CODE_OR:
      return halfwise (OP_OR, a, b);
    case CODE_XOR:
      return halfwise (OP_XOR, a, b);
    case CODE_NOT:
      return halfwise (OP_XOR, a, pair (constant (-1), constant (-1)));
    case CODE_SHL:
      return shift (OP_SHL, a, LOW (b));
    case CODE_SHR:
      return shift (is_signed ? OP_SAR : OP_SHR, a, LOW (b));
    case CODE_EQ:
      return logical_not (differ (a, b));
    case CODE_NE:
      return differ (a, b);
    case CODE_LT:
      return less (a, b, is_signed);
    case CODE_GT:
      return less (b, a, is_signed);
    case CODE_GE:
      return logical_not (less (a, b, is_signed));
    case CODE_LE:
      return logical_not (less (b, a, is_signed));
    case CODE_MIN:
      return merge_values (less (a, b, is_signed), a, b);
    case CODE_MAX:
      return merge_values (less (a, b, is_signed), b, a);
    case CODE_BSWAP:
      {
        struct value *low = of_width (OP_BSWAP, 64, HIGH (a), NULL);
        return pair (low, of_width (OP_BSWAP, 64, LOW (a), NULL));
      }
    default:
      refuse (REASON_UNSUPPORTED, "a 128-bit division or rotation");
    }
}

/* With one 64-bit type throughout, the sign bits or a carry tell.  */
static struct value *
overflows_64 (enum op op, struct value *a, struct value *b, bool is_signed)
{
  struct value *result = binary (op, a, b);

  if (!is_signed)
    return op == OP_ADD ? binary (OP_LTU, result, a) : binary (OP_LTU, a, b);

  struct value *changed = binary (OP_XOR, result, a);
  return with_constant (OP_LT,
                        binary (OP_AND, changed, binary (OP_XOR, op == OP_ADD ? result : a, b)), 0);
}

struct value *
overflows (const struct statement *statement, struct value **inputs)
{
  const struct type x = statement->operands[0].type, y = statement->operands[1].type,
                    to = statement->operands[2].type;
  const enum op op = statement->code == CODE_ADD_OVERFLOWS   ? OP_ADD
                     : statement->code == CODE_SUB_OVERFLOWS ? OP_SUB
                                                             : OP_MUL;

  if (x.bits > 64 || y.bits > 64 || to.bits > 64)
    refuse (REASON_UNSUPPORTED, "a 128-bit overflow check");
  if (op != OP_MUL && x.bits == 64 && y.bits == 64 && to.bits == 64 && x.is_signed == to.is_signed
      && y.is_signed == to.is_signed)
    return overflows_64 (op, inputs[0], inputs[1], to.is_signed);

  struct value *a = convert (inputs[0], x, wide_type), *b = convert (inputs[1], y, wide_type);
  struct value *exact = op == OP_MUL ? multiply (a, b) : add_or_subtract (op, a, b);
  struct value *kept = convert (exact, wide_type, to);
  if (is_sign_extended (exact) && (to.is_signed || to.bits < 64))
    return binary (OP_NE, kept, LOW (exact));
  return differ (exact, convert (kept, to, wide_type));
}
