/* The whole runtime, which the wrapper compiles together with each generated file. */
#include "qemu/osdep.h"
#include "qemu-versions.h"

#ifdef H2T_UNSUPPORTED
/* The reason is in the name, where the wrapper finds it even through a thin archive. */
const char h2t_reason asm("\"h2t_unsupported: " H2T_UNSUPPORTED "\"") __attribute__((weak)) = 0;
#else
/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "arguments.c"
#include "budget.c"
#include "cost.c"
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

/* The emitters follow.  They are lists of calls, which gain nothing and take twice as long to
 * compile when optimised. */
#pragma GCC optimize("O0")
#endif
