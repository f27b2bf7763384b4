/* Operands, and chains of COMPONENT_REF, ARRAY_REF and MEM_REF as address arithmetic.  */

#include "gimple-passes/read/reader.h"

namespace h2t
{
type
type_of (const_tree gcc_type)
{
  if (!INTEGRAL_TYPE_P (gcc_type) && !POINTER_TYPE_P (gcc_type))
    return NO_TYPE;
  const unsigned bits = TYPE_PRECISION (gcc_type);
  return bits <= 64 || bits == 128
             ? type{ (uint8_t)bits, !TYPE_UNSIGNED (gcc_type), POINTER_TYPE_P (gcc_type) }
             : NO_TYPE;
}

static operand
make_operand (operand_kind kind, type of, unsigned index)
{
  operand made = {};
  made.kind = kind;
  made.type = of;
  made.index = index;
  return made;
}

operand
constant (int64_t number, type of)
{
  operand made = make_operand (OPERAND_CONSTANT, of, 0);
  made.constant[0] = number;
  return made;
}

operand
reader::new_register (type of, const char *name)
{
  PUSH (copy->registers, reg{ name, -1 });
  return make_operand (OPERAND_REGISTER, of, copy->registers.count - 1);
}

/* A complex number, which the overflow builtins return, is two registers.  */
operand
reader::ssa_register (tree name, bool imaginary)
{
  const_tree gcc_type = TREE_TYPE (name), variable = SSA_NAME_VAR (name);
  const type of = type_of (TREE_CODE (gcc_type) == COMPLEX_TYPE ? TREE_TYPE (gcc_type) : gcc_type);
  unsigned &known = registers[2 * SSA_NAME_VERSION (name) + imaginary];

  if (!known)
    known = 1
            + new_register (of,
                            variable && !DECL_ARTIFICIAL (variable) ? name_of (variable) : nullptr)
                  .index;
  return make_operand (OPERAND_REGISTER, of, known - 1);
}

operand
reader::emit_to (operand result, code what, const operand *operands, unsigned count)
{
  statement added = {};
  added.code = what;
  added.result = result;
  added.operand_count = count;
  added.operands = (operand *)arena_copy (operands, count * sizeof *operands);
  added.location = location;
  PUSH (current->statements, added);
  return result;
}

operand
reader::emit (code what, type of, std::initializer_list<operand> operands)
{
  return emit_to (of.bits ? new_register (of) : operand{}, what, operands.begin (),
                  operands.size ());
}

/* This matters only if a helper reaches it, and then nothing after it runs.  */
operand
reader::unsupported (reason why, const char *detail)
{
  emit (CODE_UNSUPPORTED, NO_TYPE, {});
  statement &added = current->statements.items[current->statements.count - 1];
  added.reason = why;
  added.detail = detail;
  return constant (0);
}

operand
reader::unsupported_type (const_tree gcc_type)
{
  if (FLOAT_TYPE_P (gcc_type))
    return unsupported (REASON_FLOATING_POINT, nullptr);
  return unsupported (REASON_UNSUPPORTED, VECTOR_TYPE_P (gcc_type)
                                              ? "a host vector type"
                                              : "a type that is not an integer");
}

operand
reader::local_address (tree declaration)
{
  bool known;
  unsigned &index = locals.get_or_insert (declaration, &known);

  if (!known)
    {
      index = copy->local_sizes.count;
      PUSH (copy->local_sizes, int_size_in_bytes (TREE_TYPE (declaration)));
    }
  return make_operand (OPERAND_LOCAL, ADDRESS_TYPE, index);
}

operand
reader::index_offset (tree reference)
{
  tree index = TREE_OPERAND (reference, 1), stride = array_ref_element_size (reference);

  if (!tree_fits_shwi_p (stride) || !integer_zerop (array_ref_low_bound (reference)))
    return unsupported (REASON_UNSUPPORTED, "a variable-length array");
  if (TREE_CODE (index) == INTEGER_CST)
    return constant ((int64_t)(TREE_INT_CST_LOW (index) * tree_to_shwi (stride)));

  const operand position = value (index);
  tree last = array_ref_up_bound (reference);
  if (last && tree_fits_shwi_p (last) && tree_to_shwi (last) > 0)
    emit (CODE_BOUND, NO_TYPE, { position, constant (tree_to_shwi (last) + 1) });
  return emit (CODE_MUL, OFFSET_TYPE, { position, constant (tree_to_shwi (stride)) });
}

reader::place
reader::locate (tree reference)
{
  place found = {};
  int64_t bits = 0;
  operand offset = {};

  switch (TREE_CODE (reference))
    {
    case VAR_DECL:
    case PARM_DECL:
    case RESULT_DECL:
    case FUNCTION_DECL:
    case STRING_CST:
      if (TREE_CODE (reference) != STRING_CST && !is_global_var (reference)
          && TREE_CODE (reference) != FUNCTION_DECL)
        return { local_address (reference), 0, 0 };
      found.address = make_operand (OPERAND_SYMBOL, ADDRESS_TYPE, 0);
      found.address.symbol = symbol_for (reference);
      return found;

    case MEM_REF:
      found.address = value (TREE_OPERAND (reference, 0));
      offset = constant ((int64_t)TREE_INT_CST_LOW (TREE_OPERAND (reference, 1)));
      break;

    /* An empty class, as an argument.  */
    case CONSTRUCTOR:
      return { local_address (reference), 0, 0 };

    case VIEW_CONVERT_EXPR:
      return locate (TREE_OPERAND (reference, 0));

    case ARRAY_REF:
      found = locate (TREE_OPERAND (reference, 0));
      offset = index_offset (reference);
      break;

    case COMPONENT_REF:
      {
        tree member = TREE_OPERAND (reference, 1);
        if (!tree_fits_shwi_p (DECL_FIELD_OFFSET (member))
            || TYPE_REVERSE_STORAGE_ORDER (DECL_CONTEXT (member)))
          return { unsupported (REASON_UNSUPPORTED,
                                "a structure of variable size or reversed byte order"),
                   0, 0 };
        found = locate (TREE_OPERAND (reference, 0));
        bits = int_bit_position (member);
        found.field_bits = DECL_BIT_FIELD_TYPE (member) ? tree_to_uhwi (DECL_SIZE (member)) : 0;
        break;
      }

    case BIT_FIELD_REF:
      found = locate (TREE_OPERAND (reference, 0));
      found.field_bits = tree_to_uhwi (TREE_OPERAND (reference, 1));
      bits = tree_to_shwi (TREE_OPERAND (reference, 2));
      break;

    default:
      return { unsupported (REASON_UNSUPPORTED, "an object that has no plain address"), 0, 0 };
    }

  if (offset.kind == OPERAND_NONE)
    {
      offset = constant (bits / 8);
      found.first_bit = bits % 8;
    }
  if (found.first_bit + found.field_bits > 64)
    unsupported (REASON_UNSUPPORTED, "a bit-field that spans more than eight bytes");
  if (offset.kind != OPERAND_CONSTANT || offset.constant[0] != 0)
    found.address = emit (CODE_ADD, ADDRESS_TYPE, { found.address, offset });
  return found;
}

static bool
is_shared (const_tree reference)
{
  return TREE_THIS_VOLATILE (reference) || TYPE_ATOMIC (TREE_TYPE (reference));
}

static bool
is_hook (const_tree reference)
{
  return TREE_CODE (reference) == COMPONENT_REF && FUNCTION_POINTER_TYPE_P (TREE_TYPE (reference))
         && is_table_of_hooks (DECL_CONTEXT (TREE_OPERAND (reference, 1)));
}

operand
reader::load (tree reference)
{
  const type of = type_of (TREE_TYPE (reference));

  if (is_shared (reference))
    return unsupported (REASON_VOLATILE, nullptr);
  const place from = locate (reference);
  if (!from.field_bits && TREE_CODE (TREE_TYPE (reference)) == BOOLEAN_TYPE)
    return emit (CODE_NE, of,
                 { emit (CODE_LOAD, ADDRESS_TYPE,
                         { from.address, constant (int_size_in_bytes (TREE_TYPE (reference))) }),
                   constant (0) });
  if (!from.field_bits)
    {
      const operand loaded = emit (
          CODE_LOAD, of, { from.address, constant (int_size_in_bytes (TREE_TYPE (reference))) });
      return is_hook (reference)
                 ? emit (CODE_HOOK, of,
                         { loaded, constant (int_byte_position (TREE_OPERAND (reference, 1))) })
                 : loaded;
    }

  const operand word
      = emit (CODE_LOAD, ADDRESS_TYPE,
              { from.address, constant (CEIL (from.first_bit + from.field_bits, 8)) });
  const operand field = emit (CODE_SHR, ADDRESS_TYPE, { word, constant (from.first_bit) });
  return emit (
      CODE_CONVERT, of,
      { emit (CODE_CONVERT, type{ (uint8_t)from.field_bits, of.is_signed, false }, { field }) });
}

operand
reader::value (tree expression)
{
  const type of = type_of (TREE_TYPE (expression));

  if (!of.bits)
    return unsupported_type (TREE_TYPE (expression));
  switch (TREE_CODE (expression))
    {
    case SSA_NAME:
      /* Any value will do for one that was never set, and TCG must not read an unset temporary.  */
      if (SSA_NAME_IS_DEFAULT_DEF (expression) && VAR_P (SSA_NAME_VAR (expression)))
        return constant (0, of);
      return ssa_register (expression);

    case INTEGER_CST:
      {
        const widest_int number = wi::to_widest (expression);
        operand made = constant (number.elt (0), of);
        made.constant[1] = number.elt (1);
        return made;
      }

    case ADDR_EXPR:
      return locate (TREE_OPERAND (expression, 0)).address;

    case REALPART_EXPR:
    case IMAGPART_EXPR:
      if (TREE_CODE (TREE_OPERAND (expression, 0)) == SSA_NAME)
        return ssa_register (TREE_OPERAND (expression, 0), TREE_CODE (expression) == IMAGPART_EXPR);
      return load (expression);

    case VIEW_CONVERT_EXPR:
      if (is_gimple_val (TREE_OPERAND (expression, 0)))
        return emit (CODE_CONVERT, of, { value (TREE_OPERAND (expression, 0)) });
      return load (expression);

    default:
      return load (expression);
    }
}

void
reader::assign (tree target, operand from)
{
  if (!type_of (TREE_TYPE (target)).bits)
    unsupported_type (TREE_TYPE (target));
  else if (TREE_CODE (target) == SSA_NAME)
    emit_to (ssa_register (target), CODE_CONVERT, &from, 1);
  else if (is_shared (target))
    unsupported (REASON_VOLATILE, nullptr);
  else
    {
      const place to = locate (target);
      operand size = constant (int_size_in_bytes (TREE_TYPE (target)));
      if (to.field_bits && to.first_bit + to.field_bits <= 64)
        {
          const uint64_t mask = (UINT64_MAX >> (64 - to.field_bits)) << to.first_bit;
          size = constant (CEIL (to.first_bit + to.field_bits, 8));
          const operand old = emit (CODE_LOAD, ADDRESS_TYPE, { to.address, size });
          const operand kept = emit (CODE_AND, ADDRESS_TYPE, { old, constant ((int64_t)~mask) });
          const operand wide = emit (CODE_CONVERT, ADDRESS_TYPE, { from });
          const operand moved = emit (CODE_SHL, ADDRESS_TYPE, { wide, constant (to.first_bit) });
          from
              = emit (CODE_OR, ADDRESS_TYPE,
                      { kept, emit (CODE_AND, ADDRESS_TYPE, { moved, constant ((int64_t)mask) }) });
        }
      emit (CODE_STORE, NO_TYPE, { to.address, size, from });
    }
}
}
