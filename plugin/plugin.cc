/* The entry point: GCC's events, and a read-only pass right after SSA construction.  */

#include "gimple-passes/read/read.h"

#include <plugin-version.h>

#include <langhooks.h>
#include <opts.h>
#include <toplev.h>

#include "plugin/version.h"

namespace h2t
{
extern "C"
{
#include "plugin/driver.h"
#include "plugin/outputs.h"
}
}

#define EXPORTED __attribute__ ((visibility ("default")))

EXPORTED int plugin_is_GPL_compatible;

namespace h2t
{
static struct unit unit;

static bool
is_annotated_root (const_tree declaration)
{
  for (tree a = lookup_attribute ("annotate", DECL_ATTRIBUTES (declaration)); a;
       a = lookup_attribute ("annotate", TREE_CHAIN (a)))
    {
      const_tree text = TREE_VALUE (TREE_VALUE (a));
      if (TREE_CODE (text) == STRING_CST
          && strcmp (TREE_STRING_POINTER (text), "helper-to-tcg") == 0)
        return true;
    }
  return false;
}

static bool
is_root (const_tree declaration)
{
  if (!DECL_NAME (declaration) || DECL_EXTERNAL (declaration))
    return false;
  return (TREE_PUBLIC (declaration)
          && is_helper_name (IDENTIFIER_POINTER (DECL_NAME (declaration))))
         || is_annotated_root (declaration);
}

/* Most files have no helper, and are not read at all.  */
static bool
unit_has_roots ()
{
  static const bool found = [] {
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION (node)
      if (is_root (node->decl))
        return true;
    return false;
  }();
  return found;
}

/* The helpers that TCG's own expanders call, by DECL_UID.  Inlining one could recurse for ever.  */
static auto_vec<unsigned> core_helpers;

static void
note_declaration (void *event_data, void *)
{
  const_tree declaration = static_cast<tree> (event_data);
  const char *file
      = TREE_CODE (declaration) == FUNCTION_DECL ? DECL_SOURCE_FILE (declaration) : nullptr;

  if (file && strcmp (lbasename (file), "tcg-runtime.h") == 0)
    core_helpers.safe_push (DECL_UID (declaration));
}

static void
note_type (void *event_data, void *)
{
  tree type = static_cast<tree> (event_data);

  if (TREE_CODE (type) != RECORD_TYPE || !COMPLETE_TYPE_P (type))
    return;
  if (is_cpu_state (type) && unit.state.size == 0)
    {
      read_layout (type, &unit.state);
      unit.cpu_to = unit.state.size;
    }
  if (TYPE_IDENTIFIER (type) && id_equal (TYPE_IDENTIFIER (type), "ArchCPU"))
    for (tree member = TYPE_FIELDS (type); member; member = DECL_CHAIN (member))
      if (TREE_CODE (member) == FIELD_DECL && is_cpu_state (TREE_TYPE (member)))
        {
          unit.cpu_from = -int_byte_position (member);
          unit.cpu_to = unit.cpu_from + int_size_in_bytes (type);
        }
}

static tree
find_computation (tree *node, int *, void *)
{
  return BINARY_CLASS_P (*node) ? *node : NULL_TREE;
}

/* QEMU's accessors pass each address through this.  Most targets leave it as the identity,
   and later versions make it a hook, which the runtime checks.  */
static void
note_parsed_function (void *event_data, void *)
{
  tree declaration = static_cast<tree> (event_data);

  if (DECL_NAME (declaration) && id_equal (DECL_NAME (declaration), "cpu_untagged_addr"))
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
    return unit_has_roots ();
  }

  unsigned
  execute (::function *body) override
  {
    struct function *copy = read_function (body);

    symbol_for (body->decl)->function = copy;
    copy->is_core_helper = core_helpers.contains (DECL_UID (body->decl));
    copy->is_public = TREE_PUBLIC (body->decl);
    if (is_root (body->decl))
      PUSH (unit.roots, copy);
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

const char *
report_refusal (const struct function *function, source_location_id location, const char *text)
{
  const expanded_location where = expand_location ((location_t)location);

  if (dump_enabled_p ())
    dump_printf_loc (MSG_MISSED_OPTIMIZATION,
                     dump_user_location_t::from_location_t ((location_t)location),
                     "'%s' not translated: %s\n", function->name, text);

  char *place = arena_printf ("%s:%d", where.file ? where.file : function->file, where.line);
  for (char *c = place; *c; c++)
    *c = ISCNTRL (*c) ? '?' : *c;
  return place;
}

/* cc1 is not told the object's name, but the driver leaves its options in the environment.  */
static const char *
object_name ()
{
  const char *options = getenv ("COLLECT_GCC_OPTIONS"), *object = nullptr;
  bool stops_early = false;
  obstack words;
  int count = 0;

  if (output_option)
    return output_option;
  gcc_obstack_init (&words);
  if (options)
    parse_options_from_collect_gcc_options (options, &words, &count);

  const char **word = XOBFINISH (&words, const char **);
  for (int i = 0; i < count && word[i]; i++)
    if (strcmp (word[i], "-o") == 0 && word[i + 1])
      object = word[++i];
    else
      stops_early |= strcmp (word[i], "-c") == 0 || strcmp (word[i], "-S") == 0;
  return object && stops_early ? object : concat (aux_base_name, ".o", nullptr);
}

static void
finish_unit (void *, void *)
{
  const char *object = object_name ();
  struct stat status;

  if (strcmp (object, "-") == 0 || (stat (object, &status) == 0 && !S_ISREG (status.st_mode)))
    return;

  const char *stem = output_stem (object);
  if (unit.roots.count == 0 || seen_error ())
    return remove_outputs (stem);

  unit.file = main_input_filename;
  g->get_dumps ()->dump_start (reporter->static_pass_number, nullptr);
  const char *failed = translate_unit (&unit, stem);
  const int cause = errno;
  g->get_dumps ()->dump_finish (reporter->static_pass_number);
  if (failed)
    error_at (UNKNOWN_LOCATION, "helper2tcg: cannot write %qs: %s", failed, xstrerror (cause));
}

static void
register_attributes (void *, void *)
{
  static const attribute_spec annotate
      = { "annotate", 1, -1, false, false, false, false, nullptr, nullptr };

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
  static plugin_info info = { H2T_VERSION, plugin_help };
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
  register_callback (name, PLUGIN_INFO, nullptr, &info);

  /* An LTO link loads the plugin again, with no source to see.  */
  if (strcmp (lang_hooks.name, "GNU GIMPLE") == 0)
    return 0;
  reporter = new report_pass;
  h2t::register_pass (name, reporter);
  h2t::register_pass (name, new read_pass);
  register_callback (name, PLUGIN_ATTRIBUTES, register_attributes, nullptr);
  register_callback (name, PLUGIN_FINISH_DECL, note_declaration, nullptr);
  register_callback (name, PLUGIN_FINISH_TYPE, note_type, nullptr);
  register_callback (name, PLUGIN_FINISH_PARSE_FUNCTION, note_parsed_function, nullptr);
  register_callback (name, PLUGIN_FINISH_UNIT, finish_unit, nullptr);
  return 0;
}
