/* Find the loops that count the bits of a byte or a halfword, by trying every input.

   Needs:  bit tracking.
   Gives:  CLZ, CTZ and CTPOP for the chains of selects that unrolling leaves of them.
   Spoils: nothing.  */

#include "gimple-passes/ir/bits.h"
#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/scalar/scalar.h"

enum
{
  MAX_INPUT_BITS = 16,
  MAX_NODES = 64,
  MIN_NODES = 12
};

/* A value as a function of INPUT's bits alone.  Each node is an op on earlier ones, or some of
   those bits.  */
struct formula
{
  struct bits input;
  unsigned bits, count;
  struct node
  {
    const struct value *value;
    unsigned in[MAX_INPUTS], pos;
    bool is_field;
  } nodes[MAX_NODES];
};

static bool
is_field_of_input (const struct formula *formula, const struct value *v, unsigned *pos)
{
  const struct bits own = bits_of (v);
  const unsigned len = bit_length (v->range.high);

  for (*pos = 0; v->range.low >= 0 && *pos + len <= formula->bits; ++*pos)
    {
      unsigned same = 0;
      while (same < len && own.at[same] == formula->input.at[*pos + same])
        same++;
      if (same == len)
        return true;
    }
  return false;
}

/* Returns MAX_NODES if V needs more, or other inputs.  */
static unsigned
add_node (struct formula *formula, const struct value *v, unsigned depth)
{
  struct node node = { .value = v };

  for (unsigned n = 0; n < formula->count; n++)
    if (formula->nodes[n].value == v)
      return n;
  node.is_field = !is_constant (v) && is_field_of_input (formula, v, &node.pos);
  if (depth == MAX_NODES || (!node.is_field && !is_constant (v) && !has (v->op, OP_PURE)))
    return MAX_NODES;
  for (unsigned i = 0; !node.is_field && i < MAX_INPUTS && v->in[i]; i++)
    if ((node.in[i] = add_node (formula, v->in[i], depth + 1)) == MAX_NODES)
      return MAX_NODES;
  if (formula->count < MAX_NODES)
    formula->nodes[formula->count] = node;
  return formula->count < MAX_NODES ? formula->count++ : MAX_NODES;
}

static int64_t
result_for (const struct formula *formula, int64_t input)
{
  int64_t numbers[MAX_NODES] = { 0 };

  for (unsigned n = 0; n < formula->count; n++)
    {
      const struct node *node = &formula->nodes[n];
      const int64_t inputs[MAX_INPUTS]
          = { numbers[node->in[0]], numbers[node->in[1]], numbers[node->in[2]] };
      numbers[n] = node->is_field ? input >> node->pos
                                        & (int64_t)low_mask (bit_length (node->value->range.high))
                   : is_constant (node->value) ? node->value->number
                                               : evaluate (node->value, inputs);
    }
  return numbers[formula->count - 1];
}

/* Each such loop starts by testing its input for zero.  */
static struct value *
find_count (const struct value *old, const struct value *model, void *data)
{
  static const enum op counts[] = { OP_CLZ, OP_CTZ, OP_CTPOP };
  const struct value *test = old->in[0];

  (void)data;
  if (old->op != OP_SELECT || old->kind != KIND_NUMBER || !fits (old, 5, false) || test->op != OP_EQ
      || !equals (test->in[1], 0) || !fits (test->in[0], MAX_INPUT_BITS, false)
      || model->in[0] != test)
    return NULL;

  struct value *x = test->in[0];
  struct formula formula = { bits_of (x), bit_length (x->range.high), 0, { { 0 } } };
  if (add_node (&formula, old, 0) == MAX_NODES || formula.count < MIN_NODES || formula.bits % 8)
    return NULL;
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
    {
      const struct value count = { .op = counts[i], .len = formula.bits };
      int64_t input = 0;
      while (input >> formula.bits == 0
             && result_for (&formula, input)
                    == evaluate (&count, (int64_t[MAX_INPUTS]){ input, formula.bits }))
        input++;
      if (input >> formula.bits == 0)
        continue;
      if (count.op == OP_CLZ)
        return with_constant (OP_SUB, of_width (OP_CLZ, 32, x, constant (32)), 32 - formula.bits);
      return of_width (count.op, 32, x, count.op == OP_CTZ ? constant (formula.bits) : NULL);
    }
  return NULL;
}

void
find_counts (struct body *body)
{
  rewrite (body->regions, values_in (body->regions), find_count, NULL);
}
