/* Symbols, the contents of constant tables, and the layout of the CPU state.  */

#include "gimple-passes/read/read.h"

namespace h2t
{
struct unit unit;

const char *
name_of (const_tree declaration)
{
  return DECL_NAME (declaration) ? arena_printf ("%s", IDENTIFIER_POINTER (DECL_NAME (declaration)))
                                 : nullptr;
}

const char *
link_name_of (tree declaration)
{
  const char *name = IDENTIFIER_POINTER (DECL_ASSEMBLER_NAME (declaration));

  return arena_printf ("%s", name + (*name == '*'));
}

static bool
is_structure (const_tree type, const char *name)
{
  return TREE_CODE (type) == RECORD_TYPE
         && (strcmp (type_name (type), name) == 0
             || (TYPE_IDENTIFIER (type) && id_equal (TYPE_IDENTIFIER (type), name)));
}

bool
is_cpu_state (const_tree type)
{
  return is_structure (type, state_type_name);
}

bool
is_table_of_hooks (const_tree type)
{
  return is_structure (type, "TCGCPUOps");
}

static bool
encode_address (symbol *table, uint8_t *bytes, int64_t offset, tree value)
{
  poly_int64 addend;

  STRIP_NOPS (value);
  if (TREE_CODE (value) == INTEGER_CST)
    return native_encode_expr (value, bytes + offset, (int)(table->size - offset)) != 0;
  if (TREE_CODE (value) != ADDR_EXPR)
    return false;
  tree base = get_addr_base_and_unit_offset (TREE_OPERAND (value, 0), &addend);
  if (!base || !(DECL_P (base) || TREE_CODE (base) == STRING_CST))
    return false;
  PUSH (table->relocations, relocation{ offset, addend.to_constant (), symbol_for (base) });
  return true;
}

/* GCC encodes all but addresses, so descend only as far as those.  */
static bool
encode (symbol *table, uint8_t *bytes, int64_t offset, tree value)
{
  const int64_t size = int_size_in_bytes (TREE_TYPE (value));

  if (size < 0 || offset + size > table->size)
    return false;
  if (size == 0 || native_encode_initializer (value, bytes + offset, (int)size) == size)
    return true;
  if (TREE_CODE (value) != CONSTRUCTOR)
    return encode_address (table, bytes, offset, value);

  unsigned i;
  tree index, element;
  memset (bytes + offset, 0, size);
  FOR_EACH_CONSTRUCTOR_ELT (CONSTRUCTOR_ELTS (value), i, index, element)
    {
      int64_t position;
      if (index && TREE_CODE (index) == FIELD_DECL && !DECL_BIT_FIELD (index))
        position = int_byte_position (index);
      else if (index && tree_fits_shwi_p (index))
        position = tree_to_shwi (index) * int_size_in_bytes (TREE_TYPE (TREE_TYPE (value)));
      else
        return false;
      if (!encode (table, bytes, offset + position, element))
        return false;
    }
  return true;
}

static void
read_contents (symbol *table, tree initial)
{
  if (table->size == 0 || table->size > MAX_TABLE_BYTES)
    return;
  uint8_t *bytes = NEW_ARRAY (uint8_t, table->size);
  if (!initial || encode (table, bytes, 0, initial))
    table->bytes = bytes;
}

static void
read_variable (symbol *table, tree variable)
{
  if (DECL_SIZE_UNIT (variable) && tree_fits_shwi_p (DECL_SIZE_UNIT (variable)))
    table->size = tree_to_shwi (DECL_SIZE_UNIT (variable));
  if (DECL_THREAD_LOCAL_P (variable) || (DECL_WEAK (variable) && !DECL_COMDAT (variable)))
    return;
  table->is_constant = TREE_READONLY (variable) && !TREE_THIS_VOLATILE (variable);
  /* A renamed symbol cannot be declared again by its C name.  */
  table->is_public = table->link_name && strcmp (table->link_name, table->name) == 0;

  /* A constant alias may stand for a variable that is set once, at start-up.  */
  if (!table->is_constant || lookup_attribute ("alias", DECL_ATTRIBUTES (variable)))
    return;
  tree initial = ctor_for_folding (variable);
  if (initial != error_mark_node)
    read_contents (table, initial);
}

static symbol *
new_symbol ()
{
  symbol *added = NEW (symbol);

  added->id = unit.symbols.count;
  added->unit = &unit;
  PUSH (unit.symbols, added);
  return added;
}

void
read_hooks (tree table, const char *link_name)
{
  const symbol *contents = symbol_for (table);
  symbol *hooks = new_symbol ();

  hooks->name = hooks->link_name = link_name;
  hooks->is_constant = hooks->is_public = hooks->holds_hooks = true;
  hooks->size = contents->size;
  hooks->relocations = contents->relocations;
}

symbol *
symbol_for (tree declaration)
{
  static hash_map<int_hash<unsigned, 0, 1>, symbol *> known;

  /* C++ gives a constructor several names.  */
  cgraph_node *node
      = TREE_CODE (declaration) == FUNCTION_DECL ? cgraph_node::get (declaration) : nullptr;
  if (node && node->cpp_implicit_alias && node->analyzed)
    return symbol_for (node->get_alias_target ()->decl);

  const bool is_string = TREE_CODE (declaration) == STRING_CST;
  if (!is_string)
    if (symbol **found = known.get (DECL_UID (declaration) + 2))
      return *found;

  symbol *added = new_symbol ();
  if (is_string)
    {
      added->name = "string";
      added->is_constant = true;
      added->size = TREE_STRING_LENGTH (declaration);
      added->bytes = (const uint8_t *)arena_copy (TREE_STRING_POINTER (declaration), added->size);
      return added;
    }

  known.put (DECL_UID (declaration) + 2, added);
  added->name = DECL_NAME (declaration) ? name_of (declaration) : "table";
  added->link_name = TREE_PUBLIC (declaration) ? link_name_of (declaration) : nullptr;
  if (VAR_P (declaration))
    read_variable (added, declaration);
  else if (TREE_CODE (declaration) == FUNCTION_DECL)
    added->declaration = read_declaration (declaration);
  return added;
}

void
read_layout (tree type, field *layout)
{
  layout->size = MAX (int_size_in_bytes (type), 0);
  layout->is_bool = TREE_CODE (type) == BOOLEAN_TYPE;
  layout->is_array = TREE_CODE (type) == ARRAY_TYPE;
  if (TREE_CODE (type) == RECORD_TYPE)
    layout->type = arena_printf ("%s", type_name (type));
  if (layout->is_array)
    {
      field element = {};
      read_layout (TREE_TYPE (type), &element);
      PUSH (layout->members, element);
    }
  else if (RECORD_OR_UNION_TYPE_P (type))
    for (tree declaration = TYPE_FIELDS (type); declaration; declaration = DECL_CHAIN (declaration))
      if (TREE_CODE (declaration) == FIELD_DECL)
        {
          /* A bit-field stands for the bytes that it shares with its neighbours.  */
          tree bytes
              = DECL_BIT_FIELD_TYPE (declaration) && DECL_BIT_FIELD_REPRESENTATIVE (declaration)
                    ? DECL_BIT_FIELD_REPRESENTATIVE (declaration)
                    : declaration;
          field member = {};
          member.name = name_of (declaration);
          member.offset = int_byte_position (bytes);
          member.is_in_cpu_header
              = !DECL_BIT_FIELD_TYPE (declaration) && DECL_SOURCE_FILE (declaration)
                && strcmp (lbasename (DECL_SOURCE_FILE (declaration)), "cpu.h") == 0;
          read_layout (TREE_TYPE (bytes), &member);
          member.is_bool &= !DECL_BIT_FIELD_TYPE (declaration);
          PUSH (layout->members, member);
        }
}
}
