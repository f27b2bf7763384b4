/* Cold paths: exceptions, unproved asserts, and whatever cannot be inlined.

   The rest of the run takes them not to happen, and exits.c then tests for them.  */

#include "gimple-passes/ir/turns.h"
#include "gimple-passes/specialise/run.h"

/* A loop's body is usual, whatever tests lead to it.  */
#define MAX_COLD_SHARE_IN_LOOP 0.02

void
go_cold (struct run *run, struct path *paths, const struct value *last_test,
         bool leaves_by_exception, enum reason reason, const char *detail)
{
  if (paths == no_path)
    return;
  /* An exit comes before the loop, so it is taken if any turn might go cold.  */
  if (run->loop)
    paths = paths_in_any_turn (paths);
  PUSH (run->cold,
        (struct cold_path){
            paths, last_test, leaves_by_exception, { reason, detail, current_location } });
  run->cold_paths = paths_either (run->cold_paths, paths);
}

struct value *
early_condition (const struct state *state, struct path *given)
{
  struct path *hot = paths_except (given, state->run->cold_paths);
  struct path *early
      = paths_decided_by (paths_in_any_turn (paths_both (state->paths, hot)), fixed_parameters ());

  return path_condition (paths_within (early, paths_decided_by (hot, fixed_parameters ())));
}

double
unavoidable_share (const struct run *run, struct path *paths)
{
  return run->tactics.observes ? path_least_probability (paths) : path_probability (paths);
}

void
give_up (struct state *state, enum reason reason, const char *detail)
{
  if (!state->run->policy->can_fall_back || state->run->loop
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
  const bool is_highest_last = v->index && is_early (v) && range.low >= 0 && is_rising (v);
  struct value *is_beyond = is_highest_last ? with_constant (OP_GE, in_last_turn (v), limit)
                                            : with_constant (OP_GEU, v, limit);

  go_cold_if (state, observed (state, is_beyond), reason, detail);
  state->facts = assume_range (state->facts, v, intersect (range, range_between (0, limit - 1)));
}

struct value *
small_number (struct state *state, struct value *v)
{
  enum
  {
    SMALL_BITS = 15
  };

  if (!fits (v, SMALL_BITS, false))
    go_cold_unless_below (state, v, 1 << SMALL_BITS, REASON_UNBOUNDED_LOOP, NULL);
  return wrap (v, SMALL_BITS, false);
}
