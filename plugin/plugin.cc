/* The entry point: GCC's events, and a read-only pass right after SSA construction.  */

#include "gimple-passes/read/read.h"

#include <plugin-version.h>

#include <langhooks.h>

#include "plugin/object.h"
#include "emit/runtime/site/release.h"

namespace h2t
{
extern "C"
{
#include "plugin/driver.h"
}
}

#define EXPORTED [[gnu::visibility ("default")]]

EXPORTED int plugin_is_GPL_compatible;

namespace h2t
{
/* Without the wrapper, a file with no helper is not read at all.  */
static bool
is_wanted ()
{
  static const bool found = []
    {
      cgraph_node *node;
      FOR_EACH_DEFINED_FUNCTION (node)
        {
          const annotations notes = read_annotations (node->decl);
          if (DECL_NAME (node->decl) && !DECL_EXTERNAL (node->decl)
              && is_root (IDENTIFIER_POINTER (DECL_NAME (node->decl)), TREE_PUBLIC (node->decl),
                          &notes))
            return true;
        }
      return is_for_target () || settings.embeds || input_units.count != 0;
    }();
  return found;
}

/* The helpers that TCG's own expanders call, by DECL_UID.  */
static auto_vec<unsigned> core_helpers;

static void
note_structure (tree name, tree type)
{
  if (!RECORD_OR_UNION_TYPE_P (type))
    return;
  if (name && settings.mappings)
    note_type_name (name, type);
  if (!COMPLETE_TYPE_P (type))
    return;
  if (is_cpu_state (type) && unit.state.size == 0)
    {
      read_layout (type, &unit.state);
      unit.cpu_to = unit.state.size;
    }
  if (name && id_equal (name, "ArchCPU"))
    for (tree member = TYPE_FIELDS (type); member; member = DECL_CHAIN (member))
      if (TREE_CODE (member) == FIELD_DECL && is_cpu_state (TREE_TYPE (member)))
        {
          unit.cpu_from = -int_byte_position (member);
          unit.cpu_to = unit.cpu_from + int_size_in_bytes (type);
        }
}

static void
note_type (void *event_data, void *)
{
  tree type = static_cast<tree> (event_data);

  if (TYPE_P (type))
    note_structure (TYPE_IDENTIFIER (type), type);
}

static void
note_function (tree declaration)
{
  const char *file = DECL_SOURCE_FILE (declaration);

  if (file && strcmp (lbasename (file), "tcg-runtime.h") == 0)
    core_helpers.safe_push (DECL_UID (declaration));
  else if (is_for_target () && TREE_PUBLIC (declaration)
           && helper_name (IDENTIFIER_POINTER (DECL_NAME (declaration))))
    PUSH (unit.helpers, read_declaration (declaration));
}

/* A table that nothing uses is dropped before any pass could see it.  */
static void
note_declaration (void *event_data, void *)
{
  tree declaration = static_cast<tree> (event_data);

  if (!DECL_P (declaration) || !DECL_NAME (declaration) || seen_error ())
    return;
  if (TREE_CODE (declaration) == FUNCTION_DECL)
    note_function (declaration);
  else if (TREE_CODE (declaration) == TYPE_DECL)
    note_structure (DECL_NAME (declaration), TREE_TYPE (declaration));
  else if (VAR_P (declaration) && TREE_STATIC (declaration) && settings.mappings
           && id_equal (DECL_NAME (declaration), settings.mappings))
    read_mappings (declaration);
}

/* Another file's helpers may read them.  */
static void
read_public_tables (void *, void *)
{
  auto_vec<tree> tables;
  varpool_node *node;

  FOR_EACH_DEFINED_VARIABLE (node)
  if (TREE_READONLY (node->decl))
    tables.safe_push (node->decl);
  for (tree table : tables)
    if (settings.embeds && is_table_of_hooks (TREE_TYPE (table)) && !DECL_WEAK (table))
      read_hooks (table, add_alias (table));
    else if (TREE_PUBLIC (table))
      symbol_for (table);
}

static tree
find_computation (tree *node, int *, void *)
{
  return BINARY_CLASS_P (*node) ? *node : NULL_TREE;
}

static void
note_parsed_function (void *event_data, void *)
{
  tree declaration = static_cast<tree> (event_data);

  if (!DECL_NAME (declaration))
    return;
  /* A header's static stub of the same name is none of the linker's business.  */
  if (TREE_PUBLIC (declaration))
    leave_lto_if_wrapped (IDENTIFIER_POINTER (DECL_NAME (declaration)));
  /* QEMU's accessors pass each address through this.  Most targets leave it as the identity,
     and later versions make it a hook, which the runtime checks.  */
  if (id_equal (DECL_NAME (declaration), "cpu_untagged_addr"))
    unit.strips_address_tags
        = walk_tree (&DECL_SAVED_TREE (declaration), find_computation, nullptr, nullptr);
}

static const pass_data read_pass_data
    = { GIMPLE_PASS, "*helper2tcg", OPTGROUP_OTHER, TV_NONE, PROP_ssa, 0, 0, 0, 0 };

class read_pass final : public gimple_opt_pass
{
public:
  read_pass () : gimple_opt_pass (read_pass_data, g)
  {
  }

  bool
  gate (::function *) override
  {
    return is_wanted ();
  }

  unsigned
  execute (::function *body) override
  {
    struct function *copy = read_function (body);

    symbol_for (body->decl)->function = copy;
    copy->unit = &unit;
    copy->is_core_helper = core_helpers.contains (DECL_UID (body->decl));
    copy->is_public &= !DECL_EXTERNAL (body->decl);
    if (is_for_target () && copy->is_public && !copy->is_core_helper && helper_name (copy->name))
      PUSH (unit.helpers, copy);
    return 0;
  }
};

/* A pass of its own, so that its messages have one to come from.  */
static const pass_data report_pass_data
    = { GIMPLE_PASS, "helper2tcg", OPTGROUP_OTHER, TV_NONE, 0, 0, 0, 0, 0 };

class report_pass final : public gimple_opt_pass
{
public:
  report_pass () : gimple_opt_pass (report_pass_data, g)
  {
  }

  bool
  gate (::function *) override
  {
    return false;
  }
};

static opt_pass *reporter;

static source_line
expand (source_location_id location)
{
  const expanded_location where = expand_location ((location_t)location);

  return { remap_debug_filename (where.file ? where.file : main_input_filename), where.line };
}

void
report_refusal (source_location_id location, bool is_error, const char *text)
{
  const location_t where = is_saved_location (location) ? UNKNOWN_LOCATION : (location_t)location;

  if (is_saved_location (location))
    text = arena_printf ("%s: %s", describe_location (location), text);
  if (is_error)
    error_at (where, "%s", text);
  else if (dump_enabled_p ())
    dump_printf_loc (MSG_MISSED_OPTIMIZATION, dump_user_location_t::from_location_t (where), "%s\n",
                     text);
}

void
report_error (const char *text)
{
  error_at (UNKNOWN_LOCATION, "helper2tcg: %s", text);
}

/* Old outputs go first, since a compile that fails ends before the unit does.  */
static void
start_unit (void *, void *data)
{
  outputs *files = static_cast<outputs *> (data);

  if (flag_syntax_only)
    return;
  *files = choose_outputs ();
  if (const char *problem = remove_old_outputs (files, main_input_filename))
    report_error (problem);
}

static void
finish_unit (void *, void *data)
{
  const outputs *files = static_cast<outputs *> (data);

  if (!(files->paths[OUTPUT_SOURCE] || settings.embeds) || flag_syntax_only || seen_error ())
    return;
  unit.file = remap_debug_filename (main_input_filename);
  g->get_dumps ()->dump_start (reporter->static_pass_number, nullptr);
  translate_unit (&unit, files);
  g->get_dumps ()->dump_finish (reporter->static_pass_number);
}

static void
register_attributes (void *, void *)
{
  static const attribute_spec annotate
      = { "annotate", 1, -1, false, false, false, false, check_annotation, nullptr };

  register_attribute (&annotate);
}

/* Packagers rewrite the configure line, so that alone may differ.  */
static bool
is_same_gcc (const plugin_gcc_version *running)
{
  return strcmp (running->basever, gcc_version.basever) == 0
         && strcmp (running->datestamp, gcc_version.datestamp) == 0
         && strcmp (running->devphase, gcc_version.devphase) == 0
         && strcmp (running->revision, gcc_version.revision) == 0;
}

static void
register_pass (const char *plugin, opt_pass *pass)
{
  register_pass_info position = { pass, "ssa", 1, PASS_POS_INSERT_AFTER };

  register_callback (plugin, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
}
}

EXPORTED int
plugin_init (plugin_name_args *plugin, plugin_gcc_version *running)
{
  using namespace h2t;
  static plugin_info info = { H2T_VERSION, plugin_help () };
  static outputs files;
  const char *name = plugin->base_name;

  if (!is_same_gcc (running))
    {
      fnotice (stderr,
               "helper2tcg: error: built for GCC %s (%s), but this is GCC %s (%s); rebuild it with "
               "this compiler\n",
               gcc_version.basever, gcc_version.datestamp, running->basever, running->datestamp);
      return 1;
    }
  for (int i = 0; i < plugin->argc; i++)
    if (const char *problem = set_option (plugin->argv[i].key, plugin->argv[i].value))
      error_at (UNKNOWN_LOCATION, "%<-fplugin-arg-%s-%s%>: %s", name, plugin->argv[i].key, problem);
  if (const char *problem = complete_options ())
    report_error (problem);
  hide_switches (plugin->full_name, name);
  register_callback (name, PLUGIN_INFO, nullptr, &info);

  /* An LTO link loads the plugin again, with no source to see.  */
  if (strcmp (lang_hooks.name, "GNU GIMPLE") == 0)
    return 0;
  expand_gcc_location = expand;
  reporter = new report_pass;
  h2t::register_pass (name, reporter);
  h2t::register_pass (name, new read_pass);
  register_callback (name, PLUGIN_ATTRIBUTES, register_attributes, nullptr);
  register_callback (name, PLUGIN_FINISH_DECL, note_declaration, nullptr);
  register_callback (name, PLUGIN_FINISH_TYPE, note_type, nullptr);
  register_callback (name, PLUGIN_FINISH_PARSE_FUNCTION, note_parsed_function, nullptr);
  register_callback (name, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                     const_cast<ggc_root_tab *> (mapping_roots));
  if (settings.output_unit || settings.embeds)
    register_callback (name, PLUGIN_ALL_IPA_PASSES_START, read_public_tables, nullptr);
  register_callback (name, PLUGIN_START_UNIT, start_unit, &files);
  register_callback (name, PLUGIN_FINISH_UNIT, finish_unit, &files);
  return 0;
}
