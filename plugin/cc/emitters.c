/* Take the side files out of an object, compile the emitters with the runtime, and merge them
   in.  */

#include "plugin/cc/wrapper.h"
#include "plugin/outputs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <libiberty.h>

static bool
find_side_files (const char *object, const char *texts[SIDE_FILE_COUNT])
{
  size_t size;
  const char *found = find_in_object (object, concat (embedded_mark, generated_mark, NULL), &size);
  size_t at = strlen (embedded_mark);

  for (unsigned which = 0; found && which < SIDE_FILE_COUNT; which++)
    {
      texts[which] = found + at;
      at += strnlen (found + at, size - at) + 1;
      found = at <= size ? found : NULL;
    }
  return found;
}

static void
write_text (enum output which, FILE *to, void *texts)
{
  fputs (((const char **)texts)[which], to);
}

static const char *
write_texts (struct outputs outputs, const char **texts)
{
  hold_interrupts (true);

  const char *problem = write_outputs (&outputs, write_text, texts);
  hold_interrupts (false);
  return problem;
}

static const char *
as_input (const char *path)
{
  return path[0] == '-' || path[0] == '@' ? concat ("./", path, NULL) : path;
}

/* TCGContext's layout depends on QEMU's configuration, so the runtime needs this very compile's
   flags.  */
static struct words
side_compile (const struct command *command, const char *source, const char *object)
{
  struct words words = command_with (command, 1 << ROLE_FLAG);

  ADD_WORDS (&words, "-c", "-Og", "-g0", "-w", "-fwrapv", "-fdiagnostics-color=never");
  ADD_WORDS (&words, "-iquote", beside_wrapper ("runtime"), "-include",
             beside_wrapper ("runtime/wrap.c"));
  /* Neither where we are installed nor the name of a scratch file may show in the program.  */
  ADD_WORDS (&words, concat ("-ffile-prefix-map=", beside_wrapper ("runtime"), "=helper2tcg", NULL),
             concat ("-ffile-prefix-map=", as_input (source), "=emitters.c", NULL));
  ADD_WORDS (&words, "-o", object, "-x", "c", as_input (source));
  return words;
}

/* With -flto, this joins the two objects' bytecode, so it needs all of the compile's flags.  */
static struct words
merge (const struct command *command, const char *object, const char *side, const char *merged)
{
  struct words words = command_with (command, 0);

  for (size_t i = 0; i < command->arguments.count; i++)
    {
      const char *word = command->arguments.items[i];
      if (command->roles[i] == ROLE_FLAG
          && (starts_with (word, "-m") || starts_with (word, "--sysroot=")
              || (command->uses_lto && strcmp (word, "-c") != 0)))
        add_word (&words, word);
    }
  ADD_WORDS (&words, "-r", "-w", "-nostdlib", "-o", as_input (merged), as_input (object),
             as_input (side));
  return words;
}

/* Returns the object to keep.  Two objects may share their side files' names, so this compiles a
   copy.  */
static const char *
merge_emitters (const struct job *job, const char *plain, const char **texts)
{
  const char *source = scratch_file (concat (job->object, ".tcg-source", NULL)),
             *side = scratch_file (concat (job->object, ".tcg-object", NULL)),
             *merged = scratch_file (concat (job->object, ".tcg-merged", NULL));
  const char *cause = write_texts ((struct outputs){ .paths = { source } }, texts);

  cause = cause ? cause : run_quietly (side_compile (job->command, source, side));
  cause = cause ? cause : run_quietly (merge (job->command, plain, side, merged));
  if (cause)
    warn ("%s: its helpers stay calls, because adding their emitters failed: %s",
          job->command->arguments.items[job->input], cause);
  return cause ? plain : merged;
}

int
add_emitters (const struct job *job)
{
  const char *texts[SIDE_FILE_COUNT];

  if (!find_side_files (job->object, texts))
    return 0;

  /* If we are killed from here on, no object is left that lacks its emitters.  */
  const char *object = scratch_file (concat (job->object, ".tcg-plain", NULL));
  if (rename (job->object, object) != 0)
    return fail ("cannot rename '%s': %s", job->object, xstrerror (errno));

  const char *problem = job->stem ? write_texts (side_files (job->stem), texts) : NULL;
  if (problem)
    return fail ("%s", problem);

  if (strstr (texts[OUTPUT_SOURCE], "\nH2T_REGISTER("))
    object = merge_emitters (job, object, texts);
  return rename (object, job->object) == 0
             ? 0
             : fail ("cannot write '%s': %s", job->object, xstrerror (errno));
}
