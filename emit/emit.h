/* From translated helpers to C text.  */

#ifndef H2T_EMIT_H
#define H2T_EMIT_H

#include "gimple-passes/ir/helper.h"

#include <stdio.h>

/* The generated files of one unit, as they grow.  */
struct emitted;

/* How each generated source and header starts.  */
extern const char generated_mark[];

/* A link's emitters come from several units, and take the place of any that those have.  */
struct emitted *start_emitting (const struct unit *unit, bool is_for_link);
void emit_helper (struct emitted *emitted, const struct helper *helper);
void write_source (struct emitted *emitted, FILE *to);
void write_header (struct emitted *emitted, FILE *to);
void write_names (struct emitted *emitted, FILE *to);

#endif
