/* Cold paths: exceptions, unproved asserts, and whatever cannot be inlined.

   They call the original helper, which starts again from the top, so all are
   tested before the first effect.  The rest of the run takes them not to happen.  */

#include "gimple-passes/graph/rewrite.h"
#include "gimple-passes/specialise/specialise.h"

/* Beyond this, calling the helper is the usual path.  */
#define MAX_COLD_SHARE 0.5
/* A loop's body is usual, whatever tests lead to it.  */
#define MAX_COLD_SHARE_IN_LOOP 0.02

void
go_cold (struct path *paths, const struct value *last_test, bool leaves_by_exception,
         enum reason reason, const char *detail)
{
  if (paths == no_path)
    return;
  PUSH (run.cold,
        (struct cold_path){
            paths, last_test, leaves_by_exception, { reason, detail, current_location } });
  run.cold_paths = paths_either (run.cold_paths, paths);
}

void
give_up (struct state *state, enum reason reason, const char *detail)
{
  if (run.helper->is_standalone
      || path_probability (state->paths)
             > (run.loop_depth ? MAX_COLD_SHARE_IN_LOOP : MAX_COLD_SHARE))
    refuse (reason, detail);
  go_cold (state->paths, NULL, false, reason, detail);
  state->paths = no_path;
}

void
end_paths (struct state *state)
{
  go_cold (state->paths, NULL, true, REASON_NEVER_RETURNS, NULL);
  state->paths = no_path;
}

void
go_cold_unless_below (struct state *state, struct value *v, int64_t limit, enum reason reason)
{
  const struct range range = range_given (state->facts, v);
  struct value *outside = with_constant (OP_GEU, v, limit);

  go_cold (paths_both (state->paths, paths_where (outside)), outside, true, reason, NULL);
  state->paths = paths_within (state->paths, paths_except (all_paths, run.cold_paths));
  if (run.cold_paths == all_paths)
    state->paths = no_path;
  state->facts = assume_range (state->facts, v, intersect (range, range_between (0, limit - 1)));
}

static struct value *
read_argument_early (const struct value *old, const struct value *model, void *data)
{
  struct value **all_constant = data, early = *model;

  if (old->op != OP_PARAMETER || is_early (old))
    return NULL;
  *all_constant
      = old->pos || old->span
            ? constant (0)
            : binary (OP_AND, *all_constant,
                      intern (&(struct value){ .op = OP_IS_CONSTANT, .imm = old->imm, .len = 1 }));
  early.op = OP_AS_CONSTANT;
  return intern (&early);
}

/* Arguments that need not be constants often are, and can then rule PATHS out
   with no branch.  Each argument alone is tried: the others may be registers.  */
static struct value *
may_happen (struct path *paths)
{
  struct value *possible = path_condition (paths_decided_by (paths, fixed_parameters));

  for (unsigned i = 0; i < run.helper->function->parameters.count; i++)
    {
      struct value *test = path_condition (paths_decided_by (paths, fixed_parameters | 1U << i)),
                   *is_known = constant (1);
      if (is_early (test))
        continue;
      test = rewrite_one (test, read_argument_early, &is_known);
      possible = binary (OP_AND, possible, binary (OP_OR, logical_not (is_known), test));
    }
  return possible;
}

void
add_cold_effects (value_list *effects)
{
  struct path *declined = no_path, *called = no_path, *slow = no_path;

  EACH (cold, run.cold)
    {
      current_location = cold->cause.location;
      struct path *early = paths_decided_by (cold->paths, fixed_parameters);
      /* These have raised their exception, or C leaves them undefined.  */
      if (run.helper->is_standalone && cold->cause.reason != REASON_UNBOUNDED_LOOP
          && (cold->cause.reason == REASON_NEVER_RETURNS || early != cold->paths
              || path_condition (early)->epoch))
        continue;
      if (early == cold->paths || run.helper->is_standalone
          || (cold->last_test && is_early (cold->last_test) && early != all_paths))
        declined = paths_either (declined, early);
      else if (path_condition (cold->paths)->epoch)
        refuse (REASON_LATE_COLD_PATH, NULL);
      else
        called = paths_either (called, cold->paths);

      if (!cold->leaves_by_exception)
        slow = paths_either (slow, cold->paths);
      if (path_probability (slow) > MAX_COLD_SHARE || declined == all_paths)
        refuse_again (&cold->cause);
    }

  if (declined != no_path)
    PUSH (*effects,
          new_effect ((struct value){
              .op = OP_GUARD, .imm = DECLINE_COLD, .in = { path_condition (declined) } }));
  called = paths_within (called, paths_except (all_paths, declined));
  if (called != no_path)
    {
      struct value *condition = path_condition (called);
      const int64_t percent = (int64_t)(100 * path_probability (paths_both (slow, called)));
      PUSH (*effects,
            new_effect ((struct value){
                .op = OP_COLD, .imm = percent, .in = { condition, may_happen (called) } }));
    }
}
