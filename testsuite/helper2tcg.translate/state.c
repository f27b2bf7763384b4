/* Offsets are numbers with the field's name beside them, and each field is read and written once.  */
#include <stdint.h>
#include "state.h"

void helper_twice (CPUArchState *env, uint32_t a) { env->gpr[3] += a; env->gpr[3] ^= env->gpr[3] >> 1; }
/* { dg-final { scan-ops twice ld_i32 add_i32 shri_i32 xor_i32 st_i32 } } */
/* { dg-final { scan-tcg twice {h2t_gen_st_i32\(w\d, 12, MO_UL\); .. gpr\[3\]} } } */

uint32_t helper_first_member (CPUArchState *env) { return *(uint32_t *) env + env->acc[2].tag; }
/* { dg-final { scan-tcg first_member {acc\[2\].tag} } } */

int32_t helper_narrow_load (CPUArchState *env) { return (int8_t) (env->csr[1] >> 8); }
/* { dg-final { scan-tcg narrow_load {h2t_gen_ld_i32\(ret, 141, MO_SB\)} } } */

/* A register number must be a constant, and within its array.  */
void helper_by_number (CPUArchState *env, uint32_t to, uint32_t from) { env->gpr[to] = env->gpr[from] + 1; env->csr[0] = env->gpr[from]; }
/* { dg-final { scan-tcg by_number {int64_t to, int64_t from\)} } } */
/* { dg-final { scan-tcg by_number {H2T_REQUIRE\(H2T_COLD} } } */

/* A run-time index with many targets is pointer arithmetic.  */
uint32_t helper_indexed (CPUArchState *env) { env->v[1].ub[env->pc & 127] = 5; return env->v[0].uh[env->flags & 63]; }
/* { dg-final { scan-tcg indexed {h2t_gen_ld_indexed_i32.*h2t_gen_st_indexed_i32} } } */

/* One that may be outside its array is left to the helper.  */
uint32_t helper_unbounded_index (CPUArchState *env) { return env->gpr[env->bytes[0] & 31]; }
/* { dg-final { scan-tcg unbounded_index {h2t_cold_label} } } */

/* { dg-final { run-on-jit } } */
