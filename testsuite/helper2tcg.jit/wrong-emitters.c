/* Emitters with one deliberate fault each, which the harness must catch. */
#include "qemu/osdep.h"
#include "helper2tcg.h"
#include "hw/core/cpu.h"

#define CPUArchState TestState
#include "state.h"

static uint32_t
clobbered_argument (uint32_t a, uint32_t b)
{
  return (a + b) ^ a;
}
static void
emit_clobbered_argument (const H2TArg *args)
{
  tcg_gen_add_i32 (args[0].i32, args[1].i32, args[2].i32);
  tcg_gen_xor_i32 (args[0].i32, args[0].i32, args[1].i32);
}

static uint32_t
stale_global (CPUArchState *env)
{
  return env->gpr[5];
}
static void
emit_stale_global (const H2TArg *args)
{
  tcg_gen_ld_i32 (args[0].i32, tcg_env, offsetof (CPUArchState, gpr[5]));
}

static void
wrong_overlap (uint64_t *d, uint64_t *n)
{
  d[1] = n[0];
  d[0] = n[1];
}
static void
emit_wrong_overlap (const H2TArg *args)
{
  TCGv_i64 low = h2t_temp_i64 (), high = h2t_temp_i64 ();

  tcg_gen_ld_i64 (low, tcg_env, args[2].number);
  tcg_gen_ld_i64 (high, tcg_env, args[2].number + 8);
  tcg_gen_st_i64 (low, tcg_env, args[1].number + 8);
  tcg_gen_st_i64 (high, tcg_env, args[1].number);
}

static uint32_t
written_argument (uint32_t a)
{
  return a + 1;
}
static void
emit_written_argument (const H2TArg *args)
{
  TCGv_i32 a = H2T_IS_CONSTANT (args[1].i32) ? args[0].i32 : args[1].i32;

  tcg_gen_addi_i32 (a, args[1].i32, 1);
  tcg_gen_mov_i32 (args[0].i32, a);
}

static void
written_cpu (void)
{
}
static void
emit_written_cpu (const H2TArg *args)
{
  tcg_gen_st_i32 (tcg_constant_i32 (1), tcg_env,
                  (intptr_t)offsetof (CPUState, halted) - (intptr_t)sizeof (CPUState));
}

static void
never_inlined (void)
{
  abort ();
}
static void
emit_never_inlined (const H2TArg *args)
{
  h2t_decline (H2T_COLD);
}

#define ROW(NAME, SIGNATURE) { #NAME, SIGNATURE, (void (*) (void))NAME, emit_##NAME }
static const H2TEmitter emitters[] = {
  ROW (clobbered_argument, "www"), ROW (stale_global, "we"), ROW (wrong_overlap, "vpp"),
  ROW (written_argument, "ww"),    ROW (written_cpu, "v"),   ROW (never_inlined, "v"),
};
static const H2TNote notes[] = { { H2T_LAST_NOTE } };

H2T_REGISTER (emitters, 0, 0, notes)
