/* Each of TCG's own ops is used where it fits, and nothing here branches.  */
#include <stdint.h>
#include "state.h"

uint32_t helper_less (int32_t a, int32_t b) { return a < b; }
/* { dg-final { scan-ops less setcond_i32 } } */
uint32_t helper_mask (uint32_t a, uint32_t b) { return a > b ? ~0u : 0; }
/* { dg-final { scan-ops mask negsetcond_i32 } } */
uint32_t helper_test (uint32_t a, uint32_t b, uint32_t c) { return a & 0x11 ? b : c; }
/* { dg-final { scan-tcg test {tcg_gen_movcond_i32\(TCG_COND_TSTEQ} } } */
uint32_t helper_least (uint32_t a, uint32_t b) { if (a >= b) return b; return a; }
/* { dg-final { scan-ops least umin_i32 } } */
int64_t helper_magnitude (int64_t a) { if (a < 0) a = 0 - (uint64_t) a; return a; }
/* { dg-final { scan-ops magnitude abs_i64 } } */
uint64_t helper_complements (uint64_t a, uint64_t b, uint64_t c) { return (a & ~b) ^ (b | ~c); }
/* { dg-final { scan-ops complements andc_i64 orc_i64 xor_i64 } } */
uint32_t helper_leading (uint32_t a) { return a ? __builtin_clz (a) : 32; }
/* { dg-final { scan-ops leading clzi_i32 } } */
uint32_t helper_leading_ones (uint32_t a) { return ~a ? __builtin_clz (~a) : 32; }
/* { dg-final { scan-ops leading_ones not_i32 clzi_i32 } } */
uint64_t helper_trailing (uint64_t a) { return a ? __builtin_ctzll (a) : 77; }
/* { dg-final { scan-ops trailing ctzi_i64 } } */
uint32_t helper_counts (uint32_t a) { return __builtin_popcount (a) + __builtin_clrsb (a) + __builtin_ffs (a); }
/* { dg-final { scan-tcg counts {tcg_gen_ctpop_i32} } } */
/* { dg-final { scan-tcg counts {tcg_gen_clrsb_i32} } } */

unsigned __int128 helper_wide_product (uint64_t a, uint64_t b) { return (unsigned __int128) a * b; }
/* { dg-final { scan-ops wide_product mulu2_i64 concat_i64_i128 } } */
__int128 helper_signed_product (int64_t a, int64_t b) { return (__int128) a * b; }
/* { dg-final { scan-ops signed_product muls2_i64 concat_i64_i128 } } */
__int128 helper_wide_sum (__int128 a, __int128 b) { return a + b; }
/* { dg-final { scan-tcg wide_sum {tcg_gen_add2_i64} } } */
__int128 helper_wide_difference (__int128 a, __int128 b) { return a - b; }
/* { dg-final { scan-tcg wide_difference {tcg_gen_sub2_i64} } } */
__int128 helper_wide_shifts (__int128 a, uint32_t n) { return (a >> (n & 127)) ^ (a << (n >> 8 & 127)) ^ (a < n); }
uint32_t helper_wide_overflows (int64_t a, uint64_t b) { int64_t s; uint64_t u; int16_t h; return __builtin_add_overflow (a, (int64_t) b, &s) | __builtin_mul_overflow (a, b, &u) << 1 | __builtin_sub_overflow (a, b, &h) << 2; }

int32_t
helper_saturate (CPUArchState *env, int32_t a, int32_t b)
{
  int sum = (int16_t) a + (int16_t) b;
  if (sum != (int16_t) sum)
    {
      env->flags |= 8;
      sum = (sum >> 31) ^ 0x7fff;
    }
  return sum;
}
/* { dg-final { scan-tcg saturate {smax_i32.*smin_i32} } } */
/* { dg-final { scan-tcg-not saturate {label} } } */

uint64_t
helper_packed_sum (uint64_t a, uint64_t b)
{
  uint64_t sum = 0;
  for (int i = 0; i < 64; i += 16)
    sum |= (uint64_t) (uint16_t) ((a >> i) + (b >> i)) << i;
  return sum;
}
/* { dg-final { scan-ops packed_sum vec_add16_i64 } } */

uint32_t
helper_packed_average (uint32_t a, uint32_t b)
{
  uint32_t mean = 0;
  for (int i = 0; i < 32; i += 8)
    mean |= (uint32_t) (((uint8_t) (a >> i) + (uint8_t) (b >> i) + 1) >> 1) << i;
  return mean;
}
/* { dg-final { scan-ops packed_average or_i32 xor_i32 shri_i32 andi_i32 sub_i32 } } */

/* { dg-final { run-on-jit } } */
