/* Each of these was once wrong, or once let an injected fault through.  */
#include "state.h"

/* QEMU 10.0 folds a bitsel of -1 wrongly, on a host with AVX-512 and on AArch64.  */
void
helper_vec_or_ones (Vec *d, Vec *n, int32_t k)
{
  for (int i = 0; i < 16; i++)
    d->h[i] = (k ? -65536 : n->h[i]) >> 16;
}

/* It also drops the extension here, once it knows that the shifted value was a narrow one.  */
int32_t
helper_rotated_byte (int32_t a, uint32_t n)
{
  const uint32_t x = (int8_t) a;
  return (int16_t) (x >> 1 | x << 31) + (x >> 1 | x << 31) + (int8_t) (x >> (n & 1));
}

int32_t
helper_rotated_unsigned_byte (uint32_t a)
{
  const uint32_t x = a & 255, turned = x >> 1 | x << 31;
  return (int16_t) turned ^ turned >> 8;
}

/* The high half is a plain mask here, so no two-result op gives the low one.  */
uint64_t
helper_borrow_alone (uint32_t a, uint64_t b)
{
  int32_t difference;
  return __builtin_sub_overflow (a, b, &difference);
}

/* At translation time too, an unsigned shift brings in zeros.  */
__attribute__ ((annotate ("immediate: 0, 1"))) uint64_t
helper_early_shift (uint64_t a, uint32_t n)
{
  return ~a >> (n & 63);
}

/* { dg-final { run-on-jit } } */
