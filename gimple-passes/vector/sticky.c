/* A flag that any lane may set, such as saturation, is tested on whole vectors.

   Needs:  a vector loop.
   Gives:  SET_IF_ANY or OR_IF_ANY in that loop.  Setting the flag again changes nothing,
           so each host vector may set it for itself.
   Spoils: nothing.  */

#include "gimple-passes/vector/columns.h"

#include <stdlib.h>

enum
{
  MAX_TERMS = 256
};

/* Adds terms, one of which is true exactly when CONDITION is HOLDS.  */
static void
add_terms (struct value *condition, bool holds, value_list *terms)
{
  if (condition->op == (holds ? OP_OR : OP_AND) && is_boolean (condition->in[0])
      && is_boolean (condition->in[1]) && terms->count <= MAX_TERMS)
    for (unsigned i = 0; i < 2; i++)
      add_terms (condition->in[i], holds, terms);
  else if (condition->op == OP_XOR && equals (condition->in[1], 1))
    add_terms (condition->in[0], !holds, terms);
  else
    PUSH (*terms, holds ? condition : logical_not (condition));
}

/* The load that V's longest chain starts from puts the terms in the order of their lanes.  */
static const struct value *
first_load (const struct value *v)
{
  const struct value *best = NULL;

  while (v && v->op != OP_LOAD)
    {
      best = NULL;
      for (unsigned i = MAX_INPUTS; i-- > 0;)
        best = v->in[i] && (v->in[i]->needs & NEEDS_RUN_TIME)
                       && (!best || v->in[i]->depth >= best->depth)
                   ? v->in[i]
                   : best;
      v = best;
    }
  return v;
}

/* Terms of one kind make the same test on lanes of the same operand.  */
static int
compare_kinds (const struct value *a, const struct value *b)
{
  const struct value *x = first_load (a), *y = first_load (b);
  const unsigned a_base = x ? x->in[ACCESS_BASE]->id : 0, b_base = y ? y->in[ACCESS_BASE]->id : 0;

  return a->op != b->op ? (int)a->op - (int)b->op : (int)a_base - (int)b_base;
}

static int
compare_terms (const void *first, const void *second)
{
  const struct value *const *a = first, *const *b = second, *x = first_load (*a),
                            *y = first_load (*b);

  if (compare_kinds (*a, *b))
    return compare_kinds (*a, *b);
  return x && y && x->access.offset != y->access.offset
             ? (x->access.offset < y->access.offset ? -1 : 1)
             : (int)(*a)->id - (int)(*b)->id;
}

/* Lanes of BYTES each that are set where any of the terms that fall in them is true.  */
static struct value *
any_lane (value_list terms, struct value *index, unsigned bytes)
{
  const struct columns columns = { index, index->loop.bytes / bytes, bytes };
  struct value *any = constant (0);

  for (unsigned first = 0, end = 0; first < terms.count; first = end)
    {
      while (end < terms.count && compare_kinds (terms.items[first], terms.items[end]) == 0)
        end++;
      if (columns.count < 2 || (end - first) % columns.count)
        refuse (REASON_UNSUPPORTED, "a flag that only some lanes set");

      const unsigned per_lane = (end - first) / columns.count;
      for (unsigned part = 0; part < per_lane; part++)
        {
          struct value **lanes = NEW_ARRAY (struct value *, columns.count);
          for (unsigned k = 0; k < columns.count; k++)
            lanes[k] = terms.items[first + k * per_lane + part];
          any = binary (OP_OR, any, wrap (generalise (&columns, lanes), 1, false));
        }
    }
  return vectorise_condition (any, 8 * bytes);
}

struct lanes_attempt
{
  value_list terms;
  struct value *index, *lanes;
  unsigned bytes;
};

static void
try_lanes (void *data)
{
  struct lanes_attempt *job = data;

  job->lanes = any_lane (job->terms, job->index, job->bytes);
}

static struct value *
make_sticky (const struct value *store, struct value *index)
{
  struct value *v
      = store->op == OP_STORE && !store->in[ACCESS_INDEX] ? store->in[STORE_VALUE] : NULL;
  if (!v || v->op != OP_SELECT)
    return NULL;

  const struct value *old = load (store->in[ACCESS_BASE], store->access.offset, store->len);
  struct value *updated = v->in[v->in[1] == old ? 2 : 1], *best = NULL;
  const bool ors = updated->op == OP_OR && updated->in[0] == old;
  struct lanes_attempt job = { .index = index };
  struct refusal ignored;
  if ((v->in[1] != old && v->in[2] != old) || !is_constant (ors ? updated->in[1] : updated))
    return NULL;

  add_terms (v->in[0], v->in[2] == old, &job.terms);
  qsort (job.terms.items, job.terms.count, sizeof (struct value *), compare_terms);
  for (job.bytes = 1; job.bytes <= 8; job.bytes *= 2)
    if (attempt (try_lanes, &job, &ignored) && job.lanes->index
        && (!best
            || cost_of ((value_list){ &job.lanes, 1 }, 1) < cost_of ((value_list){ &best, 1 }, 1)))
      best = job.lanes;
  if (!best)
    return NULL;
  return new_effect (
      (struct value){ .op = ors ? OP_OR_IF_ANY : OP_SET_IF_ANY,
                      .access.offset = store->access.offset,
                      .len = store->len,

                      .in = { store->in[ACCESS_BASE], best, ors ? updated->in[1] : updated } });
}

void
add_sticky_stores (sequence *loop, value_list *flat, struct value *index)
{
  unsigned kept = 0;

  EACH (store, *flat)
    {
      struct value *sticky = make_sticky (*store, index);
      if (sticky)
        PUSH (*loop, perform (sticky));
      else
        flat->items[kept++] = *store;
    }
  flat->count = kept;
}
