/* Drop masks, extensions and inputs that change only bits which nothing reads.
   What they alone used is dead with them: a value lives only while an effect reaches it.

   Needs:  nothing.
   Gives:  values that are right in the bits that their users read.
   Spoils: the disjointness that the fields pass looks for.  */

#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/scalar/scalar.h"

static uint64_t
demand_of_field (const struct value *v, uint64_t wanted)
{
  const uint64_t mask = low_mask (v->len);
  const bool wants_sign = v->op == OP_SEXTRACT && (wanted & ~mask);

  return ((wanted & mask) | (uint64_t)wants_sign << (v->len - 1)) << v->pos;
}

/* The bits of input I that V needs for its own bits WANTED.  */
static uint64_t
demand_on_input (const struct value *v, unsigned i, uint64_t wanted)
{
  const struct value *other = v->in[i < 2 ? !i : 0];
  const uint64_t all = UINT64_MAX, up_to_top = low_mask (bit_length (wanted));

  if (v->op == OP_DUP)
    return low_mask (v->lane);
  if (v->kind != KIND_NUMBER)
    return all;
  switch (v->op)
    {
    case OP_AND:
      return is_constant (other) ? wanted & other->number : wanted;
    case OP_OR:
      return is_constant (other) ? wanted & ~other->number : wanted;
    case OP_XOR:
      return wanted;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
      return up_to_top;
    case OP_SHL:
      return i == 1 ? all : is_constant (other) ? wanted >> other->number : up_to_top;
    case OP_SELECT:
      return i == 0 ? all : wanted;
    case OP_EXTRACT:
    case OP_SEXTRACT:
      return demand_of_field (v, wanted);
    case OP_DEPOSIT:
      return i == 0 ? wanted & ~(low_mask (v->len) << v->pos)
                    : wanted >> v->pos & low_mask (v->len);
    case OP_CLZ:
    case OP_CTZ:
    case OP_CLRSB:
    case OP_CTPOP:
    case OP_BSWAP:
    case OP_ROTL:
      return i == 0 ? low_mask (v->len) : all;
    case OP_INSERT:
      return i < INSERT_SHIFT ? low_mask (v->len) : all;
    case OP_PACKED_ADD:
    case OP_PACKED_SUB:
    case OP_RESULT:
    case OP_PASS:
      return low_mask (v->len);
    case OP_STORE:
    case OP_STORE_FIRST:
      return i == STORE_VALUE ? low_mask (v->len) : all;
    case OP_GUEST_LOAD:
    case OP_GUEST_STORE:
      return i == GUEST_ADDRESS ? low_mask (v->guest.address_bits)
             : i == GUEST_VALUE ? low_mask (v->len)
                                : all;
    default:
      return all;
    }
}

static struct value *
simplify_field (const struct value *model, uint64_t wanted)
{
  if (wanted & ~low_mask (model->len))
    return NULL;
  if (model->pos == 0)
    return model->in[0];

  /* With no mask wanted, it is a plain shift of the word that holds it.  */
  const unsigned top = model->pos + model->len <= 32 ? 32 : 64;
  return intern (&(struct value){
      .op = OP_EXTRACT, .pos = model->pos, .len = top - model->pos, .in = { model->in[0] } });
}

static struct value *
simplify (const struct value *old, const struct value *model, void *data)
{
  const uint64_t wanted = ((const uint64_t *)data)[old->slot];

  if (old->kind != KIND_NUMBER || !has (old->op, OP_PURE) || is_early (old))
    return NULL;
  if (!(wanted & ~(old->range.zeros | old->range.ones)))
    return constant ((int64_t)(old->range.ones & wanted));

  switch (old->op)
    {
    case OP_EXTRACT:
    case OP_SEXTRACT:
      return simplify_field (model, wanted);
    case OP_DEPOSIT:
      return wanted >> old->pos & low_mask (old->len) ? NULL : model->in[0];
    case OP_AND:
    case OP_OR:
    case OP_XOR:
      for (unsigned i = 0; i < 2; i++)
        if (!(wanted & ~(old->op == OP_AND ? old->in[i]->range.ones : old->in[i]->range.zeros))
            && (i == 1 || !is_constant (old->in[1])))
          return model->in[!i];
      if (old->op == OP_XOR && is_constant (old->in[1]) && wanted > 1
          && !(wanted & ~old->in[1]->number))
        return with_constant (OP_XOR, model->in[0], -1);
      return NULL;
    default:
      return NULL;
    }
}

void
drop_undemanded (struct body *body)
{
  const value_list all = values_in (body->regions);
  uint64_t *wanted = NEW_ARRAY (uint64_t, all.count);

  for (unsigned n = all.count; n-- > 0;)
    for (unsigned i = 0; i < MAX_INPUTS; i++)
      if (all.items[n]->in[i])
        wanted[all.items[n]->in[i]->slot] |= demand_on_input (all.items[n], i, wanted[n]);
  rewrite (body->regions, all, simplify, wanted);
}
