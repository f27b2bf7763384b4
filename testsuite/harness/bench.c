/* Time each helper in a chain of dependent calls, inline and called, in turns. */
#include "qemu/osdep.h"
#include "harness.h"

enum { CHAIN = 4, ROUNDS = 9, ROUND_NS = 400000 };

static uint64_t inputs[MAX_SLOTS][2], turns;
static H2TSite first_site;
static intptr_t first_result;

static void gen_accumulate(TCGTemp *sum, TCGTemp *result)
{
    TCGTemp *addend = sum->type == result->type ? result : new_temp(sum->type);

    if (addend != result && sum->type == TCG_TYPE_I64) {
        tcg_gen_extu_i32_i64(temp_tcgv_i64(addend), temp_tcgv_i32(result));
    } else if (addend != result) {
        tcg_gen_extrl_i64_i32(temp_tcgv_i32(addend), temp_tcgv_i64(result));
    }
    if (sum->type == TCG_TYPE_I64) {
        tcg_gen_add_i64(temp_tcgv_i64(sum), temp_tcgv_i64(sum), temp_tcgv_i64(addend));
    } else {
        tcg_gen_add_i32(temp_tcgv_i32(sum), temp_tcgv_i32(sum), temp_tcgv_i32(addend));
    }
}

/* The first two pointers change places, so each call reads what the last one wrote. */
static void swap_operands(const Helper *helper, Call *call)
{
    const char *signature = helper->emitter->signature, *first = strchr(signature, 'p'),
               *second = first ? strchr(first + 1, 'p') : NULL;

    if (second) {
        const struct Slot kept = call->slots[first - signature];

        call->slots[first - signature] = call->slots[second - signature];
        call->slots[second - signature] = kept;
    }
}

/*
 * Guest code mixes helpers with instructions that TCG does on host vectors, and so reads
 * each result whole.
 */
static void gen_vector_use(intptr_t offset)
{
    for (int i = 0; !options.unmixed && i < first_site.stored_count; i++) {
        const intptr_t bytes =
            MIN(first_site.stored[i].to - first_site.stored[i].from, first_site.vector_length) &
            -16;

        if (first_site.stored[i].from == first_result && bytes && offset % 16 == 0) {
            tcg_gen_gvec_not(MO_64, offset, offset, bytes, bytes);
        }
    }
}

/*
 * Each result is added to the first run-time argument.  Returns NULL if a site is not
 * inlined as asked.
 */
static const void *build_chain(const Helper *helper, Call call, bool may_inline, bool swaps)
{
    const char *signature = helper->emitter->signature;
    TCGTemp *temps[MAX_SLOTS];
    int chained = 0;

    begin_block();

    TCGv_i64 left = tcg_temp_new_i64();
    TCGLabel *again = gen_new_label();
    gen_load(tcgv_i64_temp(left), &turns);
    gen_arguments(helper, &call, temps, inputs);
    for (int i = helper->slot_count - 1; i > 0; i--) {
        chained = strchr("wd", signature[i]) && call.slots[i].how == PASS_TEMP ? i : chained;
    }
    gen_set_label(again);
    for (int link = 0; link < CHAIN; link++) {
        h2t_reset_budget();
        for (int i = 1; i < helper->slot_count; i++) {
            temps[i] = signature[i] == 'p' ? new_pointer(call.slots[i].number) : temps[i];
        }
        gen_stored_constant(&call.stored);
        gen_call(helper, temps, may_inline);
        if (may_inline && h2t_site.outcome != H2T_INLINED) {
            return NULL;
        }
        if (chained && strchr("wd", signature[0])) {
            gen_accumulate(temps[chained], temps[0]);
        } else if (temps[0]) {
            gen_store(temps[0], inputs[0]);
        }
        if (strchr(signature, 'p')) {
            gen_vector_use(call.slots[strchr(signature, 'p') - signature].number);
        }
        if (swaps) {
            swap_operands(helper, &call);
        }
    }
    tcg_gen_subi_i64(left, left, 1);
    tcg_gen_brcondi_i64(TCG_COND_NE, left, 0, again);
    if (chained) {
        gen_store(temps[chained], inputs[0]);
    }
    return end_block();
}

/* Nanoseconds of CPU time per call; negative if the block did not return. */
static double time_chain(const void *code, const CPUArchState *state)
{
    struct timespec start, end;
    uint64_t detail;

    memcpy(cpu_env(the_cpu), state, sizeof(*state));
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);

    const Ending ending = run_block(code, &detail);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return ending != RETURNED ? -1
                              : ((double)(end.tv_sec - start.tv_sec) * 1e9 +
                                 (double)(end.tv_nsec - start.tv_nsec)) /
                                    (double)(turns * CHAIN);
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values)
{
    qsort(values, ROUNDS, sizeof(double), compare_doubles);
    return values[ROUNDS / 2];
}

static bool find_call(const Helper *helper, Call *call)
{
    for (unsigned attempt = 0; attempt < 64; attempt++) {
        choose_call(helper, call, helper->seen_count ? 0 : attempt);
        if (probe_call(helper, call, NULL) == H2T_INLINED) {
            return true;
        }
    }
    return false;
}

static int bench_helper(Helper *helper)
{
    double called[ROUNDS], inlined[ROUNDS], ratios[ROUNDS];
    Call call;

    seed_random(helper->emitter->name);
    h2t_settings.force = true;
    if (!find_call(helper, &call)) {
        return 0;
    }

    const char *signature = helper->emitter->signature, *pointer = strchr(signature, 'p');
    first_result = pointer ? call.slots[pointer - signature].number : -1;
    first_site = h2t_site;

    const H2TSite site = h2t_site;
    const H2TEstimate estimate = site.estimate;
    const bool is_default = h2t_is_faster(&site);
    const void *ours = build_chain(helper, call, true, true),
               *stock = build_chain(helper, call, false, ours != NULL);
    ours = ours ? ours : build_chain(helper, call, true, false);

    for (int round = 0; ours && round < ROUNDS; round++) {
        for (size_t at = 0; at + 8 <= sizeof(CPUArchState); at += 8) {
            stq_he_p((uint8_t *)cpu_env(the_cpu) + at, random_bits());
        }
        keep_booleans_valid(helper);
        for (int i = 0; i < MAX_SLOTS; i++) {
            inputs[i][0] = site.accesses_guest ? GUEST_DATA_START : random_bits();
        }

        g_autofree CPUArchState *state = g_memdup2(cpu_env(the_cpu), sizeof(CPUArchState));
        turns = 16;
        turns = (uint64_t)((double)ROUND_NS / CHAIN / MAX(time_chain(stock, state), 2.0)) + 1;
        called[round] = time_chain(stock, state);
        inlined[round] = time_chain(ours, state);
        if (called[round] < 0 || inlined[round] < 0) {
            return 0;
        }
        ratios[round] = called[round] / inlined[round];
    }
    if (ours) {
        printf("%s\t%s\t%s\t%.2f\t%.2f\t%.2f\t%d\t%d\t%d\t%" PRId64 "\t%d\t%d\t%d\n",
               helper->emitter->name, pointer || site.vector_bytes ? "vector" : "scalar",
               is_default ? "inlined" : "call", median(ratios), median(called), median(inlined),
               estimate.scalar_cost, estimate.delay, estimate.vector_cost, site.vector_work,
               helper->info->flags, site.writes_globals, h2t_call_cost(&site));
    }
    return 0;
}

int bench_all(void)
{
    puts("helper\tkind\tdefault\tratio\tcall_ns\tinline_ns\tscalar_cost\tdelay\tvector_"
         "cost\tvector_work\tflags\twrites_globals\tcall_cost");
    for (guint i = 0; i < helpers->len; i++) {
        isolated(bench_helper, helpers->pdata[i]);
    }
    return 0;
}
