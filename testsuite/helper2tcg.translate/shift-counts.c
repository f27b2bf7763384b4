/* A count that is out of range is left to the helper, and one that cannot be costs nothing.  */
#include "state.h"

/* GCC may shift these lanes as a vector, and then gives 0 where a scalar shift would wrap.  */
void
helper_lanes_right (CPUArchState *env)
{
  const unsigned amount = env->csr[0] & 63;
  for (int i = 0; i < 4; i++)
    env->v[0].w[i] = env->v[1].w[i] >> amount;
}

unsigned __int128
helper_wide_left (unsigned __int128 a, uint32_t n)
{
  return a << (n & 255);
}

void
helper_tested_word (Vec *d, Vec *n, Vec *count)
{
  const int shift = count->ub[0];
  const _Bool is_large = count->ud[0] > 15;
  for (int i = 0; i < 8; i++)
    d->uh[i] = is_large ? 0 : n->uh[i] << shift;
}

int32_t
helper_clamped (int32_t a, int32_t count)
{
  const int8_t n = count;
  return n >= 0 ? (n < 8 ? a << n : 0) : a >> (n > -8 ? -n : 7);
}

uint32_t
helper_too_far (uint32_t a)
{
  int count = 32;
  return a << count;
}

/* { dg-final { scan-tcg lanes_right {h2t_cold_label} } } */
/* { dg-final { scan-tcg wide_left {h2t_cold_label} } } */
/* { dg-final { scan-tcg-not tested_word {h2t_cold_label} } } */
/* { dg-final { scan-tcg-not clamped {h2t_cold_label} } } */
/* { dg-final { scan-log {^too_far: .*\[shift-count\]$} } } */
/* { dg-final { run-on-jit -O3 } } */
