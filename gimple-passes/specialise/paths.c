/* Reduced, ordered decision diagrams.  The newest condition is at the top, so a branch costs one
   node.  */

#include "gimple-passes/specialise/paths.h"

#include <stdlib.h>

#include <hashtab.h>
#include <libiberty.h>

struct path
{
  struct value *test;
  struct path *arm[2]; /* if it fails, if it holds */
  unsigned id;
  struct value *condition;
  double probability; /* plus 1, once known */
};

enum operation
{
  BOTH = 1,
  EITHER,
  EXCEPT,
  WITHIN,
  DECIDED_BY
};
enum
{
  MEMO_SIZE = 1024,
  FIRST_TABLE_SIZE = 64,
  MAX_JOINED_DEPTH = 10
};

static struct path terminals[2] = { { .id = 0 }, { .id = 1 } };
struct path *const no_path = &terminals[0], *const all_paths = &terminals[1];

static struct memo
{
  enum operation operation;
  unsigned a, b;
  struct path *result;
} * memos;
static htab_t nodes;
static unsigned steps;
static value_list expected;

static hashval_t
hash_path (const void *entry)
{
  const struct path *p = entry;

  return (p->test->id * 8191 + p->arm[0]->id) * 8191 + p->arm[1]->id;
}

static int
same_path (const void *first, const void *second)
{
  const struct path *a = first, *b = second;

  return a->test == b->test && a->arm[0] == b->arm[0] && a->arm[1] == b->arm[1];
}

void
start_paths (void)
{
  if (nodes)
    htab_delete (nodes);
  nodes = htab_create_alloc (FIRST_TABLE_SIZE, hash_path, same_path, NULL, xcalloc, free);
  memos = NEW_ARRAY (struct memo, MEMO_SIZE);
  expected = (value_list){ 0 };
  steps = 0;
}

static struct path *
node (struct value *test, struct path *if_false, struct path *if_true)
{
  if (if_false == if_true)
    return if_true;

  const struct path model
      = { .test = test, .arm = { if_false, if_true }, .id = htab_elements (nodes) + 2 };
  void **slot = htab_find_slot (nodes, &model, INSERT);
  if (!*slot)
    *slot = arena_copy (&model, sizeof model);
  return *slot;
}

struct path *
paths_where (struct value *condition)
{
  const enum op op = condition->op;

  if (is_constant (condition))
    return condition->imm ? all_paths : no_path;
  if (op == OP_NE || op == OP_GE || op == OP_GEU || (op == OP_XOR && equals (condition->in[1], 1)))
    return paths_except (all_paths, paths_where (logical_not (condition)));
  return node (condition, no_path, all_paths);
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
find_memo (enum operation operation, unsigned a, unsigned b)
{
  if (++steps > MAX_PATH_STEPS)
    refuse (REASON_TOO_LARGE, "paths through its branches");
  return &memos[((a * 31 + b) * 7 + operation) % MEMO_SIZE];
}

static struct path *
apply (enum operation operation, struct path *a, struct path *b)
{
  struct path *result = trivial_result (operation, a, b);
  if (result)
    return result;

  struct memo *memo = find_memo (operation, a->id, b->id);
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
      result = node (test, if_false, apply (operation, arm (a, test, true), arm (b, test, true)));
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

struct path *
paths_decided_by (struct path *a, unsigned needs)
{
  if (!a->test)
    return a;

  struct memo *memo = find_memo (DECIDED_BY, a->id, needs);
  if (memo->operation == DECIDED_BY && memo->a == a->id && memo->b == needs)
    return memo->result;

  struct path *if_false = paths_decided_by (a->arm[0], needs),
              *if_true = paths_decided_by (a->arm[1], needs);
  struct path *result = a->test->needs & ~needs ? paths_either (if_false, if_true)
                                                : node (a->test, if_false, if_true);
  *memo = (struct memo){ DECIDED_BY, a->id, needs, result };
  return result;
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

void
expect_condition (struct value *condition)
{
  if (!is_constant (condition))
    PUSH (expected, condition);
}

struct odds
{
  double of_holding;
  bool is_marked; /* by __builtin_expect, in whole or in part */
};

/* GCC spreads a mark over the parts of an && or an ||, and we may have joined those again.  */
static struct odds
odds_of (struct value *test, unsigned depth)
{
  const double rare = 0.01, equal_argument = 0.2, even = 0.5;
  const struct odds guess
      = { test->op == OP_EQ && !(test->needs & NEEDS_RUN_TIME) ? equal_argument : even, false };

  EACH (likely, expected)
    if (*likely == test)
      return (struct odds){ 1 - rare, true };
    else if (*likely == logical_not (test))
      return (struct odds){ rare, true };
  if (is_constant (test))
    return (struct odds){ test->imm != 0, false };
  if (expected.count == 0 || depth == MAX_JOINED_DEPTH
      || (test->op != OP_AND && test->op != OP_OR && test->op != OP_XOR)
      || !is_boolean (test->in[0]) || !is_boolean (test->in[1]))
    return guess;

  const struct odds a = odds_of (test->in[0], depth + 1), b = odds_of (test->in[1], depth + 1);
  const double both = a.of_holding * b.of_holding, either = a.of_holding + b.of_holding - both;
  if (!a.is_marked && !b.is_marked)
    return guess;
  return (struct odds){ test->op == OP_AND  ? both
                        : test->op == OP_OR ? either
                                            : either - both,
                        true };
}

double
path_probability (struct path *a)
{
  if (!a->test)
    return a == all_paths;
  if (a->probability < 1)
    {
      const double holds = odds_of (a->test, 0).of_holding;
      a->probability
          = 1 + holds * path_probability (a->arm[1]) + (1 - holds) * path_probability (a->arm[0]);
    }
  return a->probability - 1;
}
