/* Link, sending helper calls to the dispatcher if the program holds emitters.  */

#include "plugin/cc/wrapper.h"
#include "plugin/outputs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libiberty.h>

static const char wrap_option[]
    = "-Wl,--undefined=h2t_marker"
      ",--wrap=tcg_gen_call0,--wrap=tcg_gen_call1,--wrap=tcg_gen_call2,--wrap=tcg_gen_call3"
      ",--wrap=tcg_gen_call4,--wrap=tcg_gen_call5,--wrap=tcg_gen_call6,--wrap=tcg_gen_call7";

/* The value of the two-letter OPTION at argument I, or NULL.  */
static const char *
option_value (const struct command *command, size_t i, const char *option)
{
  const char *word = command->arguments.items[i];

  if (command->roles[i] != ROLE_LINKER_FLAG || strncmp (word, option, 2) != 0)
    return NULL;
  return word[2] ? word + 2 : command->arguments.items[i + 1];
}

static const char *
find_in_library (const struct command *command, const char *name, const char *prefix)
{
  const char *found = NULL;

  for (size_t i = 0; i < command->arguments.count && !found; i++)
    {
      const char *folder = option_value (command, i, "-L");
      if (folder)
        found = find_symbol (name[0] == ':' ? concat (folder, "/", name + 1, NULL)
                                            : concat (folder, "/lib", name, ".a", NULL),
                             prefix);
    }
  return found;
}

static const char *
find_in_inputs (const struct command *command, const char *prefix)
{
  const char *found = NULL;

  for (size_t i = 0; i < command->arguments.count && !found; i++)
    {
      const char *library = option_value (command, i, "-l");
      if (library)
        found = find_in_library (command, library, prefix);
      else if (command->roles[i] == ROLE_OTHER_INPUT)
        found = find_symbol (command->arguments.items[i], prefix);
    }
  return found;
}

static int
link_objects (const struct command *command)
{
  static const char unsupported[] = "h2t_unsupported: ";
  struct words extra = { 0 };
  const char *reason;

  if (command->is_relocatable)
    return run_original (command, extra);
  if (find_in_inputs (command, "h2t_marker"))
    add_word (&extra, wrap_option);
  else if ((reason = find_in_inputs (command, unsupported)))
    warn ("%s: all helpers stay calls, because %s", command->output ? command->output : "a.out",
          reason + strlen (unsupported));
  return run_original (command, extra);
}

/* Each source is compiled on its own first, to an object named as GCC names its other by-products.
 */
static int
compile_and_link (const struct command *command)
{
  struct command linking = *command;
  struct words objects = { 0 };
  int result = 0;

  linking.arguments = (struct words){ 0 };
  linking.roles = XCNEWVEC (enum role, command->arguments.count + 1);
  for (size_t i = 0; i < command->arguments.count && result == 0; i++)
    {
      const char *word = command->arguments.items[i];
      enum role role = command->roles[i];
      if (role == ROLE_SOURCE)
        {
          word = concat (command->output ? command->output : "a", "-",
                         output_stem (lbasename (word)), xasprintf (".%zu.o", objects.count), NULL);
          add_word (&objects, word);
          result = compile_one (command, i, word);
          role = ROLE_OTHER_INPUT;
        }
      if (role != ROLE_LANGUAGE)
        {
          linking.roles[linking.arguments.count] = role;
          add_word (&linking.arguments, word);
        }
    }

  linking.original = linking.arguments.items;
  if (result == 0)
    result = link_objects (&linking);
  for (size_t i = 0; i < objects.count; i++)
    unlink (objects.items[i]);
  return result;
}

int
link_program (const struct command *command)
{
  bool is_plain = !command->output || strncmp (command->output, "/dev/", strlen ("/dev/")) != 0;

  /* Splitting the command would rename its dependency and coverage files, or lose a language.  */
  for (size_t i = 0; i < command->arguments.count; i++)
    is_plain
        &= command->roles[i] != ROLE_SIDE_EFFECT
           && (command->roles[i] != ROLE_LANGUAGE || command->source_count == command->input_count);
  return command->source_count && is_plain ? compile_and_link (command) : link_objects (command);
}
