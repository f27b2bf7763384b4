/* Sets of paths through a helper, as binary decision diagrams over its branch conditions.
   They are canonical, so paths that meet again cancel, however unstructured the code.  */

#ifndef H2T_PATHS_H
#define H2T_PATHS_H

#include "gimple-passes/graph/value.h"

struct path;
extern struct path *const all_paths, *const no_path;

void start_paths (void);
struct path *paths_where (struct value *condition);
struct path *paths_both (struct path *a, struct path *b);
struct path *paths_either (struct path *a, struct path *b);
struct path *paths_except (struct path *a, struct path *b);
/* A simple set that agrees with A within CARE.  */
struct path *paths_within (struct path *a, struct path *care);
/* The least superset of A that tests only conditions needing no more than NEEDS.  */
struct path *paths_decided_by (struct path *a, unsigned needs);
struct value *path_condition (struct path *a);
/* Grows with the latest condition that A tests.  */
unsigned path_age (const struct path *a);

void expect_condition (struct value *condition);
/* A static guess, from 0 to 1.  */
double path_probability (struct path *a);

#endif
