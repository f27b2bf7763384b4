/* The generated files in helper-to-tcg's form, for a target that calls the emitters itself.  */

#ifndef H2T_TARGET_H
#define H2T_TARGET_H

#include "emit/emit.h"

void write_target_source (struct emitted *emitted, FILE *to);
/* The source includes this.  */
void write_target_runtime (struct emitted *emitted, FILE *to);
void write_target_header (struct emitted *emitted, FILE *to);

#endif
