/* From translated helpers to C text.  */

#ifndef H2T_EMIT_H
#define H2T_EMIT_H

#include "gimple-passes/helper.h"

#include <stdio.h>

/* The generated files of one unit, as they grow.  */
struct emitted;

struct emitted *start_emitting (const struct unit *unit);
/* Adds HELPER's emitter, or refuses and adds nothing.  */
void emit_helper (struct emitted *emitted, const struct helper *helper);
void write_source (struct emitted *emitted, FILE *to);
void write_header (struct emitted *emitted, FILE *to);
void write_names (struct emitted *emitted, FILE *to);

#endif
