/* Call sites that must be declined, or repaired: one check for each rule of doc/safety.md that
   needs a special site.  */
#include "qemu/osdep.h"
#include "harness.h"

#include "exec/helper-head.h.inc"

void
helper_copy (uint64_t *d, uint64_t *n)
{
  for (int i = 0; i < 4; i++)
    {
      d[i] = n[i];
    }
}
uint32_t
helper_reads (CPUArchState *env)
{
  return *(uint32_t *)env;
}
uint32_t
helper_writes (CPUArchState *env)
{
  return *(uint32_t *)env = 1;
}
uint32_t
helper_in_memory (CPUArchState *env)
{
  return ((uint32_t *)env)[100]++;
}
uint32_t
helper_scans (CPUArchState *env, uint32_t a)
{
  return ((uint8_t *)env)[((uint32_t *)env)[100] & 127];
}
void
helper_negative (CPUArchState *env)
{
  ((uint32_t *)env)[-8] = 0;
}
uint32_t
helper_far (CPUArchState *env, uint32_t n)
{
  return ((uint8_t *)env)[n];
}
uint32_t
helper_divides (uint32_t a, uint32_t b)
{
  if (!b)
    {
      abort ();
    }
  return a / b;
}
uint32_t
helper_counts_bits (uint32_t a)
{
  return __builtin_popcount (a);
}
uint64_t
helper_chain (uint64_t a)
{
  for (int i = 0; i < 100; i++)
    {
      a = (a ^ a >> 7) * 5;
    }
  return a;
}
uint64_t
helper_constants (uint64_t a)
{
  for (uint64_t i = 1; i < 200; i++)
    {
      a = a * (i * 0x10001) + i * 0x30003;
    }
  return a;
}

uint64_t
helper_narrows (uint64_t lanes)
{
  uint64_t bytes = 0;

  for (int i = 0; i < 4; i++)
    {
      bytes |= (uint64_t)(uint8_t)MAX (MIN ((int16_t)(lanes >> 16 * i), INT8_MAX), INT8_MIN)
               << 8 * i;
    }
  return bytes;
}
uint64_t guest_word (CPUArchState *, uint32_t, uintptr_t) asm ("cpu_ldq_le_data_ra");
uint64_t
helper_loads_and_narrows (CPUArchState *env, uint32_t address)
{
  return helper_narrows (guest_word (env, address, (uintptr_t)__builtin_return_address (0)));
}
void
helper_sums_bytes (CPUArchState *env, uint32_t n)
{
  uint8_t *bytes = (uint8_t *)env + 64 + (size_t)16 * n;

  for (int i = 0; i < 16; i++)
    {
      bytes[i] += bytes[i] >> 1;
    }
}

static int failures;

static H2TOutcome
call (const char *name, unsigned flags, TCGTemp *a, TCGTemp *b)
{
  for (guint i = 0; i < helpers->len; i++)
    {
      Helper *helper = helpers->pdata[i];
      const char result = helper->emitter->signature[0];

      if (g_str_equal (helper->emitter->name, name))
        {
          helper->info->flags = flags;
          gen_call (
              helper,
              (TCGTemp *[]){ result == 'v' ? NULL : new_temp (h2t_type_of_letter (result)), a, b },
              true);
          return h2t_site.outcome;
        }
    }
  abort ();
}

static void
expect (const char *what, bool holds)
{
  printf ("%s: %s\n", holds ? "holds" : "broken", what);
  failures += !holds;
}

static TCGTemp *
unknown (TCGType type)
{
  static uint64_t somewhere = 3;
  TCGTemp *temp = new_temp (type);

  gen_load (temp, &somewhere);
  return temp;
}

static int
count_ops_named (const char *prefix)
{
  TCGOp *op;
  int count = 0;

  QTAILQ_FOREACH (op, &tcg_ctx->ops, link)
  {
    count += g_str_has_prefix (tcg_op_defs[op->opc].name, prefix);
  }
  return count;
}

static void
check_earlier_ops (TCGTemp *env)
{
  TCGTemp *first;

  begin_block ();
  tcg_gen_st_i64 (tcg_constant_i64 (1), tcg_env, 1032);
  call ("copy", 0, new_pointer (512), new_pointer (1024));
  expect ("a vector is read in pieces after a narrow store", count_ops_named ("dupm") >= 2);
  begin_block ();
  tcg_gen_st_i128 (temp_tcgv_i128 (unknown (TCG_TYPE_I128)), tcg_env, 1024);
  call ("copy", 0, new_pointer (512), new_pointer (1024));
  expect ("a store of 128 bits is two narrow ones", count_ops_named ("dupm") >= 4);

  begin_block ();
  first = new_constant (TCG_TYPE_I32, 0);
  call ("sums_bytes", 0, env, first);
  call ("sums_bytes", 0, env, first);
  expect ("a vector that went to globals is used again", count_ops_named ("dup_vec") == 2);
  tcg_gen_movi_i64 (temp_tcgv_i64 (h2t_find_global (72, 8, &(bool){ false })), 5);
  call ("sums_bytes", 0, env, first);
  expect ("but not once either has changed", count_ops_named ("dup_vec") == 4);

  tcg_emit_op (INDEX_op_plugin_cb, 1);
  call ("sums_bytes", 0, env, first);
  expect ("nor past a place for a plugin's code", count_ops_named ("dup_vec") == 6);

  /* As on a second vCPU thread.  */
  TCGTemp *frame = tcg_ctx->frame_temp, elsewhere = *frame;
  tcg_ctx->frame_temp = &elsewhere;
  expect ("the frame is this thread's own temporary", tcgv_ptr_temp (h2t_frame ()) == frame);
  tcg_ctx->frame_temp = frame;

  begin_block ();
  h2t_settings.force = false;
  first = unknown (TCG_TYPE_I64);
  expect ("four clamps cost more than the call", call ("narrows", 0, first, NULL) == H2T_COST);
  tcg_gen_ext16u_i64 (temp_tcgv_i64 (first), temp_tcgv_i64 (first));
  expect ("but not if three lanes are known to be zero",
          call ("narrows", 0, first, NULL) == H2T_INLINED);

  const int cost_without_access = h2t_call_cost (&h2t_site);
  call ("loads_and_narrows", 0, env, unknown (TCG_TYPE_I32));
  expect ("a guest access makes a call much dearer",
          h2t_call_cost (&h2t_site) >= cost_without_access + 20);
  h2t_settings.force = true;
}

static void
check_pointers (TCGTemp *env)
{
  TCGTemp *to, *from;

  begin_block ();
  to = new_pointer (512), from = new_pointer (1024);
  tcg_gen_addi_ptr (temp_tcgv_ptr (to), tcg_env, 768);
  unknown (TCG_TYPE_I32);
  expect ("4: a pointer is its last definition",
          call ("copy", 0, to, from) == H2T_INLINED && h2t_site.args[1].number == 768);
  tcg_gen_addi_ptr (temp_tcgv_ptr (to), temp_tcgv_ptr (to), 32);
  expect ("4: a pointer that moved on is not known", call ("copy", 0, to, from) == H2T_NOT_ENV);
  gen_set_label (gen_new_label ());
  expect ("4: nor is one from before a label",
          call ("copy", 0, new_pointer (512), from) == H2T_NOT_ENV);
  expect ("4: nor is a host address",
          call ("copy", 0, new_pointer (512), tcgv_ptr_temp (tcg_constant_ptr (&failures)))
              == H2T_NOT_ENV);
  expect ("4: env must be env", call ("reads", 0, new_pointer (16), NULL) == H2T_NOT_ENV);

  expect ("10: a vector store must be aligned",
          call ("copy", 0, new_pointer (520), new_pointer (1024)) == H2T_UNALIGNED);
  expect ("10: operands must not overlap in part",
          call ("copy", 0, new_pointer (528), new_pointer (512)) == H2T_OVERLAP);
  expect ("3: a vector store must not reach 32-bit globals",
          call ("copy", 0, env, new_pointer (512)) == H2T_REACHES_GLOBAL);
  expect ("3: nor may a run-time index with many targets",
          call ("scans", 0, env, unknown (TCG_TYPE_I32)) == H2T_REACHES_GLOBAL);
  expect ("3: nothing before env is written", call ("negative", 0, env, NULL) == H2T_OUTSIDE_STATE);
  expect ("7: a constant cannot lead a load out of the CPU",
          call ("far", 0, env, new_constant (TCG_TYPE_I32, 1 << 30)) == H2T_OUTSIDE_STATE);
  expect ("a guard needs its constant",
          call ("far", 0, env, unknown (TCG_TYPE_I32)) == H2T_NOT_CONSTANT);
  expect ("the types must match",
          call ("counts_bits", 0, unknown (TCG_TYPE_I64), NULL) == H2T_SIGNATURE);
}

static void
check_flags (TCGTemp *env)
{
  begin_block ();
  expect ("8: NO_RWG reads no global", call ("reads", TCG_CALL_NO_RWG, env, NULL) == H2T_FLAGS);
  expect ("8: NO_WG may read one", call ("reads", TCG_CALL_NO_WG, env, NULL) == H2T_INLINED);
  expect ("8: NO_WG writes none", call ("writes", TCG_CALL_NO_WG, env, NULL) == H2T_FLAGS);
  expect ("8: NO_RWG may use other state",
          call ("in_memory", TCG_CALL_NO_RWG, env, NULL) == H2T_INLINED);
  expect ("8: NO_SE has no effect", call ("in_memory", TCG_CALL_NO_SE, env, NULL) == H2T_FLAGS);
}

static void
check_budget (void)
{
  uint64_t detail;
  int inlined = 0;

  begin_block ();
  for (int i = 0; i < 40; i++)
    {
      inlined += call ("chain", 0, unknown (TCG_TYPE_I64), NULL) == H2T_INLINED;
    }
  expect ("5: one instruction's sites share a budget",
          inlined > 0 && inlined < 40 && h2t_site.outcome == H2T_BUDGET);
  expect ("5: and the instruction still fits", run_block (end_block (), &detail) == RETURNED);

  begin_block ();
  expect ("6: a new block has a new budget",
          call ("chain", 0, unknown (TCG_TYPE_I64), NULL) == H2T_INLINED);
  while (tcg_ctx->nb_temps < 200)
    {
      new_temp (TCG_TYPE_I32);
    }

  TCGTemp *argument = unknown (TCG_TYPE_I64);
  expect ("6: running out of temporaries declines the site",
          call ("constants", 0, argument, NULL) == H2T_BUDGET);
  expect ("6: and gives them back",
          tcg_ctx->nb_temps < 210 && run_block (end_block (), &detail) == RETURNED);
}

static void
check_context (void)
{
  begin_block ();

  TCGTemp *a = unknown (TCG_TYPE_I32), *kept = tcgv_i32_temp (tcg_temp_ebb_new_i32 ());
  expect ("2: a label keeps the caller's EBB temporaries",
          call ("divides", 0, a, a) == H2T_INLINED && kept->kind == TEMP_TB);
  tcg_ctx->emit_before_op = tcg_last_op ();
  expect ("6: an inserted call stays a call", call ("counts_bits", 0, a, NULL) == H2T_INSERTED);
  tcg_ctx->emit_before_op = NULL;
}

/* These add globals, which cannot be taken back. */
static void
check_shared_globals (TCGTemp *env)
{
  begin_block ();

  TCGv_ptr base = tcg_global_mem_new_ptr (tcg_env, 2048, "base");
  tcg_global_mem_new_i32 (base, 0, "windowed");
  begin_block ();
  expect ("3: indirect globals may be anywhere",
          call ("in_memory", 0, env, NULL) == H2T_SHARED_GLOBALS);
  expect ("3: but not in a direct one", call ("reads", 0, env, NULL) == H2T_INLINED);

  begin_block ();
  tcg_global_mem_new_i64 (tcg_env, 0, "pair");
  begin_block ();
  expect ("3: overlapping globals are left alone",
          call ("reads", 0, env, NULL) == H2T_SHARED_GLOBALS);
}

bool
test_scenario (void)
{
  TCGTemp *env = tcgv_ptr_temp (tcg_env);

  h2t_settings.force = true;
  check_pointers (env);
  check_earlier_ops (env);
  check_flags (env);
  check_budget ();
  check_context ();
  check_shared_globals (env);
  return failures == 0;
}
