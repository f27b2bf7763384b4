/* One helper: its C, and its emitters or its refusal.  */

#include "command/command.h"

#include <stdlib.h>
#include <string.h>

/* The end of the definition, or of the use of a macro, that starts at TEXT.  */
static const char *
end_of_definition (const char *text)
{
  int depth = 0;

  for (; *text; text++)
    {
      depth += (*text == '(' || *text == '{') - (*text == ')' || *text == '}');
      if (*text == '\n' && depth <= 0 && text[strspn (text, " \t\r\n")] != '{')
        break;
    }
  return text;
}

/* PLACE is FILE:LINE, as the compiler saw it from the build's folder.  */
static void
print_source (const struct program *program, const char *place)
{
  const char *colon = strrchr (place, ':');
  g_autofree char *file = g_strndup (place, colon ? colon - place : 0);
  g_autofree char *path = g_canonicalize_filename (file, realpath (program->folder, NULL));
  g_autofree char *text = NULL;

  if (!colon || !g_file_get_contents (path, &text, NULL, NULL))
    {
      printf ("\n/* %s cannot be read. */\n", place);
      return;
    }

  const char *start = text;
  for (long line = strtol (colon + 1, NULL, 10); line > 1 && strchr (start, '\n'); line--)
    start = strchr (start, '\n') + 1;
  printf ("\n/* %s */\n%.*s\n", place, (int)(end_of_definition (start) - start), start);
}

static void
print_emitter (const struct emitter *emitter, const char *kind)
{
  if (emitter)
    printf ("\n/* The emitter%s.  Outside of vector loops, the helper's C is estimated at %s "
            "operations. */\n%s",
            kind, emitter->call_ops, emitter->text);
}

bool
explain_helper (struct program *program, const char *name)
{
  const struct helper *helper = find_helper (program, name);

  if (!helper)
    return false;
  if (helper->tag)
    {
      printf ("%s: %s stays a call: %s [%s]\n%s", program->target, name, helper->reason,
              helper->tag, helper->notes->str);
      print_source (program, helper->place);
      return true;
    }

  const struct emitter *plain = find_emitter (program, name, false),
                       *observing = find_emitter (program, name, true);
  if (!plain && !observing)
    fail ("the emitter of %s is no longer in %s; build %s again", name, program->folder,
          program->name);
  printf ("%s: %s is translated\n%s", program->target, name, helper->notes->str);
  print_source (program, (plain ?: observing)->place);
  print_emitter (plain, "");
  print_emitter (observing, " for the state as observed");
  printf ("\n/* HELPER2TCG=log,only=%s shows what each site costs, inline and as a call. */\n",
          name);
  return true;
}
