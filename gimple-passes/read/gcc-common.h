/* GCC's headers in the order that they need, and the differences between its versions.  */

#ifndef H2T_GCC_COMMON_H
#define H2T_GCC_COMMON_H

#include <gcc-plugin.h>

#include <tree.h>

#include <basic-block.h>
#include <context.h>
#include <diagnostic.h>
#include <file-prefix-map.h>
#include <function.h>
#include <stringpool.h>
#include <tree-pass.h>

#include <attribs.h>
#include <fold-const.h>
#include <gimple.h>

#include <cgraph.h>
#include <dumpfile.h>
#include <gimple-iterator.h>
#include <internal-fn.h>
#include <ssa.h>
#include <tree-cfg.h>
#include <tree-dfa.h>

/* Only GCC 12 and later zero locals through an internal function.  */
inline bool
is_deferred_init (const gcall *call)
{
  return strcmp (internal_fn_name (gimple_call_internal_fn (call)), "DEFERRED_INIT") == 0;
}

#endif
