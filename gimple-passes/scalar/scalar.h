/* The passes that improve code on numbers.  Each file says what its pass needs and gives.  */

#ifndef H2T_SCALAR_H
#define H2T_SCALAR_H

#include "gimple-passes/ir/helper.h"

void find_counts (struct body *body);
void pack_lanes (struct body *body);
void rebuild_fields (struct body *body);
void drop_undemanded (struct body *body);
void fold_loads (struct body *body);
void choose_branches (struct body *body);

#endif
