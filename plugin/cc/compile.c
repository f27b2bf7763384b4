/* Compile with the plugin; then compile its output, with the runtime, and merge that into the
 * object.  */

#include "plugin/cc/wrapper.h"
#include "plugin/outputs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libiberty.h>

/* The compiler, and the arguments whose role is in the set ROLES.  */
static struct words
command_with (const struct command *command, unsigned roles)
{
  struct words words = { 0 };

  add_words (&words, command->compiler.items);
  for (size_t i = 0; i < command->arguments.count; i++)
    if (roles >> command->roles[i] & 1)
      add_word (&words, command->arguments.items[i]);
  return words;
}

static char *
first_line_with (const char *path, const char *needle)
{
  FILE *from = fopen (path, "r");
  char *text = NULL;
  size_t size = 0;
  bool found = false;

  while (from && !found && getline (&text, &size, from) >= 0)
    found = strstr (text, needle);
  if (from)
    fclose (from);
  if (found)
    return xstrndup (text, strcspn (text, "\n"));
  free (text);
  return NULL;
}

/* TCGContext's layout depends on QEMU's configuration, so the runtime needs this very compile's
 * flags.  */
static struct words
side_compile (const struct command *command, const char *source, const char *object)
{
  struct words words = command_with (command, 1 << ROLE_FLAG);
  const char *const more[] = { "-c",
                               "-Og",
                               "-g0",
                               "-w",
                               "-fwrapv",
                               "-fno-lto",
                               "-fdiagnostics-color=never",
                               "-iquote",
                               beside_wrapper ("runtime"),
                               "-include",
                               beside_wrapper ("runtime/wrap.c"),
                               "-o",
                               object,
                               "-x",
                               "c",
                               source[0] == '-' ? concat ("./", source, NULL) : source,
                               NULL };

  add_words (&words, (char *const *)more);
  return words;
}

static struct words
merge (const struct command *command, const char *object, const char *side, const char *merged)
{
  struct words words = command_with (command, 0);
  const char *const more[]
      = { "-r", "-nostdlib", "-o", merged, object[0] == '-' ? concat ("./", object, NULL) : object,
          side, NULL };

  for (size_t i = 0; i < command->arguments.count; i++)
    if (command->roles[i] == ROLE_FLAG
        && (strncmp (command->arguments.items[i], "-m", 2) == 0
            || strncmp (command->arguments.items[i], "--sysroot=", strlen ("--sysroot=")) == 0))
      add_word (&words, command->arguments.items[i]);
  add_words (&words, (char *const *)more);
  return words;
}

/* Whatever fails here, OBJECT stays as GCC made it.  */
static void
add_emitters (const struct command *command, const char *object)
{
  const char *source = side_files (object).paths[OUTPUT_SOURCE];

  if (!first_line_with (source, "H2T_REGISTER("))
    return;
  if (command->uses_lto)
    {
      warn ("%s: with -flto, its helpers stay calls", object);
      return;
    }

  const char *side = make_temp_file (".o"), *messages = make_temp_file (".log"),
             *merged = xasprintf ("%s.%ld.tmp", object, (long)getpid ());
  if (run (side_compile (command, source, side), messages) != 0
      || run (merge (command, object, side, merged), messages) != 0)
    {
      const char *cause = first_line_with (messages, "error");
      cause = cause ? cause : first_line_with (messages, "");
      warn ("%s: its helpers stay calls, because adding their emitters failed: %s", object,
            cause ? cause : "no message");
    }
  else if (rename (merged, object) != 0)
    warn ("%s: its helpers stay calls, because it cannot be replaced: %s", object,
          xstrerror (errno));
  unlink (side);
  unlink (messages);
  unlink (merged);
}

static struct words
plugin_words (void)
{
  struct words words = { 0 };

  add_word (&words, concat ("-fplugin=", beside_wrapper ("helper2tcg.so"), NULL));
  return words;
}

/* Old side files go first: a compiler cache or a failed compile writes no new ones.  */
static int
compile_to (const struct command *command, struct words words, const char *object)
{
  const struct outputs outputs = side_files (object);

  if (!is_plain_file (object))
    return run (words, NULL);
  remove_outputs (&outputs);
  remove_on_interrupt (object);

  const int result = run (words, NULL);
  if (result == 0)
    add_emitters (command, object);
  remove_on_interrupt (NULL);
  return result;
}

int
compile_one (const struct command *command, size_t input, const char *object)
{
  struct words words = command_with (command, 0);

  if (command->roles[input] == ROLE_SOURCE)
    add_words (&words, plugin_words ().items);
  for (size_t i = 0; i < command->arguments.count; i++)
    {
      const enum role role = command->roles[i];
      if (i == input || role == ROLE_FLAG || role == ROLE_SIDE_EFFECT
          || (role == ROLE_LANGUAGE && i < input))
        add_word (&words, command->arguments.items[i]);
    }
  add_words (&words, (char *const *)(const char *const[]){ "-c", "-o", object, NULL });
  return command->roles[input] == ROLE_SOURCE ? compile_to (command, words, object)
                                              : run (words, NULL);
}

int
compile (const struct command *command)
{
  int worst = 0;

  if (command->source_count == 0 || (command->output && command->input_count > 1))
    return run_original (command, (struct words){ 0 });
  for (size_t i = 0; i < command->arguments.count; i++)
    if (command->roles[i] == ROLE_SOURCE || command->roles[i] == ROLE_OTHER_INPUT)
      {
        const char *object
            = command->output
                  ? command->output
                  : concat (output_stem (lbasename (command->arguments.items[i])), ".o", NULL);
        const int result = compile_one (command, i, object);
        worst = result > worst ? result : worst;
      }
  return worst;
}
