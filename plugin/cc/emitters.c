/* Take the side files out of an object, compile the emitters, and merge them in.  */

#include "plugin/cc/wrapper.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libiberty.h>

static const char unsupported_mark[] = "helper2tcg is off, because ";

const char *
unsupported_reason (const char *cause)
{
  const char *found = strstr (cause, unsupported_mark);

  found = found ? found + strlen (unsupported_mark) : NULL;
  return found ? xstrndup (found, strcspn (found, "\"")) : NULL;
}

/* TCGContext's layout depends on QEMU's configuration, so the runtime needs the flags of one of
   QEMU's own compiles.  At -O0, GCC would find a shape by trying each in turn.  */
static const char *
compile_with_runtime (struct words words, const char *folder, const char *source,
                      const char *object)
{
  ADD_WORDS (&words, "-c", "-Og", "-g0", "-w", "-fwrapv", "-fdiagnostics-color=never", "-iquote",
             beside_wrapper ("runtime"));
  /* Neither where we are installed nor the name of a scratch file may show in the program.  */
  ADD_WORDS (&words, concat ("-ffile-prefix-map=", beside_wrapper ("runtime"), "=helper2tcg", NULL),
             concat ("-ffile-prefix-map=", as_input (source), "=emitters.c", NULL));
  ADD_WORDS (&words, "-o", object, "-x", "c", as_input (source));
  if (folder && strchr (words.items[0], '/'))
    words.items[0] = concat (words.items[0][0] == '/' ? "" : getpwd (), "/", words.items[0], NULL);
  return run_quietly (words, folder);
}

const char *
compile_runtime (struct words words, const char *folder, const char *object)
{
  return compile_with_runtime (words, folder, beside_wrapper ("runtime/wrap.c"), object);
}

/* Emitters that a front end calls stay functions, and need the runtime in any link.  */
const char *
compile_emitters (struct words words, const char *folder, const char *text, const char *source,
                  const char *object)
{
  const bool is_packed = can_pack (text);
  const char *cause = write_text_file (source, is_packed ? pack_emitters (text) : text);

  ADD_WORDS (&words, "-include", beside_wrapper ("runtime/object.h"));
  if (is_packed)
    add_word (&words, "-DH2T_IS_PACKED");
  else
    ADD_WORDS (&words, "-include", beside_wrapper ("runtime/runtime.c"));
  return cause ? cause : compile_with_runtime (words, folder, source, object);
}

/* With -flto, this joins the two objects' bytecode, so it needs all of the compile's flags.  */
static struct words
merge (const struct command *command, const char *object, const char *side, const char *merged)
{
  struct words words = command_with (command, 0);

  for (size_t i = 0; i < command->arguments.count; i++)
    {
      const char *word = command->arguments.items[i];
      if (command->roles[i] == WORD_FLAG
          && (starts_with (word, "-m") || starts_with (word, "--sysroot=")
              || (command->uses_lto && strcmp (word, "-c") != 0)))
        add_word (&words, word);
    }
  ADD_WORDS (&words, "-r", "-w", "-nostdlib", "-o", as_input (merged), as_input (object),
             as_input (side));
  return words;
}

/* Returns why it failed, or NULL.  Two objects may share their side files' names, so this compiles
   a copy.  */
static const char *
merge_emitters (const struct job *job, const char *text, const char **object)
{
  const char *source = scratch_file (concat (job->object, ".tcg-source", NULL)),
             *side = scratch_file (concat (job->object, ".tcg-object", NULL)),
             *merged = scratch_file (concat (job->object, ".tcg-merged", NULL));
  const char *cause
      = compile_emitters (command_with (job->command, 1 << WORD_FLAG), NULL, text, source, side);

  cause = cause ? cause : run_quietly (merge (job->command, *object, side, merged), NULL);
  *object = cause ? *object : merged;
  return cause;
}

static void
write_records (enum output which, FILE *to, void *records)
{
  (void)which;
  EACH (record, *(const record_list *)records)
    write_record (*record, to);
}

/* Writes OBJECT with RECORDS in place of its own, as RESULT.  Returns why that failed, or NULL.  */
static const char *
replace_records (const struct job *job, const char *object, record_list records, const char *result)
{
  const char *path = scratch_file (concat (job->object, ".tcg-records", NULL));
  const char *cause
      = write_outputs (&(struct outputs){ .paths = { path } }, write_records, &records);
  struct words query = command_with (job->command, 0), words = { 0 };

  add_word (&query, "-print-prog-name=objcopy");

  char *objcopy = output_of (query);
  ADD_WORDS (&words, strsep (&objcopy, "\n"), "--remove-section=" RECORD_SECTION,
             concat ("--add-section=" RECORD_SECTION "=", path, NULL),
             "--set-section-flags=" RECORD_SECTION "=exclude,readonly", as_input (object),
             as_input (result));
  return cause ? cause : run_quietly (words, NULL);
}

/* Returns the object to keep.  */
static const char *
finish_object (const struct job *job, const char *plain, record_list given)
{
  const char *source = find_record (given, RECORD_SOURCE)->bytes, *object = plain,
             *finished = scratch_file (concat (job->object, ".tcg-finished", NULL));
  const bool has_emitters = strstr (source, "\nH2T_REGISTER(");
  const char *cause = has_emitters ? merge_emitters (job, source, &object) : NULL,
             *unsupported = cause ? unsupported_reason (cause) : NULL;
  record_list records = { 0 };

  PUSH (records, *find_record (given, RECORD_UNIT));
  PUSH (records, *find_record (given, RECORD_LOG));
  PUSH (records, record_flags (job->command));
  if (unsupported)
    PUSH (records, (struct record){ RECORD_UNSUPPORTED, unsupported, strlen (unsupported) });
  else if (has_emitters)
    PUSH (records, (struct record){ RECORD_EMITTERS, "", 0 });
  if (unsupported || !cause)
    cause = replace_records (job, object, records, finished);
  if (cause)
    warn ("%s: its helpers stay calls, because adding their emitters failed: %s",
          job->command->arguments.items[job->input], cause);
  return cause ? plain : finished;
}

int
add_emitters (const struct job *job)
{
  const struct input input = read_input (job->object);
  struct side_texts texts = { 0 };

  if (input.fault != RECORDS_WHOLE || !find_record (input.records, RECORD_LOG))
    return 0;
  for (enum record_kind kind = RECORD_SOURCE; kind <= RECORD_LOG; kind++)
    texts.texts[kind] = find_record (input.records, kind)->bytes;

  /* If we are killed from here on, no object is left that lacks its emitters.  */
  const char *plain = scratch_file (concat (job->object, ".tcg-plain", NULL));
  if (rename (job->object, plain) != 0)
    return fail ("cannot rename '%s': %s", job->object, xstrerror (errno));

  const char *problem = job->stem ? write_texts (side_files (job->stem), texts) : NULL;
  if (problem)
    return fail ("%s", problem);
  return rename (finish_object (job, plain, input.records), job->object) == 0
             ? 0
             : fail ("cannot write '%s': %s", job->object, xstrerror (errno));
}
