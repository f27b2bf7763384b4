/* What ops would cost on a common host, to choose among plans.  The dispatcher judges each site by
   the same table, on the real host.  */

#ifndef H2T_COST_H
#define H2T_COST_H

#include "gimple-passes/ir/helper.h"

/* In simple host instructions.  */
unsigned op_cost (const struct value *v);
/* Of all that ROOTS need, counting what is in a loop TURNS times.  */
unsigned cost_of (value_list roots, unsigned turns);

/* What an emitter takes to translate, which decides how long a site waits.  */
enum emitter_size
{
  SIZE_SMALL, /* about what the call does */
  SIZE_LARGE,
  SIZE_HAS_VECTORS,
  SIZE_HOT_PATH,   /* it follows pointers or observes */
  SIZE_VECTOR_PATH /* it observes, for a loop or for guest memory */
};
enum emitter_size size_of (const struct version *version);
/* A guess at the ops that the compiled helper runs, over all versions.  */
unsigned call_ops_of (const struct version *version);
/* The fewest ops that a site of VERSION emits.  */
unsigned fewest_ops (const struct version *version);

#endif
