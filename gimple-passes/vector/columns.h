/* Shared by the parts of the vectoriser.  */

#ifndef H2T_COLUMNS_H
#define H2T_COLUMNS_H

#include "gimple-passes/ir/cost.h"
#include "gimple-passes/vector/vector.h"

/* COUNT columns of BYTES each, at the byte offsets that INDEX runs through.  */
struct columns
{
  struct value *index;
  unsigned count, bytes;
};

/* generalise.c: the one expression over the index that gives each of VALUES.  Refuses if it would
   be large.  */
struct value *generalise (const struct columns *columns, struct value **values);

/* lanes.c: V on host vectors with lanes of BITS.  Refuses if V needs wider lanes, or an op that
   vectors lack.  */
struct value *vectorise (struct value *v, unsigned bits);
/* All ones in the lanes where CONDITION holds.  */
struct value *vectorise_condition (struct value *condition, unsigned bits);
/* Each 64 bits get the low halves of its lanes of LOW_LANES, and then those of HIGH_LANES.  */
struct value *vectorise_narrowing (struct value *low_lanes, struct value *high_lanes,
                                   unsigned bits);

/* sticky.c: moves each store of FLAT that sets a flag if any lane saturates into the loop over
   INDEX, at the end of LOOP.  */
void add_sticky_stores (sequence *loop, value_list *flat, struct value *index);

#endif
