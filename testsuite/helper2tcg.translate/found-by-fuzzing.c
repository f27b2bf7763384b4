/* Each of these was once wrong.  */
#include "state.h"

/* QEMU 10.0 folds a bitsel of -1 wrongly, on a host with AVX-512 and on AArch64.  */
void
helper_vec_or_ones (Vec *d, Vec *n, int32_t k)
{
  for (int i = 0; i < 16; i++)
    d->h[i] = (k ? -65536 : n->h[i]) >> 16;
}

/* The high half is a plain mask here, so no two-result op gives the low one.  */
uint64_t
helper_borrow_alone (uint32_t a, uint64_t b)
{
  int32_t difference;
  return __builtin_sub_overflow (a, b, &difference);
}

/* { dg-final { run-on-jit } } */
