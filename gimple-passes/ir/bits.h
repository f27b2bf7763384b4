/* Bit tracking: each bit of a number is 0, 1, a copy of another's bit, or its own.  */

#ifndef H2T_BITS_H
#define H2T_BITS_H

#include "gimple-passes/ir/value.h"

enum
{
  BIT_ZERO,
  BIT_ONE,
  BIT_UNKNOWN
};

struct bits
{
  bit at[64];
};

void start_bits (void);
void record_bits (struct value *v);
struct bits bits_of (const struct value *v);
/* False if MODEL's operation copies no bits.  */
bool transfer_bits (const struct value *model, struct bits *result);
/* The canonical value with these bits if they are one shifted field, else NULL.  */
struct value *value_with_bits (const struct bits *bits);
bool is_next_bit (bit first, bit second);
bool equal_low_bits (const struct value *a, const struct value *b, unsigned count);
/* A value whose bits from *POS are the COUNT that FIRST begins, or NULL.  */
struct value *source_of_run (bit first, unsigned count, unsigned *pos);

#endif
