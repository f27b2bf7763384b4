/* Helpers that pick registers by number, as the front ends of QEMU's forks write them.  */
#include <stdint.h>
#include "state.h"

typedef union { uint8_t b[16]; uint16_t h[8]; } Reg;

/* With so few registers the numbers could be run-time values, but the selects would be too many.  */
void
helper_vec_decodes_word (CPUArchState *env, uint32_t word)
{
  Reg *file = (Reg *) env->v;
  const unsigned to = word & 15, p = word >> 5 & 15, q = word >> 10 & 15;

  if (word >> 15 & 1)
    for (int i = 0; i < 8; i++) file[to].h[i] = file[p].h[i] + file[q].h[i];
  else
    for (int i = 0; i < 16; i++) file[to].b[i] = file[p].b[i] + file[q].b[i];
}
/* { dg-final { scan-tcg vec_decodes_word {int64_t word\)} } } */

typedef struct { uint64_t cursor, base; unsigned __int128 top; uint8_t valid; } Record;

void
helper_copies_record (CPUArchState *env, uint64_t a, uint64_t from, uint64_t to)
{
  Record *file = (Record *) env->v;

  file[to & 7] = file[from & 7];
  file[to & 7].cursor += a;
}

/* A comment names the member, with its index as the emitter has it.  */
__attribute__ ((annotate ("immediate: 1, 2")))
uint32_t
helper_names_members (CPUArchState *env, int n, int m)
{
  return env->acc[n].hi + env->v[m + 1].uw[3] + env->csr[5];
}
/* { dg-final { scan-tcg names_members {\* acc\[[^\n]*n[^\n]*\]\.hi \*} } } */
/* { dg-final { scan-tcg names_members {\* v\[c_0\]\.uw\[3\] \*} } } */
/* { dg-final { scan-tcg names_members {\* csr\[5\] \*} } } */

static inline uint32_t
deposit32 (uint32_t value, int start, int length, uint32_t field)
{
  const uint32_t mask = (~0U >> (32 - length)) << start;

  return (value & ~mask) | ((field << start) & mask);
}

__attribute__ ((annotate ("immediate: 2, 3")))
uint32_t helper_deposits (uint32_t a, uint32_t b, int start, int length) { return deposit32 (a, start, length, b); }
/* { dg-final { scan-ops deposits deposit_i32 } } */

__attribute__ ((annotate ("immediate: 2, 3")))
uint64_t helper_inserts (uint64_t a, uint64_t b, int start, uint64_t mask) { return (a & ~mask) | ((b << (start & 63)) & mask); }
/* { dg-final { scan-ops inserts deposit_i64 } } */

/* One arm leaves its temporary as it is.  */
__attribute__ ((annotate ("immediate: 1")))
uint32_t helper_one_arm (uint32_t a, int negates) { a *= a; return (negates ? a : a ^ a >> 3) * 5; }
/* { dg-final { scan-tcg-not one_arm {\{\n *\}} } } */

/* { dg-final { run-on-jit } } */
