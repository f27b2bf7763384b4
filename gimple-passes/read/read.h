/* Copying GIMPLE and declarations into source.h's form.  Nothing here changes GCC's own data.  */

#ifndef H2T_READ_H
#define H2T_READ_H

#include "gimple-passes/read/gcc-common.h"

/* GCC has its own of each of these names.  */
namespace h2t
{
extern "C"
{
#include "gimple-passes/source.h"
}

struct function *read_function (::function *body);
symbol *symbol_for (tree declaration);
void read_layout (tree type, field *layout);
bool is_cpu_state (const_tree type);
const char *name_of (const_tree declaration);
}

#endif
