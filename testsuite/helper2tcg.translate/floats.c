/* Comparing and widening the host's floating-point numbers become integer ops.  Sums do not.  */
#include <stdint.h>
#include "state.h"

#define COMPARE(NAME, BITS, FLOAT)                                                                 \
  uint32_t helper_##NAME (BITS a, BITS b)                                                          \
  {                                                                                                \
    union                                                                                          \
    {                                                                                              \
      BITS bits;                                                                                   \
      FLOAT number;                                                                                \
    } x = { a }, y = { b };                                                                        \
                                                                                                   \
    return (x.number == y.number) | (x.number != y.number) << 1 | (x.number < y.number) << 2       \
           | (x.number <= y.number) << 3 | (x.number > y.number) << 4                              \
           | (x.number >= y.number) << 5 | __builtin_isunordered (x.number, y.number) << 6         \
           | __builtin_isless (x.number, y.number) << 7                                            \
           | __builtin_isgreaterequal (x.number, y.number) << 8                                    \
           | __builtin_islessgreater (x.number, y.number) << 9                                     \
           | __builtin_islessequal (x.number, y.number) << 10                                      \
           | __builtin_isgreater (x.number, y.number) << 11;                                       \
  }

COMPARE (compares_singles, uint32_t, float)
COMPARE (compares_doubles, uint64_t, double)
/* { dg-final { scan-log {^compares_singles: OK$} } } */
/* { dg-final { scan-log {^compares_doubles: OK$} } } */

/* Zeros, infinities and the numbers beside them, of either sign.  */
uint32_t
helper_compares_edges (uint32_t a, uint32_t b)
{
  const uint32_t infinity = 0x7f800000, sign = 0x80000000;

  return helper_compares_singles ((a & sign) | (a & 4 ? infinity - 1 : 0) + (a & 3),
                                  (b & sign) | (b & 4 ? infinity - 1 : 0) + (b & 3));
}
/* { dg-final { scan-log {^compares_edges: OK$} } } */

uint64_t
helper_widens (uint32_t a)
{
  union
  {
    uint32_t bits;
    float number;
  } narrow = { a };
  union
  {
    uint64_t bits;
    double number;
  } wide;

  wide.number = narrow.number;
  return wide.bits;
}
/* { dg-final { scan-log {^widens: OK$} } } */

uint64_t
helper_widens_edges (uint32_t a, uint32_t b)
{
  return helper_widens ((a & 0x80000000) | (b & 32 ? 0x7f800000 : 0) | (a & 0x7fffff) >> (b & 31));
}
/* { dg-final { scan-log {^widens_edges: OK$} } } */

uint32_t
helper_compares_a_sum (CPUArchState *env)
{
  const float *numbers = (const float *)env->csr;

  return numbers[0] + numbers[1] < numbers[2];
}
/* { dg-final { scan-log {^compares_a_sum: .*\[floating-point\]} } } */
/* { dg-final { run-on-jit } } */
