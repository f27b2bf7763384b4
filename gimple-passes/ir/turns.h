/* Values that depend on the index of a kept loop.  */

#ifndef H2T_TURNS_H
#define H2T_TURNS_H

#include "gimple-passes/ir/value.h"

/* V, with INDEX in place of its own.  */
struct value *at_index (struct value *v, struct value *index);
/* V in the first turn of its loop, and in the last if there is any.  */
struct value *in_first_turn (struct value *v);
struct value *in_last_turn (struct value *v);
/* Whether V grows by a constant *STEP in each turn.  */
bool is_linear (struct value *v, int64_t *step);
/* Whether V never falls from one turn to the next.  */
bool is_rising (const struct value *v);

/* Bit NUMBER of the array of 64-bit words at BASE from env.  */
struct bit_place
{
  struct value *base, *number;
};
/* Whether WORD, an offset from env, is that of the word for a bit whose number grows by one in each
   turn.  */
bool find_bit_place (struct value *word, struct bit_place *place);
/* Whether V is a bit of the state that a translation-time number picks from a word.  */
bool is_picked_bit (const struct value *v);
/* What leaves a number of BITS as it is, when COMBINER joins the two.  */
struct value *neutral_for (enum op combiner, unsigned bits);

#endif
