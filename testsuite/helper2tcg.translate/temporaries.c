/* Temporaries are reused, and the result serves as one only once no argument can be clobbered.  */
#include <stdint.h>
#include "state.h"

uint32_t helper_chain (uint32_t a) { return ((a * 3 + 1) ^ 5) * 7; }
/* { dg-final { scan-tcg-not chain {h2t_temp} } } */

uint32_t helper_late_argument (uint32_t a, uint32_t b) { return ((a * 3 + 1) ^ 5) * b; }
/* { dg-final { scan-tcg late_argument {muli_i32\(w0, a, 3\).*mul_i32\(ret, b, w0\)} } } */
/* { dg-final { scan-tcg-not late_argument {w1} } } */

/* An argument may be the global that is written.  */
uint32_t helper_copied_argument (CPUArchState *env, uint32_t a, uint32_t b) { env->gpr[0] = a; env->gpr[1] = b; return b; }
/* { dg-final { scan-tcg copied_argument {tcg_gen_mov_i32\(w0, b\)} } } */

/* { dg-final { run-on-jit } } */
