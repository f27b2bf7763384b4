/* What is known at translation time is plain C.  */
#include <stdint.h>
#include "state.h"

extern const struct { int offset, width; } reg_field_info[];
static const uint16_t squares[8] = { 0, 1, 4, 9, 16, 25, 36, 49 };

uint32_t
helper_named (CPUArchState *env, uint32_t n, uint32_t a)
{
  const uint64_t scale = (uint64_t) n * 12 + 1, unused = scale * 99;
  return (env->gpr[n] + scale) * scale + (a ^ (n + 7));
}
/* { dg-final { scan-tcg named {const int64_t scale_0 = } } } */
/* { dg-final { scan-tcg named {tcg_gen_xori_i32\(\w+, a, .*n \+ 7} } } */
/* { dg-final { scan-tcg-not named {unused|99} } } */

uint32_t helper_early_branch (CPUArchState *env, uint32_t n, uint32_t a) { env->gpr[n]++; return n > 3 ? env->pc * a : env->flags - a; }
/* { dg-final { scan-tcg early_branch {if \(n < 4\).*sub_i32.*else.*mul_i32} } } */

/* The table is in another file, so the emitter reads it.  */
uint32_t helper_other_file (uint32_t a) { return a >> reg_field_info[1].offset; }
/* { dg-final { scan-tcg other_file {h2t_read\(h2t_reg_field_info} } } */

uint32_t helper_table (uint32_t a) { return squares[a & 7] + squares[3]; }
/* { dg-final { scan-tcg table {h2t_gen_ld_table_i32.*addi_i32\(ret, \w+, 9\)} } } */

/* Constants reach operations that C would have branched around.  */
uint32_t helper_total (CPUArchState *env, int32_t n, uint32_t a) { return env->gpr[n] + (n != 0 ? 1000 / n + (a << (31 - n)) : 0); }

/* The source's names must not capture the printer's.  */
uint32_t helper_names (uint32_t ret, uint32_t w0, uint32_t tcg_gen_add_i32, uint32_t i) { return (ret + w0) * (tcg_gen_add_i32 + i); }

/* { dg-final { run-on-jit } } */
