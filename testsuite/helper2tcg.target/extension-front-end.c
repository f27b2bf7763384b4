/* The front end of extension.cc, which includes the emitters as static functions.  */
#include "compare.h"

bool test_feature;
static DisasContext context;

/* These names are also private to the runtime, which comes with the emitters.  */
static int mode, join, Part, LOAD;

/* It returns the live global, which a later call may change.  */
static TCGv_i32
get_register (DisasContext *ctx, uint32_t number)
{
  return cpu_regs[number];
}

/* It places a label.  */
static void
set_register (DisasContext *ctx, uint32_t number, TCGv_i32 value)
{
  TCGLabel *skip = gen_new_label ();

  tcg_gen_brcondi_i32 (TCG_COND_EQ, tcg_constant_i32 ((int32_t)number), 0, skip);
  tcg_gen_mov_i32 (cpu_regs[number], value);
  gen_set_label (skip);
}

static bool
has_feature (DisasContext *ctx)
{
  return ctx->has_feature;
}

static void
write_csr (DisasContext *ctx, TCGv_ptr env, uint32_t number, TCGv_i32 value)
{
  tcg_gen_ori_i32 (value, value, 1);
  tcg_gen_st_i32 (value, env, offsetof (TestState, csr) + sizeof (uint32_t) * number);
}

static void
jump (DisasContext *ctx, int32_t offset)
{
  ctx->jumps++;
  tcg_gen_addi_i32 (cpu_pc, cpu_pc, offset);
}

static void
jump_if (DisasContext *ctx, int32_t offset)
{
  ctx->conditional_jumps++;
  tcg_gen_addi_i32 (cpu_pc, cpu_pc, offset);
}

static void
fall_through (DisasContext *ctx)
{
  ctx->fallthroughs++;
}

#include "extension.inc"

static DisasContext *
new_context (void)
{
  test_feature = k >> 20 & 1;
  context = (DisasContext){ .has_feature = test_feature };
  return &context;
}

#define X(NAME)                                                                                    \
  void run_##NAME (uint32_t, uint32_t, uint32_t);                                                  \
  COMPARE (NAME, emit_##NAME (new_context (), tcg_env, m, n, third (#NAME)),                       \
           run_##NAME (m, n, third (#NAME)))

/* An operand fits its class, as a decoder makes it.  */
static uint32_t
third (const char *name)
{
  return k
         & (g_str_equal (name, "addi") || g_str_has_prefix (name, "branch")
                    || g_str_has_prefix (name, "jump")
                ? 4095
            : g_str_equal (name, "extract") ? 1023
                                            : 3);
}

#include "instructions.def"

uint32_t run_rotate (uint32_t x, uint32_t by);
void run_clear_mode (void);
COMPARE (rotate, emit_rotate (new_context (), a, tcg_env, a, k & 31),
         v.a = run_rotate (v.a, k & 31))
COMPARE (clear_mode, emit_clear_mode (new_context (), tcg_env), run_clear_mode ())

static void
check_more (void)
{
  open_block ();
  emit_jump_and_link (new_context (), tcg_env, 1, 0, 8);
  expect ("a jump on every path is kept",
          context.jumps == 1
              && context.conditional_jumps + context.fallthroughs == mode + join + Part + LOAD);
  emit_branch_less (new_context (), tcg_env, 1, 2, 8);
  expect ("another becomes conditional, and falls through",
          context.jumps == 0 && context.conditional_jumps == 1 && context.fallthroughs == 1);
}
