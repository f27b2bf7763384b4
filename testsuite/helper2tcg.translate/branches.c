/* A select becomes a branch only where that skips enough.  */
#include <stdint.h>
#include "state.h"

static inline uint64_t
mixed (uint64_t a, int rounds)
{
  for (int i = 0; i < rounds; i++)
    a = (a ^ a >> 29) * 0x9e3779b97f4a7c15 + i;
  return a;
}

uint64_t helper_short_arm (uint64_t a, uint64_t b) { return b & 1 ? mixed (a, 4) : a; }
/* { dg-final { scan-tcg short_arm {movcond} } } */

uint64_t helper_rare_arm (uint64_t a, uint64_t b) { return __builtin_expect (b & 1, 0) ? mixed (a, 4) : a + b; }
/* { dg-final { scan-tcg rare_arm {brcond.*tcg_gen_br\(done_0.*gen_set_label\(done_0} } } */
/* { dg-final { scan-tcg-not rare_arm {movcond} } } */

void
helper_long_arms (CPUArchState *env, uint64_t a, uint64_t b)
{
  env->xr[1] = a < b ? mixed (a + env->xr[0], 12) : mixed (b - env->xr[1], 12);
  env->xr[0] = a;
}
/* { dg-final { scan-tcg long_arms {brcond} } } */

/* { dg-final { run-on-jit } } */
