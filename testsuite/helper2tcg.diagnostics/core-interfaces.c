/* TCG's own helpers are never replaced, and accessors that strip address tags are not qemu_ld.  */
/* { dg-options "-O2" } */
#include "state.h"

uint32_t cpu_ldub_data_ra (CPUArchState *, uint64_t, uintptr_t);
static inline uint64_t cpu_untagged_addr (uint64_t x) { return x << 8 >> 8; }
int helper_tagged (CPUArchState *env, uint64_t a) { return cpu_ldub_data_ra (env, a, (uintptr_t) __builtin_return_address (0)); }
/* { dg-final { scan-log {^tagged: .*tags.*\[guest-access\]$} } } */
/* { dg-final { scan-log {^count: .*\[core-helper\]$} } } */

#line 1 "accel/tcg/tcg-runtime.h"
int helper_count (int);
#line 1 "accel/tcg/tcg-runtime.c"
int helper_count (int a) { return __builtin_popcount (a); }
