/* Lane loops become one body over host vectors, with one load and one store for each.  */
#include <stdint.h>
#include <string.h>
#include "state.h"

#define LANES(COUNT) for (int i = 0; i < (COUNT); i++)
#define CLAMP(X, LOW, HIGH) ((X) < (LOW) ? (LOW) : (X) > (HIGH) ? (HIGH) : (X))

void helper_vec_add_sat (Vec *d, Vec *n, Vec *m) { LANES (64) d->h[i] = CLAMP (n->h[i] + m->h[i], INT16_MIN, INT16_MAX); }
/* { dg-final { scan-ops vec_add_sat ld_vec ld_vec ssadd_vec st_vec } } */

void helper_vec_sub_sat_words (Vec *d, Vec *n, Vec *m) { LANES (32) d->w[i] = CLAMP ((int64_t) n->w[i] - m->w[i], INT32_MIN, INT32_MAX); }
/* { dg-final { scan-ops vec_sub_sat_words ld_vec ld_vec sssub_vec st_vec } } */

void
helper_vec_dot_sat (Vec *d, Vec *n, Vec *m)
{
  LANES (32)
    {
      const int64_t sum = (int64_t) (n->h[2 * i] * m->h[2 * i]) + n->h[2 * i + 1] * m->h[2 * i + 1];
      d->w[i] = CLAMP (sum, INT32_MIN, INT32_MAX);
    }
}
/* { dg-final { scan-tcg vec_dot_sat {mul_vec\(MO_32.*mul_vec\(MO_32} } } */
/* { dg-final { scan-tcg-not vec_dot_sat {ld_vec.*ld_vec.*ld_vec|GATHER|_i64} } } */

void
helper_vec_unrolled (Vec *d, Vec *n, uint32_t k)
{
  d->uw[0] = n->uw[0] ^ k, d->uw[1] = n->uw[1] ^ k, d->uw[2] = n->uw[2] ^ k, d->uw[3] = n->uw[3] ^ k;
}
/* { dg-final { scan-ops vec_unrolled dup_i32_vec ld_vec xor_vec st_vec } } */

void helper_vec_top_bytes (Vec *d, Vec *n) { LANES (16) d->ud[i] = n->ub[8 * i + 7] << 8 | n->ub[8 * i]; }
void helper_vec_rounded (Vec *d, Vec *n, Vec *m) { LANES (64) d->h[i] = ((n->h[i] + 8) >> 4) + ((n->h[i] - m->h[i]) >> 1); }
void helper_vec_shifts (Vec *d, Vec *n, Vec *m) { LANES (64) d->h[i] = (n->h[i] >> (m->h[i] & 31)) ^ (n->uh[i] >> (m->h[i] >> 8 & 15)); }
void helper_vec_byte_shifts (Vec *d, Vec *n, uint32_t k) { LANES (128) d->b[i] = (n->b[i] >> (k & 7)) + (n->b[i] << (k >> 3 & 15)); }
void helper_vec_long_shifts (Vec *d, Vec *n, Vec *m) { LANES (16) d->d[i] = (n->d[i] >> (m->d[i] & 63)) + (n->d[i] >> 9); }

void helper_vec_predicated (Vec *d, Vec *n, Vec *q) { LANES (64) if (q->ub[i / 4] >> (i % 4 * 2) & 1) d->h[i] = n->h[i]; }
/* { dg-final { scan-tcg vec_predicated {H2T_GATHER.*H2T_LANES|H2T_LANES.*H2T_GATHER} } } */

void
helper_vec_pack (CPUArchState *env, Vec *d, Vec *n, Vec *m)
{
  uint8_t packed[16];
  LANES (16)
    {
      const int x = i < 8 ? n->h[i] : m->h[i - 8];
      packed[i] = CLAMP (x, 0, 255);
      if (x < 0 || x > 255)
        env->csr[7] = 1;
    }
  memcpy (d, packed, sizeof packed);
}
/* { dg-final { scan-tcg vec_pack {smin_vec\(MO_16.*smin_vec\(MO_16.*h2t_gen_st_if_any} } } */
/* { dg-final { scan-tcg-not vec_pack {_i32|_i64} } } */

void
helper_vec_permute (Vec *d, Vec *n, Vec *m)
{
  uint8_t picked[32];
  LANES (32) picked[i] = n->ub[(i & 16) | (m->ub[i] & 15)];
  memcpy (d, picked, sizeof picked);
}
/* { dg-final { scan-tcg vec_permute {h2t_gen_permute_vec} } } */

/* A constant picks each half, or zeros.  */
void
helper_vec_halves (Vec *d, Vec *n, uint32_t order)
{
  uint64_t picked[4];
  LANES (4) picked[i] = order >> (8 + i) & 1 ? 0 : n->ud[order >> 2 * i & 3];
  memcpy (d, picked, sizeof picked);
}
/* { dg-final { scan-ops vec_halves st_vec } } */

void
helper_vec_interleave (Vec *d, Vec *n, Vec *m)
{
  uint16_t zipped[16];
  LANES (16) zipped[i] = (i & 1 ? m : n)->uh[i / 2];
  memcpy (d, zipped, sizeof zipped);
}
/* { dg-final { scan-ops vec_interleave st_vec } } */

/* The count is an operand that the front end has just stored.  */
void
helper_vec_stored_count (Vec *d, Vec *n, Vec *count)
{
  const int by = count->w[0] > 16 ? 16 : count->w[0];
  for (int i = 0; i < 16 - by; i++)
    d->ub[i] = n->ub[i + by];
  for (int i = 16 - by; i < 16; i++)
    d->ub[i] = 0;
}
/* { dg-final { scan-tcg vec_stored_count {h2t_stored.count, 4.*case 15:.*H2T_GATHER} } } */

/* An argument that so many branches test is a constant.  */
void
helper_vec_aligned (Vec *d, Vec *n, Vec *m, uint32_t by)
{
  uint8_t moved[16];
  LANES (16) moved[i] = i + (by & 15) > 15 ? m->ub[i + (by & 15) - 16] : n->ub[i + (by & 15)];
  memcpy (d, moved, sizeof moved);
}
/* { dg-final { scan-tcg vec_aligned {int64_t by.*case 15:} } } */

/* Three terms saturate, and set a flag, in lanes no wider than the result.  */
void
helper_vec_accumulate_sat (CPUArchState *env, Vec *d, Vec *n, Vec *m)
{
  int saturated = 0;
  LANES (8)
  {
    const int64_t sum = (int64_t) d->w[i] + n->h[2 * i] * m->h[2 * i] + n->h[2 * i + 1] * m->h[2 * i + 1];
    saturated |= sum != (int32_t) sum;
    d->w[i] = CLAMP (sum, INT32_MIN, INT32_MAX);
  }
  if (saturated)
    env->csr[0] = 1;
}
/* { dg-final { scan-tcg vec_accumulate_sat {st_if_any} } } */
/* { dg-final { scan-tcg-not vec_accumulate_sat {MO_64|_i64} } } */

/* Registers that are pairs of globals, and a clamp that C guards against overflow.  */
void
helper_vec_by_number (CPUArchState *env, uint32_t d, uint32_t n)
{
  int16_t (*registers)[8] = (void *) env;
  d = (d & 31) + 4, n = (n & 31) + 4;
  LANES (8)
  {
    const int64_t a = registers[d][i], b = registers[n][i];
    const int64_t sum = a < 0 ? (INT16_MIN - a < b ? a + b : INT16_MIN) : (b < INT16_MAX - a ? a + b : INT16_MAX);
    registers[d][i] = sum;
  }
}
/* { dg-final { scan-ops vec_by_number ld_vec ld_vec ssadd_vec st_vec } } */

/* The sizes that gvec's descriptor gives share one loop, and the tail's length stays open.  */
void
helper_vec_sized (void *vd, void *vn, uint32_t desc)
{
  const intptr_t most = (desc & 255) * 8 + 8, form = desc >> 8 & 3, size = form == 2 ? most : form * 8 + 8;
  uint64_t *tail = vd + size;

  for (intptr_t i = 0; i < size / 2; i++)
    ((uint16_t *) vd)[i] = ((uint16_t *) vn)[i] * 3;
  for (uintptr_t i = size; i < (uintptr_t) most; i += 8)
    *tail++ = 0;
}
/* { dg-final { scan-ops vec_sized ld_vec mul_vec st_vec clear } } */
/* { dg-final { scan-tcg vec_sized {case 64:.*i < size_0; i \+= step} } } */

/* It reads only half as far as it writes, and the guard must still keep D from lying just above N.  */
void
helper_vec_sized_widen (uint16_t *d, uint8_t *n, uint32_t desc)
{
  for (intptr_t i = 0; i < ((desc & 255) * 8 + 8) / 2; i++)
    d[i] = n[i];
}
/* { dg-final { scan-tcg vec_sized_widen {h2t_is_between\(n - d, -\w+_0, } } } */
/* { dg-final { scan-tcg-not vec_sized_widen {h2t_is_between\(n - d, 0, } } } */

/* Each half moves up in place, so D may be N.  */
void
helper_vec_halves_up (Vec *d, Vec *n)
{
  for (int half = 0; half < 32; half += 16)
    {
      for (int i = 15; i >= 2; i--)
        d->ub[half + i] = n->ub[half + i - 2];
      LANES (2) d->ub[half + i] = 0;
    }
}
/* { dg-final { scan-tcg-not vec_halves_up {h2t_is_between\([^,]+, -\d+, [1-9]} } } */

/* { dg-final { run-on-jit } } */
