/* Reduced, ordered decision diagrams.  The newest condition is at the top, so a branch costs one
   node.  */

#include "gimple-passes/specialise/paths.h"

#include <stdlib.h>
#include <sys/param.h>

#include <hashtab.h>

#define RARE_SHARE 0.05

struct path
{
  struct diagram *diagram; /* NULL for the two that test nothing */
  struct value *test;
  struct path *arm[2]; /* if it fails, if it holds */
  unsigned id, visit;
  struct value *condition;
  double probability, least_probability, best_odds; /* plus 1, once known */
};

enum operation
{
  BOTH = 1,
  EITHER,
  EXCEPT,
  WITHIN,
  DECIDED_BY,
  BEFORE,
  IN_ANY_TURN
};
enum
{
  MEMO_SIZE = 1024,
  FIRST_TABLE_SIZE = 64
};

static struct path terminals[2] = { { .id = 0 }, { .id = 1 } };
struct path *const no_path = &terminals[0], *const all_paths = &terminals[1];

struct memo
{
  enum operation operation;
  unsigned a, b;
  struct path *result;
};

struct diagram
{
  htab_t nodes;
  struct memo memos[MEMO_SIZE];
  unsigned steps, visits;
};

static hashval_t
hash_path (const void *entry)
{
  const struct path *p = entry;
  const uint64_t odd = UINT64_C (0x9e3779b97f4a7c15);

  return (((p->test->id * odd + p->arm[0]->id) * odd + p->arm[1]->id) * odd) >> 32;
}

static int
same_path (const void *first, const void *second)
{
  const struct path *a = first, *b = second;

  return a->test == b->test && a->arm[0] == b->arm[0] && a->arm[1] == b->arm[1];
}

static void *
allocate_slots (size_t count, size_t size)
{
  return arena_alloc (count * size);
}

struct diagram *
new_diagram (void)
{
  struct diagram *diagram = NEW (struct diagram);

  diagram->nodes
      = htab_create_alloc (FIRST_TABLE_SIZE, hash_path, same_path, NULL, allocate_slots, NULL);
  return diagram;
}

static struct path *
node (struct diagram *diagram, struct value *test, struct path *if_false, struct path *if_true)
{
  if (if_false == if_true)
    return if_true;

  const struct path model = { .diagram = diagram,
                              .test = test,
                              .arm = { if_false, if_true },
                              .id = htab_elements (diagram->nodes) + 2 };
  void **slot = htab_find_slot (diagram->nodes, &model, INSERT);
  if (!*slot)
    *slot = arena_copy (&model, sizeof model);
  return *slot;
}

/* Where C's && or || has come to one value, a part may be what protects the other's load.  Apart,
   they would lose a mark that does not hold for each.  */
static bool
has_protecting_part (const struct value *v)
{
  return (v->op == OP_AND || v->op == OP_OR) && v->epoch && is_boolean (v->in[0])
         && is_boolean (v->in[1]) && v->mark != (v->op == OP_AND ? MARKED_UNLIKELY : MARKED_LIKELY);
}

struct path *
paths_where (struct diagram *diagram, struct value *condition)
{
  const enum op op = condition->op;

  if (is_constant (condition))
    return condition->number ? all_paths : no_path;
  if (op == OP_NE || op == OP_GE || op == OP_GEU || (op == OP_XOR && equals (condition->in[1], 1)))
    return paths_except (all_paths, paths_where (diagram, logical_not (condition)));
  if (has_protecting_part (condition))
    {
      struct path *first = paths_where (diagram, condition->in[0]);
      return (op == OP_AND ? paths_both : paths_either) (first,
                                                         paths_where (diagram, condition->in[1]));
    }
  return node (diagram, condition, no_path, all_paths);
}

unsigned
path_age (const struct path *a)
{
  return a->test ? a->test->id : 0;
}

static struct path *
arm (struct path *a, const struct value *test, bool holds)
{
  return a->test == test ? a->arm[holds] : a;
}

static struct path *
trivial_result (enum operation operation, struct path *a, struct path *b)
{
  switch (operation)
    {
    case BOTH:
      return a == b || a == no_path || b == all_paths ? a
             : b == no_path || a == all_paths         ? b
                                                      : NULL;
    case EITHER:
      return a == b || a == all_paths || b == no_path ? a
             : b == all_paths || a == no_path         ? b
                                                      : NULL;
    case EXCEPT:
      return a == b || a == no_path || b == all_paths ? no_path : b == no_path ? a : NULL;
    default:
      return !a->test || !b->test ? a : a == b ? all_paths : NULL;
    }
}

static struct memo *
find_memo (struct diagram *diagram, enum operation operation, unsigned a, unsigned b)
{
  check_limit (LIMIT_PATH_STEPS, ++diagram->steps);
  return &diagram->memos[((a * 31 + b) * 7 + operation) % MEMO_SIZE];
}

static struct path *
apply (enum operation operation, struct path *a, struct path *b)
{
  struct path *result = trivial_result (operation, a, b);
  if (result)
    return result;

  struct diagram *diagram = a->test ? a->diagram : b->diagram;
  struct memo *memo = find_memo (diagram, operation, a->id, b->id);
  if (memo->operation == operation && memo->a == a->id && memo->b == b->id)
    return memo->result;

  struct value *test = path_age (a) > path_age (b) ? a->test : b->test;
  if (operation == WITHIN && a->test != test)
    result = apply (WITHIN, a, apply (EITHER, b->arm[0], b->arm[1]));
  else if (operation == WITHIN
           && (arm (b, test, false) == no_path || arm (b, test, true) == no_path))
    result = apply (WITHIN, a->arm[b->arm[0] == no_path], b->arm[b->arm[0] == no_path]);
  else
    {
      struct path *if_false = apply (operation, arm (a, test, false), arm (b, test, false));
      result = node (diagram, test, if_false,
                     apply (operation, arm (a, test, true), arm (b, test, true)));
    }
  *memo = (struct memo){ operation, a->id, b->id, result };
  return result;
}

struct path *
paths_both (struct path *a, struct path *b)
{
  return apply (BOTH, a, b);
}

struct path *
paths_either (struct path *a, struct path *b)
{
  return apply (EITHER, a, b);
}

struct path *
paths_except (struct path *a, struct path *b)
{
  return apply (EXCEPT, a, b);
}

struct path *
paths_within (struct path *a, struct path *care)
{
  return apply (WITHIN, a, care);
}

/* Takes out the tests that are not known, by OPERATION's measure and its LIMIT.  */
static struct path *
forget_tests (enum operation operation, struct path *a, unsigned limit)
{
  if (!a->test)
    return a;

  struct memo *memo = find_memo (a->diagram, operation, a->id, limit);
  if (memo->operation == operation && memo->a == a->id && memo->b == limit)
    return memo->result;

  const bool is_known = operation == BEFORE        ? a->test->epoch < limit
                        : operation == IN_ANY_TURN ? !a->test->index
                                                   : !(a->test->needs & ~limit);
  struct path *if_false = forget_tests (operation, a->arm[0], limit),
              *if_true = forget_tests (operation, a->arm[1], limit);
  struct path *result
      = is_known ? node (a->diagram, a->test, if_false, if_true) : paths_either (if_false, if_true);
  *memo = (struct memo){ operation, a->id, limit, result };
  return result;
}

struct path *
paths_decided_by (struct path *a, unsigned needs)
{
  return forget_tests (DECIDED_BY, a, needs);
}

struct path *
paths_before (struct path *a, unsigned serial)
{
  return forget_tests (BEFORE, a, serial);
}

struct path *
paths_in_any_turn (struct path *a)
{
  return forget_tests (IN_ANY_TURN, a, 0);
}

static void
add_tests (struct path *a, value_list *tests)
{
  if (!a->test || a->visit == a->diagram->visits)
    return;
  a->visit = a->diagram->visits;
  PUSH (*tests, a->test);
  add_tests (a->arm[0], tests);
  add_tests (a->arm[1], tests);
}

static int
compare_ids (const void *first, const void *second)
{
  const struct value *const *a = first, *const *b = second;

  return (int)(*a)->id - (int)(*b)->id;
}

value_list
path_tests (struct path *a)
{
  value_list all = { 0 }, tests = { 0 };

  if (!a->test)
    return tests;
  a->diagram->visits++;
  add_tests (a, &all);
  qsort (all.items, all.count, sizeof (struct value *), compare_ids);
  EACH (test, all)
    if (test == all.items || *test != test[-1])
      PUSH (tests, *test);
  return tests;
}

struct value *
path_condition (struct path *a)
{
  if (!a->test)
    return constant (a == all_paths);
  if (!a->condition)
    {
      struct value *if_false = path_condition (a->arm[0]);
      a->condition = choose (a->test, path_condition (a->arm[1]), if_false);
    }
  return a->condition;
}

double
path_probability (struct path *a)
{
  if (!a->test)
    return a == all_paths;
  if (a->probability < 1)
    {
      const double holds = probability_of (a->test);
      a->probability
          = 1 + holds * path_probability (a->arm[1]) + (1 - holds) * path_probability (a->arm[0]);
    }
  return a->probability - 1;
}

/* As if only the branches that the source marks had any odds against them.  */
static double
path_best_odds (struct path *a)
{
  if (!a->test)
    return a == all_paths;
  if (a->best_odds < 1)
    {
      const double holds = probability_of (a->test), fails = 1 - holds;
      a->best_odds = 1
                     + MAX ((holds < RARE_SHARE ? holds : 1) * path_best_odds (a->arm[1]),
                            (fails < RARE_SHARE ? fails : 1) * path_best_odds (a->arm[0]));
    }
  return a->best_odds - 1;
}

bool
are_marked_rare (struct path *a)
{
  return path_best_odds (a) < RARE_SHARE;
}

double
path_least_probability (struct path *a)
{
  if (!a->test)
    return a == all_paths;
  if (a->least_probability < 1)
    {
      const double holds = probability_of (a->test), if_true = path_least_probability (a->arm[1]),
                   if_false = path_least_probability (a->arm[0]);
      a->least_probability = 1
                             + (is_early (a->test) ? MIN (if_true, if_false)
                                                   : holds * if_true + (1 - holds) * if_false);
    }
  return a->least_probability - 1;
}
