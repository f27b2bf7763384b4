/* The verifier.  A body that breaks an invariant is a bug of ours; it refuses that one helper.  */

#ifndef H2T_VERIFY_H
#define H2T_VERIFY_H

#include "gimple-passes/ir/helper.h"

/* Checks BODY as the pass PASS has left it.  */
void verify_body (const struct body *body, enum stage stage, const char *pass);

/* The parts of that.  Each gives what is wrong, or NULL.  */
const char *check_value (const struct value *v, enum stage stage);
const char *check_steps (const struct body *body, enum stage stage);

#endif
