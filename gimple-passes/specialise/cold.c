/* Cold paths: exceptions, unproved asserts, and whatever cannot be inlined.

   The rest of the run takes them not to happen, and exits.c then tests for them.  */

#include "gimple-passes/specialise/run.h"

/* A loop's body is usual, whatever tests lead to it.  */
#define MAX_COLD_SHARE_IN_LOOP 0.02

void
go_cold (struct run *run, struct path *paths, const struct value *last_test,
         bool leaves_by_exception, enum reason reason, const char *detail)
{
  if (paths == no_path)
    return;
  PUSH (run->cold,
        (struct cold_path){
            paths, last_test, leaves_by_exception, { reason, detail, current_location } });
  run->cold_paths = paths_either (run->cold_paths, paths);
}

double
unavoidable_share (const struct run *run, struct path *paths)
{
  return run->tactics.observes ? path_least_probability (paths) : path_probability (paths);
}

void
give_up (struct state *state, enum reason reason, const char *detail)
{
  if (!state->run->policy->can_fall_back
      || unavoidable_share (state->run, state->paths)
             > (state->run->loop_depth ? MAX_COLD_SHARE_IN_LOOP : MAX_COLD_SHARE))
    refuse (reason, detail);
  go_cold (state->run, state->paths, NULL, false, reason, detail);
  state->paths = no_path;
}

void
end_paths (struct state *state)
{
  go_cold (state->run, state->paths, NULL, true, REASON_NEVER_RETURNS, NULL);
  state->paths = no_path;
}

void
go_cold_if (struct state *state, struct value *condition, enum reason reason, const char *detail)
{
  go_cold (state->run, paths_both (state->paths, paths_where (state->run->diagram, condition)),
           condition, true, reason, detail);
  state->paths = paths_within (state->paths, paths_except (all_paths, state->run->cold_paths));
  if (state->run->cold_paths == all_paths)
    state->paths = no_path;
}

void
go_cold_unless_below (struct state *state, struct value *v, int64_t limit, enum reason reason,
                      const char *detail)
{
  const struct range range = range_given (state->facts, v);

  go_cold_if (state, observed (state->run, with_constant (OP_GEU, v, limit)), reason, detail);
  state->facts = assume_range (state->facts, v, intersect (range, range_between (0, limit - 1)));
}
