/* Splitting and comparing addresses.  */

#include "gimple-passes/ir/addresses.h"

static bool
add_term (struct address *address, struct value *v, int64_t scale)
{
  unsigned i = 0;

  while (i < address->term_count && address->terms[i].value->id < v->id)
    i++;
  if (i == address->term_count || address->terms[i].value != v)
    {
      if (address->term_count == MAX_TERMS)
        return false;
      for (unsigned j = address->term_count++; j > i; j--)
        address->terms[j] = address->terms[j - 1];
      address->terms[i] = (struct term){ v, 0 };
    }
  address->terms[i].scale = (int64_t)((uint64_t)address->terms[i].scale + (uint64_t)scale);
  return true;
}

static bool
split (struct value *v, uint64_t scale, struct address *address, unsigned depth)
{
  enum
  {
    MAX_DEPTH = 12
  };
  struct value *a = v->in[0], *b = v->in[1];

  if (is_constant (v))
    {
      address->offset = (int64_t)((uint64_t)address->offset + (uint64_t)v->number * scale);
      return true;
    }
  if (depth < MAX_DEPTH)
    {
      if (v->op == OP_ADD || v->op == OP_SUB
          || (v->op == OP_OR && !(~a->range.zeros & ~b->range.zeros)))
        return split (a, scale, address, depth + 1)
               && split (b, v->op == OP_SUB ? -scale : scale, address, depth + 1);
      if ((v->op == OP_MUL || v->op == OP_SHL) && is_constant (b))
        return split (a, v->op == OP_MUL ? scale * (uint64_t)b->number : scale << b->number,
                      address, depth + 1);
    }
  if (!(v->needs & NEEDS_ADDRESS))
    return add_term (address, v, (int64_t)scale);
  if (address->root || scale != 1
      || !(has (v->op, OP_ADDRESS) || (v->op == OP_SELECT && !(a->needs & NEEDS_ADDRESS))))
    return false;
  address->root = v;
  return true;
}

bool
split_address (struct value *v, struct address *address)
{
  *address = (struct address){ 0 };
  return split (v, 1, address, 0);
}

struct value *
offset_from_root (const struct address *address)
{
  struct value *sum = constant (0);

  for (unsigned i = 0; i < address->term_count; i++)
    sum = binary (OP_ADD, sum,
                  with_constant (OP_MUL, address->terms[i].value, address->terms[i].scale));
  return with_constant (OP_ADD, sum, address->offset);
}

static struct value *
relate_arm (enum op op, const struct address *address, unsigned arm, struct value *other,
            bool is_first)
{
  struct value *chosen = binary (OP_ADD, address->root->in[arm], offset_from_root (address));

  return is_first ? relate_addresses (op, chosen, other) : relate_addresses (op, other, chosen);
}

struct value *
relate_addresses (enum op op, struct value *a, struct value *b)
{
  enum
  {
    MAX_SELECT_DEPTH = 12
  };
  struct address x, y;

  if (!split_address (a, &x) || !split_address (b, &y))
    return NULL;
  if (x.root == y.root)
    {
      /* Offsets within one object may be negative, though addresses are not.  */
      struct value *first = offset_from_root (&x);
      return binary (!x.root        ? op
                     : op == OP_LTU ? OP_LT
                     : op == OP_GEU ? OP_GE
                                    : op,
                     first, offset_from_root (&y));
    }

  const bool is_first = x.root && x.root->op == OP_SELECT;
  const struct address *selected = is_first ? &x : &y;
  if (selected->root && selected->root->op == OP_SELECT)
    {
      if (selected->root->depth > selected->root->in[0]->depth + MAX_SELECT_DEPTH)
        return NULL;
      struct value *if_true = relate_arm (op, selected, 1, is_first ? b : a, is_first);
      struct value *if_false = relate_arm (op, selected, 2, is_first ? b : a, is_first);
      return if_true && if_false ? choose (selected->root->in[0], if_true, if_false) : NULL;
    }

  /* Distinct objects differ from each other and from null; two symbols may be aliases.  */
  const bool are_distinct = x.root && y.root ? x.root->op != OP_SYMBOL || y.root->op != OP_SYMBOL
                                             : equals (x.root ? b : a, 0);
  const struct value *root = x.root ? x.root : y.root;
  if (root->op == OP_SYMBOL && !root->symbol->function && !root->symbol->is_constant)
    return NULL;
  return are_distinct && (op == OP_EQ || op == OP_NE) ? constant (op == OP_NE) : NULL;
}
