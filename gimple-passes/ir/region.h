/* Control flow: a tree of regions over the value graph.

   Until it is scheduled, a body's regions hold only its effects, and other
   values float.  Afterwards each value that needs an op has a step.  */

#ifndef H2T_REGION_H
#define H2T_REGION_H

#include "gimple-passes/ir/value.h"

struct region;
typedef LIST (struct region *) sequence;

enum region_kind
{
  REGION_STEP,
  REGION_COPY,
  REGION_BRANCH,
  REGION_LOOP,
  REGION_EXIT
};

/* All lead to the helper's own call.  Only the first is taken at run time; the others decline
   the site.  */
enum exit_kind
{
  EXIT_SIDE,
  EXIT_COLD_ARGUMENTS,
  EXIT_OVERLAP,
  EXIT_SYSTEM_MODE
};

struct region
{
  enum region_kind kind;
  /* What a step computes or a copy reads, the test of a branch or an exit, or a loop's index.  */
  struct value *value;
  union
  {
    /* The value whose temporary a step or a copy writes, if any.  */
    struct value *target;
    /* It runs at translation time if its test is known then.  */
    struct
    {
      sequence if_true, if_false;
    } branch;
    /* It runs at translation time, so TCG sees its body repeated.  */
    struct
    {
      sequence body;
    } loop;
    /* It is taken if its test holds.  */
    struct
    {
      enum exit_kind kind;
      unsigned percent; /* a guess at how often, exceptions aside */
      source_location_id location;
    } exit;
  };
};

struct region *new_step (struct value *v, struct value *target);
struct region *new_copy (struct value *from, struct value *target);
struct region *new_branch (struct value *test, sequence if_true, sequence if_false);
struct region *new_loop (struct value *index, sequence body);
struct region *new_exit (enum exit_kind kind, struct value *condition, source_location_id location);
/* An effect's step.  */
struct region *perform (struct value *effect);
/* INNER, in a branch unless CONDITION is 1.  */
struct region *only_if (struct value *condition, struct region *inner);
void append_regions (sequence *to, sequence more);
sequence copy_regions (sequence regions);

bool is_effect_step (const struct region *region, enum op op);
/* What a branch or an exit tests: a number, or once it is lowered perhaps a BRCOND.  */
struct value *condition_of (const struct region *region);
bool is_run_time_branch (const struct region *region);
/* Of the loop over INDEX, on a host with the widest vectors.  */
unsigned turns_of (const struct value *index);

/* The tree as a list.  A branch or a loop is met again at its end, and at its else if it has one.
 */
enum moment
{
  AT_START,
  AT_ELSE,
  AT_END
};
struct event
{
  enum moment moment;
  struct region *region;
};
typedef LIST (struct event) event_list;
event_list flatten (sequence regions);

/* Whether TCG has a label there, which ends the life of most temporaries.  */
bool places_label (const struct event *event);
/* The value that EVENT writes to a temporary, or NULL.  */
struct value *event_target (const struct event *event);
/* The values that EVENT reads from temporaries or arguments; returns their count.  */
unsigned event_inputs (const struct event *event, struct value *inputs[MAX_INPUTS]);

/* The value of each region, in order.  */
value_list roots_of (sequence regions);
/* As collect, from those.  */
value_list values_in (sequence regions);
/* The reverse of roots_of.  */
void replace_roots (sequence regions, value_list roots);

/* Whether V is written in place, as a C expression or a TCG constant, with no temporary.  */
static inline bool
is_immediate (const struct value *v)
{
  return !has (v->op, OP_EFFECT) && is_early (v->op == OP_DUP ? v->in[0] : v);
}

#endif
