/* The first pass, which turns a helper's source into regions over a value graph.  */

#ifndef H2T_SPECIALISE_H
#define H2T_SPECIALISE_H

#include "gimple-passes/ir/helper.h"

/* The choices that trade generality for size.  */
struct tactics
{
  unsigned loop_turns; /* to unroll, of a loop that an immediate bounds */
  bool observes, keeps_loops;
  bool fixes_indexes; /* an argument that picks even among few places must be a constant */
};

/* Sets HELPER's versions, in the current graph, or refuses.  */
void specialise (struct helper *helper, struct tactics tactics);

/* Refuses if a parameter that has turned out to need a constant cannot have one.  */
void check_constant_parameters (const struct helper *helper);

#endif
