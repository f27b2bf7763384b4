/* Comparisons and widening of the host's floating-point numbers, as integer operations on their
   bits.  Only numbers that come from memory are followed: all else that makes one is refused.  */

#include "gimple-passes/read/reader.h"

namespace h2t
{
/* The integer type that holds a number of GCC_TYPE, if that is IEEE 754's binary32 or binary64.  */
static type
bits_type (const_tree gcc_type)
{
  const real_format *format
      = SCALAR_FLOAT_TYPE_P (gcc_type) ? REAL_MODE_FORMAT (TYPE_MODE (gcc_type)) : nullptr;

  return format && (format->ieee_bits == 32 || format->ieee_bits == 64)
             ? type{ (uint8_t)format->ieee_bits, true, false }
             : NO_TYPE;
}

static bool
is_float_load (const gimple *statement)
{
  return gimple_assign_load_p (statement) && !gimple_has_volatile_ops (statement)
         && TREE_CODE (gimple_assign_lhs (statement)) == SSA_NAME
         && bits_type (TREE_TYPE (gimple_assign_lhs (statement))).bits;
}

static bool
is_widening (const gimple *statement)
{
  return gimple_assign_cast_p (statement)
         && CONVERT_EXPR_CODE_P (gimple_assign_rhs_code (statement))
         && bits_type (TREE_TYPE (gimple_assign_lhs (statement))).bits == 64
         && bits_type (TREE_TYPE (gimple_assign_rhs1 (statement))).bits == 32
         && TREE_CODE (gimple_assign_lhs (statement)) == SSA_NAME;
}

operand
reader::float_bits (tree number)
{
  if (TREE_CODE (number) != SSA_NAME
      || !(is_float_load (SSA_NAME_DEF_STMT (number)) || is_widening (SSA_NAME_DEF_STMT (number))))
    return unsupported (REASON_FLOATING_POINT, nullptr);

  operand bits = ssa_register (number);
  bits.type = bits_type (TREE_TYPE (number));
  return bits;
}

/* A subnormal number becomes a normal one, and a NaN a quiet one.  */
operand
reader::widen_float (operand narrow)
{
  constexpr int64_t FRACTION = 23, WIDE_FRACTION = 52, MORE_BIAS = 1023 - 127,
                    INFINITE = INT64_C (0xff) << FRACTION,
                    WIDE_INFINITE = INT64_C (0x7ff) << WIDE_FRACTION,
                    QUIET = INT64_C (1) << (WIDE_FRACTION - 1);
  const auto of = [this] (code what, operand a, operand b)
    { return emit (what, what == CODE_LT ? BOOL_TYPE : OFFSET_TYPE, { a, b }); };
  const auto if_above = [&] (operand a, int64_t bound, operand result)
    {
      return emit (CODE_SELECT, OFFSET_TYPE,
                   { of (CODE_LT, constant (bound), a), result, constant (0) });
    };

  const operand bits = emit (CODE_CONVERT, OFFSET_TYPE, { narrow });
  const operand magnitude = of (CODE_AND, bits, constant (INT32_MAX));
  const operand zeros = emit (CODE_CLZ, OFFSET_TYPE, { magnitude });
  const operand shift = of (CODE_MAX, of (CODE_SUB, zeros, constant (63 - FRACTION)), constant (0));
  const operand finite = of (
      CODE_ADD, of (CODE_SHL, magnitude, of (CODE_ADD, shift, constant (WIDE_FRACTION - FRACTION))),
      of (CODE_SHL, of (CODE_SUB, constant (MORE_BIAS), shift), constant (WIDE_FRACTION)));
  const operand special = of (CODE_OR, if_above (magnitude, INFINITE - 1, constant (WIDE_INFINITE)),
                              if_above (magnitude, INFINITE, constant (QUIET)));
  return of (CODE_OR, of (CODE_OR, if_above (magnitude, 0, finite), special),
             of (CODE_AND, bits, constant (INT64_MIN)));
}

bool
reader::read_float_move (gassign *assignment)
{
  tree target = gimple_assign_lhs (assignment), source = gimple_assign_rhs1 (assignment);
  const operand bytes = constant (bits_type (TREE_TYPE (target)).bits / 8);

  if (is_float_load (assignment))
    {
      const operand inputs[] = { locate (source).address, bytes };
      emit_to (float_bits (target), CODE_LOAD, inputs, ARRAY_SIZE (inputs));
    }
  else if (is_widening (assignment))
    {
      const operand wide = widen_float (float_bits (source));
      emit_to (float_bits (target), CODE_CONVERT, &wide, 1);
    }
  else if (bytes.constant[0] && gimple_store_p (assignment)
           && !gimple_has_volatile_ops (assignment))
    emit (CODE_STORE, NO_TYPE, { locate (target).address, bytes, float_bits (source) });
  else
    return false;
  return true;
}

/* A number's magnitude, with its sign, orders as it does.  That makes the two zeros equal.  */
operand
reader::compare_floats (tree_code comparison, tree first, tree second)
{
  static const struct
  {
    tree_code from;
    code to;
    bool holds_if_unordered;
  } codes[] = {
    { EQ_EXPR, CODE_EQ, false },  { NE_EXPR, CODE_NE, true },    { LT_EXPR, CODE_LT, false },
    { LE_EXPR, CODE_LE, false },  { GT_EXPR, CODE_GT, false },   { GE_EXPR, CODE_GE, false },
    { UNEQ_EXPR, CODE_EQ, true }, { LTGT_EXPR, CODE_NE, false }, { UNLT_EXPR, CODE_LT, true },
    { UNLE_EXPR, CODE_LE, true }, { UNGT_EXPR, CODE_GT, true },  { UNGE_EXPR, CODE_GE, true },
  };
  const type of = bits_type (TREE_TYPE (first));

  if (!of.bits || !HONOR_NANS (TREE_TYPE (first)))
    return unsupported (REASON_FLOATING_POINT, nullptr);

  const int fraction_bits = REAL_MODE_FORMAT (TYPE_MODE (TREE_TYPE (first)))->p - 1;
  const int64_t most = INT64_MAX >> (64 - of.bits),
                infinity = most >> fraction_bits << fraction_bits;
  operand keys[2], is_number[2];
  for (unsigned i = 0; i < 2; i++)
    {
      const operand bits = float_bits (i ? second : first);
      const operand magnitude = emit (CODE_AND, of, { bits, constant (most, of) });
      is_number[i] = emit (CODE_LE, BOOL_TYPE, { magnitude, constant (infinity, of) });
      keys[i] = emit (CODE_SELECT, of,
                      { emit (CODE_LT, BOOL_TYPE, { bits, constant (0, of) }),
                        emit (CODE_NEG, of, { magnitude }), magnitude });
    }

  const operand are_ordered = emit (CODE_AND, BOOL_TYPE, { is_number[0], is_number[1] });
  const operand are_unordered = emit (CODE_NOT, BOOL_TYPE, { are_ordered });
  for (const auto &row : codes)
    if (row.from == comparison)
      return emit (row.holds_if_unordered ? CODE_OR : CODE_AND, BOOL_TYPE,
                   { row.holds_if_unordered ? are_unordered : are_ordered,
                     emit (row.to, BOOL_TYPE, { keys[0], keys[1] }) });
  return comparison == ORDERED_EXPR ? are_ordered : are_unordered;
}
}
