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
    const TranslationBlock *block;
    const TCGOp *insn_start;
    int ops; /* from that to the end of the last site */
    int foldable, spill_bytes;
} Budget;

static __thread Budget budget;

H2T_SHARED void h2t_reset_budget(void)
{
    budget = (Budget){0};
}

/*
 * Each vCPU thread has its own copy of the temporaries, but frame_temp still points to
 * the first.
 */
H2T_SHARED TCGv_ptr h2t_frame(void)
{
    TCGTemp *temp = tcg_ctx->temps;

    while (temp->kind != TEMP_FIXED || temp->reg != tcg_ctx->frame_temp->reg) {
        temp++;
    }
    return temp_tcgv_ptr(temp);
}

/* For the rest of this block, the register allocator stops short of the frame's end. */
H2T_SHARED intptr_t h2t_frame_scratch(void)
{
    tcg_ctx->frame_end = ROUND_DOWN(
        tcg_ctx->frame_start + (intptr_t)TCG_STATIC_FRAME_SIZE - H2T_MAX_VECTOR_BYTES, 16);
    return tcg_ctx->frame_end;
}

H2T_SHARED void h2t_release_frame_scratch(void)
{
    tcg_ctx->frame_end = tcg_ctx->frame_start + (intptr_t)TCG_STATIC_FRAME_SIZE;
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

/* Adds the ops on the way to *@count. */
static const TCGOp *insn_start_of(const TCGOp *op, int *count)
{
    for (; op && op->opc != INDEX_op_insn_start; ++*count) {
        op = QTAILQ_PREV(op, link);
    }
    return op;
}

H2T_SHARED bool h2t_charge_budget(const H2TSite *site)
{
    int earlier_ops = 0, ignored = 0;
    const TCGOp *start = insn_start_of(site->last_op, &earlier_ops);
    /* A block that is translated again reuses its addresses, but starts from fewer ops. */
    const bool is_same =
        tcg_ctx->gen_tb == budget.block && start == budget.insn_start && earlier_ops >= budget.ops;
    Budget after = is_same ? budget : (Budget){tcg_ctx->gen_tb, start};

    after.ops = earlier_ops + site->estimate.ops;
    after.foldable += site->estimate.foldable;
    after.spill_bytes += spill_bytes(site);
    if (after.ops > MAX_INSN_OPS || after.spill_bytes > MAX_INSN_SPILL_BYTES) {
        return false;
    }
    /* Later in a block, QEMU starts again with fewer instructions when the temporaries run out. */
    if (tcg_ctx->nb_temps + after.foldable > TCG_MAX_TEMPS - SPARE_TEMPS &&
        !(start && insn_start_of(QTAILQ_PREV(start, link), &ignored))) {
        return false;
    }
    budget = after;
    return true;
}
