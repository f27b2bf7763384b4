/* Shared by the parts of the specialiser.

   It runs a helper on symbolic values: calls are inlined, loops unrolled, and
   paths that meet again are merged by selects.  What is left is a graph over
   the arguments and the CPU state on entry, and the regions that hold its effects.  */

#ifndef H2T_RUN_H
#define H2T_RUN_H

#include "gimple-passes/ir/addresses.h"
#include "gimple-passes/ir/facts.h"
#include "gimple-passes/specialise/specialise.h"
#include "gimple-passes/ir/memory.h"
#include "gimple-passes/specialise/paths.h"

/* Some paths that have reached the same point.  */
struct state
{
  struct run *run;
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

/* If CONDITION holds, READER's base minus WRITER's must not lie strictly between FROM and TO.  */
struct hazard
{
  struct value *writer, *reader, *condition;
  int64_t from, to;
};

struct host_load
{
  struct value *load;
  struct path *paths; /* those that make it */
};

/* The bytes from env + FROM up to env + TO, which a kept loop accesses if HAPPENS.  */
struct span
{
  struct value *from, *to, *happens;
};

/* What one turn of a kept loop reads, if HAPPENS.  */
struct loop_read
{
  struct value *offset, *happens;
  unsigned size;
};

enum
{
  TURN_COUNT_BITS = 11,
  LARGEST_USUAL_SIZE = 64
};

/* The loop whose body is being run once, for all of its turns.  */
struct kept_loop
{
  struct value *turn;
  struct path *paths; /* those that run the body */
  LIST (struct loop_read) reads;
  sequence effects;
  struct value *total;
  unsigned ops_before;
};

/* A pointer in a local, which a kept loop moves by STEP in each turn.  */
struct moving_pointer
{
  struct value *local;
  int64_t offset, step;
  const struct block *header;
};

/* Guest memory from ADDRESS on, which a probe has shown to be plain memory within one page.  */
struct window
{
  struct value *address, *mmu_index;
  struct value *bytes; /* that C probes; 0 where it makes no probe */
  bool is_read, is_written, is_ordered;
  bool is_used_outside_loops;
};

/* The bits TESTED of the word at OFFSET from BASE are taken to be those of a full mask.  */
struct mask_word
{
  struct value *base;
  int64_t offset;
  uint64_t tested;
};

/* What a run that stopped needs, to get further.  */
struct request
{
  enum
  {
    WANTS_NOTHING,
    WANTS_COUNT,  /* a version for each of NUMBERS, which bound a loop or a copy */
    WANTS_FORMAT, /* the same, where each is of use without the others */
    WANTS_STORED, /* the load SUBJECT as a constant */
    WANTS_RERUN   /* since it has added to what the effort knows */
  } kind;
  struct value *subject;
  number_list numbers;
  struct refusal otherwise;
};

/* What all the runs over one helper have taken.  */
struct effort
{
  unsigned runs, statements, foreign_blocks;
  LIST (const struct statement *) cold_calls; /* that an earlier run found not worth following */

  /* For an emitter that keeps loops.  */
  value_list ruled_out; /* conditions on what is observed, which the emitter declines */
  LIST (const struct block *) cold_loops;     /* that an earlier run could not keep */
  LIST (const struct block *) unrolled_loops; /* or that it should unroll instead */
  LIST (struct moving_pointer) moving_pointers;
  const struct value *observed_operand; /* the pointer to it */
  bool takes_masks_as_full;
  int64_t vector_bytes; /* that the version being made is for, or 0 */
};

/* One run over the helper.  */
struct run
{
  struct helper *helper;
  const struct policy *policy;
  struct tactics tactics;
  struct body *body;
  struct diagram *diagram;
  struct request request;
  struct effort *effort;
  unsigned pointer_parameters, depth, loop_depth;
  unsigned real_frames; /* of the calls in progress, those that GCC need not inline */

  LIST (struct cold_path) cold;
  struct path *cold_paths;
  LIST (struct host_load) host_loads;
  value_list observed;
  /* The innermost call in progress that the observed state may avoid, and the graph's size then. */
  const struct statement *avoidable_call;
  unsigned ops_before_call, ops;
  struct path *entry_paths; /* of the innermost function */
  struct memory opening;    /* the constants that the helper stores before it reads anything */
  bool has_read_state;
  sequence effects;        /* guest accesses and calls, and the stores before them */
  struct memory committed; /* what those stores have made of the state */
  bool reads_after_guest, may_fall_through;
  /* A final CLEAR, whose length is left to translation time.  */
  struct value *open_clear, *open_length;

  LIST (struct extent) written;
  LIST (struct hazard) hazards;
  struct value
      *read_condition; /* what translation time knows of whether C makes the current read */

  struct kept_loop *loop;
  const struct block *unrollable_loop; /* the one being kept, if a size bounds it */
  const struct block *avoidable_loop; /* the one in progress, if the emitter has a use without it */
  bool has_kept_loops;
  LIST (struct span) loop_writes;
  LIST (struct extent) beside_loops; /* what they must not have written */
  value_list overlaps;               /* more conditions on which to decline */
  LIST (struct window) windows;
  LIST (struct mask_word) mask_words;

  const struct value *tested; /* an argument, by so many branches in a row */
  unsigned test_count, newest_test;
};

/* Beyond this share of the paths, calling the helper is the usual one.  */
#define MAX_COLD_SHARE 0.5

/* walk.c: leaves STATE as it is after the call.  */
struct value *run_function (struct function *function, struct state *state,
                            struct value **arguments, unsigned count, struct value *result_address);

/* execute.c: the result of STATEMENT, if it has one.  */
struct value *execute (struct state *state, const struct statement *statement,
                       struct value **inputs);

/* A - B, if their terms cancel to a constant; else NULL.  */
struct value *difference_of (struct value *a, struct value *b);
/* Adds to the guess at what the compiled helper runs.  */
void count_ops (const struct state *state, unsigned ops);

/* interface.c */
void check_signature (const struct helper *helper);
struct value *run_helper (struct state *state);
void add_results (sequence *regions, struct state *state, struct value *returned);
struct value *read_member (struct state *state, struct value *object, const struct member *member);

/* calls.c */
/* Makes the stores of STATE's paths, and returns the condition for those paths.  */
struct value *commit_stores (struct state *state);
/* After commit_stores: from here on, the CPU state is read afresh.  */
void add_barrier (struct state *state);
/* False if the call is not one that stays in the emitter.  */
bool keep_call (struct state *state, const struct symbol *callee, const struct statement *statement,
                struct value **inputs, struct value **result);
void add_fallthrough (const struct run *run, sequence *regions);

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
extern const char outside_state[];
struct value *read_at (struct state *state, struct value *address, unsigned size);
void write_at (struct state *state, struct value *address, unsigned size, struct value *v);
/* How many of LIMIT bytes at ADDRESS to move at once.  */
unsigned piece_at (const struct state *state, struct value *address, int64_t limit);
void check_bound (struct state *state, struct value *index, int64_t length);
/* host.c */
struct value *read_variable (struct state *state, const struct symbol *variable,
                             struct value *offset, unsigned size);
/* ADDRESS has no root.  */
struct value *read_host (struct state *state, struct address address, unsigned size);
/* The function that POINTER, from OFFSET in a table of CPU hooks, is likely to be; or POINTER.  */
struct value *guess_hook (struct state *state, struct value *pointer, int64_t offset);
/* blocks.c */
void copy_block (struct state *state, struct value *to, struct value *from, struct value *size);
void fill_block (struct state *state, struct value *to, struct value *byte, struct value *size);
void clear_loop (struct state *state, struct value *to, struct value *first, struct value *bound,
                 struct type type, int64_t step);

/* hazards.c */
void note_access (struct state *state, struct area area, int64_t offset, unsigned size,
                  bool is_write);
void add_overlap_exits (struct run *run, sequence *regions);
/* loop-hazards.c */
/* False if the access is still to be checked against others outside of loops.  */
bool note_beside_loops (struct state *state, struct extent accessed, bool is_write);
/* At the end of the current loop.  Each turn makes STORES.  */
void check_loop (struct state *state, value_list stores);
void add_loop_overlap_exits (struct run *run, sequence *regions);

/* loop-effects.c */
/* Begins a kept loop that ENTRY's paths make for TURNS turns.  False if they have all gone cold;
   else BODY is ready for a turn.  */
bool open_loop (struct state *entry, struct value *turns, struct state *body);
/* The result of a chain that begins as START and goes from BEFORE to AFTER in each turn.  */
struct value *accumulate (struct state *entry, struct value *start, struct value *before,
                          struct value *after, struct type type);
/* Takes what BODY has stored in its turn as the loop's effects, and leaves ENTRY after the loop. */
void close_loop (struct state *entry, const struct state *body);

/* windows.c: false if NAME is not one of QEMU's functions for probing guest memory.  */
bool probe_guest (struct state *state, const char *name, const struct statement *call,
                  struct value **inputs, struct value **result);
/* A pointer that stands for SIZE bytes of guest memory at ADDRESS.  */
struct value *guest_pointer (struct state *state, struct value *address, struct value *mmu_index,
                             struct value *size, bool is_write, bool is_ordered);
/* The window that OFFSET from env lies in, or NULL.  */
struct window *window_of (const struct run *run, struct value *offset);
/* The guest address of OFFSET, which lies in a window.  */
struct value *guest_address_of (const struct run *run, struct value *offset);
void add_probes (const struct run *run, sequence *regions);

/* usual.c */
/* CONDITION as it usually is, if it tests the room left in a page or a mask; else CONDITION.  */
struct value *usual_condition (struct state *state, struct value *condition);
struct value *usual_minimum (struct state *state, struct value *minimum);
struct value *usual_mask_bits (struct state *state, struct value *bits);
/* Leaves STATE's paths to differ from the other hot ones only by translation-time tests, and
   returns the condition for them.  If they are not the usual ones, they go cold instead.  */
struct value *settle_paths (struct state *state);
/* A field that a loop starts from, and that STATE leaves as 0, says where to go on after a fault.
   This stops the run, to have it repeated with that taken as 0.  */
void assume_no_restart (struct state *state);
/* Stops the run, to have it repeated with each mask taken as full.  False if that is so already. */
bool ask_for_full_masks (struct state *state);

/* cold.c */
/* What is known at translation time of whether STATE's paths are taken, among the hot ones of
   GIVEN.  */
struct value *early_condition (const struct state *state, struct path *given);
void go_cold (struct run *run, struct path *paths, const struct value *last_test,
              bool leaves_by_exception, enum reason reason, const char *detail);
/* Those of STATE's paths on which CONDITION holds go cold, and are taken to be rare.  */
void go_cold_if (struct state *state, struct value *condition, enum reason reason,
                 const char *detail);
/* Those of STATE's paths on which V is negative, or at least LIMIT, go cold.  */
void go_cold_unless_below (struct state *state, struct value *v, int64_t limit, enum reason reason,
                           const char *detail);
/* V, cut to a few bits.  Those of STATE's paths on which that changes it go cold.  */
struct value *small_number (struct state *state, struct value *v);
/* STATE's paths cannot be inlined.  */
void give_up (struct state *state, enum reason reason, const char *detail);
/* They do not return.  */
void end_paths (struct state *state);
/* The share of PATHS that is left however the site's constants and observed state turn out.  */
double unavoidable_share (const struct run *run, struct path *paths);
/* observe.c */
enum
{
  MAX_OBSERVED_DEPTH = 100
};
/* V as it was observed, if it steers the helper and that is the tactic; else V.  */
struct value *observed (struct state *state, struct value *v);
/* The same, but in an emitter that keeps loops the arguments may be observed too.  */
struct value *observed_with_arguments (struct state *state, struct value *v);
/* If INDEX comes from one operand, that is worth observing, and an emitter that keeps loops does.
 */
void observe_operand (struct state *state, struct value *index);
/* LOADED as it was observed, if it is part of that operand.  */
struct value *peeked (const struct state *state, struct value *loaded);
/* Stops the run, to have it repeated with NARROW for what WHOLE observes.  The emitter declines if
   the two differ.  */
void narrow_observed (struct state *state, struct value *whole, struct value *narrow);
void spread_observed (const struct run *run, sequence regions);
/* exits.c */
void add_cold_exits (const struct run *run, sequence *regions);

/* guest.c: false if NAME is not one of QEMU's guest accessors.  */
bool access_guest (struct state *state, const char *name, const struct statement *call,
                   struct value **inputs, struct value **result);
void add_device_exit (const struct run *run, sequence *regions);

/* requests.c: these three stop the run, to have it repeated; the last two, for each number.  */
void ask_for_rerun (struct state *state);
void ask_for_one_of (struct state *state, struct value *v, number_list numbers);
void ask_for_constant (struct state *state, struct value *v, enum reason otherwise,
                       const char *detail);
/* An argument that many branches of a vector helper test should be a constant.  */
void note_argument_test (struct state *state, struct value *condition);
struct value *find_subject (struct value *v);
bool is_size_in_bytes (const struct value *v);

static inline bool
is_stopped (const struct run *run)
{
  return run->request.kind != WANTS_NOTHING;
}

static inline void
spend_statement (struct run *run)
{
  check_limit (LIMIT_STATEMENTS, ++run->effort->statements);
}

static inline struct value *
has_turns (const struct kept_loop *loop)
{
  return with_constant (OP_NE, loop->turn->in[INDEX_BOUND], 0);
}

/* Whether V could be known on entry, at translation time.  */
static inline bool
needs_only_arguments (const struct run *run, const struct value *v)
{
  return !(v->needs & ~(run->policy->can_fall_back ? NEEDS_PARAMETERS : fixed_parameters ()))
         && !v->epoch;
}

#endif
