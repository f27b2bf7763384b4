/* A unit as bytes, for another compile or for the link.  */

#ifndef H2T_SAVE_H
#define H2T_SAVE_H

#include "gimple-passes/source/source.h"

/* A public function or constant table that a unit defines.  */
struct exported
{
  const char *link_name;
  unsigned symbol; /* its place among the unit's */
  bool is_weak, holds_hooks;
};

/* The start of a saved unit, which can be read without the rest.  */
struct summary
{
  LIST (struct exported) exports;
  unsigned waiting_count; /* of helpers that another file's definitions may help */
};

struct summary summarise_unit (const struct unit *unit);
/* A link needs no function's declaration.  */
void save_unit (struct unit *unit, bool with_declarations, FILE *to);
/* These two take bytes that are known to be whole, and keep pointers into them.  */
struct summary load_summary (const char *bytes);
struct unit *load_unit (const char *bytes);

#endif
