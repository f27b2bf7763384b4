/* Translating one helper.  */

#ifndef H2T_PIPELINE_H
#define H2T_PIPELINE_H

#include "gimple-passes/ir/helper.h"

/* Passes are numbered in the order that they run, and a set has a bit for each.  */
unsigned pass_count (void);
const char *pass_name (unsigned pass);
/* False if there would be no emitter without it.  */
bool is_optional_pass (unsigned pass);

struct pass_options
{
  unsigned disabled, dumped;
};

/* Runs them all, or refuses.  */
void translate (struct helper *helper, struct pass_options options);

#endif
