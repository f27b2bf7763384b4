/* The files that a compile writes beside its object.  Used by the plugin and the wrapper.  */

#ifndef H2T_OUTPUTS_H
#define H2T_OUTPUTS_H

#include <stdbool.h>
#include <stdio.h>

enum output
{
  OUTPUT_SOURCE,
  OUTPUT_HEADER,
  OUTPUT_LOG,
  OUTPUT_HELPERS,
  OUTPUT_ENABLED,
  OUTPUT_COUNT
};

struct outputs
{
  const char *paths[OUTPUT_COUNT]; /* NULL for those that are not wanted */
};

typedef void output_writer (enum output which, FILE *to, void *data);

/* False for standard output, a device or a pipe.  The file need not exist.  */
bool is_plain_file (const char *path);
/* OBJECT without its last extension.  */
char *output_stem (const char *object);
struct outputs side_files (const char *object);
/* Writes all or none.  Returns an error message, or NULL.  */
const char *write_outputs (const struct outputs *outputs, output_writer *write, void *data);
void remove_outputs (const struct outputs *outputs);

#endif
