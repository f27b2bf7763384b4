/* Several units as one program, in which a name leads to the definition that the linker takes.  */

#ifndef H2T_PROGRAM_H
#define H2T_PROGRAM_H

#include "gimple-passes/source/save.h"

/* A unit of the program.  It is loaded only when something reaches it.  */
struct part
{
  const char *bytes;
  struct unit *unit;
  const void *object; /* the same for the parts that the linker gets as one file */
};

/* What decides among definitions, beyond the units themselves.  */
struct link_rules
{
  text_list wrapped;   /* by --wrap */
  text_list redefined; /* in a way that we do not follow */
  bool has_other_code; /* which may override a weak definition */
};

struct program *new_program (struct link_rules rules);
/* Parts are added in the linker's order.  */
void add_part (struct program *program, struct part *part, struct summary summary);
struct unit *unit_of (struct program *program, struct part *part);

/* Adds the symbols of OTHERS to UNIT, and gives each symbol its definition.  */
typedef LIST (struct unit *) unit_list;
void join_units (struct unit *unit, unit_list others);

#endif
