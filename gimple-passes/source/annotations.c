/* The strings of the annotate attribute.  */

#include "gimple-passes/source/source.h"

#include <stdlib.h>
#include <string.h>

#include <safe-ctype.h>

static const char spaces[] = " \t\r\n\f\v";

static bool
is_word (const char *text, size_t length, const char *word)
{
  return length == strlen (word) && strncmp (text, word, length) == 0;
}

static const char *
parse_indexes (const char *text, unsigned parameter_count, uint32_t *set)
{
  uint32_t listed = 0;

  if (*text++ != ':')
    return "a colon must follow the keyword";
  for (text += strspn (text, spaces); *text;)
    {
      char *end;
      const unsigned long index = strtoul (text, &end, 10);
      if (!ISDIGIT (*text))
        return "expected a parameter's number";
      if (index >= parameter_count)
        return arena_printf ("there is no parameter %.*s; they count from 0", (int)(end - text),
                             text);
      listed |= index < MAX_PARAMETERS ? UINT32_C (1) << index : 0;
      text = end + strspn (end, spaces);
      if (*text && (*text != ',' || !*(text += 1 + strspn (text + 1, spaces))))
        return "expected numbers with commas between them";
    }
  *set |= listed;
  return NULL;
}

const char *
parse_annotation (const char *text, unsigned parameter_count, struct annotations *annotations)
{
  const char *word = text + strspn (text, spaces), *problem = NULL;
  const size_t length = strcspn (word, ": \t\r\n\f\v");
  const char *rest = word + length;
  bool *flag = is_word (word, length, "helper-to-tcg")       ? &annotations->is_root
               : is_word (word, length, "returns-immediate") ? &annotations->returns_immediate
                                                             : NULL;
  uint32_t *set = is_word (word, length, "immediate")       ? &annotations->immediates
                  : is_word (word, length, "ptr-to-offset") ? &annotations->offsets
                  : is_word (word, length, "out")           ? &annotations->outs
                                                            : NULL;

  if (!flag && !set)
    return unknown_annotation;
  if (set)
    problem = parse_indexes (rest, parameter_count, set);
  else if (rest[strspn (rest, spaces)])
    problem = "nothing may follow the keyword";
  else
    *flag = true;
  annotations->is_present |= !problem;
  return problem;
}

const char unknown_annotation[]
    = "the known ones are helper-to-tcg, immediate:, ptr-to-offset:, out: and returns-immediate";
