/* Shared by the parts of the vectoriser.  */

#ifndef H2T_VECTOR_H
#define H2T_VECTOR_H

#include "gimple-passes/helper.h"

/* COUNT columns of BYTES each, at the byte offsets that INDEX runs through.  */
struct columns
{
  struct value *index;
  unsigned count, bytes;
};

/* generalise.c: the one expression over the index that gives each of VALUES.  Refuses if it would be large.  */
struct value *generalise (const struct columns *columns, struct value **values);

/* lanes.c: V on host vectors with lanes of BITS.  Refuses if V needs wider lanes, or an op that vectors lack.  */
struct value *vectorise (struct value *v, unsigned bits);

#endif
