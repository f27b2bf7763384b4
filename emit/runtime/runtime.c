/* The whole runtime, which the wrapper compiles together with each generated file. */

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "arguments.c"
#include "budget.c"
#include "cost.c"
#include "dispatch.c"
#include "gather.c"
#include "globals.c"
#include "guest.c"
#include "horizontal.c"
#include "settings.c"
#include "site.c"
#include "state.c"
#include "vector.c"
/* NOLINTEND(bugprone-suspicious-include) */
