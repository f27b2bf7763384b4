/* What ops would cost on a common host, to choose among plans.  The dispatcher judges each site by
   the same table, on the real host.  */

#ifndef H2T_COST_H
#define H2T_COST_H

#include "gimple-passes/ir/value.h"

/* In simple host instructions.  */
unsigned op_cost (const struct value *v);
/* Of all that ROOTS need, counting what is in a loop TURNS times.  */
unsigned cost_of (value_list roots, unsigned turns);

#endif
