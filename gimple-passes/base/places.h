/* Places in the source.  */

#ifndef H2T_PLACES_H
#define H2T_PLACES_H

#include <stdint.h>

/* GCC's location_t, or a place that was saved by another compile.  */
typedef uint64_t source_location_id;

struct source_line
{
  const char *file;
  int line;
};

/* Set by the plugin, since only GCC can expand its own.  */
extern struct source_line (*expand_gcc_location) (source_location_id location);

source_location_id saved_location (struct source_line line);
bool is_saved_location (source_location_id location);
struct source_line line_of (source_location_id location);
/* "FILE:LINE", on one line.  */
const char *describe_location (source_location_id location);

#endif
