/*
 * Estimate, from the ops alone, whether a site runs faster inline.  doc/performance.md
 * has the calibration.
 */
#include "qemu/osdep.h"
#include "dispatch/costs.h"
#include "dispatch/dispatch.h"

/* Costs are in simple host instructions, and delays in cycles. */
enum {
    H2T_LOAD_DELAY = 4,
    H2T_SHORT_LOOP_OPS = 128,
    H2T_VECTOR_CALL_COST = 16,
    H2T_WORDS_OF_VECTOR_COST = 30,
    H2T_MOSTLY_SCALAR = 8,
    H2T_LIKELY_COLD_PERCENT = 10
};

typedef enum H2TTrait { H2T_IS_PLAIN, H2T_IS_SHIFT, H2T_IS_SLOW_IN_C, H2T_IS_LOAD } H2TTrait;

typedef struct H2TOpCost {
    const char *prefix;
    uint8_t cost, delay;
    H2TTrait trait;
} H2TOpCost;

static H2TTrait h2t_trait_of(const char *name)
{
    if (g_str_has_prefix(name, "shl") || g_str_has_prefix(name, "shr") ||
        g_str_has_prefix(name, "sar")) {
        return H2T_IS_SHIFT;
    }
    if (g_str_has_prefix(name, "clz") || g_str_has_prefix(name, "ctpop")) {
        return H2T_IS_SLOW_IN_C;
    }
    return g_str_has_prefix(name, "ld") ? H2T_IS_LOAD : H2T_IS_PLAIN;
}

static const H2TOpCost *h2t_cost_of_opcode(TCGOpcode opcode)
{
#define H2T_COST_ROW(NAME, COST, DELAY) {NAME, COST, DELAY},
    static const H2TOpCost costs[] = {H2T_FOR_EACH_COST(H2T_COST_ROW)};
    static __thread H2TOpCost known[NB_OPS];
    const char *name = tcg_op_defs[opcode].name;

    for (const H2TOpCost *row = costs; !known[opcode].prefix; row++) {
        if (g_str_has_prefix(name, row->prefix)) {
            known[opcode] = (H2TOpCost){row->prefix, row->cost, row->delay, h2t_trait_of(name)};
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
        start += cost->trait == H2T_IS_LOAD && start > 0 ? H2T_LOAD_DELAY - cost->delay : 0;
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
            estimate.is_slow_in_c |=
                cost->trait == H2T_IS_SLOW_IN_C ||
                (cost->trait == H2T_IS_SHIFT && arg_temp(op->args[2])->kind != TEMP_CONST &&
                 ready[temp_idx(arg_temp(op->args[2]))] != FOLDED);
            estimate.delay = MAX(estimate.delay, start + cost->delay);
        }
    }
    return estimate;
}

/*
 * A call hides behind a chain of ops that is longer than its own delay, and
 * GCC's code for the chain is no worse than TCG's; so scalar code wins only if
 * it is short and shallow.  It may be longer where C does worse: a shift by a
 * register needs branches round its count, a bit count is a loop or a library
 * call, and the globals that a helper writes go through memory.
 */
static bool h2t_is_scalar_code_faster(const H2TSite *site)
{
    static const struct {
        int cost, delay;
    } plain[] = {{20, 7}, {10, 9}}, slow_in_c = {20, 14}, with_globals[] = {{30, 7}, {18, 12}};
    const H2TEstimate *estimate = &site->estimate;

#define H2T_IS_WITHIN(LIMIT)                                                                       \
    (estimate->scalar_cost <= (LIMIT).cost && estimate->delay <= (LIMIT).delay)
    return H2T_IS_WITHIN(plain[0]) || H2T_IS_WITHIN(plain[1]) ||
           (estimate->is_slow_in_c && H2T_IS_WITHIN(slow_in_c)) ||
           (site->writes_globals && !site->has_label &&
            (H2T_IS_WITHIN(with_globals[0]) || H2T_IS_WITHIN(with_globals[1])));
#undef H2T_IS_WITHIN
}

/*
 * A short C loop runs an op at a time, and the next vector load waits for its
 * stores; GCC does better with a long one.  Nothing waits for a single word.
 */
static bool h2t_is_vector_code_faster(const H2TSite *site)
{
    const H2TEstimate *estimate = &site->estimate;
    const int64_t work = (site->vector_work + MIN(site->vector_work, H2T_SHORT_LOOP_OPS)) / 2;

    return estimate->scalar_cost + estimate->vector_cost + estimate->delay / 2 <=
           work + (site->vector_length != 8 ? H2T_VECTOR_CALL_COST : 0);
}

H2T_SHARED bool h2t_is_faster(const H2TSite *site)
{
    const H2TEstimate *estimate = &site->estimate;

    if (site->cold_percent >= H2T_LIKELY_COLD_PERCENT) {
        return false;
    }
    if (estimate->scalar_cost < H2T_MOSTLY_SCALAR * estimate->vector_cost) {
        return h2t_is_vector_code_faster(site);
    }
    return h2t_is_scalar_code_faster(site) || (strchr(site->emitter->signature, 'p') &&
                                               estimate->scalar_cost <= H2T_WORDS_OF_VECTOR_COST);
}
