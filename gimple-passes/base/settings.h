/* The options that change what is translated, and how it is printed.  doc/options.md explains
   each.  */

#ifndef H2T_SETTINGS_H
#define H2T_SETTINGS_H

struct settings
{
  /* With this, the output is for a target that calls the emitters itself.  */
  const char *output_source;
  const char *output_header, *output_helpers, *output_enabled, *output_log, *output_runtime;
  const char *output_object, *output_unit;
  const char *mappings, *mmu_index_function;
  const char *jump, *conditional_jump, *fallthrough;
  bool embeds, translates_all_helpers, is_static, allows_declared_calls, forwards_context,
      fails_on_refusal;
};

extern struct settings settings;

static inline bool
is_for_target (void)
{
  return settings.output_source || settings.output_unit;
}

#endif
