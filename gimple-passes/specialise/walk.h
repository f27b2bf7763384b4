/* A call in progress, for the parts of the specialiser that go through its blocks.  */

#ifndef H2T_WALK_H
#define H2T_WALK_H

#include "gimple-passes/specialise/run.h"

typedef LIST (struct state *) state_list;

struct frame
{
  struct run *run;
  const struct function *function;
  struct value **registers;
  state_list *waiting; /* by position */
  unsigned *undecided; /* by a loop's position: the turns that might have been its last */
  state_list returned;
  int64_t first_local;
  bool is_library;
  source_location_id call_site;
};

/* walk.c */
struct value *value_of (const struct frame *frame, const struct state *state,
                        const struct operand *operand);
/* Leaves one state waiting at BLOCK, and returns it.  */
struct state *merge_waiting (struct frame *frame, const struct block *block);
/* False if STATE's paths have all ended.  */
bool run_statements (const struct frame *frame, struct state *state, const struct block *block);
struct value *edge_condition (const struct edge *edge, struct value *test);
void follow (struct frame *frame, struct state *state, const struct edge *edge,
             const struct value *last_test);
/* The blocks at the positions FROM up to TO.  */
void run_blocks (struct frame *frame, unsigned from, unsigned to);

/* loops.c: runs the loop of HEADER as a kept one.  False if it is to be unrolled instead.  */
bool keep_loop (struct frame *frame, const struct block *header);

static inline bool
is_in_loop (const struct block *block, const struct block *header)
{
  return block->position >= header->position && block->position < header->loop_end;
}

#endif
