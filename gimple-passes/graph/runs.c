/* A number's bits as a list of fields of other values.  */

#include "gimple-passes/graph/runs.h"

/* A run may end by repeating its last bit.  */
static unsigned
run_end (const struct bits *bits, unsigned first, unsigned width, unsigned *distinct)
{
  unsigned end = first + 1;

  while (end < width && bits->at[end] == bits->at[end - 1] + 1)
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

      /* The names of two values' bits can be consecutive by chance, and a source may have copies of its own.  */
      struct value *field = extract (source, pos, distinct, end - first > distinct);
      const struct bits check = bits_of (field);
      for (unsigned i = first; i < end; i++)
        if (check.at[i - first] != bits.at[i])
          return false;
      runs->at[runs->count++] = (struct bit_run){ first, end - first, field };
    }
  return true;
}

struct value *
join_runs (const struct runs *runs)
{
  struct value *joined = constant ((int64_t) runs->ones);

  for (const struct bit_run *run = runs->at; run < runs->at + runs->count; run++)
    joined = binary (OP_OR, joined, with_constant (OP_SHL, wrap (run->value, run->len, false), run->first));
  return joined;
}
