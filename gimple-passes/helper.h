/* A helper on its way through the passes.  */

#ifndef H2T_HELPER_H
#define H2T_HELPER_H

#include "gimple-passes/graph/value.h"

/* Why a guard declines a call site.  */
enum decline
{
  DECLINE_COLD,
  DECLINE_OVERLAP,
  DECLINE_SYSTEM_MODE
};

enum step_kind
{
  STEP_OP,
  STEP_COPY,
  STEP_IF,
  STEP_ELSE,
  STEP_SKIP_UNLESS,
  STEP_FOR,
  STEP_END
};

/* One line of an emitter.  STEP_OP computes VALUE, and STEP_COPY reads it, into TARGET's
   temporary.  */
struct step
{
  enum step_kind kind;
  struct value *value, *target;
};

enum
{
  MAX_STEP_INPUTS = MAX_INPUTS
};
/* The values that STEP reads from temporaries or arguments; returns their count.  */
unsigned step_inputs (const struct step *step, struct value *inputs[MAX_STEP_INPUTS]);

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

/* A guard has checked that INDEX is below LENGTH.  */
struct bound
{
  const struct value *index;
  int64_t length;
};

/* Straight-line code for one choice of the values that loops and switches depend on.  */
struct body
{
  value_list effects;
  LIST (struct bound) bounds;
  bool has_barriers, keeps_scalar;
  bool is_sized; /* one of several versions, which should print alike */
  unsigned vector_bytes,
      lane_ops; /* what its vector loops step through, and C's ops for 8 bytes of that */

  value_list values; /* from here on, by SLOT */
  LIST (struct step) steps;
  struct temp *temps, *low_temps;
  unsigned temp_counts[TEMP_CLASS_COUNT], peak_live[TEMP_CLASS_COUNT];
};

/* A body, or a choice among versions by the value of SUBJECT.  */
struct version
{
  int64_t value; /* of the subject above */
  struct value *subject;
  LIST (struct version *) choices;
  struct body *body;
};

struct helper
{
  const struct unit *unit;
  struct function *function;
  const char *name; /* without helper_ */
  bool is_direct;   /* a front end may call its emitter, so annotations alone give the signature */
  bool is_standalone;  /* and that has no call of the function to fall back on */
  bool is_callee;      /* it is tried only because another calls it */
  unsigned loop_limit; /* the turns to unroll of a loop that an immediate bounds */
  struct version *root;
};

/* Whether V is written in place, as a C expression or a TCG constant, with no temporary.  */
static inline bool
is_immediate (const struct value *v)
{
  return !has (v->op, OP_EFFECT) && is_early (v->op == OP_DUP ? v->in[0] : v);
}

#endif
