/* The table that names the TCG global for each member of the CPU state.  Its fields are read by
   name.  */

#include "gimple-passes/read/read.h"

namespace h2t
{
/* A TREE_LIST of each structure's names so far, and its type.  */
static tree named_types;

const ggc_root_tab mapping_roots[]
    = { { &named_types, 1, sizeof (tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node },
        LAST_GGC_ROOT_TAB };

void
note_type_name (tree name, tree type)
{
  named_types = tree_cons (name, type, named_types);
}

static tree
find_type (const char *name)
{
  const char *last_word = strrchr (name, ' ');

  for (tree rest = named_types; rest; rest = TREE_CHAIN (rest))
    if (id_equal (TREE_PURPOSE (rest), last_word ? last_word + 1 : name)
        && COMPLETE_TYPE_P (TREE_VALUE (rest)))
      return TREE_VALUE (rest);
  return NULL_TREE;
}

static tree
plain_value (tree value)
{
  for (;;)
    {
      value = tree_strip_any_location_wrapper (value);
      STRIP_NOPS (value);
      if (TREE_CODE (value) == COMPOUND_LITERAL_EXPR)
        value = DECL_INITIAL (COMPOUND_LITERAL_EXPR_DECL (value));
      else if (TREE_CODE (value) == TARGET_EXPR)
        value = TARGET_EXPR_INITIAL (value);
      else
        return value;
    }
}

static tree
field_value (tree entry, const char *name)
{
  unsigned i;
  tree member, value;

  FOR_EACH_CONSTRUCTOR_ELT (CONSTRUCTOR_ELTS (entry), i, member, value)
    if (member && TREE_CODE (member) == FIELD_DECL && DECL_NAME (member)
        && id_equal (DECL_NAME (member), name))
      return plain_value (value);
  return integer_zero_node;
}

static const char *
text_field (tree entry, const char *name)
{
  const char *text = c_getstr (field_value (entry, name));

  return text ? arena_printf ("%s", text) : nullptr;
}

static int64_t
number_field (tree entry, const char *name)
{
  const_tree value = field_value (entry, name);

  return tree_fits_uhwi_p (value) && tree_to_uhwi (value) <= INT32_MAX ? tree_to_shwi (value) : -1;
}

/* Whether these bytes are one integer, perhaps wrapped in classes.  */
static bool
is_member (const field *layout, int64_t offset, int64_t size)
{
  if (layout->members.count == 0)
    return offset == 0 && size == layout->size;
  EACH (member, layout->members)
    {
      const int64_t within
          = layout->is_array && member->size ? offset % member->size : offset - member->offset;
      if (offset < layout->size && within >= 0 && within < member->size
          && is_member (member, within, size))
        return true;
    }
  return false;
}

static const char *
find_contradiction (const mapping *entry, tree type)
{
  field layout = {};
  unsigned within;

  if (!entry->variable || !is_plain_identifier (entry->variable))
    return "its tcg_var_name is not a C identifier";
  if (!type)
    return arena_printf ("no structure named '%s' is defined before it", entry->type);
  if (entry->offset < 0 || entry->stride < 0 || entry->count < 1 || entry->size > 8
      || exact_log2 (entry->size) < 0 || (entry->count > 1 && entry->stride < entry->size))
    return "it needs a constant offset, a size of 1, 2, 4 or 8, a stride of at least that, and a "
           "count";
  read_layout (type, &layout);
  for (int64_t i = 0, offset = entry->offset; i < entry->count; i++, offset += entry->stride)
    {
      if (!is_member (&layout, offset, entry->size))
        return arena_printf ("'%s' has no member of %d bytes at offset %d", entry->type,
                             (int)entry->size, (int)offset);
      EACH (earlier, unit.mappings)
        if (strcmp (earlier->type, entry->type) == 0
            && find_element (earlier, offset, &within) >= 0)
          return arena_printf ("'%s' already stands for offset %d", earlier->variable, (int)offset);
    }
  return nullptr;
}

void
read_mappings (tree table)
{
  tree entries = DECL_INITIAL (table) ? plain_value (DECL_INITIAL (table)) : NULL_TREE, value;
  unsigned i;

  if (!entries || TREE_CODE (entries) != CONSTRUCTOR || TREE_CODE (TREE_TYPE (table)) != ARRAY_TYPE)
    return;
  FOR_EACH_CONSTRUCTOR_VALUE (CONSTRUCTOR_ELTS (entries), i, value)
  {
    tree row = plain_value (value);
    if (TREE_CODE (row) != CONSTRUCTOR)
      {
        error_at (DECL_SOURCE_LOCATION (table), "entry %u of %qD is not a constant structure", i,
                  table);
        continue;
      }

    const char *type_text = text_field (row, "cpu_type_name");
    tree type = find_type (type_text ? type_text : state_type_name);
    const mapping entry = { text_field (row, "tcg_var_name"),
                            type && !is_cpu_state (type) ? arena_printf ("%s", type_name (type))
                            : type || !type_text         ? state_type_name
                                                         : type_text,
                            number_field (row, "cpu_var_base_offset"),
                            number_field (row, "cpu_var_size"),
                            number_field (row, "cpu_var_stride"),
                            number_field (row, "number_of_elements") };
    if (const char *problem = find_contradiction (&entry, type))
      error_at (DECL_SOURCE_LOCATION (table), "entry %u of %qD, for %qs: %s", i, table,
                entry.variable ? entry.variable : "", problem);
    else
      PUSH (unit.mappings, entry);
  }
}
}
