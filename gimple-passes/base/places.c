/* A saved place is the address of its line, with the top bit set.  */

#include "gimple-passes/base/places.h"
#include "gimple-passes/base/arena.h"

#include <safe-ctype.h>

#define SAVED (UINT64_C (1) << 63)

struct source_line (*expand_gcc_location) (source_location_id location);

source_location_id
saved_location (struct source_line line)
{
  return SAVED | (uintptr_t)arena_copy (&line, sizeof line);
}

bool
is_saved_location (source_location_id location)
{
  return location & SAVED;
}

struct source_line
line_of (source_location_id location)
{
  return is_saved_location (location) ? *(const struct source_line *)(location & ~SAVED)
                                      : expand_gcc_location (location);
}

const char *
describe_location (source_location_id location)
{
  const struct source_line line = line_of (location);
  char *text = arena_printf ("%s:%d", line.file, line.line);

  for (char *c = text; *c; c++)
    *c = ISCNTRL (*c) ? '?' : *c;
  return text;
}
