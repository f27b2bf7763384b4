/* Link objects.  If they have helpers, add the emitters that needed the whole program and the
   runtime, and send helper calls to the dispatcher.  */

#include "plugin/cc/wrapper.h"

#include <string.h>

#include <libiberty.h>

struct link
{
  const struct command *command;
  const char *output;
  struct words extra;
  const struct record *runtime_flags; /* of a compile with emitters; NULL if there is none */
  const char *unsupported;
};

struct words
wrapped_function_options (const char *prefix)
{
  static const char *const functions[]
      = { "translator_loop", "tcg_gen_code",  "qemu_plugin_tb_trans_cb", "tcg_gen_call0",
          "tcg_gen_call1",   "tcg_gen_call2", "tcg_gen_call3",           "tcg_gen_call4",
          "tcg_gen_call5",   "tcg_gen_call6", "tcg_gen_call7",           "page_set_flags" };
  struct words options = { 0 };

  for (size_t i = 0; i < ARRAY_SIZE (functions); i++)
    add_word (&options, concat (prefix, functions[i], NULL));
  return options;
}

static const struct record *
find_in_inputs (input_list inputs, enum record_kind kind)
{
  EACH (input, inputs)
    if (find_record (input->records, kind))
      return find_record (input->records, kind);
  return NULL;
}

static const char *
input_name (const struct input *input)
{
  return input->archive ? xasprintf ("%s(%s)", input->archive, input->path) : input->path;
}

/* Another version's object may hold emitters that do not fit our runtime.  False if
   there is such an object.  */
static bool
check_inputs (const struct link *link, input_list inputs)
{
  EACH (input, inputs)
    if (input->fault == RECORDS_OF_OTHER_VERSION)
      {
        warn ("%s: all helpers stay calls, because %s was made by another version of helper2tcg; "
              "compile it again",
              link->output, input_name (input));
        return false;
      }
  EACH (input, inputs)
    if (input->fault == RECORDS_DAMAGED)
      {
        warn ("%s: the helpers that need %s stay calls, because its %s section is damaged; compile "
              "it again",
              link->output, input_name (input), RECORD_SECTION);
        input->records.count = 0;
      }
  return true;
}

/* Some of the runtime is left out where the mode is not known.  */
static void
note_emitters (struct link *link, const struct record *flags)
{
  if (!link->runtime_flags || (!knows_mode (link->runtime_flags) && knows_mode (flags)))
    link->runtime_flags = flags;
}

static struct words
compiler_for (const struct link *link, const struct record *flags, const char **folder)
{
  struct words words = recorded_command (link->command, flags, folder);

  add_word (&words, "-fno-lto");
  return words;
}

static bool
add_runtime (struct link *link)
{
  const char *folder, *object = scratch_file (make_temp_file (".o"));
  const struct words words = compiler_for (link, link->runtime_flags, &folder);
  const char *cause = compile_runtime (words, folder, lrealpath (object));

  if (cause)
    warn ("%s: all helpers stay calls, because compiling the runtime failed: %s", link->output,
          cause);
  else
    {
      add_word (&link->extra, object);
      add_words (&link->extra, wrapped_function_options ("-Wl,--wrap=").items);
    }
  return !cause;
}

static bool
add_link_emitters (struct link *link, const struct link_source *source)
{
  const char *path = scratch_file (make_temp_file (".c")),
             *object = scratch_file (make_temp_file (".o"));
  const char *folder;
  const struct words words = compiler_for (link, source->flags, &folder);
  const char *cause
      = compile_emitters (words, folder, source->text, lrealpath (path), lrealpath (object));

  if (cause && unsupported_reason (cause))
    link->unsupported = unsupported_reason (cause);
  else if (cause)
    warn ("%s: the helpers that need other files stay calls, because adding their emitters failed: "
          "%s",
          link->output, cause);
  else
    {
      add_word (&link->extra, object);
      note_emitters (link, source->flags);
    }
  return !cause;
}

/* Returns the link's own side files.  */
static struct side_texts
add_whole_program (struct link *link, input_list loaded)
{
  const struct link_result result = translate_program (link->command, loaded);
  struct side_texts texts = { .texts[OUTPUT_LOG] = result.log };

  EACH (source, result.sources)
    if (add_link_emitters (link, source))
      texts.texts[OUTPUT_SOURCE] = concat (
          texts.texts[OUTPUT_SOURCE] ? texts.texts[OUTPUT_SOURCE] : "", source->text, NULL);
    else
      texts.texts[OUTPUT_LOG] = NULL;
  return texts;
}

static int
write_link_files (const char *output, struct side_texts texts)
{
  struct outputs files = { .paths = { [OUTPUT_SOURCE] = concat (output, ".tcg-link.c", NULL),
                                      [OUTPUT_LOG] = concat (output, ".tcg-link.log", NULL) },
                           .are_side_files = true };
  const char *problem = remove_old_outputs (&files, output);

  for (enum output which = 0; which < OUTPUT_COUNT; which++)
    files.paths[which] = texts.texts[which] ? files.paths[which] : NULL;
  problem = problem ? problem : write_texts (files, texts);
  return problem ? fail ("%s", problem) : 0;
}

int
link_objects (const struct command *command)
{
  struct link link = { command, .output = command->output ? command->output : "a.out" };
  const input_list inputs = command->is_relocatable ? (input_list){ 0 } : find_inputs (command);
  struct side_texts texts = { 0 };

  if (!check_inputs (&link, inputs) || !find_in_inputs (inputs, RECORD_FLAGS))
    return run_original (command, link.extra);

  const struct record *unsupported = find_in_inputs (inputs, RECORD_UNSUPPORTED);
  link.unsupported = unsupported ? unsupported->bytes : NULL;
  EACH (input, inputs)
    if (find_record (input->records, RECORD_EMITTERS))
      note_emitters (&link, find_record (input->records, RECORD_FLAGS));
  /* In a shared library, another may replace any public function.  */
  if (!unsupported && !command->is_shared)
    texts = add_whole_program (&link, loaded_inputs (command, inputs));
  if (link.runtime_flags && !add_runtime (&link))
    texts = (struct side_texts){ 0 };
  if (!link.runtime_flags && link.unsupported)
    warn ("%s: all helpers stay calls, because %s", link.output, link.unsupported);

  int status = is_plain_file (link.output) ? write_link_files (link.output, texts) : 0;
  if (!status && !command->is_shared)
    status = check_required (link.output, texts.texts[OUTPUT_LOG]);
  return status ? status : run_original (command, link.extra);
}
