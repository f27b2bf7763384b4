/* The vectoriser.  */

#ifndef H2T_VECTOR_H
#define H2T_VECTOR_H

#include "gimple-passes/ir/helper.h"

void vectorise_kept_loops (struct body *body);
void form_columns (struct body *body);
/* TCG calls its own vector helpers only for an op that the host lacks.  This says whether BODY has
   one that the runtime can build from others.  */
bool uses_expanded_vector_op (const struct body *body);

#endif
