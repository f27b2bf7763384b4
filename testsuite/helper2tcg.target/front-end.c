/* Calls each emitter of helpers.c, as a front end would.  */
#include "compare.h"
#include "emitted.h"

uint32_t helper_sum (uint32_t, uint32_t), helper_pick (uint32_t, uint32_t, uint32_t),
    helper_step (TestState *), helper_load_byte (TestState *, uint32_t),
    helper_usually_fast (TestState *, uint32_t), helper_scramble_more (uint32_t, uint32_t),
    read_register (TestState *, uint8_t), through_overlay (void *),
    run_time_index (TestState *, uint32_t), field (uint32_t, uint32_t), doubled (uint32_t),
    divide_or_raise (TestState *, uint32_t, uint32_t), scramble (uint32_t, uint32_t);
int8_t narrow (int8_t, uint16_t, bool);
int64_t widths (int8_t, int16_t, int32_t, int64_t);
uint64_t wide_loads (TestState *, uint32_t), read_log (TestState *, int);
void helper_store_byte (TestState *, uint32_t, uint32_t),
    post_increment (TestState *, uint8_t, uint8_t), helper_fill (void *, uint32_t),
    fill_with (void *, uint8_t), helper_add_bytes (void *, void *, void *),
    add_words (void *, void *, void *), helper_add_steps (void *, void *),
    helper_add_wider (void *, void *, void *), helper_add_narrower (void *, void *, void *),
    divide (uint32_t, uint32_t, uint32_t *, uint32_t *);

uint32_t
helper_slow_path (TestState *env, uint32_t value)
{
  env->count += env->pc;
  return value * 7;
}

/* Hexagon has helper_raise_exception.  */
void
raise_exception_ra (TestState *env, uint32_t number, uintptr_t ra)
{
  the_cpu->exception_index = (int)number;
  siglongjmp (the_cpu->jmp_env, 1);
}

#define INFO(NAME, TYPES)                                                                          \
  TCGHelperInfo helper_info_##NAME = { .func = helper_##NAME, .name = #NAME, .typemask = (TYPES) }
INFO (slow_path, dh_typemask (i32, 0) | dh_typemask (ptr, 1) | dh_typemask (i32, 2));
INFO (sum, dh_typemask (i32, 0) | dh_typemask (i32, 1) | dh_typemask (i32, 2));
INFO (scramble_more, dh_typemask (i32, 0) | dh_typemask (i32, 1) | dh_typemask (i32, 2));

#define ADDRESS (GUEST_DATA_START + (k & 511))
#define AT(N) (offsetof (TestState, vectors) + (size_t)128 * (N))
#define VECTOR(N) (test_env->vectors[N])

COMPARE (sum, emit_sum (r, a, b), v.r = helper_sum (v.a, v.b))
COMPARE (pick_into_an_argument, emit_pick (a, a, b, r), v.a = helper_pick (v.a, v.b, v.r))
COMPARE (narrow, emit_narrow (r, a, b, tcg_constant_i32 (m & 1)),
         v.r = (uint8_t)narrow ((int8_t)v.a, v.b, m & 1))
COMPARE (widths, emit_widths (q, k, k >> 3, k, (uint64_t)k *k),
         v.q = widths ((int8_t)k, (int16_t)(k >> 3), (int32_t)k, (int64_t)((uint64_t)k * k)))
COMPARE (nothing, emit_nothing (), (void)0)
COMPARE (load_byte, emit_load_byte (r, tcg_env, tcg_constant_i32 (ADDRESS)),
         v.r = helper_load_byte (test_env, ADDRESS))
COMPARE (store_byte, emit_store_byte (tcg_env, tcg_constant_i32 (ADDRESS), a),
         helper_store_byte (test_env, ADDRESS, v.a))
COMPARE (wide_loads, emit_wide_loads (q, tcg_env, tcg_constant_i32 (ADDRESS)),
         v.q = wide_loads (test_env, ADDRESS))
COMPARE (read_register, emit_read_register (r, tcg_env, k & 31),
         v.r = read_register (test_env, k & 31))
COMPARE (read_log, emit_read_log (q, tcg_env, m & 1), v.q = read_log (test_env, m & 1))
COMPARE (step, emit_step (cpu_pc, tcg_env), test_env->pc = helper_step (test_env))
COMPARE (through_overlay, emit_through_overlay (r, tcg_env), v.r = through_overlay (test_env))
COMPARE (run_time_index, emit_run_time_index (r, tcg_env, a), v.r = run_time_index (test_env, v.a))
COMPARE (post_increment, emit_post_increment (tcg_env, m, n), post_increment (test_env, m, n))
COMPARE (fill, emit_fill (AT (m), a), helper_fill (VECTOR (m), v.a))
COMPARE (fill_with, emit_fill_with (AT (m), k), fill_with (VECTOR (m), k))
COMPARE (add_bytes_overlapping, emit_add_bytes (AT (0) + (size_t)16 * m, AT (0) + n, AT (1)),
         helper_add_bytes (VECTOR (0) + (size_t)16 * m, VECTOR (0) + n, VECTOR (1)))
COMPARE (add_words, emit_add_words (AT (m), AT (n), AT (1)),
         add_words (VECTOR (m), VECTOR (n), VECTOR (1)))
COMPARE (add_steps, emit_add_steps (AT (m), AT (n)), helper_add_steps (VECTOR (m), VECTOR (n)))
COMPARE (add_wider, emit_add_wider (AT (m), AT (n), AT (1)),
         helper_add_wider (VECTOR (m), VECTOR (n), VECTOR (1)))
COMPARE (add_narrower, emit_add_narrower (AT (m), AT (n), AT (1)),
         helper_add_narrower (VECTOR (m), VECTOR (n), VECTOR (1)))
COMPARE (field, emit_field (r, a, k), v.r = field (v.a, k))
COMPARE (doubled, emit_doubled (r, a), v.r = doubled (v.a))
COMPARE (usually_fast, emit_usually_fast (r, tcg_env, a), v.r = helper_usually_fast (test_env, v.a))
COMPARE (divide_or_raise, emit_divide_or_raise (r, tcg_env, a, b),
         v.r = divide_or_raise (test_env, v.a, v.b))
COMPARE (divide_into_arguments, emit_divide (a, b, a, b), divide (v.a, v.b, &v.a, &v.b))
COMPARE (both_sums, emit_both_sums (a, q, a, b), v.q = (uint64_t)v.a + v.b; v.a += v.b)
COMPARE (scramble, emit_scramble (r, a, k % 65), v.r = scramble (v.a, k % 65))
COMPARE (scramble_past_the_limit, emit_scramble_more (r, a, k % 200),
         v.r = helper_scramble_more (v.a, k % 200))
COMPARE (wrapper, gen_helper_sum (r, a, b), v.r = helper_sum (v.a, v.b))
COMPARE (wrapper_with_no_constant, tcg_gen_andi_i32 (b, b, 7);
         gen_helper_scramble_more (r, a, b), v.r = helper_scramble_more (v.a, v.b &= 7))

static void
check_more (void)
{
  open_block ();
  gen_helper_sum (r, a, b);
  expect ("a wrapper inlines",
          h2t_site.outcome == H2T_INLINED && tcg_last_op ()->opc != INDEX_op_call);
  gen_helper_scramble_more (r, a, b);
  expect ("and calls if an immediate is not a constant", tcg_last_op ()->opc == INDEX_op_call);
  emit_load_byte (r, tcg_env, a);
  expect ("an annotated function needs no return address", h2t_site.outcome == H2T_INLINED);
}
