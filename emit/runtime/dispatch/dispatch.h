/* Shared by the parts of the dispatcher. */
#ifndef H2T_DISPATCH_H
#define H2T_DISPATCH_H

#include "dispatch/block.h"
#include "vector/vector.h"

typedef struct H2TSettings {
    bool off, force, log;
    GPtrArray *only, *skip;
} H2TSettings;

extern H2TSettings h2t_settings;
/* Told of each site that has an emitter. */
extern void (*h2t_observer)(const H2TSite *site);

/* dispatch.c */
const H2TEmitter *h2t_find_emitter(void *helper);
/*
 * Expands the site that has been started, and says whether that is all.  If not, the caller
 * makes the helper's call and then ends the site.
 */
bool h2t_dispatch(int count);
void h2t_end_site(void);

/* settings.c */
void h2t_read_settings(void);
bool h2t_is_selected(const char *name);

/* arguments.c */
H2TOutcome h2t_bind_arguments(H2TSite *site, int count);
const TCGOp *h2t_definition(const TCGTemp *temp);

/* cost.c */
H2TEstimate h2t_estimate(const H2TSite *site);
bool h2t_is_faster(const H2TSite *site);
/* trial.c */
bool h2t_is_faster_optimised(H2TSite *site, int count);
/* budget.c */
void h2t_reset_budget(void);
bool h2t_charge_budget(const H2TSite *site);

#endif
