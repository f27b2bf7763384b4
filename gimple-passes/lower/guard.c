/* Make a site check that what it observed is still so.

   An emitter evaluates every observed condition, but only a few decide what it
   emits: on a 64-bit CPU, no 32-bit control register does.  So for each value we
   build a second one, the set of observations that are the reason for it.  A
   select's reason is its condition's, and that of the arm which it takes.

   Needs:  nothing.
   Gives:  OBSERVATIONS, and a guard ahead of all other run-time code.
   Spoils: folding, which would turn some selects back into logic.  */

#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/lower/lower.h"

enum
{
  WORD_BITS = 64
};

/* One word of the sets.  */
struct reasons
{
  struct body *body;
  unsigned word;
  struct value **of; /* by slot */
};

static bool
is_observed_test (const struct value *v)
{
  return is_early (v) && (v->needs & NEEDS_OBSERVED) && is_boolean (v);
}

/* With a select, the side that does not matter is not emitted.  */
static struct value *
choose_early (const struct value *old, const struct value *model, void *data)
{
  (void)data;
  for (unsigned i = 0; i < 2 && (old->op == OP_AND || old->op == OP_OR) && old->kind == KIND_NUMBER;
       i++)
    if (is_observed_test (model->in[i]) && !is_early (old) && is_boolean (model->in[!i]))
      return intern (
          &(struct value){ .op = OP_SELECT,
                           .in = { model->in[i], old->op == OP_AND ? model->in[!i] : constant (1),
                                   old->op == OP_AND ? constant (0) : model->in[!i] } });
  return intern (model);
}

static struct value *
observation (const struct reasons *reasons, const struct value *observed, uint64_t mask)
{
  const struct observation wanted = { observed->subject, mask & low_mask (observed->len) };
  typeof (reasons->body->observations->rows) *table = &reasons->body->observations->rows;
  unsigned n = 0;

  while (n < table->count
         && (table->items[n].source != wanted.source || table->items[n].mask != wanted.mask))
    n++;
  if (n == table->count)
    PUSH (*table, wanted);
  check_limit (LIMIT_OBSERVATIONS, table->count);
  return constant (n / WORD_BITS == reasons->word ? (int64_t)(UINT64_C (1) << n % WORD_BITS) : 0);
}

static struct value *
reason_of (const struct reasons *reasons, const struct value *v)
{
  return v->op == OP_OBSERVED ? observation (reasons, v, UINT64_MAX) : reasons->of[v->slot];
}

static struct value *
both (struct value *a, struct value *b)
{
  return binary (OP_OR, a, b);
}

/* One input that settles an AND or an OR is reason enough.  The older was tested first in C.  */
static struct value *
reason_of_logic (const struct reasons *reasons, const struct value *v)
{
  const unsigned first = v->in[1]->id < v->in[0]->id;
  struct value *reason = both (reason_of (reasons, v->in[0]), reason_of (reasons, v->in[1]));

  for (unsigned n = 2; n-- > 0;)
    {
      struct value *input = v->in[first ^ n], *alone = reason_of (reasons, input);
      reason = v->op == OP_AND ? choose (input, reason, alone) : choose (input, alone, reason);
    }
  return reason;
}

static struct value *
reason_of_select (const struct reasons *reasons, const struct value *v)
{
  struct value *if_true = reason_of (reasons, v->in[1]), *if_false = reason_of (reasons, v->in[2]);
  struct value *taken = both (reason_of (reasons, v->in[0]), choose (v->in[0], if_true, if_false));

  /* A set of paths tests its newest condition first, though C may never have reached that.  */
  if (!is_early (v) || !is_boolean (v) || is_constant (v->in[1]) || is_constant (v->in[2]))
    return taken;
  return choose (binary (OP_EQ, v->in[1], v->in[2]), both (if_true, if_false), taken);
}

static struct value *
reason_of_inputs (const struct reasons *reasons, const struct value *v)
{
  struct value *reason = constant (0);

  for (unsigned i = 0; i < MAX_INPUTS; i++)
    reason = v->in[i] ? both (reason, reason_of (reasons, v->in[i])) : reason;
  return reason;
}

static struct value *
find_reason (const struct reasons *reasons, const struct value *v)
{
  if (!(v->needs & NEEDS_OBSERVED) || v->op == OP_OBSERVED)
    return constant (0);
  if (v->op == OP_PEEKED)
    reasons->body->observations->operand = v->subject;
  if (v->in[0]->op == OP_OBSERVED && (v->op == OP_EXTRACT || v->op == OP_SEXTRACT))
    return observation (reasons, v->in[0], low_mask (v->len) << v->pos);
  if (v->in[0]->op == OP_OBSERVED && v->op == OP_AND && is_constant (v->in[1]))
    return observation (reasons, v->in[0], v->in[1]->number);
  /* It observes little, and has many conditions.  */
  if (reasons->body->keeps_loops)
    return reason_of_inputs (reasons, v);
  if (v->op == OP_SELECT && is_early (v->in[0]) && !v->in[0]->index && !v->in[0]->epoch)
    return reason_of_select (reasons, v);
  if ((v->op == OP_AND || v->op == OP_OR) && is_observed_test (v->in[0])
      && is_observed_test (v->in[1]) && !v->index && !v->epoch)
    return reason_of_logic (reasons, v);
  return reason_of_inputs (reasons, v);
}

static struct value *
reason_of_regions (const struct reasons *reasons, sequence regions)
{
  struct value *reason = constant (0);

  EACH (item, regions)
    {
      const struct region *region = *item;
      reason = both (reason, reason_of (reasons, region->value));
      if (region->kind == REGION_LOOP)
        reason = both (reason, reason_of_regions (reasons, region->loop.body));
      if (region->kind != REGION_BRANCH)
        continue;

      struct value *if_true = reason_of_regions (reasons, region->branch.if_true),
                   *if_false = reason_of_regions (reasons, region->branch.if_false),
                   *test = condition_of (region);
      reason = both (reason,
                     is_early (test) ? choose (test, if_true, if_false) : both (if_true, if_false));
    }
  return reason;
}

static struct value *
needed_word (struct body *body, unsigned word)
{
  const value_list all = values_in (body->regions);
  const struct reasons reasons = { body, word, NEW_ARRAY (struct value *, all.count) };

  EACH (v, all)
    reasons.of[(*v)->slot] = find_reason (&reasons, *v);
  return reason_of_regions (&reasons, body->regions);
}

void
add_guard (struct body *body)
{
  struct value guard = { .op = OP_GUARD };
  sequence regions = { 0 }, rest = body->regions;

  if (!body->observations)
    return;
  rewrite (body->regions, values_in (body->regions), choose_early, NULL);
  for (unsigned word = 0; word < MAX_OBSERVATIONS / WORD_BITS; word++)
    guard.in[word] = needed_word (body, word);
  for (; rest.count && rest.items[0]->kind == REGION_EXIT && rest.items[0]->exit.kind != EXIT_SIDE;
       rest.count--)
    PUSH (regions, *rest.items++);
  PUSH (regions, perform (new_effect (guard)));
  append_regions (&regions, rest);
  body->regions = regions;
}
