/* The three side files of an object.  Used by the plugin and the wrapper.  */

#ifndef H2T_OUTPUTS_H
#define H2T_OUTPUTS_H

#include <stdbool.h>
#include <stdio.h>

enum output
{
  OUTPUT_SOURCE,
  OUTPUT_HEADER,
  OUTPUT_LOG,
  OUTPUT_COUNT
};

typedef void output_writer (enum output which, FILE *to, void *data);

/* OBJECT without its last extension.  The caller frees this and the next.  */
char *output_stem (const char *object);
char *output_path (const char *stem, enum output which);
/* Writes all three or none.  On failure, returns the path to blame and leaves errno set.  */
char *write_outputs (const char *stem, output_writer *write, void *data);
void remove_outputs (const char *stem);

#endif
