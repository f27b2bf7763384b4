/* Copying GIMPLE and declarations into source.h's form.  Nothing here changes GCC's own data.  */

#ifndef H2T_READ_H
#define H2T_READ_H

#include "gimple-passes/read/gcc-common.h"

/* GCC has its own of each of these names.  */
namespace h2t
{
extern "C"
{
#include "gimple-passes/source/source.h"
}

extern struct unit unit;

/* function.cc */
struct function *read_function (::function *body);

/* signatures.cc */
tree check_annotation (tree *node, tree name, tree arguments, int flags, bool *is_dropped);
annotations read_annotations (const_tree declaration);
struct function *read_declaration (tree declaration);
const char *type_name (const_tree type);

/* mappings.cc */
extern const ggc_root_tab mapping_roots[];
void note_type_name (tree name, tree type);
void read_mappings (tree table);

/* data.cc */
const char *link_name_of (tree declaration);
symbol *symbol_for (tree declaration);
void read_layout (tree type, field *layout);
bool is_cpu_state (const_tree type);
/* Through such a table of functions, QEMU's common code reaches a target.  */
bool is_table_of_hooks (const_tree type);
/* TABLE is one, and the link knows it as LINK_NAME.  */
void read_hooks (tree table, const char *link_name);
const char *name_of (const_tree declaration);
}

#endif
