/*
 * QEMU aborts if one guest instruction overflows a block's temporaries, spill
 * frame or code size, and the last two show only after we have returned.  So
 * all the sites of an instruction share a budget well inside each limit.
 */
#include "qemu/osdep.h"
#include "site.h"

enum {
    MAX_INSN_OPS = 2000,      /* under 64 KiB of host code at 30 bytes each */
    MAX_INSN_SPILL_BYTES = 640, /* of 1 KiB */
    SPARE_TEMPS = 96,         /* for the rest of the instruction, and the optimiser's constants */
    UNSPILLED_VECTORS = 10,
    UNSPILLED_INTEGERS = 6,
};

typedef struct Budget {
    const TCGOp *insn_start;
    int ops, foldable, spill_bytes;
} Budget;

static __thread Budget budget;

H2T_SHARED void h2t_reset_budget(void)
{
    budget = (Budget){ 0 };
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
           (integers > UNSPILLED_INTEGERS || site->has_label || site->accesses_guest ? integers * 8 : 0);
}

H2T_SHARED bool h2t_charge_budget(const H2TSite *site)
{
    const TCGOp *start = site->last_op;

    while (start && start->opc != INDEX_op_insn_start) {
        start = QTAILQ_PREV(start, link);
    }

    Budget after = start == budget.insn_start ? budget : (Budget){ .insn_start = start };

    after.ops += site->estimate.ops;
    after.foldable += site->estimate.foldable;
    after.spill_bytes += spill_bytes(site);
    if (after.ops > MAX_INSN_OPS || after.spill_bytes > MAX_INSN_SPILL_BYTES) {
        return false;
    }
    /* A site that adds no temporary and no constant is no worse than the call. */
    if ((tcg_ctx->nb_temps > site->first_temp || site->estimate.foldable) && tcg_ctx->nb_temps + after.foldable > TCG_MAX_TEMPS - SPARE_TEMPS) {
        return false;
    }
    budget = after;
    return true;
}
