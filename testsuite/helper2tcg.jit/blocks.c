/* Blocks from which a call is removed, and whose other ops must go on working.  Each check runs a
   block on the state of cases/state.h.  */
#include "qemu/osdep.h"
#include "harness.h"

#define CPUArchState TestState
#include "state.h"

enum
{
  LONG_PATTERN_WORDS = 1280
};

/* long-pattern.c has this.  */
void helper_fill (uint64_t *d);

static uint64_t big_state[2 * LONG_PATTERN_WORDS] QEMU_ALIGNED (32);
static TestState *const state = (TestState *)big_state;
static int failures;

static void
expect (const char *what, bool holds)
{
  printf ("%s: %s\n", holds ? "holds" : "broken", what);
  failures += !holds;
}

static TCGv_i32
gpr (int n)
{
  return temp_tcgv_i32 (h2t_find_global (offsetof (TestState, gpr[n]), 4, &(bool){ false }));
}

static void
inline_helper (const char *name, TCGTemp *result, TCGTemp *argument)
{
  for (guint i = 0; i < helpers->len; i++)
    if (g_str_equal (((Helper *)helpers->pdata[i])->emitter->name, name))
      gen_call (helpers->pdata[i], (TCGTemp *[]){ result, argument }, true);
  g_assert (h2t_site.outcome == H2T_INLINED);
}

/* Its call would read and write all globals, and read ARGUMENT.  */
static void
remove_a_call (TCGv_i32 argument)
{
  inline_helper ("identity", new_temp (TCG_TYPE_I32), tcgv_i32_temp (argument));
}

static void
start (uint32_t first_register)
{
  memset (big_state, 0, sizeof big_state);
  state->gpr[0] = first_register;
  begin_block ();
}

static void
run (void)
{
  tcg_qemu_tb_exec ((void *)big_state, end_block ());
}

/* Helpers that break each promise that flags can make.  */

static uint32_t
reads_global (void)
{
  return state->gpr[1];
}

static uint32_t
writes_global (void)
{
  return state->gpr[1] = 9;
}

static uint32_t
has_effect (void)
{
  return ++state->csr[0];
}

static void
call_with_flags (TCGv_i32 result, uint32_t (*helper) (void), unsigned flags)
{
  TCGHelperInfo *info = g_new (TCGHelperInfo, 1);

  *info = (TCGHelperInfo){ helper, "liar", .typemask = dh_typecode_i32, .flags = flags };
  tcg_gen_call0 (helper, info, tcgv_i32_temp (result));
}

static void
check_false_flags (void)
{
  start (0);
  tcg_gen_movi_i32 (gpr (1), 5);
  remove_a_call (gpr (0));
  call_with_flags (gpr (2), reads_global, TCG_CALL_NO_RWG);
  tcg_gen_movi_i32 (gpr (1), 6);
  run ();
  expect ("a call finds the global that the removed one would have stored", state->gpr[2] == 5);

  start (0);
  tcg_gen_movi_i32 (gpr (1), 5);
  call_with_flags (gpr (2), writes_global, TCG_CALL_NO_WG);
  remove_a_call (gpr (0));
  tcg_gen_mov_i32 (gpr (3), gpr (1));
  run ();
  expect ("a global is read again after a call wrote it", state->gpr[3] == 9);

  start (0);
  call_with_flags (gpr (2), has_effect, TCG_CALL_NO_RWG_SE);
  remove_a_call (gpr (0));
  tcg_gen_movi_i32 (gpr (2), 0);
  run ();
  expect ("a call stays whose global the removed one would have read", state->csr[0] == 1);

  start (0);
  TCGv_i32 temp = tcg_temp_new_i32 ();
  call_with_flags (temp, has_effect, TCG_CALL_NO_RWG_SE);
  tcg_gen_addi_i32 (temp, temp, 1);
  remove_a_call (temp);
  run ();
  expect ("and one that led to its argument", state->csr[0] == 1);

  start (0);
  tcg_gen_st_i32 (tcg_constant_i32 (7), tcg_env, offsetof (TestState, csr[0]));
  call_with_flags (gpr (2), has_effect, TCG_CALL_NO_RWG_SE);
  remove_a_call (gpr (0));
  tcg_gen_ld_i32 (gpr (3), tcg_env, offsetof (TestState, csr[0]));
  run ();
  expect ("the state is read again after such a call", state->gpr[3] == 8);

  start (0);
  remove_a_call (gpr (0));
  call_with_flags (gpr (2), has_effect, TCG_CALL_NO_RWG_SE);
  tcg_gen_movi_i32 (gpr (2), 0);
  run ();
  expect ("a call that stock QEMU drops is dropped", state->csr[0] == 0);

  start (0);
  tcg_gen_movi_i32 (gpr (1), 5);
  remove_a_call (gpr (0));
  tcg_gen_discard_i32 (gpr (1));
  run ();
  expect ("a global that is discarded after it has still been stored", state->gpr[1] == 5);
}

static void
check_shifts (void)
{
  static const struct
  {
    const char *what;
    void (*gen) (TCGv_i32, TCGv_i32, TCGv_i32);
    int count;
    uint32_t input, result;
  } shifts[] = {
    { "a shift right by 1", tcg_gen_shr_i32, 1, 0x80, UINT32_C (0xffffffc0) },
    { "a rotation right by 1", tcg_gen_rotr_i32, 1, 0x01, 0 },
    { "a rotation left by 31", tcg_gen_rotl_i32, 31, 0x01, 0 },
  };

  for (size_t i = 0; i < 2 * ARRAY_SIZE (shifts); i++)
    {
      const bool is_in_register = i % 2;

      start (shifts[i / 2].input);
      tcg_gen_ext8s_i32 (gpr (0), gpr (0));
      tcg_gen_movi_i32 (gpr (1), shifts[i / 2].count);
      remove_a_call (gpr (0));
      shifts[i / 2].gen (gpr (0), gpr (0),
                         is_in_register ? gpr (1) : tcg_constant_i32 (shifts[i / 2].count));
      tcg_gen_ext16s_i32 (gpr (0), gpr (0));
      run ();
      expect (g_strdup_printf ("an extension survives %s%s", shifts[i / 2].what,
                               is_in_register ? " in a register" : ""),
              state->gpr[0] == shifts[i / 2].result);
    }
}

static void
check_stale_results (void)
{
  start (0xfffffffe);
  tcg_gen_movi_i32 (gpr (2), 0);
  tcg_gen_movi_i32 (gpr (3), 1);
  remove_a_call (gpr (0));
  tcg_gen_muls2_i32 (gpr (1), gpr (2), gpr (0), gpr (3));
  tcg_gen_addi_i32 (gpr (4), gpr (2), 0x10);
  run ();
  expect ("the high half of a product by 1 replaces a constant", state->gpr[4] == 0xf);

  start (0x55555555);
  tcg_gen_movi_i32 (gpr (1), 0x123450);
  tcg_gen_andi_i32 (gpr (2), gpr (0), 0xffffff00);
  tcg_gen_ori_i32 (gpr (2), gpr (2), 0x12);
  tcg_gen_movi_i32 (gpr (3), 0x12123450);
  remove_a_call (gpr (0));
  tcg_gen_deposit_i32 (gpr (3), gpr (1), gpr (2), 24, 8);
  tcg_gen_xor_i32 (gpr (4), gpr (3), gpr (0));
  run ();
  expect ("a deposit may give the constant that its result already held",
          state->gpr[3] == 0x12123450);
}

static void
check_vectors (void)
{
  const intptr_t first = offsetof (TestState, v[0]);

  for (unsigned vece = MO_8; vece < MO_64; vece++)
    {
      start (0);
      TCGv_vec splat = tcg_temp_new_vec (TCG_TYPE_V128);
      tcg_gen_movi_i32 (gpr (1), 3);
      remove_a_call (gpr (0));
      gen_set_label (gen_new_label ());
      tcg_gen_dup_i32_vec (vece, splat, gpr (1));
      tcg_gen_st_vec (splat, tcg_env, first);
      tcg_gen_movi_i32 (gpr (1), 0);
      run ();
      expect (g_strdup_printf ("a constant from before a label fills lanes of %d bits", 8 << vece),
              state->v[0].ud[1] == dup_const (vece, 3));
    }

  start (0x0f0f0f0f);
  TCGv_vec mask = tcg_temp_new_vec (TCG_TYPE_V128), other = tcg_temp_new_vec (TCG_TYPE_V128);
  tcg_gen_st_vec (tcg_constant_vec (TCG_TYPE_V128, MO_8, -1), tcg_env, first);
  remove_a_call (gpr (0));
  tcg_gen_dup_i32_vec (MO_32, mask, gpr (0));
  tcg_gen_ld_vec (other, tcg_env, first);
  tcg_gen_bitsel_vec (MO_8, mask, mask, tcg_constant_vec (TCG_TYPE_V128, MO_8, 5), other);
  tcg_gen_st_vec (mask, tcg_env, first);
  run ();
  expect ("a select may have all ones for its last input", state->v[0].ub[15] == 0xf5);
}

static void
check_long_loop (void)
{
  enum
  {
    FIRST_WORD = 128
  };
  static uint64_t expected[LONG_PATTERN_WORDS];

  start (0);
  inline_helper ("fill", NULL, new_pointer (sizeof (uint64_t) * FIRST_WORD));
  run ();
  helper_fill (expected);
  expect ("a loop's index may pass 8,192 bytes",
          memcmp (big_state + FIRST_WORD, expected, sizeof expected) == 0);
}

bool
test_scenario (void)
{
  h2t_settings.force = true;
  check_false_flags ();
  check_shifts ();
  check_stale_results ();
  if (h2t_has_vectors (16))
    {
      check_vectors ();
      check_long_loop ();
    }
  return failures == 0;
}
