/* helper2tcg, the command that profiles, explains, verifies and bisects.  It is short-lived, and
   frees little.  */

#ifndef H2T_COMMAND_H
#define H2T_COMMAND_H

#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#include <glib.h>

/* A helper, as a link's log has it.  */
struct helper
{
  const char *name;
  const char *tag, *reason, *place; /* of its refusal; NULL if it was translated */
  GString *notes;                   /* the indented lines below it */
};

/* An emulator in a build.  */
struct program
{
  const char *folder, *name, *target;
  const char *adopted_stem; /* of its generated files, if its target runs the plugin itself */
  GPtrArray *helpers;
  GPtrArray *sources; /* the texts of its emitters, once one has been asked for */
};

struct emitter
{
  const char *place; /* of its helper */
  const char *text;
  const char *call_ops;
};

/* main.c */
[[noreturn, gnu::format (printf, 1, 2)]] void fail (const char *format, ...);
[[gnu::format (printf, 1, 2)]] void say (const char *format, ...);
/* Takes OPTIONS out of WORDS, and returns the rest, of which there is at least one.  With
   IS_COMMAND, options end at the first other word.  */
char **parse_options (char **words, const char *operands, const GOptionEntry *options,
                      bool is_command);
char *read_file (const char *path);

/* table.c */
/* Each row is a list of strings, and the first has the headings.  */
#define ADD_ROW(ROWS, ...)                                                                         \
  g_ptr_array_add (ROWS, g_strdupv ((char **)(const char *[]){ __VA_ARGS__, NULL }))
void print_table (FILE *to, const GPtrArray *rows, bool as_tsv);

/* processes.c */
/* The real path of the emulator that NAME runs.  Fails unless this helper2tcg built it.  */
const char *find_emulator (const char *name);
/* Starts COMMAND with WORDS added to HELPER2TCG.  A file that is -1 stays ours.  */
pid_t start_emulator (char **command, const char *words, int input, int output, int errors);
/* The standard output of COMMAND, or NULL if that fails.  */
char *output_of (const char *const *command, char **environment);
/* One of the scripts beside this program.  Sets the variables that it needs.  */
const char *find_script (const char *name);

/* builds.c */
/* NULL if the emulator at PATH has no log beside it.  */
struct program *read_program (const char *path);
/* Those of TARGETS, or all if that is empty.  Fails if one is missing, or there is none.  */
GPtrArray *read_build (const char *folder, char **targets);
const struct helper *find_helper (const struct program *program, const char *name);
/* NULL if NAME has no emitter of that kind.  */
const struct emitter *find_emitter (struct program *program, const char *name, bool as_observed);

/* site-log.c */
typedef void site_reader (const char *name, const char *outcome, void *data);
/* Calls READER for each site in FILE, which has the output of HELPER2TCG=log among other text.  */
void read_sites (FILE *file, site_reader *reader, void *data);

/* explain.c.  False if PROGRAM has no such helper.  */
bool explain_helper (struct program *program, const char *name);

/* Each takes its own name and its arguments, and gives the exit status.  */
int profile_command (char **words);
int report_command (char **words);
int verify_command (char **words);
int bisect_command (char **words);

#endif
