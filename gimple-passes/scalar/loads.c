/* Fold a load's only use into it: a narrower, signed or byte-swapped load.
   No store can come between, since every state load precedes the first store
   and a guest load keeps its place.

   Needs:  nothing.
   Gives:  loads with IS_SIGNED, a smaller LEN or the other byte order.
   Spoils: nothing.  */

#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/scalar/scalar.h"

static bool
can_absorb (const struct value *load, const struct value *use)
{
  const bool is_field = use->op == OP_EXTRACT || use->op == OP_SEXTRACT;

  if (load->kind != KIND_NUMBER || use->kind != KIND_NUMBER || is_early (load))
    return false;
  if (load->op == OP_LOAD)
    return is_field && use->pos % 8 == 0 && use->len >= 8 && is_power_of_two (use->len)
           && use->pos + use->len <= load->len;
  /* A guest access must keep its size.  */
  if (load->op == OP_GUEST_LOAD && use->op == OP_BSWAP)
    return use->len == load->len && load->guest.order != GUEST_FROM_MEMOPIDX && !load->is_signed;
  return (has (load->op, OP_MAY_TRAP | OP_IN_VARIABLE) || load->op == OP_TABLE)
         && use->op == OP_SEXTRACT && use->pos == 0 && use->len == load->len;
}

static struct value *
fold (const struct value *old, const struct value *model, void *data)
{
  const struct value **absorbed = data;
  const struct value *use = absorbed[old->slot];

  if (old->in[0] && absorbed[old->in[0]->slot] == old)
    return model->in[0];
  if (!use)
    return NULL;

  struct value load = *model;
  if (use->op == OP_BSWAP)
    load.guest.order = load.guest.order == GUEST_BIG ? GUEST_LITTLE : GUEST_BIG;
  else
    {
      if (use->pos)
        load.access.offset += use->pos / 8;
      load.len = use->len;
      load.is_signed = use->op == OP_SEXTRACT;
    }
  return intern (&load);
}

static bool
fold_once (struct body *body)
{
  const value_list all = values_in (body->regions);
  /* By a load's slot, the use that it takes in.  */
  const struct value **absorbed = NEW_ARRAY (const struct value *, all.count);
  const unsigned *uses = count_uses (all);
  bool found = false;

  EACH (use, all)
    {
      const struct value *load = (*use)->in[0];
      if (load && uses[load->slot] == 1 && can_absorb (load, *use))
        {
          absorbed[load->slot] = *use;
          found = true;
        }
    }
  if (found)
    rewrite (body->regions, all, fold, absorbed);
  return found;
}

void
fold_loads (struct body *body)
{
  /* A swap may leave a sign extension to fold.  */
  if (fold_once (body))
    fold_once (body);
}
