/* The call site being expanded, shared by the parts of the runtime. */
#ifndef H2T_SITE_H
#define H2T_SITE_H

#include "helper2tcg.h"
#include "tcg/tcg-temp-internal.h"

/* Every object with emitters carries the runtime, and the linker keeps the first copy of each. */
#define H2T_SHARED __attribute__((weak))

enum { H2T_MAX_ARGS = 7, H2T_MAX_TEMPS = 160, H2T_MAX_STORED = 48 };

typedef struct H2TSettings {
    bool off, force, log;
    GPtrArray *only, *skip;
} H2TSettings;

/* What the ops of a site come to. */
typedef struct H2TEstimate {
    int ops, foldable, scalar_cost, vector_cost;
    bool is_slow_in_c;
    int delay; /* in cycles, along the longest chain of ops */
} H2TEstimate;

/* What an emitter took as a constant operand, or wanted to. */
typedef struct H2TStored {
    intptr_t offset;
    int bytes;
    int64_t number;
} H2TStored;

typedef struct H2TSite {
    const H2TEmitter *emitter;
    const TCGHelperInfo *info;
    TCGTemp *const *temps; /* the result, then the arguments */
    H2TArg args[1 + H2T_MAX_ARGS];
    H2TOutcome outcome;
    H2TEstimate estimate;
    int earlier_op_count; /* as QEMU counts them, to end a block */
    bool is_emitting;
    bool is_demanded;       /* the front end called the emitter itself */
    void *context;          /* and gave it this */
    const char *standalone; /* the name of an emitter that runs without the dispatcher */

    /* From here on, each run of the emitter starts afresh. */
    TCGOp *last_op; /* before the site */
    int first_temp;
    int own_count;
    TCGLabel *cold, *after_cold;
    int cold_percent;
    bool has_label;

    H2TStored stored_constant;

    bool reads_globals, writes_globals, has_effects, accesses_guest;
    int stored_count;

    TCGType vector_type;
    int vector_bytes, vector_length; /* of a host vector, and of the operands */
    int64_t vector_work;             /* the C helper's ops for what is done on vectors */

    /* These come last: only their counts are reset. */
    TCGTemp *own[H2T_MAX_TEMPS];
    struct {
        intptr_t from, to;
    } stored[H2T_MAX_STORED];
} H2TSite;

extern __thread H2TSite h2t_site;
extern H2TSettings h2t_settings;
extern H2TUnit *h2t_units;
/* Told of each site that has an emitter. */
extern void (*h2t_observer)(const H2TSite *site);

/* dispatch.c */
const char *h2t_outcome_text(H2TOutcome outcome);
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
bool h2t_defines(const TCGOp *op, const TCGTemp *temp);

/* registers.c */
/* Notes a read.  Returns the size of the global that it reaches, or 0 for memory. */
int h2t_note_lanes(intptr_t offset, intptr_t size);
/* A load that is wider than a recent store to its bytes waits until that store has finished. */
int h2t_widest_load(intptr_t offset, intptr_t size);
/* Fills a vector with copies of the @size bytes at @offset, or with zeros if @size is 0. */
void h2t_gen_repeat(TCGv_vec to, intptr_t offset, int size);

/* site.c */
void h2t_start_site(const H2TEmitter *emitter, const TCGHelperInfo *info, TCGTemp *const *temps);
void h2t_emit_site(H2TSite *site, void (*emit)(void *site));
void h2t_free_temps(H2TSite *site);
void h2t_undo_site(H2TSite *site);
void h2t_keep_temps_across_labels(void);

/* globals.c */
/*
 * The one global that overlaps the bytes; NULL if none does.  Sets *@is_split if they are
 * not all inside it.
 */
TCGTemp *h2t_find_global(intptr_t offset, intptr_t size, bool *is_split);
void h2t_note_read(intptr_t offset, intptr_t size, const TCGTemp *global);
void h2t_note_write(intptr_t offset, intptr_t size, const TCGTemp *global);
/* These say whether an op may access the bytes directly, and decline the site if not. */
bool h2t_may_read_memory(intptr_t offset, intptr_t size);
bool h2t_may_write_memory(intptr_t offset, intptr_t size);
bool h2t_touches_global(intptr_t offset, intptr_t size);
void h2t_note_named_globals(H2TSite *site);
H2TOutcome h2t_check_flags(const H2TSite *site);

/* cost.c */
H2TEstimate h2t_estimate(const H2TSite *site);
bool h2t_is_faster(const H2TSite *site);
/* trial.c */
bool h2t_is_faster_optimised(H2TSite *site, int count);
/* budget.c */
void h2t_reset_budget(void);
TCGv_ptr h2t_frame(void);
/* The offset in the block's spill frame of one host vector's room. */
intptr_t h2t_frame_scratch(void);
void h2t_release_frame_scratch(void);
bool h2t_charge_budget(const H2TSite *site);

/* horizontal.c: each byte of @mask is 0 or all ones. */
void h2t_gen_blend(TCGv_vec r, TCGv_vec mask, TCGv_vec if_set, TCGv_vec if_clear);

/* vector.c */
bool h2t_host_has(TCGOpcode opcode, unsigned vece);

static inline TCGType h2t_type_of_letter(char letter)
{
    return letter == 'q'                                     ? TCG_TYPE_I128
           : letter == 'w' || letter == 's' || letter == 'u' ? TCG_TYPE_I32
                                                             : TCG_TYPE_I64;
}

static inline TCGTemp *h2t_new_scratch(TCGType type)
{
    return type == TCG_TYPE_I64 ? tcgv_i64_temp(tcg_temp_ebb_new_i64())
                                : tcgv_i32_temp(tcg_temp_ebb_new_i32());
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

static inline const TCGHelperInfo *h2t_info_of(const TCGOp *call)
{
    return (const TCGHelperInfo *)call->args[TCGOP_CALLO(call) + TCGOP_CALLI(call) + 1];
}

static inline int h2t_input_count(const TCGOp *op)
{
    return op->opc == INDEX_op_call ? TCGOP_CALLI(op) : tcg_op_defs[op->opc].nb_iargs;
}

static inline int h2t_output_count(const TCGOp *op)
{
    return op->opc == INDEX_op_call ? TCGOP_CALLO(op) : tcg_op_defs[op->opc].nb_oargs;
}

#endif
