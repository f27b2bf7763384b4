/* Loops that the state bounds, and guest memory behind probes.  */
#include <stdint.h>
#include <string.h>
#include "state.h"

#define LENGTH env->csr[0]
#define START env->csr[1]
#define SATURATED env->csr[2]
#define EACH_ELEMENT for (uint32_t i = START; i < LENGTH; i++)
#define IS_MASKED (desc >> 10 & 1)

static int
bit_of (const void *mask, int i)
{
  return ((const uint64_t *)mask)[i / 64] >> i % 64 & 1;
}

static void
set_bit_of (void *mask, int i, uint64_t bit)
{
  uint64_t *word = (uint64_t *)mask + i / 64;

  *word = (*word & ~(1ULL << i % 64)) | bit << i % 64;
}

void
helper_vec_adds (uint16_t *d, uint16_t *a, uint16_t *b, void *mask, CPUArchState *env,
                 uint32_t desc)
{
  EACH_ELEMENT
  if (!IS_MASKED || bit_of (mask, i))
    d[i] = a[i] + b[i];
  START = 0;
  if (desc >> 11 & 1 && LENGTH < 32)
    memset (d + LENGTH, -1, 2 * (32 - LENGTH));
}
/* { dg-final { scan-kept vec_adds {tcg_gen_add_vec\(MO_16.*h2t_gen_st_lanes} } } */

/* The first test has decided that the loop runs, so its store is met before its bound.  */
void
helper_vec_restarts (uint16_t *d, uint16_t *a, CPUArchState *env)
{
  if (START < LENGTH)
    EACH_ELEMENT
  d[i] = a[i] + 1;
  START = 0;
}
/* { dg-final { scan-kept vec_restarts {tcg_gen_add_vec\(MO_16} } } */

void
helper_vec_widens (int32_t *d, int16_t *a, CPUArchState *env, uint32_t scale)
{
  EACH_ELEMENT
  d[i] += a[i] * (int16_t)scale;
}
/* { dg-final { scan-kept vec_widens {mul_vec\(MO_32} } } */

void
helper_vec_narrows (uint8_t *d, int16_t *a, CPUArchState *env)
{
  EACH_ELEMENT
  if (a[i] < 0 || a[i] > 255)
    {
      d[i] = a[i] < 0 ? 0 : 255;
      SATURATED = 1;
    }
  else
    d[i] = a[i];
}
/* { dg-final { scan-kept vec_narrows {h2t_gen_accumulate\(H2T_BY_OR} } } */

#define REDUCE(NAME, TYPE, ELEMENT, STEP)                                                          \
  void helper_vec_##NAME (TYPE *d, ELEMENT *a, void *mask, CPUArchState *env, uint32_t desc)       \
  {                                                                                                \
    TYPE total = d[1];                                                                             \
                                                                                                   \
    EACH_ELEMENT                                                                                   \
    if (!IS_MASKED || bit_of (mask, i))                                                            \
      total = STEP;                                                                                \
    d[0] = total;                                                                                  \
  }

REDUCE (sums, uint64_t, int32_t, total + a[i])
REDUCE (finds_least, int8_t, int8_t, a[i] < total ? a[i] : total)
REDUCE (finds_most, uint16_t, uint16_t, a[i] > total ? a[i] : total)
REDUCE (finds_common_bits, uint32_t, uint32_t, total &a[i])
REDUCE (alternates, uint32_t, uint32_t, a[i] - total)
/* { dg-final { scan-kept vec_sums {h2t_gen_total\(H2T_BY_ADD} } } */
/* { dg-final { scan-kept vec_finds_least {h2t_gen_total\(H2T_BY_SMIN} } } */
/* { dg-final { scan-kept vec_finds_most {h2t_gen_total\(H2T_BY_UMAX} } } */
/* { dg-final { scan-kept vec_finds_common_bits {h2t_gen_total\(H2T_BY_AND} } } */
/* { dg-final { scan-log {not with its loops kept: uses a loop that carries a value} } } */

void
helper_vec_compares (void *d, int32_t *a, int32_t *b, CPUArchState *env)
{
  EACH_ELEMENT
  set_bit_of (d, i, a[i] < b[i]);
}
/* { dg-final { scan-kept vec_compares {h2t_gen_st_bits\(MO_32} } } */

void
helper_vec_slides_up (uint8_t *d, uint8_t *a, uint64_t by, CPUArchState *env)
{
  for (uint64_t i = START > by ? START : by; i < LENGTH; i++)
    d[i] = a[i - by];
  START = 0;
}
/* { dg-final { scan-kept vec_slides_up {h2t_gen_st_lanes} } } */

void
helper_vec_reverses (uint32_t *d, uint32_t *a, CPUArchState *env)
{
  EACH_ELEMENT
  d[i] = a[LENGTH - 1 - i];
}
/* { dg-final { scan-kept vec_reverses {H2T_OVERLAP.*H2T_GATHER} } } */

void
helper_vec_looks_up (uint8_t *d, uint8_t *table, uint8_t *indexes, CPUArchState *env)
{
  EACH_ELEMENT
  d[i] = indexes[i] < 48 ? table[indexes[i]] : 0;
}
/* { dg-final { scan-kept vec_looks_up {H2T_GATHER.*h2t_peeked} } } */

void
helper_divides_elements (uint32_t *d, uint32_t *a, CPUArchState *env)
{
  EACH_ELEMENT
  d[i] = a[i] ? d[i] / a[i] : 0;
}
/* { dg-final { scan-kept divides_elements {h2t_expect_turns} } } */

/* Each turn reads what the one before has stored, so the emitter declines more than one.  */
void
helper_sums_prefixes (uint32_t *d, CPUArchState *env)
{
  EACH_ELEMENT
  d[i + 1] += d[i];
}
/* { dg-final { scan-kept sums_prefixes {H2T_OVERLAP} } } */

enum
{
  LOAD,
  STORE
};
int probe_access_flags (CPUArchState *, uint64_t address, int size, int type, int mmu_index,
                        _Bool never_faults, void **host, uintptr_t return_address);
void *probe_access (CPUArchState *, uint64_t address, int size, int type, int mmu_index,
                    uintptr_t return_address);
void cpu_stb_data_ra (CPUArchState *, uint32_t address, uint32_t value, uintptr_t return_address);
#define GETPC() ((uintptr_t)__builtin_return_address (0))
#define ROOM(ADDRESS) (-((uint64_t)(ADDRESS) | -UINT64_C (65536)))

void
helper_vec_loads (int32_t *d, uint32_t address, CPUArchState *env)
{
  int16_t *host;

  if (LENGTH > 32 || 2 * LENGTH > ROOM (address)
      || probe_access_flags (env, address, 2 * LENGTH, LOAD, 0, 1, (void **)&host, GETPC ()))
    SATURATED = 2;
  else
    EACH_ELEMENT
  d[i] = *host++;
}
/* { dg-final { scan-kept vec_loads {h2t_gen_probe\(0, .*H2T_READS\)} } } */

void
helper_vec_stores (uint8_t *a, void *mask, uint32_t address, CPUArchState *env)
{
  EACH_ELEMENT
  if (bit_of (mask, i))
    cpu_stb_data_ra (env, address + i, a[i], GETPC ());
}
/* { dg-final { scan-kept vec_stores {h2t_gen_all_set.*H2T_WRITES \| H2T_IN_ORDER} } } */

void
helper_vec_moves (CPUArchState *env, uint32_t to, uint32_t from, uint32_t length)
{
  length = length % 64 + 1;
  if (length > ROOM (to) || length > ROOM (from))
    return;

  const uint8_t *source = probe_access (env, from, length, LOAD, 0, GETPC ());
  uint8_t *target = probe_access (env, to, length, STORE, 0, GETPC ());
  for (uint32_t i = 0; i < length; i++)
    target[i] = source[i] + 1;
}
/* { dg-final { scan-kept vec_moves {h2t_gen_probe\(1, } } } */
/* { dg-final { run-on-jit } } */
