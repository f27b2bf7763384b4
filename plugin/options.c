/* -fplugin-arg-helper2tcg-NAME[=VALUE].  */

#include "gimple-passes/pipeline.h"
#include "plugin/driver.h"

#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

text_list input_units, wrapped_functions;
unsigned disabled_passes, dumped_passes;

typedef const char *option_reader (const char *value, void *to);

static const char *
read_flag (const char *value, void *to)
{
  if (value && strcmp (value, "true") != 0 && strcmp (value, "false") != 0)
    return "takes 'true' or 'false'";
  if (to)
    *(bool *)to = !value || *value == 't';
  return NULL;
}

static const char *
read_text (const char *value, void *to)
{
  if (!value || !*value)
    return "needs a value";
  if (to)
    *(const char **)to = value;
  return NULL;
}

/* It is printed as C.  An empty one turns its feature off.  */
static const char *
read_name (const char *value, void *to)
{
  if (!value || (*value && !is_plain_identifier (value)))
    return "needs a C identifier";
  *(const char **)to = value;
  return NULL;
}

static const char *
read_number (const char *value, void *to)
{
  (void)to;
  return value && *value && !value[strspn (value, "0123456789")] ? NULL : "needs a number";
}

static const char *
read_block_bytes (const char *value, void *to)
{
  const unsigned long bytes = read_number (value, to) ? 0 : strtoul (value, NULL, 10);

  return bytes >= 8 && is_power_of_two (bytes) ? NULL : "needs a power of two, at least 8";
}

static const char *
read_lane_order (const char *value, void *to)
{
  (void)to;
  return value
                 && (strcmp (value, "LeastSignificant") == 0
                     || strcmp (value, "MostSignificant") == 0)
             ? NULL
             : "takes 'LeastSignificant' or 'MostSignificant'";
}

static const char *
read_list_item (const char *value, void *to)
{
  if (value)
    PUSH (*(text_list *)to, value);
  return read_text (value, NULL);
}

static const char *
list_passes (unsigned passes)
{
  const char *text = "";

  for (unsigned pass = 0; pass < pass_count (); pass++)
    if (passes >> pass & 1)
      text = arena_printf ("%s, %s", text, pass_name (pass));
  return text;
}

static const char *
read_passes (const char *names, void *to)
{
  unsigned allowed = 0;

  for (unsigned pass = 0; pass < pass_count (); pass++)
    allowed |= (unsigned)(to != &disabled_passes || is_optional_pass (pass)) << pass;
  for (const char *name = names ? names : "";; name += strcspn (name, ",") + 1)
    {
      const size_t length = strcspn (name, ",");
      unsigned named = length == strlen ("all") && strncmp (name, "all", length) == 0 ? allowed : 0;
      for (unsigned pass = 0; pass < pass_count (); pass++)
        if (strlen (pass_name (pass)) == length && strncmp (name, pass_name (pass), length) == 0)
          named = allowed & 1U << pass;
      if (!named)
        return arena_printf ("'%.*s' is not a pass that this option takes; they are: all%s",
                             (int)length, name, list_passes (allowed));
      *(unsigned *)to |= named;
      if (!name[length])
        return NULL;
    }
}

static const char no_effect[] = "accepted for helper-to-tcg's users; no effect";

static const struct option
{
  const char *name, *value;
  option_reader *read;
  void *to;
  const char *help;
} options[] = {
  /* clang-format off */
  { "disable", "=PASS,...", read_passes, &disabled_passes, "turn passes off" },
  { "dump", "=PASS,...", read_passes, &dumped_passes, "print each helper after these passes, on stderr" },
  { "output", "=OBJECT", read_text, &settings.output_object, "name the side files after this object" },
  { "embed", "", read_flag, &settings.embeds, "put the source and the side files in the object, as the wrapper does" },
  { "wrapped", "=FUNCTION", read_list_item, &wrapped_functions, "no -flto for a source that defines this; may be repeated" },
  { "fingerprint", "=TEXT", read_text, NULL, "no effect; the wrapper tells compiler caches of a new plugin by it" },
  { "output-source", "=FILE", read_text, &settings.output_source, "write emitters for a target to call" },
  { "output-header", "=FILE", read_text, &settings.output_header, "their prototypes and gen_helper_* wrappers" },
  { "output-helpers", "=FILE", read_text, &settings.output_helpers, "the list of support helpers, which is empty" },
  { "output-runtime", "=FILE", read_text, &settings.output_runtime, "the runtime, which the emitters include" },
  { "output-enabled", "=FILE", read_text, &settings.output_enabled, "the names of the translated functions" },
  { "output-log", "=FILE", read_text, &settings.output_log, "what became of each function" },
  { "output-unit", "=FILE", read_text, &settings.output_unit, "only save this source, for input-unit" },
  { "input-unit", "=FILE", read_list_item, &input_units, "take in another source; may be repeated" },
  { "translate-all-helpers", "", read_flag, &settings.translates_all_helpers, "with output-source, try unannotated helpers too" },
  { "tcg-global-mappings", "=NAME", read_name, &settings.mappings, "the table that names TCG globals" },
  { "mmu-index-function", "=NAME", read_name, &settings.mmu_index_function, "gives the MMU index for a block's flags" },
  { "static-output", "", read_flag, &settings.is_static, "make the emitters static, for #include" },
  { "allow-decl-call", "", read_flag, &settings.allows_declared_calls, "call bodiless functions at translation time" },
  { "forward-context", "", read_flag, &settings.forwards_context, "pass DisasContext *ctx to emitters and such functions" },
  { "user-pcrel-branch-func", "=NAME", read_name, &settings.jump, "the function that stands for a jump" },
  { "user-pcrel-branch-conditional-func", "=NAME", read_name, &settings.conditional_jump, "called instead if not every path jumps" },
  { "user-pcrel-branch-fallthrough-func", "=NAME", read_name, &settings.fallthrough, "and then called last" },
  { "error-on-translation-failure", "", read_flag, &settings.fails_on_refusal, "make a refusal an error" },
  { "temp-vector-block", "=NAME", read_text, NULL, no_effect },
  { "max-vector-temp-bytes", "=N", read_number, NULL, no_effect },
  { "max-vector-instructions", "=N", read_number, NULL, no_effect },
  { "vec-block-bytes", "=N", read_block_bytes, NULL, no_effect },
  { "vec-lane-0", "=END", read_lane_order, NULL, no_effect },
  { "vec-force-big-endian", "", read_flag, NULL, no_effect },
  { "guest-ptr-size", "=N", read_number, NULL, no_effect },
  { "debug", "", read_flag, NULL, no_effect },
  { "debug-only", "=PASS", read_text, NULL, no_effect },
  /* clang-format on */
};

const char *
plugin_help (void)
{
  const char *text
      = "Writes C that emits inline TCG for QEMU's helper_* functions, beside the object.";

  for (const struct option *option = options; option < options + ARRAY_SIZE (options); option++)
    text = arena_printf ("%s\n    -fplugin-arg-helper2tcg-%-40s %s", text,
                         arena_printf ("%s%s", option->name, option->value), option->help);
  return text;
}

const char *
set_option (const char *name, const char *value)
{
  const char *known = "unknown option; the known ones are";

  for (const struct option *option = options; option < options + ARRAY_SIZE (options); option++)
    if (strcmp (name, option->name) == 0)
      return option->read (value, option->to);
    else
      known = arena_printf ("%s %s%s", known, option->name, option->value);
  return known;
}

static void
set_default (const char **setting, const char *usual)
{
  if (!*setting && is_for_target ())
    *setting = usual;
  if (*setting && !**setting)
    *setting = NULL;
}

const char *
complete_options (void)
{
  if (!settings.output_source
      && (settings.output_header || settings.output_helpers || settings.output_enabled
          || settings.output_log || settings.output_runtime || settings.is_static))
    return "static-output and the other output paths need output-source";
  settings.embeds &= !is_for_target ();
  set_default (&settings.output_header, "helper-to-tcg-emitted.h");
  set_default (&settings.output_helpers, "helper-to-tcg-support-helpers.h");
  set_default (&settings.output_enabled, "helper-to-tcg-enabled");
  if (settings.output_source)
    set_default (&settings.output_runtime,
                 is_plain_file (settings.output_source)
                     ? concat (output_stem (settings.output_source), "-runtime.h", NULL)
                     : "helper-to-tcg-runtime.h");
  set_default (&settings.mappings, "mappings");
  set_default (&settings.mmu_index_function, "get_tb_mmu_index");
  set_default (&settings.jump, NULL);
  set_default (&settings.conditional_jump, NULL);
  set_default (&settings.fallthrough, NULL);
  if (!settings.conditional_jump || !settings.fallthrough)
    settings.jump = NULL;
  if (settings.output_header && strpbrk (lbasename (settings.output_header), "\"\\\n"))
    return "the name of output-header cannot stand in an #include";
  if (settings.output_runtime && strpbrk (lbasename (settings.output_runtime), "\"\\\n"))
    return "the name of output-runtime cannot stand in an #include";
  return NULL;
}
