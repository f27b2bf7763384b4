/* A cold path calls the helper itself, before any effect, wherever it stood in the source.  */
#include <stdint.h>
#include <stdlib.h>
#include "state.h"

#define GETPC() ((uintptr_t) __builtin_extract_return_addr (__builtin_return_address (0)))
void hexagon_raise_exception_err (CPUArchState *, uint32_t, uintptr_t) __attribute__ ((noreturn));
uint32_t cpu_ldl_le_data_ra (CPUArchState *, uint32_t, uintptr_t);
uint32_t crc32c (uint32_t, const uint8_t *, unsigned);

uint32_t
helper_raises (CPUArchState *env, uint32_t a, uint32_t b)
{
  env->gpr[0]++;
  if (b == 0)
    hexagon_raise_exception_err (env, 7, 0);
  env->csr[0] += a;
  return a / b;
}
/* { dg-final { scan-tcg raises {h2t_cold_label.*h2t_gen_st_i32} } } */
/* { dg-final { scan-tcg-not raises {h2t_gen_st_i32.*h2t_cold_label} } } */

uint32_t
helper_unknown_callee (CPUArchState *env, uint32_t a)
{
  env->flags += a;
  return __builtin_expect (a & 1, 0) ? crc32c (a, env->bytes, 4) : a * 3;
}
/* { dg-final { scan-tcg unknown_callee {h2t_cold_label\(1\)} } } */

/* The range of the argument proves this one.  */
uint32_t helper_proved_assert (uint32_t a) { if ((a & 7) + 1 > 8) abort (); return a + 1; }
/* { dg-final { scan-ops proved_assert addi_i32 } } */

uint32_t
helper_cold_after_load (CPUArchState *env, uint32_t a, uint32_t b)
{
  const uint32_t loaded = cpu_ldl_le_data_ra (env, a, GETPC ());
  if (b & 1)
    hexagon_raise_exception_err (env, 9, 0);
  return loaded;
}
/* { dg-final { scan-tcg cold_after_load {h2t_cold_label.*qemu_ld} } } */

/* { dg-final { run-on-jit } } */

/* A rare path stays rare however many tests lead to it.  */
uint32_t
helper_three_rare_tests (CPUArchState *env, uint32_t a)
{
  if (__builtin_expect (!!(a < env->gpr[0] / 8 || a == env->gpr[1] || (a & 7) == 7), 0))
    return crc32c (a, env->bytes, 4);
  return a;
}
/* { dg-final { scan-tcg three_rare_tests {h2t_cold_label} } } */

uint32_t
helper_four_usual_tests (CPUArchState *env, uint32_t a)
{
  if (__builtin_expect (!!(a != env->gpr[0] && a != env->gpr[1] && a != 5 && (a & 7) != 7), 1))
    return a;
  return crc32c (a, env->bytes, 4);
}
/* { dg-final { scan-tcg four_usual_tests {h2t_cold_label} } } */
