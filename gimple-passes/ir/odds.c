/* Guess how often a condition holds.  */

#include "gimple-passes/ir/value.h"

enum
{
  MAX_JOINED_DEPTH = 10
};

void
expect_condition (struct value *condition)
{
  if (is_constant (condition))
    return;
  condition->mark = MARKED_LIKELY;
  logical_not (condition)->mark = MARKED_UNLIKELY;

  /* If both are likely together, so is each.  */
  const bool is_negated = condition->op == OP_XOR && equals (condition->in[1], 1);
  const struct value *joined = is_negated ? condition->in[0] : condition;
  for (unsigned i = 0; i < 2 && joined->op == (is_negated ? OP_OR : OP_AND); i++)
    if (is_boolean (joined->in[0]) && is_boolean (joined->in[1]) && joined->in[i]->mark == UNMARKED)
      expect_condition (is_negated ? logical_not (joined->in[i]) : joined->in[i]);
}

struct odds
{
  double of_holding;
  bool is_marked; /* by __builtin_expect, in whole or in part */
};

/* GCC spreads a mark over the parts of an && or an ||, and we may have joined those again.  */
static struct odds
odds_of (const struct value *test, unsigned depth)
{
  const double rare = 0.01, equal_argument = 0.2, even = 0.5;
  const struct odds guess
      = { test->op == OP_EQ && !(test->needs & NEEDS_RUN_TIME) ? equal_argument : even, false };

  if (is_constant (test))
    return (struct odds){ test->number != 0, false };
  if (test->mark != UNMARKED)
    return (struct odds){ test->mark == MARKED_LIKELY ? 1 - rare : rare, true };
  if (depth == MAX_JOINED_DEPTH || (test->op != OP_AND && test->op != OP_OR && test->op != OP_XOR)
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
probability_of (const struct value *condition)
{
  return odds_of (condition, 0).of_holding;
}
