/* -fplugin-arg-helper2tcg-NAME[=VALUE].  */

#include "gimple-passes/passes.h"
#include "plugin/driver.h"

#include <string.h>

#define KNOWN_OPTIONS "disable=PASS,..., dump=PASS,... and output=OBJECT"

const char *output_option;

const char plugin_help[]
    = "Writes C that emits inline TCG for QEMU's helper_* functions, beside the object.\n"
      "    -fplugin-arg-helper2tcg-disable=PASS,...  turn passes off\n"
      "    -fplugin-arg-helper2tcg-dump=PASS,...     print each helper after these passes, or "
      "'all', on stderr\n"
      "    -fplugin-arg-helper2tcg-output=OBJECT     name the side files after this object";

static const char *
list_passes (unsigned passes)
{
  const char *text = "";

  for (enum pass pass = 0; pass < PASS_COUNT; pass++)
    if (passes >> pass & 1)
      text = arena_printf ("%s%s%s", text, *text ? ", " : "", pass_names[pass]);
  return text;
}

static const char *
add_passes (const char *names, unsigned allowed, unsigned *passes)
{
  for (const char *name = names;; name += strcspn (name, ",") + 1)
    {
      const size_t length = strcspn (name, ",");
      unsigned named = length == strlen ("all") && strncmp (name, "all", length) == 0 ? allowed : 0;
      for (enum pass pass = 0; pass < PASS_COUNT; pass++)
        if (strlen (pass_names[pass]) == length && strncmp (name, pass_names[pass], length) == 0)
          named = allowed & 1U << pass;
      if (!named)
        return arena_printf ("'%.*s' is not a pass that this option takes; they are: all, %s",
                             (int)length, name, list_passes (allowed));
      *passes |= named;
      if (!name[length])
        return NULL;
    }
}

const char *
set_option (const char *name, const char *value)
{
  const unsigned all = (1U << PASS_COUNT) - 1;
  const bool is_disable = strcmp (name, "disable") == 0, is_dump = strcmp (name, "dump") == 0;

  if (!is_disable && !is_dump && strcmp (name, "output") != 0)
    return "unknown option; the known ones are " KNOWN_OPTIONS;
  if (!value || !*value)
    return "needs a value, as in " KNOWN_OPTIONS;
  if (is_disable)
    return add_passes (value, all & ~ESSENTIAL_PASSES, &disabled_passes);
  if (is_dump)
    {
      pass_dump = stderr;
      return add_passes (value, all, &dumped_passes);
    }
  output_option = value;
  return NULL;
}
