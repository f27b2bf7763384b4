/* What one path has written, byte by byte, over the CPU state as it was on entry.  */

#ifndef H2T_MEMORY_H
#define H2T_MEMORY_H

#include "gimple-passes/ir/region.h"

/* A LOCAL; or env + BASE, perhaps + a run-time INDEX.
   Distinct areas are taken not to overlap: hazards.c makes that safe.  */
struct area
{
  struct value *base, *index;
  unsigned max_index;
};

/* What all the paths of one run share.  */
struct history
{
  unsigned epoch; /* the SERIAL of the last barrier */
  unsigned owner_count;
};

struct memory
{
  struct history *history;
  struct page **pages; /* sorted */
  unsigned count, owner;
};

/* With nothing written.  */
struct memory new_memory (void);
/* A copy of FROM.  The two share pages until either writes.  */
struct memory fork_memory (struct memory *from);
struct value *read_memory (const struct memory *memory, struct area area, int64_t offset,
                           unsigned size);
void write_memory (struct memory *memory, struct area area, int64_t offset, unsigned size,
                   struct value *v);
/* How many of the next LIMIT bytes make one piece, at most 8 and a power of two.  */
unsigned piece_size (const struct memory *memory, struct area area, int64_t offset, int64_t limit);
bool has_writes (const struct memory *memory, const struct value *base, int64_t from, int64_t to);
struct memory merge_memory (struct value *condition, const struct memory *if_true,
                            const struct memory *if_false);
/* Forgets the locals whose number is at least FIRST.  */
void forget_locals (struct memory *memory, int64_t first);
/* Drops the writes to the CPU state.  All paths then read it as it is in NEW_EPOCH.  */
void forget_state (struct memory *memory, unsigned new_epoch);
/* Whether anything has been written at a place that a loop's index picks, other than at BASE.  The
   state and guest memory count apart.  */
bool has_other_indexed_writes (const struct memory *memory, const struct value *base);
struct change
{
  struct value *local;
  int64_t offset;
  unsigned size;
  struct value *before, *after;
};
typedef LIST (struct change) change_list;
change_list changed_locals (const struct memory *before, const struct memory *after);
bool has_state_writes (const struct memory *memory);
/* Appends the stores that turn the CPU state from BEFORE into AFTER.  */
void add_stores (sequence *effects, const struct memory *before, const struct memory *after);

#endif
