/* Comparisons of the host's floating-point numbers, as integer operations on their bits.  Only
   numbers that come straight from memory are followed: all else that makes one is refused.  */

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

operand
reader::float_bits (tree number)
{
  if (TREE_CODE (number) != SSA_NAME || !is_float_load (SSA_NAME_DEF_STMT (number)))
    return unsupported (REASON_FLOATING_POINT, nullptr);

  operand bits = ssa_register (number);
  bits.type = bits_type (TREE_TYPE (number));
  return bits;
}

bool
reader::read_float_load (gassign *assignment)
{
  if (!is_float_load (assignment))
    return false;

  const operand target = float_bits (gimple_assign_lhs (assignment));
  const operand inputs[]
      = { locate (gimple_assign_rhs1 (assignment)).address, constant (target.type.bits / 8) };
  emit_to (target, CODE_LOAD, inputs, ARRAY_SIZE (inputs));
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
