/* helper2tcg-cc, a stand-in for gcc.  Under a name that ends in ++, it stands in for g++.  */

#ifndef H2T_WRAPPER_H
#define H2T_WRAPPER_H

#include <stdbool.h>
#include <stddef.h>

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
  ROLE_FLAG,
  ROLE_SOURCE,
  ROLE_OTHER_INPUT,
  ROLE_OUTPUT,
  ROLE_LANGUAGE,
  ROLE_SIDE_EFFECT,
  ROLE_LINKER_FLAG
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
  bool uses_lto, is_relocatable;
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

/* command.c */
void add_word (struct words *words, const char *word);
void add_words (struct words *words, char *const *more);
#define ADD_WORDS(WORDS, ...)                                                                      \
  add_words (WORDS, (char *const *)(const char *const[]){ __VA_ARGS__, NULL })
bool starts_with (const char *word, const char *prefix);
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
/* NULL on success; else the first error that it printed, or its last line.  */
const char *run_quietly (struct words words);
int run_original (const struct command *command, struct words extra);
const char *beside_wrapper (const char *name);
void warn (const char *format, ...) __attribute__ ((format (printf, 1, 2)));
int fail (const char *format, ...) __attribute__ ((format (printf, 1, 2)));
void clean_up_at_end (void);
/* Returns PATH, which is removed when we exit or are interrupted, unless it is kept first.  */
const char *scratch_file (const char *path);
void keep_file (const char *path);
void hold_interrupts (bool hold);

/* compile.c */
int compile (const struct command *command);
int compile_one (const struct job *job);

/* dependencies.c: adds our own files to the dependency file that WORDS wrote, if they wrote one. */
int add_dependencies (struct words words, const char *object);

/* emitters.c: takes the side files out of JOB's object, and merges the compiled emitters in.  */
int add_emitters (const struct job *job);

/* link.c */
/* PREFIX joined to each function of QEMU's whose calls go to the runtime.  */
struct words wrapped_function_options (const char *prefix);
int link_program (const struct command *command);

/* search.c: the first TEXT in an object or an archive, or NULL.  *REST gets the bytes from there
   on.  */
const char *find_in_object (const char *path, const char *text, size_t *rest);

#endif
