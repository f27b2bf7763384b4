/* Run an emitter's ops on the JIT and its C code, from the same random state, and compare the two.
 */
#include "qemu/osdep.h"
#include "harness.h"
#include "translate.h"
#include "user/guest-base.h"

#define CPUArchState TestState
#include "state.h"
#undef CPUArchState
#include "tcg/tcg-global-mappings.h"

TCGv_i32 cpu_regs[32], cpu_pc, cpu_mode, log_address[2];
TCGv_i64 log_data[2];
TestState *test_env;

/* The operands as C sees them, and as TCG does.  */
static struct values
{
  uint32_t a, b, r;
  uint64_t q;
} v;
static TCGv_i32 a, b, r;
static TCGv_i64 q;
static uint32_t m, n, k;

struct outcome
{
  struct values values;
  uint64_t exception;
  TestState state;
  uint8_t memory[1024];
};

static struct outcome start, expected, actual;
static int failures;

void
test_globals (void)
{
  const cpu_tcg_mapping mappings[] = {
    CPU_TCG_MAP_ARRAY (TestState, cpu_regs, regs, NULL),
    CPU_TCG_MAP (TestState, cpu_pc, pc),
    CPU_TCG_MAP (TestState, cpu_mode, mode),
    CPU_TCG_MAP_ARRAY_OF_STRUCTS (TestState, log_address, log, address, NULL),
    CPU_TCG_MAP_ARRAY_OF_STRUCTS (TestState, log_data, log, data, NULL),
  };

  init_cpu_tcg_mappings (mappings, ARRAY_SIZE (mappings));
  tcg_global_mem_new_i32 (tcg_env, offsetof (TestState, unlisted), "unlisted");
  test_env = (TestState *)cpu_env (the_cpu);
}

static void
restore (void)
{
  v = start.values;
  memcpy (test_env, &start.state, sizeof (TestState));
  memcpy ((uint8_t *)guest_base + GUEST_DATA_START, start.memory, sizeof start.memory);
}

static void
keep (struct outcome *outcome)
{
  outcome->values = v;
  memcpy (&outcome->state, test_env, sizeof (TestState));
  memcpy (outcome->memory, (uint8_t *)guest_base + GUEST_DATA_START, sizeof outcome->memory);
}

/* The unlisted global is newer in its register, so a read of its memory would be stale.  */
static void
open_block (void)
{
  random_bytes (&start, sizeof start);
  start.values.a = random_number (), start.values.b = random_number ();
  m = random_below (4), n = random_below (4), k = random_bits ();
  restore ();
  test_env->unlisted = 0;
  begin_block ();
  gen_load (h2t_find_global (offsetof (TestState, unlisted), 4, &(bool){ false }),
            &start.state.unlisted);
  a = tcg_temp_new_i32 (), b = tcg_temp_new_i32 (), r = tcg_temp_new_i32 (),
  q = tcg_temp_new_i64 ();
  gen_load (tcgv_i32_temp (a), &v.a), gen_load (tcgv_i32_temp (b), &v.b);
  gen_load (tcgv_i32_temp (r), &v.r), gen_load (tcgv_i64_temp (q), &v.q);
}

static bool
agrees (void (*reference) (const void *))
{
  gen_store (tcgv_i32_temp (a), &v.a), gen_store (tcgv_i32_temp (b), &v.b);
  gen_store (tcgv_i32_temp (r), &v.r), gen_store (tcgv_i64_temp (q), &v.q);

  const Ending ending = run_block (end_block (), &actual.exception);
  keep (&actual);
  restore ();

  const Ending expected_ending = guarded (reference, NULL, &expected.exception);
  keep (&expected);
  return ending == expected_ending && ending <= RAISED
         && memcmp (&expected, &actual, sizeof actual) == 0;
}

static void
expect (const char *what, bool holds)
{
  printf ("%s: %s\n", holds ? "holds" : "broken", what);
  failures += !holds;
}

static GPtrArray *cases;

/* Defines a test of the statement EMIT against the statement REFERENCE.  */
#define COMPARE(NAME, EMIT, REFERENCE)                                                             \
  static void reference_##NAME (const void *unused)                                                \
  {                                                                                                \
    REFERENCE;                                                                                     \
  }                                                                                                \
  static void compare_##NAME (void)                                                                \
  {                                                                                                \
    bool holds = true;                                                                             \
    for (int trial = 0; trial < 200 && holds; trial++)                                             \
      {                                                                                            \
        open_block ();                                                                             \
        EMIT;                                                                                      \
        holds = agrees (reference_##NAME);                                                         \
      }                                                                                            \
    expect (#NAME " is right on the JIT", holds);                                                  \
  }                                                                                                \
  static void __attribute__ ((constructor)) add_##NAME##_case (void)                               \
  {                                                                                                \
    g_ptr_array_add (cases = cases ? cases : g_ptr_array_new (), compare_##NAME);                  \
  }

static void check_more (void);

bool
test_scenario (void)
{
  for (guint i = 0; i < cases->len; i++)
    ((void (*) (void))cases->pdata[i]) ();
  check_more ();
  return failures == 0;
}
