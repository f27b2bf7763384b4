/* Rebuilding a graph from its leaves up.  */

#include "gimple-passes/graph/rewrite.h"

void
rewrite (value_list roots, value_list all, rewriter *rule, void *data)
{
  struct value **rebuilt = NEW_ARRAY (struct value *, all.count);

  EACH (old, all)
    {
      struct value model = **old;
      bool changed = false;
      for (unsigned i = 0; i < MAX_INPUTS; i++)
        if (model.in[i])
          {
            model.in[i] = rebuilt[model.in[i]->slot];
            changed |= model.in[i] != (*old)->in[i];
          }

      struct value *made = rule (*old, &model, data);
      rebuilt[old - all.items] = made ? made : changed ? build (model) : *old;
    }
  EACH (root, roots)
    *root = rebuilt[(*root)->slot];
}

struct value *
rewrite_one (struct value *v, rewriter *rule, void *data)
{
  const value_list roots = { &v, 1 };

  rewrite (roots, collect (roots), rule, data);
  return v;
}
