/* Find out what the linker will choose: which members of archives it loads, and which names it
   sends elsewhere.  */

#include "plugin/cc/wrapper.h"

#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

static const char *
member_key (const char *archive, const char *member)
{
  return concat (lrealpath (archive), "\n", lbasename (member), NULL);
}

/* A linker writes a member as ARCHIVE(MEMBER) or (ARCHIVE)MEMBER, or a thin one as its path.  */
static void
note_loaded (htab_t loaded, char *line)
{
  add_if_new (loaded, lrealpath (line));

  char *open = strrchr (line, '('), *close = strrchr (line, ')');
  if (!open || close < open)
    return;
  *open = *close = 0;
  add_if_new (loaded, close[1] ? member_key (open + 1, close + 1) : member_key (line, open + 1));
}

/* A line of mold's map has three numbers, and then FILE:(SECTION).  */
static char *
file_in_map (char *line)
{
  char *end = strstr (line, ":(");
  int start = 0;

  sscanf (line, "%*s %*s %*s %n", &start);
  return end && line + start < end ? xstrndup (line + start, end - line - start) : line;
}

/* What a trial link prints with OPTIONS.  It may fail, and with LTO it stops before any code is
   made, but by then the linker has chosen.  */
static char *
try_link (const struct command *command, const char *options)
{
  struct words words = command_with (command, ~(1U << WORD_OUTPUT | 1U << WORD_SIDE_EFFECT));

  ADD_WORDS (&words, options, "-Wl,-S,--unresolved-symbols=ignore-all", "-o",
             scratch_file (make_temp_file (NULL)));
  if (command->uses_lto)
    add_word (&words, "-Wl,-plugin-opt=-nop");
  return output_of (words);
}

static htab_t
trace_link (const struct command *command)
{
  htab_t loaded = new_text_set ();
  char *lines = try_link (command, "-Wl,--trace,--trace");
  /* mold's trace has all the members, loaded or not.  */
  const bool is_mold = starts_with (lines, "trace: ");

  lines = is_mold ? try_link (command, "-Wl,--print-map") : lines;
  for (char *line; (line = strsep (&lines, "\n"));)
    if (!is_mold || strstr (line, "):("))
      note_loaded (loaded, is_mold ? file_in_map (line) : line);
  return loaded;
}

/* An input from a pipe could not be read a second time.  */
static bool
can_link_twice (const struct command *command)
{
  for (size_t i = 0; i < command->arguments.count; i++)
    if (command->roles[i] == WORD_OTHER_INPUT && !is_plain_file (command->arguments.items[i]))
      return false;
  return true;
}

input_list
loaded_inputs (const struct command *command, input_list inputs)
{
  htab_t loaded = NULL, seen = new_text_set (), repeated = new_text_set ();
  input_list kept = { 0 };

  EACH (input, inputs)
    if (input->archive && !add_if_new (seen, member_key (input->archive, input->path)))
      add_if_new (repeated, member_key (input->archive, input->path));
  EACH (input, inputs)
    {
      const char *key = input->archive ? member_key (input->archive, input->path) : NULL;
      if (key && !loaded)
        loaded = can_link_twice (command) ? trace_link (command) : new_text_set ();
      if (key && !htab_find (loaded, key) && !htab_find (loaded, lrealpath (input->path)))
        continue;
      /* Of two members with one name, the trace does not say which it means.  */
      PUSH (kept,
            key && htab_find (repeated, key) ? (struct input){ .path = input->path } : *input);
    }
  return kept;
}

/* The words that reach the linker itself.  */
static struct words
linker_words (const struct command *command)
{
  struct words words = { 0 };

  for (size_t i = 0; i < command->arguments.count; i++)
    {
      char *word = xstrdup (command->arguments.items[i]);
      if (i > 0 && strcmp (command->arguments.items[i - 1], "-Xlinker") == 0)
        add_word (&words, word);
      else if (starts_with (word, "-Wl,"))
        for (word += strlen ("-Wl,"); word;)
          add_word (&words, strsep (&word, ","));
    }

  int count = (int)words.count + 1;
  struct words expanded = { 0 };
  ADD_WORDS (&expanded, "ld");
  add_words (&expanded, words.items);
  expandargv (&count, &expanded.items);
  expanded.count = count;
  return expanded;
}

/* The symbol of --OPTION=SYMBOL or --OPTION SYMBOL, with one dash or two; or NULL.  */
static const char *
symbol_of (char *const *word, const char *option)
{
  const char *name = *word + strspn (*word, "-");

  if (name == *word || !starts_with (name, option))
    return NULL;
  name += strlen (option);
  name = *name == '=' ? name + 1 : *name ? NULL : word[1];
  return name ? xstrndup (name, strcspn (name, "= ")) : NULL;
}

struct link_rules
find_link_rules (const struct command *command, input_list loaded)
{
  const struct words words = linker_words (command), own = wrapped_function_options ("");
  struct link_rules rules = { 0 };

  for (size_t i = 0; i < own.count; i++)
    PUSH (rules.redefined, own.items[i]);
  for (char *const *word = words.items; *word; word++)
    {
      const char *wrapped = symbol_of (word, "wrap"), *defined = symbol_of (word, "defsym");
      /* Within LTO, some calls are wrapped and some are not.  */
      if (wrapped && !command->uses_lto)
        PUSH (rules.wrapped, wrapped);
      else if (wrapped || defined)
        PUSH (rules.redefined, wrapped ? wrapped : defined);
    }
  EACH (input, loaded)
    rules.has_other_code |= !find_record (input->records, RECORD_UNIT);
  return rules;
}
