/* Turn the cold paths into exits, and put the host loads between them.

   A side exit calls the original helper, which starts again from the top, so
   all come before the first store.  A host load may trap, so every exit that
   can be tested without it comes first.  If that still leaves paths on which C
   would not make the load, it goes in a branch.  */

#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/specialise/run.h"

enum
{
  MAX_SEPARATE_TESTS = 48
};

struct exits
{
  const struct run *run;
  sequence *regions;
  struct path *called, *slow; /* the paths that take a side exit, and those that return from it */
  struct path *staying;       /* the paths that no exit so far has taken */
};

static struct value *
read_argument_early (const struct value *old, const struct value *model, void *data)
{
  struct value **all_constant = data, early = *model;

  if (old->op != OP_PARAMETER || is_early (old))
    return NULL;

  const struct value is_known = { .op = OP_IS_CONSTANT, .parameter = old->parameter, .len = 1 };
  *all_constant
      = old->parameter.is_half ? constant (0) : binary (OP_AND, *all_constant, intern (&is_known));
  early.op = OP_AS_CONSTANT;
  return intern (&early);
}

/* Arguments that need not be constants often are, and can then rule PATHS out
   with no branch.  Each argument alone is tried: the others may be registers.  */
static struct value *
may_happen (const struct run *run, struct path *paths)
{
  struct value *possible = path_condition (paths_decided_by (paths, fixed_parameters ()));

  for (unsigned i = 0; i < run->helper->function->parameters.count && !run->tactics.keeps_loops;
       i++)
    {
      struct value *test = path_condition (paths_decided_by (paths, fixed_parameters () | 1U << i)),
                   *is_known = constant (1);
      if (is_early (test))
        continue;
      test = rewrite_one (test, read_argument_early, &is_known);
      possible = binary (OP_AND, possible, binary (OP_OR, logical_not (is_known), test));
    }
  return possible;
}

static source_location_id
first_cause (const struct run *run, struct path *paths)
{
  EACH (cold, run->cold)
    if (paths_both (cold->paths, paths) != no_path)
      return cold->cause.location;
  return current_location;
}

static void
add_side_exit (struct exits *exits, struct path *paths)
{
  struct path *taken = paths_both (paths, exits->staying);

  if (taken == no_path)
    return;

  struct path *test = paths_within (paths, exits->staying);
  struct region *exit = new_exit (
      EXIT_SIDE, path_condition (paths_within (test, paths_decided_by (test, fixed_parameters ()))),
      first_cause (exits->run, taken));
  exit->exit.percent
      = (unsigned)(100 * unavoidable_share (exits->run, paths_both (exits->slow, taken)));
  PUSH (*exits->regions, only_if (may_happen (exits->run, test), exit));
  exits->staying = paths_except (exits->staying, paths);
}

/* A condition that is enough by itself gets its own exit, which is one host instruction.  */
static void
add_side_exits (struct exits *exits, struct path *paths)
{
  const value_list tests = path_tests (paths_within (paths, exits->staying));

  for (unsigned i = 0; i < tests.count && tests.count <= MAX_SEPARATE_TESTS; i++)
    for (unsigned holds = 0; holds < 2; holds++)
      {
        struct path *where = paths_where (exits->run->diagram, tests.items[i]);
        where = holds ? where : paths_except (all_paths, where);
        if (paths_except (paths_both (where, exits->staying), paths) == no_path)
          add_side_exit (exits, where);
      }
  add_side_exit (exits, paths);
}

/* Sets the paths that take a side exit, and returns those for which the site is declined.  */
static struct path *
sort_cold_paths (struct exits *exits)
{
  const struct run *run = exits->run;
  const bool can_call = run->policy->can_fall_back;
  const unsigned last_load
      = run->host_loads.count ? run->host_loads.items[run->host_loads.count - 1].load->serial : 0;
  struct path *declined = no_path;

  EACH (cold, run->cold)
    {
      current_location = cold->cause.location;
      struct path *early = paths_decided_by (cold->paths, fixed_parameters ());
      /* These have raised their exception, or C leaves them undefined.  */
      if (!can_call && cold->cause.reason != REASON_UNBOUNDED_LOOP
          && (cold->cause.reason == REASON_NEVER_RETURNS || early != cold->paths
              || path_condition (early)->epoch))
        continue;
      if (early == cold->paths || !can_call
          || (cold->last_test && is_early (cold->last_test) && early != all_paths))
        declined = paths_either (declined, early);
      else if (path_condition (cold->paths)->epoch > last_load)
        refuse (REASON_LATE_COLD_PATH, NULL);
      else
        exits->called = paths_either (exits->called, cold->paths);

      if (!cold->leaves_by_exception)
        exits->slow = paths_either (exits->slow, cold->paths);
      if (unavoidable_share (run, exits->slow) > MAX_COLD_SHARE || declined == all_paths)
        refuse_again (&cold->cause);
    }
  return declined;
}

/* A pointer may lead to these, so they are made before it is followed.  */
static void
add_first_stores (const struct run *run, sequence *regions)
{
  const struct memory nothing = { .history = run->opening.history };
  sequence stores = { 0 };

  if (run->host_loads.count)
    add_stores (&stores, &nothing, &run->opening);
  EACH (store, stores)
    {
      struct value first = *(*store)->value;
      first.op = OP_STORE_FIRST;
      PUSH (*regions, perform (new_effect (first)));
    }
}

void
add_cold_exits (const struct run *run, sequence *regions)
{
  struct exits exits = { run, regions, no_path, no_path, all_paths };
  struct path *declined = sort_cold_paths (&exits);

  if (declined != no_path)
    PUSH (*regions,
          new_exit (EXIT_COLD_ARGUMENTS, path_condition (declined), first_cause (run, declined)));
  exits.staying = paths_except (all_paths, declined);
  add_first_stores (run, regions);
  EACH (host, run->host_loads)
    {
      struct path *hot = paths_except (exits.staying, exits.called);
      add_side_exits (&exits, paths_except (all_paths, paths_before (hot, host->load->serial)));
      PUSH (*regions, only_if (path_condition (paths_within (host->paths, exits.staying)),
                               perform (host->load)));
    }
  add_side_exits (&exits, exits.called);
}
