/* A flag that any lane may set, such as saturation, is tested on whole vectors.

   Needs:  a vector loop.
   Gives:  STORE_IF_ANY in that loop.  Setting the flag again changes nothing,
           so each host vector may set it for itself.
   Spoils: nothing.  */

#include "gimple-passes/vector/vector.h"

#include <stdlib.h>

enum { MAX_LANES = 128 };

static void
add_terms (struct value *condition, value_list *terms)
{
  if (condition->op == OP_OR && is_boolean (condition->in[0]) && is_boolean (condition->in[1]) && terms->count <= MAX_LANES)
    for (unsigned i = 0; i < 2; i++)
      add_terms (condition->in[i], terms);
  else
    PUSH (*terms, condition);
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
        best = v->in[i] && (v->in[i]->needs & NEEDS_RUN_TIME) && (!best || v->in[i]->depth >= best->depth) ? v->in[i] : best;
      v = best;
    }
  return v;
}

static int
compare_terms (const void *first, const void *second)
{
  const struct value *const *a = first, *const *b = second, *x = first_load (*a), *y = first_load (*b);

  if (x && y && x->in[ACCESS_BASE] != y->in[ACCESS_BASE])
    return x->in[ACCESS_BASE]->id < y->in[ACCESS_BASE]->id ? -1 : 1;
  return x && y && x->imm != y->imm ? (x->imm < y->imm ? -1 : 1) : (*a)->id < (*b)->id ? -1 : (*a)->id > (*b)->id;
}

/* Any lane of the terms, which fill one vector of lanes with BYTES each, or several.  */
static struct value *
any_lane (value_list terms, struct value *index, unsigned bytes)
{
  const struct columns columns = { index, index->imm / bytes, bytes };
  struct value *any = constant (0);

  if (columns.count < 2 || terms.count % columns.count)
    refuse (REASON_UNSUPPORTED, "a flag that only some lanes set");
  for (unsigned first = 0; first < terms.count; first += columns.count)
    any = binary (OP_OR, any, wrap (generalise (&columns, terms.items + first), 1, false));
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
  struct value *v = store->op == OP_STORE && !store->in[ACCESS_INDEX] ? store->in[STORE_VALUE] : NULL;
  if (!v || v->op != OP_SELECT)
    return NULL;

  const struct value *old = load (store->in[ACCESS_BASE], store->imm, store->len);
  struct value *updated = v->in[1];
  const bool ors = updated->op == OP_OR && updated->in[0] == old;
  struct lanes_attempt job = { .index = index };
  struct refusal ignored;
  if (v->in[2] != old || !is_constant (ors ? updated->in[1] : updated))
    return NULL;

  add_terms (v->in[0], &job.terms);
  qsort (job.terms.items, job.terms.count, sizeof (struct value *), compare_terms);
  for (job.bytes = 1; job.bytes <= 8; job.bytes *= 2)
    if (attempt (try_lanes, &job, &ignored) && job.lanes->index)
      return new_effect ((struct value){ .op = OP_STORE_IF_ANY, .imm = store->imm, .len = store->len, .pos = ors,
                                         .in = { store->in[ACCESS_BASE], job.lanes, ors ? updated->in[1] : updated } });
  return NULL;
}

void
add_sticky_stores (value_list *effects, value_list *flat, struct value *index)
{
  unsigned kept = 0;

  EACH (store, *flat)
    {
      struct value *sticky = make_sticky (*store, index);
      if (sticky)
        PUSH (*effects, sticky);
      else
        flat->items[kept++] = *store;
    }
  flat->count = kept;
}
