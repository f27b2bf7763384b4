/* What object.cc does with GCC's own data.  The rest of it is declared in driver.h.  */

#ifndef H2T_OBJECT_H
#define H2T_OBJECT_H

#include "gimple-passes/read/gcc-common.h"

namespace h2t
{
/* Gives VARIABLE a name for the rest of the link, and returns that.  */
const char *add_alias (tree variable);
}

#endif
