/* Guest accesses keep their order, and a fault sees the stores before it and none after.  */
#include <stdint.h>
#include "state.h"

#define GETPC() ((uintptr_t) __builtin_extract_return_addr (__builtin_return_address (0)))
uint32_t cpu_ldl_le_data_ra (CPUArchState *, uint32_t, uintptr_t);
int cpu_ldsw_be_data_ra (CPUArchState *, uint32_t, uintptr_t);
uint32_t cpu_ldub_mmuidx_ra (CPUArchState *, uint32_t, int, uintptr_t);
void cpu_stq_le_data_ra (CPUArchState *, uint32_t, uint64_t, uintptr_t);

uint32_t
helper_store_then_load (CPUArchState *env, uint32_t from, uint32_t to, uint64_t v)
{
  const uint32_t old = env->gpr[1];
  env->gpr[1] = from;
  env->csr[0]++;
  cpu_stq_le_data_ra (env, to, v, GETPC ());
  env->gpr[1] = old;
  return cpu_ldsw_be_data_ra (env, from, GETPC ()) + from;
}
/* { dg-final { scan-tcg store_then_load {h2t_gen_st_i32.*qemu_st_i64.*h2t_gen_st_i32.*qemu_ld_i32[^\n]*MO_SW \| MO_BE} } } */
/* A device could change what the second store writes over.  */
/* { dg-final { scan-tcg store_then_load {h2t_is_user_mode} } } */

uint32_t helper_swapped_load (CPUArchState *env, uint32_t a) { return __builtin_bswap32 (cpu_ldl_le_data_ra (env, a, GETPC ())); }
/* { dg-final { scan-ops swapped_load qemu_ld_i32 } } */
/* { dg-final { scan-tcg swapped_load {MO_UL \| MO_BE} } } */

void helper_unused_load (CPUArchState *env, uint32_t a) { cpu_ldub_mmuidx_ra (env, a, 0, GETPC ()); }
/* { dg-final { scan-ops unused_load qemu_ld_i32 } } */
/* { dg-final { scan-tcg-not unused_load {h2t_is_user_mode} } } */

/* The sum is made again after the label instead of being kept across it.  */
uint32_t
helper_conditional_load (CPUArchState *env, uint32_t a, uint32_t b, uint32_t c)
{
  const uint32_t sum = a + b;
  return sum ^ (c & 1 ? cpu_ldl_le_data_ra (env, sum, GETPC ()) : 0);
}
/* { dg-final { scan-tcg conditional_load {brcond.*add_i32.*qemu_ld_i32.*gen_set_label.*add_i32} } } */

uint32_t
helper_conditional_store (CPUArchState *env, uint32_t a, uint32_t b)
{
  if (b & 1)
    {
      env->gpr[2] = b;
      cpu_stq_le_data_ra (env, a, env->xr[0] + cpu_ldl_le_data_ra (env, a, GETPC ()), GETPC ());
    }
  return env->gpr[2]++;
}

/* { dg-final { run-on-jit } } */
