/* The limits of limits.def, as the constants MAX_NAME.  */

#ifndef H2T_LIMITS_H
#define H2T_LIMITS_H

enum
{
#define DEF_LIMIT(NAME, NUMBER, WHAT) MAX_##NAME = (NUMBER),
#include "gimple-passes/base/limits.def"
#undef DEF_LIMIT
};

enum limit
{
#define DEF_LIMIT(NAME, NUMBER, WHAT) LIMIT_##NAME,
#include "gimple-passes/base/limits.def"
#undef DEF_LIMIT
};

#endif
