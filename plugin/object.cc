/* The object that this compile makes: its name, and what shows of us in it.  */

#include "gimple-passes/read/read.h"
#include "plugin/object.h"

#include <opts.h>
#include <output.h>
#include <toplev.h>

namespace h2t
{
extern "C"
{
#include "plugin/driver.h"
#include "plugin/records.h"
}

/* Only the driver's own command line shows the other sources.  */
static const char *
suffix_among_sources ()
{
  FILE *from = fopen (arena_printf ("/proc/%ld/cmdline", (long)getppid ()), "r");
  auto_vec<char *> words;
  char *word = nullptr;
  size_t size = 0;

  while (from && getdelim (&word, &size, 0, from) > 0)
    words.safe_push (arena_printf ("%s", word));
  free (word);
  if (from)
    fclose (from);
  for (unsigned n = 1; n < words.length (); n++)
    if (strcmp (words[n], main_input_filename) == 0)
      return twin_suffix (words.address (), n);
  return "";
}

/* cc1 is not told the name, but the driver leaves its options in the environment.  */
const char *
object_name ()
{
  const char *options = getenv ("COLLECT_GCC_OPTIONS"), *object = nullptr;
  bool stops_early = false;
  obstack words;
  int count = 0;

  gcc_obstack_init (&words);
  if (options)
    parse_options_from_collect_gcc_options (options, &words, &count);

  const char **word = XOBFINISH (&words, const char **);
  for (int i = 0; i < count && word[i]; i++)
    if (strcmp (word[i], "-o") == 0 && word[i + 1])
      object = word[++i];
    else
      stops_early |= strcmp (word[i], "-c") == 0 || strcmp (word[i], "-S") == 0;
  if (object && (stops_early || !is_plain_file (object)))
    return object;
  return concat (aux_base_name, stops_early ? "" : suffix_among_sources (), ".o", nullptr);
}

/* With -g, GCC records its command line, which would show where the plugin is installed.  */
void
hide_switches (const char *path, const char *name)
{
  const char *own_argument = arena_printf ("%s-", name);

  for (unsigned i = 0; i < save_decoded_options_count; i++)
    {
      cl_decoded_option *option = &save_decoded_options[i];
      if ((option->opt_index == OPT_fplugin_
           && (strcmp (option->arg, path) == 0 || strcmp (option->arg, name) == 0))
          || (option->opt_index == OPT_fplugin_arg_
              && strncmp (option->arg, own_argument, strlen (own_argument)) == 0))
        option->opt_index = OPT_SPECIAL_ignore;
    }
}

/* The linker's --wrap sees only the calls that are still undefined after LTO.  */
void
leave_lto_if_wrapped (const char *function)
{
  EACH (wrapped, wrapped_functions)
    if (strcmp (*wrapped, function) == 0)
      {
        flag_lto = nullptr;
        flag_generate_lto = false;
      }
}

/* Weak, so that a source which is linked twice still links.  */
const char *
add_alias (tree variable)
{
  const char *name = arena_printf ("h2t_%s_%08x", name_of (variable),
                                   crc32_string (0, remap_debug_filename (main_input_filename)));
  tree alias = build_decl (UNKNOWN_LOCATION, VAR_DECL, get_identifier (name), TREE_TYPE (variable));

  TREE_STATIC (alias) = TREE_PUBLIC (alias) = TREE_READONLY (alias) = DECL_WEAK (alias) = true;
  DECL_ARTIFICIAL (alias) = DECL_IGNORED_P (alias) = DECL_VISIBILITY_SPECIFIED (alias) = true;
  DECL_VISIBILITY (alias) = VISIBILITY_HIDDEN;
  SET_DECL_ASSEMBLER_NAME (alias, DECL_NAME (alias));
  varpool_node::create_alias (alias, variable)->resolve_alias (varpool_node::get (variable));
  return name;
}

void
add_to_object (const char *bytes, size_t size)
{
  fputs ("\t.pushsection " RECORD_SECTION ",\"e\"\n", asm_out_file);
  assemble_string (bytes, (int)size);
  fputs ("\t.popsection\n", asm_out_file);
}
}
