/* Shared by the parts of the specialiser.

   It runs a helper on symbolic values: calls are inlined, loops unrolled, and
   paths that meet again are merged by selects.  What is left is a graph over
   the arguments and the CPU state on entry, and a list of effects.  */

#ifndef H2T_SPECIALISE_H
#define H2T_SPECIALISE_H

#include "gimple-passes/graph/addresses.h"
#include "gimple-passes/graph/facts.h"
#include "gimple-passes/helper.h"
#include "gimple-passes/specialise/memory.h"
#include "gimple-passes/specialise/paths.h"

/* Some paths that have reached the same point.  */
struct state
{
  struct path *paths; /* no_path once they have all gone cold */
  const struct fact *facts;
  struct memory memory;
  struct value **carried; /* see struct reg */
  struct value **inputs;  /* for the next block's PHIs, or the result */
};

struct cold_path
{
  struct path *paths;
  const struct value *last_test;
  bool leaves_by_exception;
  struct refusal cause;
};

struct extent
{
  struct area area;
  int64_t from, to;
};

/* READER's base minus WRITER's must not lie strictly between FROM and TO.  */
struct hazard
{
  struct value *writer, *reader;
  int64_t from, to;
};

typedef LIST (int64_t) number_list;

/* One run over the helper.  */
struct run
{
  const struct helper *helper;
  unsigned pointer_parameters, statements, depth, loop_depth;
  unsigned real_frames; /* of the calls in progress, those that GCC need not inline */

  LIST (struct cold_path) cold;
  struct path *cold_paths;
  value_list effects;      /* guest accesses and calls, and the stores before them */
  struct memory committed; /* what those stores have made of the state */
  bool reads_after_guest, may_fall_through;
  struct body *body;
  struct value *open_clear,
      *open_length; /* a final CLEAR, whose length is left to translation time */

  LIST (struct extent) written;
  struct
  {
    struct hazard items[MAX_AREAS];
    unsigned count;
  } hazards;

  const struct value *tested; /* an argument, by so many branches in a row */
  unsigned test_count, newest_test;
  struct value *wanted; /* the run stopped because this must be a constant */
  number_list wanted_values;
};

extern struct run run;

/* walk.c: leaves STATE as it is after the call.  */
struct value *run_function (struct function *function, struct state *state,
                            struct value **arguments, unsigned count, struct value *result_address);

/* interface.c */
void check_signature (const struct helper *helper);
struct value *run_helper (struct state *state);
void add_results (value_list *effects, struct state *state, struct value *returned);
struct value *read_member (struct state *state, struct value *object, const struct member *member);

/* calls.c */
/* Makes the stores of STATE's paths, and returns the condition for those paths.  */
struct value *commit_stores (struct state *state);
/* After commit_stores: from here on, the CPU state is read afresh.  */
void add_barrier (struct state *state);
/* False if the call is not one that stays in the emitter.  */
bool keep_call (struct state *state, const struct symbol *callee, const struct statement *statement,
                struct value **inputs, struct value **result);
void add_fallthrough (value_list *effects);

/* arithmetic.c */
struct value *convert (struct value *v, struct type from, struct type to);
void check_shift_count (struct state *state, struct value *count, struct type shifted);
struct value *compute (const struct statement *statement, struct value **inputs);
struct value *merge_values (struct value *condition, struct value *if_true, struct value *if_false);
/* wide.c */
struct value *pair (struct value *low, struct value *high);
struct value *compute_wide (const struct statement *statement, struct value **inputs);
struct value *overflows (const struct statement *statement, struct value **inputs);

/* access.c */
struct value *read_at (struct state *state, struct value *address, unsigned size);
void write_at (struct state *state, struct value *address, unsigned size, struct value *v);
/* How many of LIMIT bytes at ADDRESS to move at once.  */
unsigned piece_at (const struct state *state, struct value *address, int64_t limit);
void check_bound (struct state *state, struct value *index, int64_t length);
/* blocks.c */
void copy_block (struct state *state, struct value *to, struct value *from, struct value *size);
void fill_block (struct state *state, struct value *to, struct value *byte, struct value *size);
void clear_loop (struct state *state, struct value *to, struct value *first, struct value *bound,
                 struct type type, int64_t step);

/* hazards.c */
void note_access (struct area area, int64_t offset, unsigned size, bool is_write);
void add_overlap_guards (value_list *effects);

/* cold.c */
void go_cold (struct path *paths, const struct value *last_test, bool leaves_by_exception,
              enum reason reason, const char *detail);
/* Those of STATE's paths on which V is negative, or at least LIMIT, go cold.  */
void go_cold_unless_below (struct state *state, struct value *v, int64_t limit, enum reason reason);
/* STATE's paths cannot be inlined.  */
void give_up (struct state *state, enum reason reason, const char *detail);
/* They do not return.  */
void end_paths (struct state *state);
void add_cold_effects (value_list *effects);

/* guest.c: false if NAME is not one of QEMU's guest accessors.  */
bool access_guest (struct state *state, const char *name, const struct statement *call,
                   struct value **inputs, struct value **result);
void add_device_guard (value_list *effects);

/* versions.c: these end the run, to repeat it for each value.  */
void require_one_of (struct value *v, number_list values) __attribute__ ((noreturn));
void require_constant (struct value *v, enum reason otherwise) __attribute__ ((noreturn));
/* An argument that many branches of a vector helper test should be a constant.  */
void note_argument_test (const struct state *state, struct value *condition);

static inline void
spend_statement (void)
{
  if (++run.statements > MAX_STATEMENTS)
    refuse (REASON_TOO_LARGE, "statements after inlining and unrolling");
}

/* Whether V could be known on entry, at translation time.  A standalone emitter cannot ask for more
   constants.  */
static inline bool
needs_only_arguments (const struct value *v)
{
  return !(v->needs & ~(run.helper->is_standalone ? fixed_parameters : NEEDS_PARAMETERS))
         && !v->epoch;
}

#endif
