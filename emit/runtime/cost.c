/*
 * Estimate, from the ops alone, whether a site runs faster inline.  doc/performance.md
 * has the calibration.
 */
#include "qemu/osdep.h"
#include "site.h"

/* Costs are in simple host instructions, and delays in cycles. */
enum {
    CALL_COST = 12,
    LOAD_DELAY = 4,
    SHORT_LOOP_OPS = 128,
    VECTOR_CALL_COST = 16,
    WORDS_OF_VECTOR_COST = 30,
    MOSTLY_SCALAR = 8,
    LIKELY_COLD_PERCENT = 10
};

typedef enum Trait { PLAIN, SHIFT, SLOW_IN_C, LOAD } Trait;

typedef struct OpCost {
    const char *prefix;
    uint8_t cost, delay;
    Trait trait;
} OpCost;

/* By the start of an opcode's name, which changes less between QEMU's versions than its number. */
static const OpCost *cost_of_opcode(TCGOpcode opcode)
{
    static const OpCost costs[] = {
        {"movcond", 2, 2},    {"mov", 0, 0},        {"discard", 0, 0},
        {"extu_i32", 0, 0},   {"extrl", 0, 0},      {"call", 2 * CALL_COST, 8},
        {"div", 12, 8},       {"rem", 12, 8},       {"set_label", 4, 0},
        {"brcond", 2, 0},     {"setcond", 2, 2},    {"negsetcond", 2, 2},
        {"extract2", 3, 3},   {"mulu2", 2, 4},      {"muls2", 2, 4},
        {"mul_vec", 2, 4},    {"mul", 1, 3},        {"clz", 3, 4, SLOW_IN_C},
        {"ctz", 2, 2},        {"cmpsel", 2, 2},     {"bitsel", 1, 1},
        {"dupm", 1, 8},       {"dup", 2, 4},        {"shl", 1, 1, SHIFT},
        {"shr", 1, 1, SHIFT}, {"sar", 1, 1, SHIFT}, {"ctpop", 1, 1, SLOW_IN_C},
        {"ld", 1, 1, LOAD},   {"", 1, 1},
    };
    static __thread const OpCost *known[NB_OPS];

    for (const OpCost *row = costs; !known[opcode]; row++) {
        known[opcode] = g_str_has_prefix(tcg_op_defs[opcode].name, row->prefix) ? row : NULL;
    }
    return known[opcode];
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
        const OpCost *cost = cost_of_opcode(op->opc);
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
        start += cost->trait == LOAD && start > 0 ? LOAD_DELAY - cost->delay : 0;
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
                cost->trait == SLOW_IN_C ||
                (cost->trait == SHIFT && arg_temp(op->args[2])->kind != TEMP_CONST &&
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
static bool is_scalar_code_faster(const H2TSite *site)
{
    static const struct {
        int cost, delay;
    } plain[] = {{20, 7}, {10, 9}}, slow_in_c = {20, 14}, with_globals[] = {{30, 7}, {18, 12}};
    const H2TEstimate *estimate = &site->estimate;

#define IS_WITHIN(LIMIT) (estimate->scalar_cost <= (LIMIT).cost && estimate->delay <= (LIMIT).delay)
    return IS_WITHIN(plain[0]) || IS_WITHIN(plain[1]) ||
           (estimate->is_slow_in_c && IS_WITHIN(slow_in_c)) ||
           (site->writes_globals && !site->has_label &&
            (IS_WITHIN(with_globals[0]) || IS_WITHIN(with_globals[1])));
#undef IS_WITHIN
}

/*
 * A short C loop runs an op at a time, and the next vector load waits for its
 * stores; GCC does better with a long one.  Nothing waits for a single word.
 */
static bool is_vector_code_faster(const H2TSite *site)
{
    const H2TEstimate *estimate = &site->estimate;
    const int64_t work = (site->vector_work + MIN(site->vector_work, SHORT_LOOP_OPS)) / 2;

    return estimate->scalar_cost + estimate->vector_cost + estimate->delay / 2 <=
           work + (site->vector_length != 8 ? VECTOR_CALL_COST : 0);
}

H2T_SHARED bool h2t_is_faster(const H2TSite *site)
{
    const H2TEstimate *estimate = &site->estimate;

    if (site->cold_percent >= LIKELY_COLD_PERCENT) {
        return false;
    }
    if (estimate->scalar_cost < MOSTLY_SCALAR * estimate->vector_cost) {
        return is_vector_code_faster(site);
    }
    return is_scalar_code_faster(site) ||
           (strchr(site->emitter->signature, 'p') && estimate->scalar_cost <= WORDS_OF_VECTOR_COST);
}
