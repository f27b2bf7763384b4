/* Rebuilding a graph from its leaves up.  */

#include "gimple-passes/ir/rewrite.h"

static void
rewrite_roots (value_list roots, value_list all, rewriter *rule, void *data)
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
      made = made ? made : changed ? build (model) : *old;
      made->mark = made->mark == UNMARKED ? (*old)->mark : made->mark;
      rebuilt[old - all.items] = made;
    }
  EACH (root, roots)
    *root = rebuilt[(*root)->slot];
}

void
rewrite (sequence regions, value_list all, rewriter *rule, void *data)
{
  const value_list roots = roots_of (regions);

  rewrite_roots (roots, all, rule, data);
  replace_roots (regions, roots);
}

struct value *
rewrite_one (struct value *v, rewriter *rule, void *data)
{
  const value_list roots = { &v, 1 };

  rewrite_roots (roots, collect (roots), rule, data);
  return v;
}
