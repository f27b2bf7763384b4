/* Annotated C, as a target prepares it.  */
#include "state.h"

#include <assert.h>
#include <string.h>

#define IMMEDIATE(LIST) ANNOTATE ("immediate: " #LIST)
#define LANES(COUNT) for (int i = 0; i < (COUNT); i++)

uint32_t cpu_ldub_data (CPUArchState *env, uint32_t address);
int cpu_ldsw_be_data (CPUArchState *env, uint32_t address);
uint64_t cpu_ldq_be_data (CPUArchState *env, uint32_t address);
uint32_t cpu_lduw_le_mmuidx_ra (CPUArchState *env, uint32_t address, int index, uintptr_t ra);
void cpu_stb_data (CPUArchState *env, uint32_t address, uint32_t value);
void raise_exception_ra (CPUArchState *env, uint32_t number, uintptr_t ra)
    __attribute__ ((noreturn));
void helper_raise_exception (CPUArchState *env, uint32_t number);
uint32_t helper_slow_path (CPUArchState *env, uint32_t value);
uint32_t low_bits (uint32_t value, int count);
extern const uint8_t field_widths[4];

ROOT uint32_t
helper_sum (uint32_t a, uint32_t b)
{
  return a + b;
}
ROOT uint32_t
helper_pick (uint32_t a, uint32_t b, uint32_t c)
{
  if (a < b)
    return c;
  else
    return a ^ b;
}
ROOT int8_t
narrow (int8_t a, uint16_t b, _Bool c)
{
  return (int8_t)(c ? a / 2 : b >> 9);
}
ROOT ANNOTATE (" immediate:0, 1,2,  3 ") int64_t widths (int8_t a, int16_t b, int32_t c, int64_t d)
{
  return (int64_t)a * b + c + d;
}
ROOT
IMMEDIATE () void nothing (void)
{
}
IMMEDIATE (0) uint32_t helper_not_chosen (uint32_t a)
{
  return a;
}

ROOT uint32_t
helper_load_byte (CPUArchState *env, uint32_t address)
{
  return cpu_ldub_data (env, address);
}
ROOT void
helper_store_byte (CPUArchState *env, uint32_t address, uint32_t value)
{
  cpu_stb_data (env, address, value);
}
ROOT uint64_t
wide_loads (CPUArchState *env, uint32_t address)
{
  return cpu_ldq_be_data (env, address) + cpu_ldsw_be_data (env, address + 1)
         + cpu_lduw_le_mmuidx_ra (env, address, 0, 0);
}

ROOT IMMEDIATE (1) uint32_t read_register (CPUArchState *env, uint8_t n)
{
  return env->regs[n];
}
ROOT IMMEDIATE (1) uint64_t read_log (CPUArchState *env, int slot)
{
  return env->log[slot].address + env->log[slot].data + env->mode;
}
ROOT uint32_t
helper_step (CPUArchState *env)
{
  env->pc += 4;
  env->unlisted ^= env->count++;
  return env->unlisted;
}
ROOT uint32_t
through_overlay (Overlay *view)
{
  return view->where++;
}
ROOT uint32_t
run_time_index (CPUArchState *env, uint32_t n)
{
  return env->csr[n & 63];
}

/* The registers may be the same.  */
ROOT ANNOTATE ("immediate: 1, 2") void post_increment (CPUArchState *env, uint8_t to, uint8_t base)
{
  env->regs[to] = env->regs[base] * 3;
  env->regs[base] += 4;
  env->pc = env->regs[to];
}

ROOT ANNOTATE ("ptr-to-offset: 0") void helper_fill (void *restrict d, uint32_t value)
{
  LANES (32) ((uint8_t *)d)[i] = value;
}
ROOT ANNOTATE ("ptr-to-offset: 0") IMMEDIATE (1) void fill_with (void *d, uint8_t value)
{
  memset (d, value, 32);
}
ROOT ANNOTATE ("ptr-to-offset: 0, 1, 2") void helper_add_bytes (uint8_t *d, const uint8_t *n,
                                                                const uint8_t *m)
{
  LANES (32) d[i] = n[i] + m[i];
}
ROOT ANNOTATE ("ptr-to-offset: 0, 1, 2") void add_words (uint32_t *d, const uint32_t *n,
                                                         const uint32_t *m)
{
  LANES (32) d[i] = n[i] + m[i];
}
ROOT ANNOTATE ("ptr-to-offset: 0, 1") void helper_add_steps (uint16_t *d, const uint16_t *n)
{
  LANES (32) d[i] = n[i] + i * i + (i & 3);
}
ROOT ANNOTATE ("ptr-to-offset: 0, 1, 2") void helper_add_wider (int32_t *d, const int8_t *n,
                                                                const uint16_t *m)
{
  LANES (16) d[i] = n[i] + m[i];
}
ROOT ANNOTATE ("ptr-to-offset: 0, 1, 2") void helper_add_narrower (uint8_t *d, const uint64_t *n,
                                                                   const uint32_t *m)
{
  LANES (16) d[i] = n[i] + m[i];
}

uint32_t
doubled (uint32_t a)
{
  return 2 * a;
}
ROOT IMMEDIATE (1) uint32_t field (uint32_t a, uint32_t n)
{
  return doubled (low_bits (a, field_widths[n & 3]));
}
uint32_t
caller (uint32_t a)
{
  return field (a, 1);
}

ROOT uint32_t
helper_usually_fast (CPUArchState *env, uint32_t a)
{
  env->pc = a;
  return a & 1 ? helper_slow_path (env, a) + env->count : env->pc;
}

ROOT uint32_t
divide_or_raise (CPUArchState *env, uint32_t a, uint32_t b)
{
  assert (a != 12345);
  env->pc++;
  if ((b & 3) == 0)
    raise_exception_ra (env, 7, 0);
  env->pc++;
  return a / b;
}

ROOT ANNOTATE ("out: 2, 3") void divide (uint32_t a, uint32_t b, uint32_t *quotient,
                                         uint32_t *remainder)
{
  *quotient = a / (b | 1);
  *remainder = a % (b | 1);
}

struct sum
{
  uint32_t low;
  uint64_t wide;
};

ROOT struct sum
both_sums (uint32_t a, uint32_t b)
{
  return (struct sum){ a + b, (uint64_t)a + b };
}

ROOT IMMEDIATE (1) uint32_t scramble (uint32_t a, uint32_t turns)
{
  for (uint32_t i = 0; i < turns; i++)
    a = a * 5 + i;
  return a;
}

ROOT IMMEDIATE (1) uint32_t helper_scramble_more (uint32_t a, uint32_t turns)
{
  return scramble (a, turns);
}
ROOT double
not_integer (double a)
{
  return a;
}
