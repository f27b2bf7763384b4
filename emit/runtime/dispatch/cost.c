/*
 * Estimate, from the ops alone, whether a site runs faster inline.  doc/performance.md
 * has the calibration.
 */
#include "qemu/osdep.h"
#include "dispatch/costs.h"
#include "dispatch/dispatch.h"

/* Costs are in simple host instructions, and delays in cycles. */
enum {
    H2T_CALL_COST = 8,      /* with its return, and the registers that it clobbers */
    H2T_GLOBALS_COST = 4,   /* to store them all, and as much again to load them */
    H2T_ACCESSOR_COST = 24, /* a guest access in C is a further call */
    H2T_LOAD_DELAY = 4,
    H2T_SHORT_LOOP_OPS = 128,
    H2T_VECTOR_CALL_COST = 16,
    H2T_VECTOR_PATH_COST = 60, /* with all that such a helper works out before its loop */
    H2T_SKIPPED_BY_BRANCH = 4, /* the work that C skips, for each select that stands for a branch */
    H2T_MOSTLY_SCALAR = 8,
    H2T_LIKELY_COLD_PERCENT = 10
};

typedef struct H2TOpCost {
    const char *prefix;
    uint8_t cost, delay;
    bool is_load;
} H2TOpCost;

static const H2TOpCost *h2t_cost_of_opcode(TCGOpcode opcode)
{
#define H2T_COST_ROW(NAME, COST, DELAY) {NAME, COST, DELAY},
    static const H2TOpCost costs[] = {H2T_FOR_EACH_COST(H2T_COST_ROW)};
    static __thread H2TOpCost known[NB_OPS];
    const char *name = tcg_op_defs[opcode].name;

    for (const H2TOpCost *row = costs; !known[opcode].prefix; row++) {
        if (g_str_has_prefix(name, row->prefix)) {
            known[opcode] =
                (H2TOpCost){row->prefix, row->cost, row->delay, g_str_has_prefix(name, "ld")};
        }
    }
    return &known[opcode];
}

/* TCG's optimiser will fold the ops that see only constant arguments. */
H2T_SHARED H2TEstimate h2t_estimate(const H2TSite *site)
{
    enum { FOLDED = -1 };
    int16_t ready[TCG_MAX_TEMPS]; /* the cycle when each temporary has its value */
    H2TEstimate estimate = {0};

    memset(ready, 0, tcg_ctx->nb_temps * sizeof(ready[0]));
    for (const TCGOp *op = h2t_first_op(site); op; op = QTAILQ_NEXT(op, link)) {
        const TCGOpDef *def = &tcg_op_defs[op->opc];
        const H2TOpCost *cost = h2t_cost_of_opcode(op->opc);
        const int outputs = h2t_output_count(op);
        const bool is_vector = def->flags & TCG_OPF_VECTOR;
        int start = def->nb_iargs && outputs && !is_vector && !(def->flags & TCG_OPF_SIDE_EFFECTS)
                        ? FOLDED
                        : 0;

        for (int i = 0; i < def->nb_iargs; i++) {
            TCGTemp *input = arg_temp(op->args[outputs + i]);

            start = input->kind == TEMP_CONST ? start : MAX(start, ready[temp_idx(input)]);
        }
        /* A load from env can start early; one from a computed address cannot. */
        start += cost->is_load && start > 0 ? H2T_LOAD_DELAY - cost->delay : 0;
        for (int i = 0; i < outputs; i++) {
            ready[temp_idx(arg_temp(op->args[i]))] =
                (int16_t)(start == FOLDED ? FOLDED : start + cost->delay);
        }
        estimate.ops++;
        if (start == FOLDED) {
            estimate.foldable++;
        } else if (is_vector) {
            estimate.vector_cost += cost->cost;
            estimate.delay = MAX(estimate.delay, start + cost->delay);
        } else {
            estimate.scalar_cost += cost->cost;
            estimate.selects += g_str_equal(cost->prefix, "movcond");
            estimate.delay = MAX(estimate.delay, start + cost->delay);
        }
    }
    return estimate;
}

static bool h2t_is_mostly_vectors(const H2TEstimate *estimate)
{
    return estimate->scalar_cost < H2T_MOSTLY_SCALAR * estimate->vector_cost;
}

/*
 * The emitter's own guess is over all states.  In the one that was observed, the helper does what
 * the inline code does, and works out again all that steered it there.
 */
static int h2t_scalar_work(const H2TSite *site)
{
    const int steering = ctpop64(site->needed[0]) + ctpop64(site->needed[1]);
    const int as_observed =
        h2t_inline_cost(site) + steering - H2T_SKIPPED_BY_BRANCH * site->estimate.selects;

    return MAX(site->emitter->call_ops, site->emitter->observations ? as_observed : 0) +
           (site->accesses_guest ? H2T_ACCESSOR_COST : 0);
}

/*
 * A short C loop runs an op at a time, and the next vector load waits for its
 * stores; GCC does better with a long one.  Nothing waits for a single word.
 */
H2T_SHARED int h2t_call_cost(const H2TSite *site)
{
    const H2TEstimate *estimate = &site->estimate;
    const unsigned flags = site->info->flags;
    const int globals_moves = flags & TCG_CALL_NO_READ_GLOBALS    ? 0
                              : flags & TCG_CALL_NO_WRITE_GLOBALS ? 1
                                                                  : 2;

    if (site->emitter->size == H2T_VECTOR_PATH) {
        const int work = (int)(site->vector_work + site->other_work);

        /* With no loop to run, the helper does what the inline code does. */
        return H2T_VECTOR_PATH_COST + (work ? work : estimate->scalar_cost);
    }
    if (h2t_is_mostly_vectors(estimate)) {
        return (site->vector_work + MIN(site->vector_work, H2T_SHORT_LOOP_OPS)) / 2 +
               (site->vector_length != 8 ? H2T_VECTOR_CALL_COST : 0);
    }
    return H2T_CALL_COST + (int)strlen(site->emitter->signature) +
           globals_moves * H2T_GLOBALS_COST + h2t_scalar_work(site);
}

H2T_SHARED int h2t_inline_cost(const H2TSite *site)
{
    const H2TEstimate *estimate = &site->estimate;

    return estimate->scalar_cost + estimate->vector_cost + estimate->delay / 2;
}

H2T_SHARED bool h2t_is_faster(const H2TSite *site)
{
    return site->cold_percent < H2T_LIKELY_COLD_PERCENT &&
           h2t_inline_cost(site) <= h2t_call_cost(site);
}
