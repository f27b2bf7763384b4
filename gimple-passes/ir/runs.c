/* A number's bits as a list of fields of other values.  */

#include "gimple-passes/ir/runs.h"

/* A run may end by repeating its last bit.  */
static unsigned
run_end (const struct bits *bits, unsigned first, unsigned width, unsigned *distinct)
{
  unsigned end = first + 1;

  while (end < width && is_next_bit (bits->at[end - 1], bits->at[end]))
    end++;
  *distinct = end - first;
  while (end < width && bits->at[end] == bits->at[end - 1])
    end++;
  return end;
}

bool
split_runs (const struct value *v, unsigned width, struct runs *runs)
{
  if (!v->bits)
    return false;

  const struct bits bits = bits_of (v);
  *runs = (struct runs){ .ones = v->range.ones & low_mask (width) };
  for (unsigned first = 0, end; first < width; first = end)
    {
      unsigned distinct, pos;
      end = first + 1;
      if (bits.at[first] <= BIT_ONE)
        continue;
      end = run_end (&bits, first, width, &distinct);

      struct value *source = source_of_run (bits.at[first], distinct, &pos);
      if (!source || source == v || runs->count == MAX_RUNS)
        return false;

      /* A source may have copies of its own.  */
      struct value *field = extract (source, pos, distinct, end - first > distinct);
      const struct bits check = bits_of (field);
      for (unsigned i = first; i < end; i++)
        if (check.at[i - first] != bits.at[i])
          return false;
      runs->at[runs->count++] = (struct bit_run){ first, end - first, field };
    }
  return true;
}

/* Balanced, so that the delay grows with the logarithm of the count.  */
static struct value *
join_some (const struct bit_run *first, unsigned count)
{
  if (count == 1)
    return with_constant (OP_SHL, wrap (first->value, first->len, false), first->first);

  struct value *low = join_some (first, count / 2);
  return binary (OP_OR, low, join_some (first + count / 2, count - count / 2));
}

struct value *
join_runs (const struct runs *runs)
{
  return with_constant (OP_OR, join_some (runs->at, runs->count), (int64_t)runs->ones);
}

bool
is_copy (const struct value *v)
{
  if (!v->bits || !has (v->op, OP_PURE) || v->op == OP_SELECT)
    return false;
  for (unsigned i = 0; i < 64; i++)
    if (v->bits[i] / 64 == v->id)
      return false;
  return true;
}

bool *
find_outermost_copies (value_list all)
{
  bool *is_outermost = NEW_ARRAY (bool, all.count);

  EACH (user, all)
    for (unsigned i = 0; i < MAX_INPUTS && !(i == 0 && is_copy (*user)); i++)
      if ((*user)->in[i])
        is_outermost[(*user)->in[i]->slot] = true;
  return is_outermost;
}
