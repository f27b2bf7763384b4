/* The files that a compile writes beside its object.  Used by the plugin and the wrapper.  */

#ifndef H2T_OUTPUTS_H
#define H2T_OUTPUTS_H

#include <stdio.h>

enum output
{
  OUTPUT_SOURCE,
  OUTPUT_HEADER,
  OUTPUT_LOG,
  OUTPUT_HELPERS,
  OUTPUT_ENABLED,
  OUTPUT_RUNTIME,
  OUTPUT_COUNT
};

struct outputs
{
  const char *paths[OUTPUT_COUNT]; /* NULL for those that are not wanted */
  bool are_side_files;             /* we chose the names, so the user's own files may have them */
};

typedef void output_writer (enum output which, FILE *to, void *data);

/* False for standard output, a device or a pipe.  The file need not exist.  */
bool is_plain_file (const char *path);
/* OBJECT without its last extension.  */
char *output_stem (const char *object);
struct outputs side_files (const char *stem);
/* Two sources of one link may share a base name.  This tells apart number N among WORDS.  */
const char *twin_suffix (char *const *words, size_t n);

/* These return an error message, or NULL.  The first writes all or none.  */
const char *write_outputs (const struct outputs *outputs, output_writer *write, void *data);
const char *remove_old_outputs (const struct outputs *outputs, const char *source);

#endif
