/* The whole runtime. */

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "arguments.c"
#include "bitsel.c"
#include "budget.c"
#include "cost.c"
#include "direct.c"
#include "dispatch.c"
#include "gather.c"
#include "globals.c"
#include "guest.c"
#include "horizontal.c"
#include "registers.c"
#include "settings.c"
#include "shuffle.c"
#include "site.c"
#include "state.c"
#include "trial.c"
#include "vector.c"
/* NOLINTEND(bugprone-suspicious-include) */
