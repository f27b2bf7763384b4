/* A command that compiles and links is taken apart, with each by-product named as GCC would.  */

#include "plugin/cc/wrapper.h"

#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

static bool
has_option (const struct command *command, const char *prefix)
{
  for (size_t i = 0; i < command->arguments.count; i++)
    if (command->roles[i] == WORD_SIDE_EFFECT && starts_with (command->arguments.items[i], prefix))
      return true;
  return false;
}

/* GCC starts the names of a source's by-products with this.  */
static const char *
by_product_prefix (const struct command *command, const char *stem)
{
  const char *output = command->output;

  if (!output || !is_plain_file (output) || strcmp (output, "a.out") == 0)
    return "a-";
  if (command->input_count == 1 && strcmp (lbasename (output), stem) == 0)
    return xstrndup (output, lbasename (output) - output);
  return concat (output, "-", NULL);
}

/* The options that give dependency, coverage and dump files the names that the whole command
   would.  */
static struct words
name_by_products (const struct command *command, const char *base, const char *prefix)
{
  const char *stem = output_stem (base), *output = command->output;
  struct words words = { 0 };

  if (has_option (command, "-") && !has_option (command, "-dump"))
    ADD_WORDS (&words, "-dumpdir", prefix, "-dumpbase", base, "-dumpbase-ext",
               base + strlen (stem));
  if (!has_option (command, "-MD") && !has_option (command, "-MMD"))
    return words;
  if (!has_option (command, "-MF"))
    ADD_WORDS (&words, "-MF",
               concat (output ? output_stem (output) : concat (prefix, stem, NULL), ".d", NULL));
  if (!has_option (command, "-MT") && !has_option (command, "-MQ"))
    ADD_WORDS (&words, "-MQ", output ? output : concat (stem, ".o", NULL));
  return words;
}

static int
compile_for_link (const struct command *command, size_t input, const char *object)
{
  const char *base = lbasename (command->arguments.items[input]), *stem = output_stem (base),
             *prefix = by_product_prefix (command, stem);
  struct job job = { .command = command,
                     .input = input,
                     .object = object,
                     .extra = name_by_products (command, base, prefix) };

  if (!command->output || is_plain_file (command->output))
    job.stem = concat (prefix, stem, twin_suffix (command->arguments.items, input), NULL);
  return compile_one (&job);
}

/* Each source is compiled on its own first.  */
int
link_program (const struct command *command)
{
  struct words rest = { 0 };
  int result = 0;

  if (command->source_count == 0)
    return link_objects (command);
  add_word (&rest, "helper2tcg-cc");
  for (size_t i = 0; i < command->arguments.count; i++)
    {
      const char *word = command->arguments.items[i];
      if (command->roles[i] == WORD_SOURCE)
        {
          if (command->output && strcmp (lrealpath (command->output), lrealpath (word)) == 0)
            return fail ("the output '%s' would replace the source", command->output);
          word = scratch_file (make_temp_file (".o"));
          const int status = compile_for_link (command, i, word);
          result = result ? result : status;
          add_word (&rest, word);
        }
      else if (command->roles[i] == WORD_OTHER_INPUT && strcmp (command->languages[i], "none") != 0)
        ADD_WORDS (&rest, "-x", command->languages[i], word, "-x", "none");
      else if (command->roles[i] != WORD_LANGUAGE)
        add_word (&rest, word);
    }

  const struct command linking = parse_command (command->compiler, (int)rest.count, rest.items);
  return result ? result : link_objects (&linking);
}
