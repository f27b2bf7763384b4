/*
 * Learn what the target's front end really passes to each helper, by having it
 * translate random instructions and mutations of those that reached a helper.
 */
#include "qemu/osdep.h"
#include "harness.h"
#include "../emulator/qemu-interfaces.h"

typedef struct Encoding {
    uint8_t bytes[INSN_BYTES];
    uint64_t flag_flips;
} Encoding;

static Encoding current;
static GArray *corpus;

/*
 * The last byte says whether to set the low bit of the PC, which selects another
 * instruction set on some targets.
 */
static TranslationBlock *translate(void)
{
    cpu_set_pc(the_cpu, GUEST_CODE_START + (current.bytes[INSN_BYTES - 1] == UINT8_MAX));
    block_flag_flips = current.flag_flips;
    return translate_bytes(current.bytes, INSN_BYTES, 1);
}

static void note_call(Helper *helper, const H2TSite *site)
{
    Call call = {0};

    if (helper->sites++ < 2 || (site->outcome == H2T_INLINED && helper->accepted == 0)) {
        g_array_append_val(corpus, current);
    }
    if (site->outcome != H2T_INLINED) {
        helper->decline = site->outcome;
        return;
    }
    for (int i = 1; i < helper->slot_count; i++) {
        if (site->emitter->signature[i] == 'p') {
            call.slots[i].number = site->args[i].number;
        } else if (site->temps[i]->kind == TEMP_CONST) {
            call.slots[i] = (struct Slot){PASS_CONSTANT, site->temps[i]->val};
        }
        helper->is_always_constant[i] = call.slots[i].how == PASS_CONSTANT &&
                                        (helper->is_always_constant[i] || !helper->accepted);
    }
    if (helper->accepted++ == 0) {
        memcpy(helper->encoding, current.bytes, INSN_BYTES);
    }

    /* Each accepted site has the same chance to be kept. */
    const unsigned place =
        helper->seen_count < MAX_SEEN ? helper->seen_count++ : random_below(helper->accepted);
    if (place < MAX_SEEN) {
        helper->seen[place] = call;
    }
}

static void note_site(const H2TSite *site)
{
    note_call(helper_for(site->emitter), site);
    if (site->entry && site->entry->observing && site->emitter != site->entry->observing) {
        note_call(helper_for(site->entry->observing), site);
    }
}

/* A system's CPU starts with most of its units off, so other flags must reach their instructions.
 */
static void vary_flags(void)
{
#ifndef CONFIG_USER_ONLY
    if (corpus->len && random_below(2)) {
        current.flag_flips = g_array_index(corpus, Encoding, random_below(corpus->len)).flag_flips;
    }
    while (random_below(3) == 0) {
        current.flag_flips ^= UINT64_C(1) << random_below(64);
    }
#endif
}

static void choose_encoding(void)
{
    if (corpus->len == 0 || random_below(4) == 0) {
        stq_he_p(current.bytes, random_bits());
        stq_he_p(current.bytes + 8, random_bits());
        current.bytes[INSN_BYTES - 1] = random_below(4) ? 0 : UINT8_MAX;
        vary_flags();
        return;
    }
    current = g_array_index(corpus, Encoding, random_below(corpus->len));
    mutate_encoding(current.bytes, INSN_BYTES - 1);
}

void explore_front_end(void)
{
    g_autofree CPUArchState *reset = g_memdup2(cpu_env(the_cpu), sizeof(CPUArchState));
    const H2TSettings settings = h2t_settings;

    mute_output(true);
    corpus = g_array_new(false, false, sizeof(Encoding));
    h2t_settings.force = true;
    h2t_observer = note_site;
    seed_random("front end");
    for (int i = 0; i < options.encodings; i++) {
        choose_encoding();
        translate();
        /* With flags that no CPU has, TCG may assert inside an emitter. */
        h2t_site.is_emitting = false;
    }
    /* Nothing restores these pages between runs, so no helper may reach them. */
    mprotect(host_address(GUEST_CODE_START), GUEST_CODE_BYTES, PROT_NONE);
    h2t_observer = NULL;
    h2t_settings = settings;
    memcpy(cpu_env(the_cpu), reset, sizeof(CPUArchState));
    mute_output(false);
}

static void generate_code(const void *unused)
{
    TranslationBlock *tb = tcg_ctx->gen_tb;

    tb->tc.ptr = tcg_splitwx_to_rx(tcg_ctx->code_gen_ptr);
    if (sigsetjmp(tcg_ctx->jmp_trans, 0) == 0) {
        tcg_gen_code(tcg_ctx, tb, tb->pc);
    }
}

/*
 * Reads lines of NAME and a hexadecimal encoding; prints the ops and calls left after
 * TCG's optimiser.
 */
int count_ops(void)
{
    char name[128], hex[2 * INSN_BYTES + 1];
    uint64_t detail;

    while (scanf("%127s %32s", name, hex) == 2) {
        int ops = 0, calls = 0;
        TCGOp *op;

        parse_hex(hex, current.bytes);
        if (!translate() || guarded(generate_code, NULL, &detail) != RETURNED) {
            continue;
        }
        QTAILQ_FOREACH (op, &tcg_ctx->ops, link) {
            ops++;
            calls += op->opc == INDEX_op_call;
        }
        printf("%s\t%d\t%d\n", name, ops, calls);
    }
    return 0;
}
