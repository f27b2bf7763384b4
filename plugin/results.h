/* Translating helpers into emitters and lines of the log.  The plugin and the link both do that. */

#ifndef H2T_RESULTS_H
#define H2T_RESULTS_H

#include "emit/emit.h"
#include "gimple-passes/pipeline.h"

typedef LIST (struct helper) helper_list;

/* roots.c */
helper_list choose_helpers (const struct unit *unit);

/* results.c.  Adds HELPER's emitter to EMITTED and its lines to LOG, or else fills *REFUSAL.  The
   caller opens a scope of the arena around this.  */
bool try_helper (struct helper *helper, struct pass_options options, struct emitted *emitted,
                 FILE *log, struct refusal *refusal);

#endif
