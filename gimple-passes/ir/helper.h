/* A helper on its way through the passes.  */

#ifndef H2T_HELPER_H
#define H2T_HELPER_H

#include "gimple-passes/ir/region.h"

/* All that differs with who calls an emitter: the dispatcher, or a target's front end.  */
struct policy
{
  /* The helper's own call can stand in for what is not inlined.  Without that there is no side
     exit, no asking for more constants, and C's order is kept wherever operands may overlap.  */
  bool can_fall_back;
  /* A front end may call the emitter, so annotations alone give its signature.  */
  bool has_fixed_signature;
  /* Guest accesses are taken as TCG's, whatever return address they pass.  */
  bool trusts_guest_accesses;
  /* A call of another helper stays a call in the emitter.  */
  bool keeps_helper_calls;
  /* A function with no body is the front end's, and is called at translation time.  */
  bool calls_front_end;
  /* The front end's functions for a pc-relative jump, or NULL.  */
  const char *jump, *conditional_jump, *fallthrough;
};

enum temp_class
{
  TEMP_I32,
  TEMP_I64,
  TEMP_VECTOR,
  TEMP_I32_ACROSS_LABELS,
  TEMP_I64_ACROSS_LABELS,
  TEMP_CLASS_COUNT,
  TEMP_RESULT
};

struct temp
{
  enum temp_class class;
  unsigned number; /* from 1; 0 if the value has no temporary */
};

/* An exit has checked that INDEX is below LENGTH.  */
struct bound
{
  const struct value *index;
  int64_t length;
};

struct width;

/* The size that a version was made for, and the value that gives it; or neither.  */
struct size
{
  const struct value *subject;
  int64_t bytes;
};

/* How far the passes have brought a body.  */
enum stage
{
  STAGE_NUMBERS,
  STAGE_LOWERED,
  STAGE_SCHEDULED,
  STAGE_ALLOCATED
};

/* So many could not shrink to MAX_BODY_STEPS.  */
enum
{
  MOST_VALUES_TO_LOWER = 8 * MAX_BODY_STEPS
};

/* The bits MASK of SOURCE: a field of the state, a variable, an argument or one of its bits.  */
struct observation
{
  const struct value *source;
  uint64_t mask;
};

/* All that an emitter observes.  */
struct observations
{
  LIST (struct observation) rows;
  const struct value
      *operand; /* the pointer to one, or NULL; the runtime notes which bytes matter */
};

/* The code for one choice of the values that loops and switches depend on.  */
struct body
{
  sequence regions;
  LIST (struct bound) bounds;
  struct size size;
  struct observations *observations; /* its emitter's, if that observes */
  double call_ops;                   /* a guess at what the compiled helper runs */
  bool has_barriers, keeps_scalar;
  bool keeps_loops;
  bool has_unaligned_access; /* to an operand, in C */
  bool has_kept_vectors;     /* a kept loop runs on host vectors */
  bool is_one_of_several;    /* versions, which should come out alike */
  bool has_lasting_temps;    /* they must outlive labels that others place */

  /* What its vector loops step through, if it has any, and C's ops for 8 bytes of that.  */
  struct value *vector_bytes;
  unsigned lane_ops;

  /* From the schedule on.  The arrays are by SLOT, and each is filled by the pass of its name.  */
  value_list values;
  const struct width *widths;
  struct temp *temps, *low_temps;
  bool *locals; /* whether a translation-time value gets a name */
  unsigned temp_counts[TEMP_CLASS_COUNT];
};

typedef LIST (int64_t) number_list;

/* A body, or a choice among versions by the value of SUBJECT.  */
struct version
{
  number_list numbers; /* the values of the subject above for which it is chosen */
  struct value *subject;
  LIST (struct version *) choices;
  struct body *body;
};

/* A version that the emitter lacks.  */
struct dropped_version
{
  const struct value *subject;
  int64_t number;
  struct refusal cause;
};

struct helper
{
  const struct unit *unit;
  struct function *function;
  const char *name; /* without helper_ */
  struct policy policy;
  bool is_callee;   /* it is tried only because another calls it */
  bool observes;    /* this try is for its second emitter, which takes what steers it as observed */
  bool keeps_loops; /* and which is for a loop that the state bounds, or for guest memory */
  bool stops_at_probe;   /* the first try does, since such an emitter would be all that it needs */
  bool avoids_pointers;  /* and which leaves the states that follow a pointer to the call */
  bool follows_pointers; /* in some try so far */

  struct version *root;
  struct observations observations;
  LIST (struct dropped_version) dropped;
  bool selects_by_argument;   /* an argument picks among places in the state at run time */
  bool is_steered_by_state;   /* so that it may be worth observing */
  bool may_keep_loops;        /* something that stopped it might not stop such a second emitter */
  bool is_indexed_by_operand; /* as a lookup in a table is */
  bool meets_probe;           /* one of QEMU's, for guest memory */
  bool is_mostly_called;      /* it has no plain emitter, or one whose side exits are not rare */
  bool misses_definition;     /* it reached a function or a table that another file defines */
};

/* Gives each of BODY's values its SLOT again.  Versions share values, so the last to use them may
   have changed that.  */
void restore_slots (const struct body *body);
/* Whether EFFECT may change the state, or an argument.  */
bool may_write (const struct body *body, const struct value *effect);
struct temp *temp_of (const struct body *body, const struct value *v);
const char *temp_name (const struct body *body, struct temp temp);
void drop_version (struct helper *helper, const struct value *subject, int64_t number,
                   const struct refusal *cause);

#endif
