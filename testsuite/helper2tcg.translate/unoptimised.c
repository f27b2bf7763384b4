/* At -O0 more stays in memory, and the result is the same.  */
/* { dg-options "-O0" } */
#include <stdint.h>

struct pair { uint16_t low, high; };
static struct pair split (uint32_t x) { return (struct pair){ x, x >> 16 }; }
static uint32_t apply (uint32_t (*f) (struct pair), struct pair p) { return f (p); }
static uint32_t exchanged (struct pair p) { return p.high | (uint32_t) p.low << 16; }

uint32_t helper_through_structs (uint32_t x) { return apply (exchanged, split (x)); }
/* { dg-final { scan-ops through_structs rotli_i32 } } */

/* { dg-final { run-on-jit -O0 } } */
