/*
 * Learn what the target's front end really passes to each helper, by having it
 * translate random instructions and mutations of those that reached a helper.
 */
#include "qemu/osdep.h"
#include "harness.h"
#include "qemu-interfaces.h"

typedef struct Encoding {
    uint8_t bytes[INSN_BYTES];
} Encoding;

static Encoding current;
static GArray *corpus;
static bool sets_flags;

/* 0, or one more than the number of a block flag to set. */
enum { FLAG_BYTE = INSN_BYTES - 2 };

/*
 * The last byte says whether to set the low bit of the PC, which selects another
 * instruction set on some targets.
 */
static void translate(const void *generate_code)
{
    static TranslationBlock tb;
    uint8_t *code = (uint8_t *)guest_base + GUEST_CODE_START;
    int max_insns = 1;

    memcpy(code, current.bytes, INSN_BYTES);
    cpu_set_pc(the_cpu, GUEST_CODE_START + (current.bytes[INSN_BYTES - 1] == UINT8_MAX));
    tb = (TranslationBlock){.cflags = 1 | CF_NO_GOTO_TB};
    tb.pc = read_block_state(the_cpu, &tb);
    tb.flags |= current.bytes[FLAG_BYTE] ? 1U << (current.bytes[FLAG_BYTE] - 1) : 0;
    tb_set_page_addr0(&tb, tb.pc);
    tb_set_page_addr1(&tb, -1);
    tcg_ctx->gen_tb = &tb;
    tcg_func_start(tcg_ctx);
    if (sigsetjmp(tcg_ctx->jmp_trans, 0) == 0) {
        the_cpu->cc->tcg_ops->translate_code(the_cpu, &tb, &max_insns, tb.pc,
                                             code + (tb.pc - GUEST_CODE_START));
        if (generate_code) {
            tb.tc.ptr = tcg_splitwx_to_rx(tcg_ctx->code_gen_ptr);
            tcg_gen_code(tcg_ctx, &tb, tb.pc);
        }
    }
}

static void note_site(const H2TSite *site)
{
    Helper *helper = helper_for(site->emitter);
    Call call = {0};

    if (sets_flags && helper->is_reached_at_reset) {
        return;
    }
    helper->is_reached_at_reset = !sets_flags;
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

static void choose_encoding(void)
{
    if (corpus->len == 0 || random_below(4) == 0) {
        stq_he_p(current.bytes, random_bits());
        stq_he_p(current.bytes + 8, random_bits());
        current.bytes[FLAG_BYTE] = sets_flags ? 1 + random_below(32) : 0;
        current.bytes[INSN_BYTES - 1] = random_below(4) ? 0 : UINT8_MAX;
        return;
    }
    current = g_array_index(corpus, Encoding, random_below(corpus->len));
    if (random_below(16) == 0) {
        /* A new prefix byte. */
        memmove(current.bytes + 1, current.bytes, FLAG_BYTE - 1);
        current.bytes[0] = random_bits();
        return;
    }
    for (unsigned flips = 1 + random_below(5); flips > 0; flips--) {
        const unsigned bit = random_below(random_below(4) ? 32 : 56);

        current.bytes[bit / 8] ^= 1 << bit % 8;
    }
}

static unsigned count_unreached(void)
{
    g_autoptr(GList) all = g_hash_table_get_values(all_helpers);
    unsigned count = 0;

    for (const GList *item = all; item; item = item->next) {
        count += ((const Helper *)item->data)->sites == 0;
    }
    return count;
}

void explore_front_end(void)
{
    g_autofree CPUArchState *reset = g_memdup2(cpu_env(the_cpu), sizeof(CPUArchState));
    const H2TSettings settings = h2t_settings;
    const int messages = dup(STDERR_FILENO), output = dup(STDOUT_FILENO),
              nowhere = open("/dev/null", O_WRONLY);
    uint64_t detail;

    /* Front ends complain of, and even assert on, encodings that no assembler makes. */
    fflush(NULL);
    dup2(nowhere, STDERR_FILENO);
    dup2(nowhere, STDOUT_FILENO);
    corpus = g_array_new(false, false, sizeof(Encoding));
    h2t_settings.force = true;
    h2t_observer = note_site;
    seed_random("front end");
    /*
     * Some units are enabled on first use.  If most helpers are still unreached half-way,
     * try setting a flag.
     */
    for (int i = 0; i < options.encodings; i++) {
        if (i == options.encodings / 2) {
            sets_flags = count_unreached() > g_hash_table_size(all_helpers) / 2;
        }
        choose_encoding();
        guarded(translate, NULL, &detail);
    }
    /* Nothing restores these pages between runs, so no helper may reach them. */
    mprotect((void *)(guest_base + GUEST_CODE_START), GUEST_CODE_START, PROT_NONE);
    h2t_observer = NULL;
    h2t_settings = settings;
    memcpy(cpu_env(the_cpu), reset, sizeof(CPUArchState));
    fflush(NULL);
    dup2(messages, STDERR_FILENO);
    dup2(output, STDOUT_FILENO);
    close(messages);
    close(output);
    close(nowhere);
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

        for (size_t i = 0; i < INSN_BYTES; i++) {
            current.bytes[i] =
                g_ascii_xdigit_value(hex[2 * i]) << 4 | g_ascii_xdigit_value(hex[2 * i + 1]);
        }
        if (guarded(translate, name, &detail) != RETURNED) {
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
