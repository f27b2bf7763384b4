/* The passes from numbers to TCG's ops, in order.  Each file says what its pass needs and gives. */

#ifndef H2T_LOWER_H
#define H2T_LOWER_H

#include "gimple-passes/ir/helper.h"

void name_sizes (struct body *body);
void add_guard (struct body *body);
void choose_widths (struct body *body);
void choose_wide_types (struct body *body);
void lower (struct body *body);
void recompute_after_labels (struct body *body);
void schedule (struct body *body);
void share_temps (struct body *body);
void assign_separate_temps (struct body *body);
void name_shared_values (struct body *body);
void name_all_values (struct body *body);

/* merge.c: runs last, on all the versions together.  */
void merge_versions (struct helper *helper, struct version *version);

#endif
