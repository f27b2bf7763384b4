/* Rebuilding a graph from its leaves up.  */

#ifndef H2T_REWRITE_H
#define H2T_REWRITE_H

#include "gimple-passes/graph/value.h"

/* MODEL is OLD with its inputs rewritten.  NULL asks for just that.  */
typedef struct value *rewriter (const struct value *old, const struct value *model, void *data);

/* Replaces each of ROOTS, given ALL = collect (ROOTS).  RULE must not call collect.  */
void rewrite (value_list roots, value_list all, rewriter *rule, void *data);
struct value *rewrite_one (struct value *v, rewriter *rule, void *data);

#endif
