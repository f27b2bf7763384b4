/* Calls: GCC's builtins and internal functions become statements of their own.  */

#include "gimple-passes/read/reader.h"

namespace h2t
{
void
reader::set_result (gcall *call, operand result)
{
  if (gimple_call_lhs (call))
    assign (gimple_call_lhs (call), result);
}

void
reader::read_overflow (gcall *call, code wrapping, code overflows)
{
  tree result = gimple_call_lhs (call);

  if (!result)
    return;
  if (TREE_CODE (result) != SSA_NAME || !ssa_register (result).type.bits)
    {
      unsupported_type (TREE_TYPE (result));
      return;
    }
  const operand real = ssa_register (result);
  const operand operands[] = { value (gimple_call_arg (call, 0)), value (gimple_call_arg (call, 1)),
                               constant (0, real.type) };
  emit_to (real, wrapping, operands, 2);
  emit_to (ssa_register (result, true), overflows, operands, 3);
}

void
reader::read_internal_call (gcall *call)
{
  tree result = gimple_call_lhs (call);

  switch (gimple_call_internal_fn (call))
    {
    case IFN_ADD_OVERFLOW:
      return read_overflow (call, CODE_ADD, CODE_ADD_OVERFLOWS);
    case IFN_SUB_OVERFLOW:
      return read_overflow (call, CODE_SUB, CODE_SUB_OVERFLOWS);
    case IFN_MUL_OVERFLOW:
      return read_overflow (call, CODE_MUL, CODE_MUL_OVERFLOWS);
    case IFN_ASAN_MARK:
    case IFN_ASAN_POISON:
    case IFN_TSAN_FUNC_EXIT:
    case IFN_UBSAN_BOUNDS:
      return set_result (call, constant (0));
    default:
      if (!is_deferred_init (call))
        unsupported (REASON_UNSUPPORTED,
                     arena_printf ("GCC's internal function %s",
                                   internal_fn_name (gimple_call_internal_fn (call))));
      else if (result && !is_gimple_reg (result))
        clear (result);
      else if (result && type_of (TREE_TYPE (result)).bits)
        assign (result, constant (0));
    }
}

static bool
find_bit_operation (built_in_function builtin, code *what)
{
  switch (builtin)
    {
#define CASE_WIDTHS(NAME)                                                                          \
  case NAME:                                                                                       \
  case NAME##L:                                                                                    \
  case NAME##LL
      CASE_WIDTHS (BUILT_IN_CLZ) : *what = CODE_CLZ;
      return true;
      CASE_WIDTHS (BUILT_IN_CTZ) : *what = CODE_CTZ;
      return true;
      CASE_WIDTHS (BUILT_IN_CLRSB) : *what = CODE_CLRSB;
      return true;
      CASE_WIDTHS (BUILT_IN_POPCOUNT) : *what = CODE_POPCOUNT;
      return true;
      CASE_WIDTHS (BUILT_IN_PARITY) : *what = CODE_PARITY;
      return true;
      CASE_WIDTHS (BUILT_IN_FFS) : *what = CODE_FFS;
      return true;
#undef CASE_WIDTHS
    case BUILT_IN_ABS:
    case BUILT_IN_LABS:
    case BUILT_IN_LLABS:
      *what = CODE_ABS;
      return true;
    case BUILT_IN_BSWAP16:
    case BUILT_IN_BSWAP32:
    case BUILT_IN_BSWAP64:
    case BUILT_IN_BSWAP128:
      *what = CODE_BSWAP;
      return true;
    default:
      return false;
    }
}

/* GCC gives an atomic load's result as an integer, which C then converts back.  */
static bool
loads_pointer (gcall *call)
{
  tree result = gimple_call_lhs (call);
  use_operand_p use;
  gimple *user;

  return result && TREE_CODE (result) == SSA_NAME && single_imm_use (result, &use, &user)
         && is_gimple_assign (user) && POINTER_TYPE_P (TREE_TYPE (gimple_assign_lhs (user)));
}

bool
reader::read_builtin (gcall *call)
{
  tree callee = gimple_call_fndecl (call);
  const built_in_function builtin = DECL_FUNCTION_CODE (callee);
  const type returned = type_of (gimple_call_return_type (call));
  const auto argument = [&] (unsigned i) { return value (gimple_call_arg (call, i)); };
  code what = CODE_COPY;
  operand result;

  switch (builtin)
    {
    case BUILT_IN_MEMSET:
    case BUILT_IN_MEMSET_CHK:
      what = CODE_FILL;
      gcc_fallthrough ();
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMCPY_CHK:
    case BUILT_IN_MEMMOVE:
    case BUILT_IN_MEMMOVE_CHK:
      result = argument (0);
      emit (what, NO_TYPE, { result, argument (1), argument (2) });
      break;
    case BUILT_IN_EXPECT:
    case BUILT_IN_EXPECT_WITH_PROBABILITY:
      result = emit (CODE_EXPECT, returned, { argument (0), argument (1) });
      break;
    case BUILT_IN_ASSUME_ALIGNED:
    case BUILT_IN_EXTRACT_RETURN_ADDR:
      result = argument (0);
      break;
    case BUILT_IN_RETURN_ADDRESS:
      if (!integer_zerop (gimple_call_arg (call, 0)))
        return false;
      result = emit (CODE_RETURN_ADDRESS, returned, {});
      break;
    case BUILT_IN_CONSTANT_P:
      result = type_of (TREE_TYPE (gimple_call_arg (call, 0))).bits
                   ? emit (CODE_IS_CONSTANT, returned, { argument (0) })
                   : constant (0);
      break;
    case BUILT_IN_ATOMIC_LOAD_1:
    case BUILT_IN_ATOMIC_LOAD_2:
    case BUILT_IN_ATOMIC_LOAD_4:
    case BUILT_IN_ATOMIC_LOAD_8:
      /* Any aligned load of the host's is a relaxed atomic one.  */
      result
          = integer_zerop (gimple_call_arg (call, 1))
                ? emit (CODE_LOAD,
                        type{ returned.bits, false, returned.bits == 64 && loads_pointer (call) },
                        { argument (0), constant (returned.bits / 8) })
                : unsupported (REASON_VOLATILE, nullptr);
      break;
    case BUILT_IN_PREFETCH:
      result = constant (0);
      break;
    /* "Not known" is always a right answer.  */
    case BUILT_IN_OBJECT_SIZE:
      result = constant (TREE_INT_CST_LOW (gimple_call_arg (call, 1)) < 2 ? -1 : 0);
      break;
    default:
      if (builtin > BEGIN_SANITIZER_BUILTINS && builtin < END_SANITIZER_BUILTINS)
        result = constant (0);
      else if (DECL_NAME (callee)
               && (!strncmp (IDENTIFIER_POINTER (DECL_NAME (callee)), "__atomic_",
                             strlen ("__atomic_"))))
        result = unsupported (REASON_VOLATILE, nullptr);
      else if (find_bit_operation (builtin, &what))
        result = emit (
            what, returned,
            { emit (CODE_CONVERT, type_of (TREE_VALUE (TYPE_ARG_TYPES (TREE_TYPE (callee)))),
                    { argument (0) }) });
      else
        return false;
    }
  set_result (call, result);
  return true;
}

void
reader::read_call (gcall *call)
{
  if (gimple_call_internal_p (call))
    return read_internal_call (call);
  if (gimple_call_builtin_p (call, BUILT_IN_NORMAL) && read_builtin (call))
    return;
  if (gimple_call_chain (call))
    unsupported (REASON_UNSUPPORTED, "a nested function");

  tree result = gimple_call_lhs (call);
  const bool returns_aggregate = result && AGGREGATE_TYPE_P (TREE_TYPE (result));
  auto_vec<operand> operands;
  operands.safe_push (value (gimple_call_fn (call)));
  operands.safe_push (returns_aggregate ? locate (result).address : operand{});
  for (unsigned i = 0; i < gimple_call_num_args (call); i++)
    {
      tree argument = gimple_call_arg (call, i);
      operands.safe_push (AGGREGATE_TYPE_P (TREE_TYPE (argument)) ? locate (argument).address
                                                                  : value (argument));
    }

  const type returned = result ? type_of (TREE_TYPE (result)) : NO_TYPE;
  const operand made = emit_to (returned.bits ? new_register (returned) : operand{}, CODE_CALL,
                                operands.address (), operands.length ());
  if (!returns_aggregate)
    set_result (call, made);
}
}
