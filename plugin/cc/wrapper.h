/* helper2tcg-cc, a stand-in for gcc.  */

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
enum role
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
  struct words compiler;  /* gcc, or HELPER2TCG_CC */
  struct words arguments; /* with each @file expanded */
  enum role *roles;       /* of each argument */
  char **original;
  enum mode mode;
  const char *output;
  unsigned source_count, input_count;
  bool uses_lto, is_relocatable;
};

/* command.c */
void add_word (struct words *words, const char *word);
void add_words (struct words *words, char *const *more);
struct command parse_command (int argc, char **argv);

/* process.c: these return an exit status.  */
int run (struct words words, const char *error_file);
int run_original (const struct command *command, struct words extra);
const char *beside_wrapper (const char *name);
void warn (const char *format, ...) __attribute__ ((format (printf, 1, 2)));
/* Until the next call, an interrupt removes PATH.  */
void remove_on_interrupt (const char *path);

int compile (const struct command *command);
int link_program (const struct command *command);
/* compile.c: compiles argument number INPUT to OBJECT, emitters included.  */
int compile_one (const struct command *command, size_t input, const char *object);

/* marker.c: the first name with PREFIX in an object or an archive, or NULL.  */
char *find_symbol (const char *path, const char *prefix);

#endif
