/* The call site being expanded, shared by the parts of the runtime. */
#ifndef H2T_SITE_H
#define H2T_SITE_H

#include "qemu/ops.h"
#include "site/emitters.h"

enum { H2T_MAX_ARGS = 7, H2T_MAX_TEMPS = 160, H2T_MAX_STORED = 48, H2T_MAX_OBSERVATIONS = 128 };

/* What the ops of a site come to. */
typedef struct H2TEstimate {
    int ops, foldable, selects, scalar_cost, vector_cost;
    int delay; /* in cycles, along the longest chain of ops */
} H2TEstimate;

/* What an emitter took as a constant operand, or wanted to. */
typedef struct H2TStored {
    intptr_t offset;
    int bytes;
    int64_t number;
} H2TStored;

enum { H2T_MAX_WINDOWS = 4, H2T_MAX_DEFERRED = 8 };

/* Guest memory that a site reaches through a host pointer. */
typedef struct H2TWindow {
    TCGv_i64 host; /* NULL if the site makes no such probe */
    TCGv_i64 address, mmu_index;
    int uses;
    intptr_t from, to; /* the bytes that it needs, from the address */
    TCGOp *place;      /* the probe goes after this op, once those are known */
    TCGLabel *miss;
} H2TWindow;

/* A helper's emitters.  It has one or both. */
typedef struct H2TEntry {
    void (*helper)(void);
    const H2TEmitter *plain, *observing, *first;
    TCGHelperInfo *counted_info;
} H2TEntry;

typedef struct H2TSite {
    H2TEntry *entry; /* NULL if a front end named the emitter */
    const H2TEmitter *emitter;
    const TCGHelperInfo *info;
    TCGTemp *const *temps; /* the result, then the arguments */
    H2TArg args[1 + H2T_MAX_ARGS];
    H2TOutcome outcome;
    H2TEstimate estimate;
    int earlier_op_count; /* as QEMU counts them, to end a block */
    int place;            /* among the block's sites */
    bool is_counted;      /* its call goes through a stub, */
    uint64_t ticket;      /* which gets this */
    bool is_steady;       /* its state is taken to change hardly at all */
    bool is_emitting;
    bool defers_stores;     /* of vectors, since it loads what it would have stored by then */
    bool is_demanded;       /* the front end called the emitter itself */
    void *context;          /* and gave it this */
    const char *standalone; /* the name of an emitter that runs without the dispatcher */

    /* From here on, each run of the emitter starts afresh. */
    TCGOp *last_op; /* before the site */
    int first_temp;
    int own_count;
    TCGLabel *cold, *after_cold;
    int cold_percent;
    bool has_label, has_synced_globals;

    H2TStored stored_constant;
    uint64_t needed[H2T_MAX_OBSERVATIONS / 64]; /* the observations that its guard checks */
    TCGOp *guard_place; /* the guard takes the place of this op, once those are known */

    bool reads_globals, writes_globals, has_effects, has_written_state, accesses_guest;
    H2TWindow windows[H2T_MAX_WINDOWS];
    int stored_count, deferred_count;

    TCGType vector_type;
    int vector_bytes, vector_length; /* of a host vector, and of the operands */
    int64_t vector_work;             /* the C helper's ops for what is done on vectors */
    int64_t other_work;              /* and for its other loops and its probes */
    TCGv_vec total;                  /* what the current loop has accumulated, */
    unsigned total_vece;             /* in lanes of this size */
    TCGv_i64 bits;                   /* a word of a mask that it has yet to store */

    /* These come last: only their counts are reset. */
    TCGTemp *own[H2T_MAX_TEMPS];
    int64_t snapshot[H2T_MAX_OBSERVATIONS];
    struct {
        intptr_t from, to;
    } stored[H2T_MAX_STORED];
    struct {
        TCGv_vec lanes;
        intptr_t offset;
    } deferred[H2T_MAX_DEFERRED];
} H2TSite;

extern __thread H2TSite h2t_site;

const char *h2t_outcome_text(H2TOutcome outcome);
void h2t_start_site(const H2TEmitter *emitter, const TCGHelperInfo *info, TCGTemp *const *temps);
void h2t_emit_site(H2TSite *site, void (*emit)(void *site));
void h2t_learn_from_exits(const H2TSite *site);
void h2t_free_temps(H2TSite *site);
void h2t_undo_site(H2TSite *site);
void h2t_keep_temps_across_labels(void);

static inline TCGType h2t_type_of_letter(char letter)
{
    return letter == 'q'                                     ? TCG_TYPE_I128
           : letter == 'w' || letter == 's' || letter == 'u' ? TCG_TYPE_I32
                                                             : TCG_TYPE_I64;
}

static inline TCGOp *h2t_first_op(const H2TSite *site)
{
    return site->last_op ? QTAILQ_NEXT(site->last_op, link) : QTAILQ_FIRST(&tcg_ctx->ops);
}

/* Whether the helper's call can stand in for the site. */
static inline bool h2t_has_call(const H2TSite *site)
{
    return site->emitter && site->emitter->helper;
}

#endif
