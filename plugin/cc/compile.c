/* Compile each source with the plugin, or failing that without it.  */

#include "plugin/cc/wrapper.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include <libiberty.h>
#include <md5.h>

/* Some compiler caches go by the plugin's name alone, so the command also names its contents.  */
static const char *
fingerprint_option (const char *plugin)
{
  FILE *from = fopen (plugin, "rb");
  uint64_t digest[2] = { 0 };

  if (from)
    {
      md5_stream (from, digest);
      fclose (from);
    }
  return xasprintf ("-fplugin-arg-helper2tcg-fingerprint=%016" PRIx64, digest[0]);
}

/* The plugin comes first, because it must be named before its options.  */
static struct words
compile_command (const struct job *job, bool with_plugin)
{
  const struct command *command = job->command;
  const char *plugin = beside_wrapper ("helper2tcg.so");
  struct words words = command_with (command, 0);

  if (with_plugin)
    ADD_WORDS (&words, concat ("-fplugin=", plugin, NULL), fingerprint_option (plugin));
  if (with_plugin && command->uses_lto)
    add_words (&words, wrapped_function_options ("-fplugin-arg-helper2tcg-wrapped=").items);
  if (with_plugin && is_plain_file (job->object))
    add_word (&words, "-fplugin-arg-helper2tcg-embed");
  add_words (&words, command_with (command, 1 << WORD_FLAG | 1 << WORD_SIDE_EFFECT).items
                         + command->compiler.count);
  add_words (&words, job->extra.items);
  if (strcmp (command->languages[job->input], "none") != 0)
    ADD_WORDS (&words, "-x", command->languages[job->input]);
  ADD_WORDS (&words, "-c", command->arguments.items[job->input], "-o", job->object);
  return words;
}

/* The first try has shown the errors, and has used up a source that came through a pipe.  */
static bool
compiles_without_plugin (const struct job *job)
{
  const char *source = job->command->arguments.items[job->input];

  if (!is_plain_file (source) || run_quietly (compile_command (job, false), NULL))
    return false;
  warn ("%s: its helpers stay calls, because the plugin failed as shown above", source);
  return true;
}

int
compile_one (const struct job *job)
{
  const bool is_source = job->command->roles[job->input] == WORD_SOURCE;

  if (!is_source || !is_plain_file (job->object))
    return run (compile_command (job, is_source));
  if (job->stem)
    {
      const struct outputs old = side_files (job->stem);
      const char *problem = remove_old_outputs (&old, job->command->arguments.items[job->input]);
      if (problem)
        return fail ("%s", problem);
    }

  const struct words words = compile_command (job, true);
  const int result = run (words);
  if (result != 0 && (result == STATUS_NOT_FOUND || !compiles_without_plugin (job)))
    return result;

  const int listed = add_dependencies (words, job->object);
  return listed == 0 && result == 0 ? add_emitters (job) : listed;
}

/* An object that lacks its emitters must not look finished to Make.  */
static int
compile_to (const struct command *command, size_t input, const char *object)
{
  const bool is_ours
      = is_plain_file (object)
        && strcmp (lrealpath (object), lrealpath (command->arguments.items[input])) != 0;

  if (is_ours)
    scratch_file (object);

  const int result = compile_one (&(struct job){
      .command = command, .input = input, .object = object, .stem = output_stem (object) });
  keep_file (object);
  return result;
}

int
compile (const struct command *command)
{
  int worst = 0;

  if (command->source_count == 0 || (command->output && command->input_count > 1))
    return run_original (command, (struct words){ 0 });
  for (size_t i = 0; i < command->arguments.count; i++)
    if (command->roles[i] == WORD_SOURCE || command->roles[i] == WORD_OTHER_INPUT)
      {
        const char *object
            = command->output
                  ? command->output
                  : concat (output_stem (lbasename (command->arguments.items[i])), ".o", NULL);
        const int result = compile_to (command, i, object);
        worst = result > worst ? result : worst;
      }
  return worst;
}
