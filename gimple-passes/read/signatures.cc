/* What a function's declaration says: its parameters, its result and its annotations.  */

#include "gimple-passes/read/reader.h"

namespace h2t
{
static const char twin_prefix[] = "ann_";

/* What a dummy definition ann_NAME says of the bodiless NAME.  It may be dropped before it is
   read.  */
static LIST (struct function *) twins;

static unsigned
count_parameters (const_tree declaration)
{
  unsigned count = 0;

  for (const_tree rest = TYPE_ARG_TYPES (TREE_TYPE (declaration));
       rest && !VOID_TYPE_P (TREE_VALUE (rest)); rest = TREE_CHAIN (rest))
    count++;
  return count;
}

static const char *
annotation_text (tree arguments)
{
  tree text = tree_strip_any_location_wrapper (TREE_VALUE (arguments));

  STRIP_NOPS (text);
  text = TREE_CODE (text) == ADDR_EXPR ? TREE_OPERAND (text, 0) : text;
  return TREE_CODE (text) == STRING_CST ? TREE_STRING_POINTER (text) : "";
}

annotations
read_annotations (const_tree declaration)
{
  annotations found = {};

  for (tree a = lookup_attribute ("annotate", DECL_ATTRIBUTES (declaration)); a;
       a = lookup_attribute ("annotate", TREE_CHAIN (a)))
    parse_annotation (annotation_text (TREE_VALUE (a)), count_parameters (declaration), &found);
  return found;
}

tree
check_annotation (tree *node, tree, tree arguments, int, bool *)
{
  tree declaration = *node;
  struct function twin = {};

  if (TREE_CODE (declaration) != FUNCTION_DECL)
    return NULL_TREE;

  const char *text = annotation_text (arguments);
  const char *problem = parse_annotation (text, count_parameters (declaration), &twin.annotations);
  /* In an ordinary compile, another tool may be meant.  */
  if (problem && (is_for_target () || problem != unknown_annotation))
    warning_at (DECL_SOURCE_LOCATION (declaration), OPT_Wattributes, "annotation %qs ignored: %s",
                text, problem);

  /* Nothing need call it, and such a compile's object is of no use.  */
  if (twin.annotations.is_root && is_for_target ())
    TREE_USED (declaration) = DECL_PRESERVE_P (declaration) = true;
  twin.name = name_of (declaration);
  if (!problem && strncmp (twin.name, twin_prefix, strlen (twin_prefix)) == 0)
    PUSH (twins, (struct function *)arena_copy (&twin, sizeof twin));
  return NULL_TREE;
}

const char *
type_name (const_tree gcc_type)
{
  const_tree name = TYPE_IDENTIFIER (TYPE_MAIN_VARIANT (gcc_type));

  name = name && !IDENTIFIER_ANON_P (name) ? name : TYPE_IDENTIFIER (gcc_type);
  return name ? IDENTIFIER_POINTER (name) : "";
}

/* False if the type holds anything but a few integers.  */
static bool
add_members (parameter *to, const_tree gcc_type, int64_t offset, const char *name)
{
  if (INTEGRAL_TYPE_P (gcc_type) && TYPE_PRECISION (gcc_type) <= 64
      && to->members.count < MAX_MEMBERS)
    {
      PUSH (to->members, member{ name, offset, int_size_in_bytes (gcc_type), type_of (gcc_type) });
      return true;
    }
  if (TREE_CODE (gcc_type) != RECORD_TYPE || !COMPLETE_TYPE_P (gcc_type))
    return false;
  for (tree part = TYPE_FIELDS (gcc_type); part; part = DECL_CHAIN (part))
    if (TREE_CODE (part) == FIELD_DECL
        && (DECL_BIT_FIELD_TYPE (part)
            || !add_members (to, TREE_TYPE (part), offset + int_byte_position (part),
                             name ? name : name_of (part))))
      return false;
  return true;
}

static parameter
describe_parameter (const_tree gcc_type)
{
  const bool is_pointer = POINTER_TYPE_P (gcc_type);
  const_tree held = is_pointer ? TREE_TYPE (gcc_type) : gcc_type;
  parameter described = {};

  described.input.type = type_of (gcc_type);
  described.size = COMPLETE_TYPE_P (held) ? int_size_in_bytes (held) : 0;
  if (is_pointer)
    {
      described.kind = is_cpu_state (held) ? PARAMETER_ENV : PARAMETER_POINTER;
      described.pointee = arena_printf ("%s", type_name (held));
    }
  else if (!described.input.type.bits && !VOID_TYPE_P (gcc_type))
    described.kind = PARAMETER_OTHER;
  if (described.kind != PARAMETER_INTEGER && !add_members (&described, held, 0, nullptr))
    described.members.count = 0;
  return described;
}

struct function *
read_declaration (tree declaration)
{
  struct function *copy = NEW (struct function);
  const_tree gcc_type = TREE_TYPE (declaration);
  const_tree named = DECL_ARGUMENTS (declaration), rest = TYPE_ARG_TYPES (gcc_type);

  copy->name = DECL_NAME (declaration) ? name_of (declaration) : "";
  copy->link_name = TREE_PUBLIC (declaration) ? link_name_of (declaration) : copy->name;
  copy->location = DECL_SOURCE_LOCATION (declaration);
  copy->file = arena_printf ("%s", remap_debug_filename (DECL_SOURCE_FILE (declaration)));
  copy->line = DECL_SOURCE_LINE (declaration);
  copy->is_public = TREE_PUBLIC (declaration);
  copy->is_weak = DECL_WEAK (declaration) && !DECL_COMDAT (declaration);
  copy->is_inline = DECL_DECLARED_INLINE_P (declaration) || DECL_COMDAT (declaration);
  copy->is_always_inlined = lookup_attribute ("always_inline", DECL_ATTRIBUTES (declaration));
  copy->annotations = read_annotations (declaration);
  EACH (twin, twins)
    if (strcmp ((*twin)->name + strlen (twin_prefix), copy->name) == 0)
      merge_annotations (&copy->annotations, &(*twin)->annotations);

  copy->result = describe_parameter (TREE_TYPE (gcc_type));
  for (; rest ? !VOID_TYPE_P (TREE_VALUE (rest)) : named != nullptr;
       rest = rest ? TREE_CHAIN (rest) : rest)
    {
      parameter added = describe_parameter (rest ? TREE_VALUE (rest) : TREE_TYPE (named));
      added.name = named ? name_of (named) : nullptr;
      named = named ? DECL_CHAIN (named) : named;
      PUSH (copy->parameters, added);
    }
  return copy;
}
}
