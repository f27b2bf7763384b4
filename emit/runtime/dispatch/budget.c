/*
 * QEMU aborts if one guest instruction overflows a block's temporaries, spill
 * frame or code size, and the last two show only after we have returned.  So
 * all the sites of an instruction share a budget well inside each limit.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

enum {
    H2T_MAX_INSN_OPS = 2000,        /* under 64 KiB of host code at 30 bytes each */
    H2T_MAX_INSN_SPILL_BYTES = 640, /* of 1 KiB */
    H2T_SPARE_TEMPS = 96, /* for the rest of the instruction, and the optimiser's constants */
    H2T_UNSPILLED_VECTORS = 10,
    H2T_UNSPILLED_INTEGERS = 6,
};

typedef struct H2TBudget {
    const TranslationBlock *block;
    const TCGOp *insn_start;
    int ops; /* from that to the end of the last site */
    int foldable, h2t_spill_bytes;
} H2TBudget;

static __thread H2TBudget h2t_budget;

H2T_SHARED void h2t_reset_budget(void)
{
    h2t_budget = (H2TBudget){0};
}

static int h2t_spill_bytes(const H2TSite *site)
{
    int vectors = 0, integers = 0;

    for (int i = 0; i < site->own_count; i++) {
        *(site->own[i]->type >= TCG_TYPE_V64 ? &vectors : &integers) += 1;
    }
    for (int i = site->first_temp; i < tcg_ctx->nb_temps; i++) {
        integers += tcg_ctx->temps[i].kind == TEMP_TB;
    }
    return (vectors > H2T_UNSPILLED_VECTORS ? vectors * site->vector_bytes : 0) +
           (integers > H2T_UNSPILLED_INTEGERS || site->has_label || site->accesses_guest
                ? integers * 8
                : 0);
}

/* Adds the ops on the way to *@count. */
static const TCGOp *h2t_insn_start_of(const TCGOp *op, int *count)
{
    for (; op && op->opc != INDEX_op_insn_start; ++*count) {
        op = QTAILQ_PREV(op, link);
    }
    return op;
}

H2T_SHARED bool h2t_charge_budget(const H2TSite *site)
{
    int earlier_ops = 0, ignored = 0;
    const TCGOp *start = h2t_insn_start_of(site->last_op, &earlier_ops);
    /* A block that is translated again reuses its addresses, but starts from fewer ops. */
    const bool is_same = tcg_ctx->gen_tb == h2t_budget.block && start == h2t_budget.insn_start &&
                         earlier_ops >= h2t_budget.ops;
    H2TBudget after = is_same ? h2t_budget : (H2TBudget){tcg_ctx->gen_tb, start};

    after.ops = earlier_ops + site->estimate.ops;
    after.foldable += site->estimate.foldable;
    after.h2t_spill_bytes += h2t_spill_bytes(site);
    if (after.ops > H2T_MAX_INSN_OPS || after.h2t_spill_bytes > H2T_MAX_INSN_SPILL_BYTES) {
        return false;
    }
    /* Later in a block, QEMU starts again with fewer instructions when the temporaries run out. */
    if (tcg_ctx->nb_temps + after.foldable > TCG_MAX_TEMPS - H2T_SPARE_TEMPS &&
        !(start && h2t_insn_start_of(QTAILQ_PREV(start, link), &ignored))) {
        return false;
    }
    h2t_budget = after;
    return true;
}
