/* A body as text, for -fplugin-arg-helper2tcg-dump.  */

#ifndef H2T_DUMP_H
#define H2T_DUMP_H

#include "gimple-passes/ir/helper.h"

void dump_body (const char *helper, const char *pass, const struct body *body, enum stage stage,
                bool shows_bits);

#endif
