/* Understand as much of a gcc command line as the wrapper needs.  */

#include "plugin/cc/wrapper.h"

#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

void
add_word (struct words *words, const char *word)
{
  words->items = XRESIZEVEC (char *, words->items, words->count + 2);
  words->items[words->count++] = xstrdup (word);
  words->items[words->count] = NULL;
}

void
add_words (struct words *words, char *const *more)
{
  while (more && *more)
    add_word (words, *more++);
}

/* LIST is words with a space on both sides of each.  */
static bool
is_one_of (const char *word, const char *list)
{
  const size_t length = strlen (word);

  for (const char *found = list; length && (found = strstr (found + 1, word));)
    if (found[-1] == ' ' && found[length] == ' ')
      return true;
  return false;
}

bool
starts_with (const char *word, const char *prefix)
{
  return strncmp (word, prefix, strlen (prefix)) == 0;
}

const char *
as_input (const char *path)
{
  return path[0] == '-' || path[0] == '@' ? concat ("./", path, NULL) : path;
}

static bool
takes_next_word (const char *option)
{
  return is_one_of (option, " -o -x -A -B -D -I -L -T -U -e -l -u -z -MF -MQ -MT -Xassembler "
                            "-Xlinker -Xpreprocessor -aux-info -dumpbase -dumpbase-ext"
                            " -dumpdir -idirafter -imacros -imultilib -include -iprefix -iquote "
                            "-isysroot -isystem -iwithprefix -iwithprefixbefore"
                            " -specs -wrapper --output --param --sysroot ");
}

static enum word_role
role_of_option (const char *option)
{
  if (starts_with (option, "-o") || strcmp (option, "--output") == 0
      || starts_with (option, "--output="))
    return WORD_OUTPUT;
  if (starts_with (option, "-x"))
    return WORD_LANGUAGE;
  if (starts_with (option, "-l") || starts_with (option, "-L") || starts_with (option, "-Wl,")
      || strcmp (option, "-Xlinker") == 0)
    return WORD_LINKER_FLAG;

  /* These write files of their own, which a second compile must not overwrite or add to.  */
  static const char *const writers[]
      = { "-M",         "-Wp,-M",          "-save-temps",   "-fplugin",
          "-fdump-",    "-fopt-info",      "-gsplit-dwarf", "--coverage",
          "-fprofile-", "-ftest-coverage", "-fstack-usage", "-fcallgraph-info",
          "-aux-info",  "-dumpbase",       "-dumpdir" };
  for (size_t i = 0; i < ARRAY_SIZE (writers); i++)
    if (starts_with (option, writers[i]))
      return WORD_SIDE_EFFECT;
  return WORD_FLAG;
}

static enum word_role
role_of_input (const char *path, const char *language)
{
  const char *dot = strrchr (lbasename (path), '.');

  if (strcmp (language, "none") != 0)
    return is_one_of (language, " c c++ cpp-output c++-cpp-output ") ? WORD_SOURCE
                                                                     : WORD_OTHER_INPUT;
  return dot && is_one_of (dot, " .c .i .ii .cc .cp .cpp .cxx .c++ .C .CPP ") ? WORD_SOURCE
                                                                              : WORD_OTHER_INPUT;
}

static void
note_option (struct command *command, const char *option, const char *value)
{
  if (is_one_of (option, " -E -S -M -MM -fsyntax-only -### --version --help --target-help ")
      || starts_with (option, "-print-") || starts_with (option, "--help="))
    command->mode = MODE_OTHER;
  else if (strcmp (option, "-c") == 0 && command->mode == MODE_LINK)
    command->mode = MODE_COMPILE;
  else if (role_of_option (option) == WORD_OUTPUT)
    command->output
        = value ? value : option + strlen (starts_with (option, "--") ? "--output=" : "-o");
  else if (strcmp (option, "-flto") == 0 || starts_with (option, "-flto=")
           || strcmp (option, "-fno-lto") == 0)
    command->uses_lto = starts_with (option, "-flto");
  command->is_relocatable |= strcmp (option, "-r") == 0;
  command->is_shared |= strcmp (option, "-shared") == 0;
}

struct command
parse_command (struct words compiler, int argc, char **argv)
{
  const char *language = "none";
  struct command command = { .compiler = compiler, .original = argv + 1, .mode = MODE_LINK };

  expandargv (&argc, &argv);
  add_words (&command.arguments, argv + 1);
  command.roles = XCNEWVEC (enum word_role, command.arguments.count + 1);
  command.languages = XCNEWVEC (const char *, command.arguments.count + 1);

  for (size_t i = 0; i < command.arguments.count; i++)
    {
      const char *word = command.arguments.items[i];
      if (word[0] != '-' || !word[1])
        {
          command.roles[i] = role_of_input (word, language);
          command.languages[i] = language;
          command.source_count += command.roles[i] == WORD_SOURCE;
          command.input_count++;
          continue;
        }

      const char *value = takes_next_word (word) ? command.arguments.items[i + 1] : NULL;
      command.roles[i] = role_of_option (word);
      if (command.roles[i] == WORD_LANGUAGE)
        language = value ? value : word + strlen ("-x");
      if (takes_next_word (word) && !value)
        command.mode = MODE_OTHER;
      else
        note_option (&command, word, value);
      if (value)
        {
          command.roles[i + 1] = command.roles[i];
          i++;
        }
    }
  return command;
}

struct words
command_with (const struct command *command, unsigned roles)
{
  struct words words = { 0 };

  add_words (&words, command->compiler.items);
  for (size_t i = 0; i < command->arguments.count; i++)
    if (roles >> command->roles[i] & 1)
      add_word (&words, command->arguments.items[i]);
  return words;
}
