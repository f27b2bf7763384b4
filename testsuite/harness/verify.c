/*
 * Compare each helper with its inline code: the result, the arguments, the whole CPU
 * object and guest memory.
 */
#include "qemu/osdep.h"
#include "harness.h"
#include "../emulator/qemu-interfaces.h"

typedef enum Verdict { NO_CALL_LEFT, CALL_ON_COLD_PATH, WRONG, NOT_EXERCISED, VERDICTS } Verdict;

typedef struct Observed {
    uint64_t slots[MAX_SLOTS][2], dirty[MAX_DIRTY], bystander;
    uint64_t ending, detail, went_cold;
    uint8_t cpu[sizeof(ArchCPU)], memory[GUEST_DATA_BYTES];
} Observed;

static Observed before, outputs, expected, actual, repeated;
static size_t memory_bytes; /* 0 for a site that cannot reach guest memory, to save time */

/* Marks the cold path, if the site has one. */
static bool mark_call(const Helper *helper)
{
    TCGOp *op;

    QTAILQ_FOREACH (op, &tcg_ctx->ops, link) {
        if (op->opc == INDEX_op_call &&
            op->args[TCGOP_CALLO(op) + TCGOP_CALLI(op)] == (uintptr_t)helper->emitter->helper) {
            tcg_ctx->emit_before_op = op;
            gen_store(new_constant(TCG_TYPE_I64, 1), &outputs.went_cold);
            if (helper->avoids_cold_path) {
                tcg_gen_exit_tb(NULL, 0);
            }
            tcg_ctx->emit_before_op = NULL;
            return true;
        }
    }
    return false;
}

/*
 * A stale read shows only if a global is newer in a host register, and TCG
 * keeps it there only if it is written again later.  The bystander is an EBB
 * temporary that must outlive the call.
 */
static const void *build_block(const Helper *helper, const Call *call, bool may_inline,
                               bool *has_call)
{
    TCGTemp *temps[MAX_SLOTS];

    begin_block();

    TCGTemp *bystander = tcgv_i64_temp(tcg_temp_ebb_new_i64());
    gen_load(bystander, &before.bystander);
    for (int i = 0; i < MAX_DIRTY && call->dirty[i]; i++) {
        gen_load(&tcg_ctx->temps[call->dirty[i]], &before.dirty[i]);
    }
    gen_arguments(helper, call, temps, before.slots);
    gen_call(helper, temps, may_inline);
    note_tested_state();
    *has_call = may_inline && mark_call(helper);

    for (int i = 0; i < helper->slot_count; i++) {
        if (temps[i]) {
            gen_store(temps[i], outputs.slots[i]);
        }
    }
    gen_store(bystander, &outputs.bystander);
    for (int i = 0; i < MAX_DIRTY && call->dirty[i]; i++) {
        gen_store(&tcg_ctx->temps[call->dirty[i]], &outputs.dirty[i]);
    }
    for (int i = 0; i < MAX_DIRTY && call->dirty[i]; i++) {
        gen_load(&tcg_ctx->temps[call->dirty[i]], &before.slots[i][1]);
    }
    return try_end_block() ?: build_block(helper, call, may_inline, has_call);
}

/* Beside inline code no flag of a call is believed, so a false one does no harm there. */
static const void *build_cautious_call(const Helper *helper, const Call *call)
{
    TCGHelperInfo info = *helper->info;
    Helper cautious = *helper;
    bool ignored;

    info.flags &= ~(TCG_CALL_NO_RWG | TCG_CALL_NO_WG | TCG_CALL_NO_SE);
    cautious.info = &info;
    return build_block(&cautious, call, false, &ignored);
}

/* The TLB belongs to QEMU, and has pointers to tables that may have moved. */
static void restore_cpu(void)
{
    const size_t after_tlb = offsetof(CPUState, neg.tlb) + sizeof(the_cpu->neg.tlb);

    memcpy(the_cpu, before.cpu, offsetof(CPUState, neg.tlb));
    memcpy((uint8_t *)the_cpu + after_tlb, before.cpu + after_tlb, sizeof(before.cpu) - after_tlb);
    settle_cpu();
}

static void observe(const Helper *helper, const void *code, Observed *observed)
{
    uint8_t *window = host_address(GUEST_DATA_START);

    restore_cpu();
    memcpy(window, before.memory, memory_bytes);
    memset(&outputs, 0, offsetof(Observed, cpu));
    outputs.ending = run_block(code, &outputs.detail);
    memcpy(observed, &outputs, offsetof(Observed, cpu));
    memcpy(observed->memory, window, memory_bytes);
    /* These hold the host's registers, and an address in the block. */
    the_cpu->mem_io_pc = 0;
    memset(the_cpu->jmp_env, 0, sizeof(the_cpu->jmp_env));
    memcpy(observed->cpu, the_cpu, sizeof(observed->cpu));
    memset(observed->cpu + offsetof(CPUState, neg.tlb), 0, sizeof(the_cpu->neg.tlb));
    clear_padding(helper, observed->cpu + offsetof(ArchCPU, env));
}

static bool are_equal(const Observed *one, const Observed *other)
{
    return memcmp(one, other, offsetof(Observed, memory) + memory_bytes) == 0;
}

/*
 * A helper may draw random numbers, or by a random index leave something beyond the state that
 * its next run finds.  Then a difference says nothing about the inline code.
 */
static bool is_repeatable(const Helper *helper, const void *called, const void *inlined)
{
    enum { ROUNDS = 16 }; /* a draw among a few values often comes out the same */

    for (int round = 0; round < ROUNDS; round++) {
        observe(helper, inlined, &repeated);
        if (are_equal(&expected, &repeated)) {
            return false;
        }
        observe(helper, called, &repeated);
        repeated.went_cold = expected.went_cold;
        if (!are_equal(&expected, &repeated)) {
            return false;
        }
    }
    return true;
}

static void choose_inputs(const Helper *helper, const GArray *globals)
{
    random_bytes(cpu_env(the_cpu), sizeof(CPUArchState));
    random_bytes(before.memory, memory_bytes);
    before.bystander = random_bits();
    for (int i = 0; i < MAX_SLOTS; i++) {
        before.slots[i][0] = i && random_below(16) == 0 ? before.slots[i - 1][0] : random_number();
        before.slots[i][1] = random_number();
        before.dirty[i % MAX_DIRTY] = random_number();
    }
    if (is_vector_path(helper)) {
        choose_usual_inputs(globals, before.slots);
    }
    repeat_observed_state(helper);
    keep_booleans_valid(helper);
    memcpy(before.cpu, the_cpu, sizeof(before.cpu));
}

static void report_difference(const Helper *helper, const Call *call)
{
    static const struct {
        const char *name;
        size_t offset;
    } parts[] = {
        {"the result and arguments", 0},
        {"the dirty globals", offsetof(Observed, dirty)},
        {"the caller's temporary", offsetof(Observed, bystander)},
        {"how it ended", offsetof(Observed, ending)},
        {"CPUState", offsetof(Observed, cpu)},
        {"the CPU state", offsetof(Observed, cpu) + offsetof(ArchCPU, env)},
        {"guest memory", offsetof(Observed, memory)},
    };
    g_autofree char *shape = describe_call(helper, call);
    size_t at = 0, part = ARRAY_SIZE(parts) - 1;

    while (((uint8_t *)&expected)[at] == ((uint8_t *)&actual)[at]) {
        at++;
    }
    at &= ~(size_t)7;
    while (parts[part].offset > at) {
        part--;
    }
    printf("%s: WRONG: difference in %s at byte %zu: %016" PRIx64 " from the helper, %016" PRIx64
           " inline\n    call: %s with",
           helper->emitter->name, parts[part].name, at - parts[part].offset,
           ldq_he_p((uint8_t *)&expected + at), ldq_he_p((uint8_t *)&actual + at), shape);
    for (int i = 1; i < helper->slot_count; i++) {
        printf(" t%d=%#" PRIx64, i, before.slots[i][0]);
    }
    printf("%s%s", actual.went_cold ? "; it took its side exit" : "",
           actual.ending != expected.ending ? "; the two ended in different ways" : "");
    printf("\n    repeat: %s '%s'\n", options.command, helper->emitter->name);
}

/* False on a mismatch. */
static bool run_trial(const Helper *helper, const void *plain_call, const void *cautious_call,
                      const void *inlined, unsigned *exercised)
{
    observe(helper, inlined, &actual);

    const void *called = actual.went_cold ? cautious_call : plain_call;
    if (actual.went_cold && helper->avoids_cold_path) {
        return true;
    }
    observe(helper, called, &expected);
    if (expected.ending == CRASHED) {
        return true;
    }
    expected.went_cold = actual.went_cold;
    *exercised += !actual.went_cold && actual.ending == RETURNED;
    return are_equal(&expected, &actual) ||
           (actual.went_cold && !is_repeatable(helper, called, inlined));
}

static int verify_helper(Helper *helper)
{
    enum { ATTEMPTS_PER_SHAPE = 16, ATTEMPTS_PER_VECTOR_PATH = 1000, MAX_SECONDS = 60 };
    const int attempts = is_vector_path(helper) ? ATTEMPTS_PER_VECTOR_PATH : ATTEMPTS_PER_SHAPE;
    unsigned exercised = 0;
    bool agrees = true, needs_no_call = false, has_call;
    H2TOutcome decline = H2T_INLINED;

    alarm(MAX_SECONDS);
    seed_random(helper->emitter->name);
    h2t_settings.prefers_observing = helper->emitter->observations != NULL;
    for (int attempt = 0, shapes = 0;
         shapes < options.shapes && attempt < attempts * options.shapes; attempt++) {
        g_autoptr(GArray) globals = g_array_new(false, false, sizeof(int));
        Call call;

        choose_observed_state(helper, attempt);
        choose_call(helper, &call, attempt);
        if (is_vector_path(helper)) {
            choose_observed_arguments(helper, &call);
            choose_observed_operand(helper, &call);
        }
        if (probe_call(helper, &call, globals) != H2T_INLINED) {
            decline = attempt ? decline : h2t_site.outcome;
            continue;
        }
        /* A loop of no turns would show nothing. */
        if (is_vector_path(helper) && h2t_site.vector_work + h2t_site.other_work == 0) {
            continue;
        }
        if (shapes++) {
            vary_call(helper, &call, globals);
        }

        const void *called = build_block(helper, &call, false, &has_call),
                   *cautious = build_cautious_call(helper, &call),
                   *inlined = build_block(helper, &call, true, &has_call);
        note_guard();
        memory_bytes = has_call || h2t_site.accesses_guest ? GUEST_DATA_BYTES : 0;
        needs_no_call |= shapes == 1 && !has_call;
        /* What a helper prints would run into its verdict. */
        mute_output(true);
        for (int trial = 0; agrees && trial < options.trials; trial++) {
            choose_inputs(helper, globals);
            agrees = run_trial(helper, called, cautious, inlined, &exercised);
        }
        mute_output(false);
        if (agrees) {
            continue;
        }
        /* An earlier cold path may have written over the code.  The second try will tell. */
        if (actual.ending == CRASHED && !actual.went_cold && !helper->avoids_cold_path) {
            abort();
        }
        report_difference(helper, &call);
        return WRONG;
    }
    if (!exercised) {
        printf("%s: not exercised: %s\n", helper->emitter->name,
               decline == H2T_INLINED ? "no input took the inline path"
                                      : h2t_outcome_text(decline));
        return NOT_EXERCISED;
    }
    if (options.verbose) {
        printf("%s: right, %s\n", helper->emitter->name,
               needs_no_call ? "no call left" : "with a call on the cold path");
    }
    return needs_no_call ? NO_CALL_LEFT : CALL_ON_COLD_PATH;
}

int verify_all(void)
{
    unsigned counts[VERDICTS] = {0};

    h2t_settings.force = true;
    for (guint i = 0; i < helpers->len; i++) {
        Helper *helper = helpers->pdata[i];
        int verdict = isolated(verify_helper, helper);

        /* On a random state, the helper's own cold path may write anywhere. */
        if (verdict < 0) {
            helper->avoids_cold_path = true;
            verdict = isolated(verify_helper, helper);
        }
        if (verdict < 0 || verdict >= VERDICTS) {
            printf("%s: WRONG: the check itself crashed or hung\n    repeat: %s '%s'\n",
                   helper->emitter->name, options.command, helper->emitter->name);
            verdict = WRONG;
        }
        counts[verdict]++;
        if (isatty(STDERR_FILENO) || (i + 1) % 500 == 0) {
            fprintf(stderr, "%u of %u helpers%c", i + 1, helpers->len,
                    isatty(STDERR_FILENO) ? '\r' : '\n');
        }
    }
    printf("%s: %u helpers: %u right (%u with no call left), %u wrong, %u not exercised\n",
           TARGET_NAME, helpers->len, counts[NO_CALL_LEFT] + counts[CALL_ON_COLD_PATH],
           counts[NO_CALL_LEFT], counts[WRONG], counts[NOT_EXERCISED]);
    if (counts[NOT_EXERCISED] == helpers->len) {
        printf("%s: no helper was exercised, so nothing was checked\n", TARGET_NAME);
    }
    return counts[WRONG] || counts[NOT_EXERCISED] == helpers->len;
}
