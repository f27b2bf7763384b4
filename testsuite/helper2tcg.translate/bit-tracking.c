/* Fields, swaps and rotations are found however they are spelled, and known bits need no mask.  */
#include <stdint.h>

uint32_t helper_field (uint32_t x) { return (x & 0x3f0) / 16; }
/* { dg-final { scan-tcg field {tcg_gen_extract_i32\(ret, x, 4, 6\)} } } */

int32_t helper_signed_field (uint32_t x) { return (int32_t) (x << 12) >> 20; }
/* { dg-final { scan-tcg signed_field {tcg_gen_sextract_i32\(ret, x, 8, 12\)} } } */

uint32_t helper_insert (uint32_t x, uint32_t y) { return (x & ~0xff0u) + (y % 256) * 16; }
/* { dg-final { scan-tcg insert {tcg_gen_deposit_i32\(ret, x, y, 4, 8\)} } } */

uint64_t helper_funnel (uint64_t x, uint64_t y) { return x >> 24 ^ y << 40; }
/* { dg-final { scan-tcg funnel {tcg_gen_extract2_i64\(ret, x, y, 24\)} } } */

uint32_t helper_rotate (uint32_t x) { return x * 32 + (x >> 27); }
/* { dg-final { scan-ops rotate rotli_i32 } } */

uint32_t helper_rotate_by (uint32_t x, uint32_t n) { uint32_t up = x << (n & 31); return up | x >> (-n & 31); }
/* { dg-final { scan-ops rotate_by extract_i32 rotl_i32 } } */

uint64_t
helper_swap_by_loop (uint64_t x)
{
  uint64_t swapped = 0;
  for (int i = 0; i < 8; i++)
    swapped = swapped << 8 | (uint8_t) (x >> 8 * i);
  return swapped;
}
/* { dg-final { scan-ops swap_by_loop bswap64_i64 } } */

/* The builtin's argument arrives promoted to int.  */
uint32_t helper_swap_half (uint32_t x) { return __builtin_bswap16 (x); }
/* { dg-final { scan-ops swap_half bswap16_i32 } } */

uint32_t helper_known_branch (uint32_t x, uint32_t y) { return (x >> 28) < 16 && (y * 2 & 1) == 0 ? x + y : x / y; }
/* { dg-final { scan-ops known_branch add_i32 } } */

uint32_t helper_unused_half (uint32_t x, uint32_t y, uint32_t z) { return (uint64_t) x * y + (int64_t) (int32_t) z; }
/* { dg-final { scan-ops unused_half mul_i32 add_i32 } } */

uint32_t helper_idle_masks (uint32_t x, uint32_t y) { return (uint8_t) ((uint16_t) x + (int8_t) y); }
/* { dg-final { scan-ops idle_masks add_i32 extract_i32 } } */

/* Only bit tracking knows which bits of this are ones.  */
uint32_t helper_moved_ones (uint32_t x) { return ~__builtin_bswap32 ((uint8_t) x << 7); }

uint32_t
helper_counted_zeros (uint32_t a)
{
  int n = 16;
  for (uint16_t x = a >> 16; x; x >>= 1)
    n--;
  return n;
}
/* { dg-final { scan-ops counted_zeros shri_i32 clzi_i32 addi_i32 } } */

uint64_t helper_spread (uint32_t a) { return (a & 255) | (a >> 8 & 255) << 16 | (uint64_t) (a >> 16 & 255) << 32 | (uint64_t) (a >> 24) << 48; }
/* { dg-final { scan-ops spread extu_i32_i64 shli_i64 or_i64 andi_i64 shli_i64 or_i64 andi_i64 } } */

/* { dg-final { run-on-jit } } */
