/* Names from the source, made safe for the generated C.  */

#include "emit/printer.h"

#include <string.h>

#include <safe-ctype.h>

/* What the printer itself names, and what it calls.  */
static bool
is_reserved (const char *name)
{
  static const char *const words[]
      = { "ctx",     "i",       "lane",    "step",          "sextract64",   "deposit64",
          "ctpop32", "ctpop64", "clrsb32", "clrsb64",       "bswap16",      "bswap32",
          "bswap64", "rol32",   "rol64",   "gen_new_label", "gen_set_label" };
  static const char *const prefixes[]
      = { "tcg_", "TCG", "h2t_", "H2T", "MO_", "arg", "pattern", "ret", "_", "int", "uint", "ld" };

  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (strcmp (name, words[i]) == 0)
      return true;
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (strncmp (name, prefixes[i], strlen (prefixes[i])) == 0)
      return true;

  /* Temporaries are w0, d0 and v0, and locals end in _0.  */
  const char *digits = name + strlen (name);
  while (digits > name && ISDIGIT (digits[-1]))
    digits--;
  return *digits && (digits[-1] == '_' || (digits == name + 1 && strchr ("wdv", *name)));
}

const char **
name_parameters (const struct helper *helper)
{
  const struct function *function = helper->function;
  const char **names = NEW_ARRAY (const char *, function->parameters.count);

  for (unsigned i = 0; i < function->parameters.count; i++)
    {
      const char *name = function->parameters.items[i].name;
      bool is_free = is_plain_identifier (name) && !is_reserved (name);
      EACH (mapping, helper->unit->mappings)
        is_free = is_free && strcmp (mapping->variable, name) != 0;
      for (unsigned j = 0; j < i; j++)
        is_free = is_free && strcmp (names[j], name) != 0;
      names[i] = is_free ? name : arena_printf ("arg%u", i);
      if (is_free && strcmp (name, "this") == 0)
        names[i] = "env_0";
    }
  return names;
}

/* Nothing in the result can end a comment, start one, or join two lines.  */
const char *
comment_text (const char *text)
{
  char *safe = arena_printf ("%s", text);

  for (char *c = safe; *c; c++)
    if ((*c == '*' && !(c > safe && c[-1] == ' ' && c[1] == ' ')) || *c == '\\' || *c == '?'
        || ISCNTRL (*c) || (unsigned char)*c > 127)
      *c = '_';
  return safe;
}
