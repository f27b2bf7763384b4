/* helper2tcg-cc, a stand-in for gcc.  Under a name that ends in ++, it stands in for g++.  */

#ifndef H2T_WRAPPER_H
#define H2T_WRAPPER_H

#include "gimple-passes/base/sets.h"
#include "gimple-passes/source/program.h"
#include "plugin/outputs.h"
#include "plugin/records.h"

/* A NULL-terminated list of words.  The process is short-lived and frees none.  */
struct words
{
  char **items;
  size_t count;
};

enum mode
{
  MODE_OTHER,
  MODE_COMPILE,
  MODE_LINK
};
enum word_role
{
  WORD_FLAG,
  WORD_SOURCE,
  WORD_OTHER_INPUT,
  WORD_OUTPUT,
  WORD_LANGUAGE,
  WORD_SIDE_EFFECT,
  WORD_LINKER_FLAG
};

struct command
{
  struct words compiler;  /* the real one, with any launcher before it */
  struct words arguments; /* with each @file expanded */
  enum word_role *roles;  /* of each argument */
  const char **languages; /* the -x in force at each input */
  char **original;
  enum mode mode;
  const char *output;
  unsigned source_count, input_count;
  bool uses_lto, is_relocatable, is_shared;
};

enum
{
  STATUS_NOT_FOUND = 127
};

/* One source on its way to an object.  */
struct job
{
  const struct command *command;
  size_t input; /* among the arguments */
  const char *object;
  const char *stem;   /* of the side files, or NULL for none */
  struct words extra; /* for this compile alone */
};

/* An object of a link.  */
struct input
{
  const char *path;    /* or its name in its archive */
  const char *archive; /* NULL if the command names the object */
  record_list records;
  enum record_fault fault;
};
typedef LIST (struct input) input_list;

struct side_texts
{
  const char *texts[OUTPUT_COUNT];
};

/* Emitters, and the record of the flags to compile them with.  */
struct link_source
{
  const char *text;
  const struct record *flags;
};

struct link_result
{
  LIST (struct link_source) sources;
  char *log; /* the final word on each helper */
};

/* command.c */
void add_word (struct words *words, const char *word);
void add_words (struct words *words, char *const *more);
#define ADD_WORDS(WORDS, ...)                                                                      \
  add_words (WORDS, (char *const *)(const char *const[]){ __VA_ARGS__, NULL })
bool starts_with (const char *word, const char *prefix);
/* PATH, so written that no program takes it for an option.  */
const char *as_input (const char *path);
struct command parse_command (struct words compiler, int argc, char **argv);
/* The compiler, and the arguments whose role is in the set ROLES.  */
struct words command_with (const struct command *command, unsigned roles);

/* compiler.c */
/* Whether a wrapper has already dealt with this command, and something that it ran has run us.  */
bool is_run_by_wrapper (void);
/* The command that we stand in for when called by NAME.  Exits if that is only ourselves.  */
struct words find_compiler (const char *name);

/* process.c.  Each function that returns an int gives an exit status.  */
int run (struct words words);
/* In FOLDER, unless that is NULL.  NULL on success; else the first error that it printed, or its
 * last line.  */
const char *run_quietly (struct words words, const char *folder);
/* What it prints on standard output, whether or not it succeeds.  */
char *output_of (struct words words);
int run_original (const struct command *command, struct words extra);
const char *beside_wrapper (const char *name);
[[gnu::format (printf, 1, 2)]] void warn (const char *format, ...);
[[gnu::format (printf, 1, 2)]] int fail (const char *format, ...);
void clean_up_at_end (void);
/* Returns PATH, which is removed when we exit or are interrupted, unless it is kept first.  */
const char *scratch_file (const char *path);
void keep_file (const char *path);
/* These return an error message, or NULL.  An interrupt leaves no part of a file.  */
const char *write_texts (struct outputs outputs, struct side_texts texts);
const char *write_text_file (const char *path, const char *text);

/* compile.c */
int compile (const struct command *command);
int compile_one (const struct job *job);

/* dependencies.c: adds our own files to the dependency file that WORDS wrote, if they wrote one. */
int add_dependencies (struct words words, const char *object);

/* emitters.c: takes the side files out of JOB's object, and merges the compiled emitters in.  */
int add_emitters (const struct job *job);
/* These add to WORDS what makes OBJECT, and run them as run_quietly does.  SOURCE is a scratch
   file, for the generated TEXT.  */
const char *compile_emitters (struct words words, const char *folder, const char *text,
                              const char *source, const char *object);
const char *compile_runtime (struct words words, const char *folder, const char *object);
/* If that failed because the runtime does not support this build of QEMU: why.  Else NULL.  */
const char *unsupported_reason (const char *cause);

/* pack.c: SOURCE is a generated one.  */
bool can_pack (const char *source);
const char *pack_emitters (const char *source);

/* flags.c */
struct record record_flags (const struct command *command);
/* Whether a compile with FLAGS knows if it is for user mode or system mode.  */
bool knows_mode (const struct record *flags);
/* LINK's compiler with the recorded FLAGS, to be run in *FOLDER.  */
struct words recorded_command (const struct command *link, const struct record *flags,
                               const char **folder);

/* link.c: compiles any sources first.  */
int link_program (const struct command *command);

/* link-objects.c */
/* PREFIX joined to each function of QEMU's whose calls go to the runtime.  */
struct words wrapped_function_options (const char *prefix);
int link_objects (const struct command *command);

/* required.c.  LOG is the link's, or NULL if it has failed to translate.  */
int check_required (const char *program, const char *log);

/* inputs.c */
struct input read_input (const char *path);
input_list find_inputs (const struct command *command);

/* choices.c */
input_list loaded_inputs (const struct command *command, input_list inputs);
struct link_rules find_link_rules (const struct command *command, input_list loaded);

/* whole-program.c */
struct link_result translate_program (const struct command *command, input_list loaded);

#endif
