/* Shared by the parts of the dispatcher. */
#ifndef H2T_DISPATCH_H
#define H2T_DISPATCH_H

#include "dispatch/block.h"
#include "vector/vector.h"

typedef struct H2TSettings {
    bool off, eager, force, log;
    bool prefers_observing, assumes_steady; /* even under force, for tests */
    GPtrArray *only, *skip, *forced;
    const char *profile;
} H2TSettings;

extern H2TSettings h2t_settings;
/* Told of each site that has an emitter. */
extern void (*h2t_observer)(const H2TSite *site);

/* dispatch.c */
void h2t_start_dispatcher(void);
/* Starts a site that may use either of @entry's emitters. */
void h2t_start_entry(H2TEntry *entry, const TCGHelperInfo *info, TCGTemp *const *temps);
/*
 * Expands the site that has been started, and says whether that is all.  If not, the caller
 * makes the helper's call and then ends the site.
 */
bool h2t_dispatch(int count);
void h2t_end_site(void);

/* entries.c */
enum { H2T_PROBE_ENTRY = 0 }; /* no helper's */
extern H2TEntry *h2t_entries;
H2TEntry *h2t_find_entry(void *helper);

/*
 * A ticket has, from its low bits up: the call's weight, a counter's slot, whether the call is on a
 * side exit, the site's place, and its entry's number.
 */
enum {
    H2T_TICKET_SLOT = 16,
    H2T_SLOTS = 1 << 16,
    H2T_TICKET_EXIT = H2T_TICKET_SLOT + 16,
    H2T_TICKET_PLACE,
    H2T_MAX_PLACES = 1 << 10,
    H2T_TICKET_HELPER = H2T_TICKET_PLACE + 10
};

static inline int h2t_weight_of(uint64_t ticket)
{
    return (int)(ticket % (1 << H2T_TICKET_SLOT));
}

/* hot.c */
typedef enum H2TSnapshots {
    H2T_NO_SNAPSHOT,
    H2T_FIRST_SNAPSHOT,
    H2T_LATER_SNAPSHOT,
    H2T_TOO_MANY_SNAPSHOTS
} H2TSnapshots;
/* The weight of the calls from one sample to the next, on average. */
enum { H2T_SAMPLE_WEIGHT = 1 << 16 };
void h2t_take_sample(uint64_t ticket, const void *return_address, const uint64_t *arguments);
bool h2t_can_wait(const H2TSite *site, int count);
/* Whether the block is being translated again because it is hot. */
bool h2t_is_promoted(void);
void h2t_end_promotion(void);
void h2t_count_site(H2TSite *site, bool is_exit);
H2TSnapshots h2t_find_snapshot(const H2TSite *site, int64_t *snapshot);
/* Counts the side exits of a site that observes. */
void h2t_watch_guard(H2TSite *site);

/* A target that calls the emitters itself has neither of the next two files. */
/* throw-away.c */
bool h2t_can_throw_away(void) __attribute__((weak));
/* The block that @code is in, which this thread is running. */
void h2t_throw_away_soon(const void *code) __attribute__((weak));

/* counted-calls.c */
bool h2t_counts_calls(void) __attribute__((weak));
/* Whether the next op runs only after a call nearby that is counted with at least @weight. */
bool h2t_follows_counted_call(int weight) __attribute__((weak));
TCGHelperInfo *h2t_counted_info(const H2TSite *site, int count);

/* settings.c */
void h2t_read_settings(void);
bool h2t_is_selected(const char *name);
bool h2t_is_forced(const H2TSite *site);

/* profile.c.  @site is NULL for a helper with no emitter. */
void h2t_start_profile(const char *path);
void h2t_gen_call_start(const TCGHelperInfo *info, const H2TSite *site);
void h2t_gen_call_end(const TCGHelperInfo *info);

/* arguments.c */
H2TOutcome h2t_bind_arguments(H2TSite *site, int count);
bool h2t_find_env_offset(const TCGTemp *pointer, int64_t *offset);
const TCGOp *h2t_definition(const TCGTemp *temp);

/* cost.c */
H2TEstimate h2t_estimate(const H2TSite *site);
int h2t_inline_cost(const H2TSite *site);
int h2t_call_cost(const H2TSite *site);
bool h2t_is_faster(const H2TSite *site);
/* trial.c */
bool h2t_is_faster_optimised(H2TSite *site, int count);
/* budget.c */
void h2t_reset_budget(void);
bool h2t_charge_budget(const H2TSite *site);

#endif
