/* Rebuilding a graph from its leaves up.  */

#ifndef H2T_REWRITE_H
#define H2T_REWRITE_H

#include "gimple-passes/ir/region.h"

/* MODEL is OLD with its inputs rewritten.  NULL asks for just that.  */
typedef struct value *rewriter (const struct value *old, const struct value *model, void *data);

/* Replaces the values of REGIONS, given ALL = values_in (REGIONS).  RULE must not call collect.  */
void rewrite (sequence regions, value_list all, rewriter *rule, void *data);
struct value *rewrite_one (struct value *v, rewriter *rule, void *data);

#endif
