/* Find the compiler that we stand in for.  We may be installed under its very name, and a compiler
   cache that we run may then find us in turn.  */

#include "plugin/cc/wrapper.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libiberty.h>

/* Holds the real path of each wrapper that this command has been through, between newlines.  */
static const char passed_variable[] = "HELPER2TCG_WRAPPERS";

bool
is_run_by_wrapper (void)
{
  return getenv (passed_variable);
}

static bool
is_wrapper (const char *path)
{
  return strstr (getenv (passed_variable), concat ("\n", lrealpath (path), "\n", NULL));
}

/* PROGRAM itself, unless running that would run a wrapper; then a later one in PATH, or NULL.  */
static const char *
avoid_wrappers (const char *program)
{
  const char *path = getenv ("PATH");
  char *folders = xstrdup (path ? path : "");
  bool is_shadowed = false;

  if (strchr (program, '/'))
    return is_wrapper (program) ? NULL : program;
  for (const char *folder; (folder = strsep (&folders, ":"));)
    {
      const char *candidate = concat (*folder ? folder : ".", "/", program, NULL);
      if (access (candidate, X_OK) != 0)
        continue;
      if (!is_wrapper (candidate))
        return is_shadowed ? candidate : program;
      is_shadowed = true;
    }
  return is_shadowed ? NULL : program;
}

struct words
find_compiler (const char *name)
{
  const bool is_cxx = strstr (lbasename (name), "++");
  const char *variable = is_cxx ? "HELPER2TCG_CXX" : "HELPER2TCG_CC";
  const char *passed = getenv (passed_variable);
  const char *chosen = passed ? NULL : getenv (variable);
  struct words words = { 0 };

  setenv (passed_variable,
          concat (passed ? passed : "\n", lrealpath ("/proc/self/exe"), "\n", NULL), true);
  if (!chosen || !chosen[strspn (chosen, " \t")])
    chosen = is_cxx ? H2T_GXX : H2T_GCC;
  add_words (&words, buildargv (chosen));

  const char *program = avoid_wrappers (words.items[0]);
  if (!program)
    exit (fail ("'%s' is the wrapper itself; %s must name the real compiler", words.items[0],
                variable));
  words.items[0] = xstrdup (program);
  return words;
}
