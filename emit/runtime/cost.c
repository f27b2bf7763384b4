/* Estimate, from the ops alone, whether a site runs faster inline.  doc/performance.md has the calibration. */
#include "qemu/osdep.h"
#include "site.h"

/* In simple host instructions. */
enum { CALL_COST = 12, GLOBALS_SYNC_COST = 4, COLD_PATH_COST = 8, LIKELY_COLD_PERCENT = 25 };

/* By the start of an opcode's name, which changes less between QEMU's versions than its number. */
static int cost_by_name(const char *name)
{
    static const struct { const char *prefix; int cost; } costs[] = {
        { "mov_", 0 }, { "discard", 0 }, { "call", 2 * CALL_COST }, { "div", 12 }, { "rem", 12 }, { "set_label", 4 }, { "brcond", 2 },
        { "movcond", 2 }, { "setcond", 2 }, { "negsetcond", 2 }, { "extract2", 2 }, { "mulu2", 2 }, { "muls2", 2 }, { "clz", 2 },
        { "cmpsel", 2 }, { "bitsel", 3 },
    };

    for (size_t i = 0; i < ARRAY_SIZE(costs); i++) {
        if (g_str_has_prefix(name, costs[i].prefix)) {
            return costs[i].cost;
        }
    }
    return !g_str_equal(name, "mov");
}

static int cost_of_opcode(TCGOpcode opcode)
{
    static __thread uint8_t known[NB_OPS];

    if (!known[opcode]) {
        known[opcode] = 1 + cost_by_name(tcg_op_defs[opcode].name);
    }
    return known[opcode] - 1;
}

static bool is_known_value(const TCGTempSet *folded, TCGArg arg)
{
    return arg_temp(arg)->kind == TEMP_CONST || test_bit(temp_idx(arg_temp(arg)), folded->l);
}

/* TCG's optimiser will fold the ops that see only constant arguments. */
H2T_SHARED H2TEstimate h2t_estimate(const H2TSite *site)
{
    H2TEstimate estimate = { 0 };
    TCGTempSet folded = { { 0 } };

    for (const TCGOp *op = h2t_first_op(site); op; op = QTAILQ_NEXT(op, link)) {
        const TCGOpDef *def = &tcg_op_defs[op->opc];
        const int outputs = h2t_output_count(op);
        bool folds = def->nb_iargs && outputs && !(def->flags & (TCG_OPF_SIDE_EFFECTS | TCG_OPF_VECTOR));

        for (int i = 0; folds && i < def->nb_iargs; i++) {
            folds = is_known_value(&folded, op->args[outputs + i]);
        }
        for (int i = 0; i < outputs; i++) {
            (folds ? set_bit : clear_bit)((long)temp_idx(arg_temp(op->args[i])), folded.l);
        }
        estimate.ops++;
        estimate.foldable += folds;
        if (!folds) {
            *(def->flags & TCG_OPF_VECTOR ? &estimate.vector_cost : &estimate.scalar_cost) += cost_of_opcode(op->opc);
        }
    }
    return estimate;
}

H2T_SHARED bool h2t_is_faster(const H2TSite *site, const H2TEstimate *estimate)
{
    const unsigned flags = site->info->flags;
    const int syncs = flags & TCG_CALL_NO_READ_GLOBALS ? 0 : flags & TCG_CALL_NO_WRITE_GLOBALS ? 1 : 2;
    const int64_t saved = CALL_COST + syncs * GLOBALS_SYNC_COST + site->vector_work / 2;

    if (site->cold_percent >= LIKELY_COLD_PERCENT) {
        return false;
    }
    return estimate->scalar_cost / 2 + estimate->vector_cost + (site->cold ? COLD_PATH_COST : 0) <= saved;
}
