/* What steers a helper is taken as observed, behind a guard.  On the JIT, all else is random.  */
#include <stdint.h>
#include "state.h"

struct layout
{
  unsigned width : 6;
  unsigned shift : 5;
  _Bool is_tagged : 1;
};

static struct layout
layout_of (const CPUArchState *env, uint64_t pointer)
{
  const uint32_t control = pointer >> 55 & 1 ? env->csr[1] : env->csr[0];
  struct layout layout = { .width = 16 + (control & 31), .is_tagged = control >> 9 & 1 };

  if (env->bits.on && env->bits.mode > 2)
    layout.shift = env->flags & 4 ? env->csr[2] >> 3 : env->bytes[5];
  if (layout.width > 40 && !(env->csr[3] & 1))
    layout.width = 40;
  return layout;
}

/* One bit of the argument picks the control register.  The key only flows into the result.  */
uint64_t
helper_signs (CPUArchState *env, uint64_t pointer)
{
  const struct layout layout = layout_of (env, pointer);
  const uint64_t code = (pointer * env->wide) >> layout.shift << layout.width;

  return layout.is_tagged ? pointer ^ (code << 8 >> 8) : pointer ^ code;
}
/* { dg-final { scan-log {^signs: OK$} } } */
/* { dg-final { scan-observed signs {IN_ARGUMENT\(1, 0x80000000000000\)} {wide} } } */

static uint32_t
slow_rounds (uint32_t x)
{
  for (int round = 0; round < 500; round++)
    x = (x ^ x >> 7) * 0x9e3779b1;
  return x;
}

/* The state may choose a way that is too long to inline.  */
uint32_t
helper_chooses_algorithm (CPUArchState *env, uint32_t x)
{
  if (env->csr[4] & 2)
    return slow_rounds (x);
  return x * 3 + env->csr[5];
}
/* { dg-final { scan-log {^chooses_algorithm: OK\n  only as observed; otherwise: needs more} } } */
/* { dg-final { scan-observed chooses_algorithm {IN_STATE\(\d+, 4, 0x2\)} {csr\[5\]} } } */

static uint64_t
stir (uint64_t x)
{
  x = (x ^ x >> 29) * 0x9e3779b97f4a7c15;
  x = (x << 31 | x >> 33) * 0x9e3779b97f4a7c15;
  return (x ^ x >> 32) * 5 + 1;
}

/* So much is worked out from this key alone that comparing it is quicker.  */
uint64_t
helper_stirs_key (CPUArchState *env, uint64_t pointer)
{
  const struct layout layout = layout_of (env, pointer);
  const uint64_t extension = (int64_t)(pointer << 8) >> 63;

  return (pointer ^ stir (env->wide)) >> layout.shift << layout.width ^ extension;
}
/* { dg-final { scan-observed stirs_key {wide} {csr\[5\]} } } */

static const uint32_t device = 77;
const uint32_t *test_device = &device;

/* On one kind of CPU a pointer has a say in all that follows, so that kind is left to the call.  */
uint64_t
helper_may_ask_device (CPUArchState *env, uint64_t x)
{
  const uint32_t control = env->csr[4] & 1 ? *test_device : env->csr[0];

  for (int bit = 0; bit < 30; bit++)
    if (control >> bit & 1)
      x = x * 3 + bit;
  return x;
}
/* { dg-final { scan-observed may_ask_device {csr\[0\]} {test_device} } } */

/* { dg-final { run-on-jit } } */
