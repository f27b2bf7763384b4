/* Sets of paths through a helper, as binary decision diagrams over its branch conditions.
   They are canonical, so paths that meet again cancel, however unstructured the code.  */

#ifndef H2T_PATHS_H
#define H2T_PATHS_H

#include "gimple-passes/ir/value.h"

struct diagram;
struct path;
extern struct path *const all_paths, *const no_path;

/* Sets from two diagrams do not mix.  */
struct diagram *new_diagram (void);
struct path *paths_where (struct diagram *diagram, struct value *condition);
struct path *paths_both (struct path *a, struct path *b);
struct path *paths_either (struct path *a, struct path *b);
struct path *paths_except (struct path *a, struct path *b);
/* A simple set that agrees with A within CARE.  */
struct path *paths_within (struct path *a, struct path *care);
/* The least superset of A that tests only conditions needing no more than NEEDS.  */
struct path *paths_decided_by (struct path *a, unsigned needs);
/* The same, for conditions that wait for no effect from number SERIAL on.  */
struct path *paths_before (struct path *a, unsigned serial);
/* The same, for conditions that do not depend on a loop's index.  */
struct path *paths_in_any_turn (struct path *a);
/* The conditions that A tests, oldest first.  */
value_list path_tests (struct path *a);
struct value *path_condition (struct path *a);
/* Grows with the latest condition that A tests.  */
unsigned path_age (const struct path *a);

/* A static guess, from 0 to 1.  */
double path_probability (struct path *a);

/* The same, if each condition that is known at translation time goes against them.  */
double path_least_probability (struct path *a);
/* Whether each of these goes against an unlikely ().  */
bool are_marked_rare (struct path *a);

#endif
