/*
 * QEMU aborts if one guest instruction overflows a block's temporaries, spill
 * frame or code size, and the last two show only after we have returned.  So
 * all the sites of an instruction share a budget well inside each limit.
 */
#include "qemu/osdep.h"
#include "site.h"

enum {
    MAX_INSN_OPS = 2000,        /* under 64 KiB of host code at 30 bytes each */
    MAX_INSN_SPILL_BYTES = 640, /* of 1 KiB */
    SPARE_TEMPS = 96,           /* for the rest of the instruction, and the optimiser's constants */
    UNSPILLED_VECTORS = 10,
    UNSPILLED_INTEGERS = 6,
};

typedef struct Budget {
    const TCGOp *insn_start;
    int ops, foldable, spill_bytes;
} Budget;

static __thread Budget budget;
static __thread bool has_scratch;
static __thread intptr_t scratch_offset;

H2T_SHARED void h2t_reset_budget(void)
{
    budget = (Budget){0};
    has_scratch = false;
}

/* The register allocator hands out the frame from this offset on, and has not started yet. */
H2T_SHARED intptr_t h2t_frame_scratch(void)
{
    if (!has_scratch) {
        has_scratch = true;
        scratch_offset = ROUND_UP(tcg_ctx->current_frame_offset, 16);
        tcg_ctx->current_frame_offset = scratch_offset + H2T_MAX_VECTOR_BYTES;
    }
    return scratch_offset;
}

static int spill_bytes(const H2TSite *site)
{
    int vectors = 0, integers = 0;

    for (int i = 0; i < site->own_count; i++) {
        *(site->own[i]->type >= TCG_TYPE_V64 ? &vectors : &integers) += 1;
    }
    for (int i = site->first_temp; i < tcg_ctx->nb_temps; i++) {
        integers += tcg_ctx->temps[i].kind == TEMP_TB;
    }
    return (vectors > UNSPILLED_VECTORS ? vectors * site->vector_bytes : 0) +
           (integers > UNSPILLED_INTEGERS || site->has_label || site->accesses_guest ? integers * 8
                                                                                     : 0);
}

static const TCGOp *insn_start_of(const TCGOp *op)
{
    while (op && op->opc != INDEX_op_insn_start) {
        op = QTAILQ_PREV(op, link);
    }
    return op;
}

H2T_SHARED bool h2t_charge_budget(const H2TSite *site)
{
    const TCGOp *start = insn_start_of(site->last_op);
    Budget after = start == budget.insn_start ? budget : (Budget){.insn_start = start};

    after.ops += site->estimate.ops;
    after.foldable += site->estimate.foldable;
    after.spill_bytes += spill_bytes(site);
    if (after.ops > MAX_INSN_OPS || after.spill_bytes > MAX_INSN_SPILL_BYTES) {
        return false;
    }
    /* Later in a block, QEMU starts again with fewer instructions when the temporaries run out. */
    if (tcg_ctx->nb_temps + after.foldable > TCG_MAX_TEMPS - SPARE_TEMPS &&
        !(start && insn_start_of(QTAILQ_PREV(start, link)))) {
        return false;
    }
    budget = after;
    return true;
}
