/*
 * Inputs for emitters that keep loops or reach guest memory.  Few random ones would have a short
 * loop, a full mask and a valid address all at once.
 */
#include "qemu/osdep.h"
#include "harness.h"

#include "tcg/tcg-gvec-desc.h"

enum { MAX_TESTED = 16 };

/* What the last site reads of the state before its last side exit. */
static struct {
    intptr_t words[MAX_TESTED];
    int word_count;
    bool has_probe;
} tested;

bool is_vector_path(const Helper *helper)
{
    return helper->emitter->size == H2T_VECTOR_PATH;
}

uint64_t random_count(void)
{
    return random_below(3) == 0 ? 0
           : random_below(2)    ? 1 + random_below(40)
                                : 1U << random_below(8);
}

static int64_t random_descriptor(void)
{
    const unsigned size = 8U << random_below(random_below(4) ? 4 : 6);
    int data = 0;

    for (unsigned n = random_below(5); n > 0; n--) {
        data |= 1 << random_below(10);
    }
    return simd_desc(size, size, data);
}

void choose_observed_arguments(Helper *helper, Call *call)
{
    const H2TEmitter *emitter = helper->emitter;
    const bool keeps_seen = helper->seen_count && random_below(2);

    for (int n = 0; n < emitter->observation_count; n++) {
        const int slot = 1 + emitter->observations[n].offset;

        if (emitter->observations[n].place != H2T_ARGUMENT ||
            (keeps_seen && call->slots[slot].how == PASS_CONSTANT)) {
            continue;
        }

        const bool is_descriptor =
            slot == helper->slot_count - 1 && strchr(emitter->signature, 'p') && random_below(8);
        call->slots[slot] = (struct Slot){PASS_CONSTANT, is_descriptor ? random_descriptor()
                                                                       : (int64_t)random_count()};
        helper->is_always_constant[slot] = true;
    }
}

void choose_observed_operand(const Helper *helper, const Call *call)
{
    const H2TObservation *last =
        &helper->emitter->observations[helper->emitter->observation_count - 1];
    const int size = 1 << random_below(4), limit = 4 << random_below(5);

    for (int at = 0; last->place == H2T_OPERAND && at < H2T_OPERAND_BYTES; at += size) {
        stn_he_p((uint8_t *)cpu_env(the_cpu) + call->slots[1 + last->pointer].number + at, size,
                 random_below(limit));
    }
}

void note_tested_state(void)
{
    intptr_t words[MAX_TESTED];
    int count = 0;
    TCGOp *op;

    tested.word_count = 0;
    tested.has_probe = h2t_site.accesses_guest;
    QTAILQ_FOREACH (op, &tcg_ctx->ops, link) {
        if (op->opc == H2T_OP_LD_I64 && op->args[1] == tcgv_ptr_arg(tcg_env) &&
            count < MAX_TESTED) {
            words[count++] = (intptr_t)op->args[2];
        } else if (tcg_op_defs[op->opc].flags & TCG_OPF_COND_BRANCH) {
            memcpy(tested.words, words, count * sizeof(*words));
            tested.word_count = count;
        }
    }
}

void choose_usual_inputs(const GArray *globals, uint64_t slots[][2])
{
    uint8_t *state = (uint8_t *)cpu_env(the_cpu);
    const uint64_t full = MAKE_64BIT_MASK(0, 16 << random_below(tested.word_count > 1 ? 1 : 3));

    if (!tested.has_probe || random_below(8) == 0) {
        return;
    }
    for (int n = 0; n < tested.word_count; n++) {
        if (tested.words[n] >= 0 && (size_t)tested.words[n] < sizeof(CPUArchState)) {
            stq_he_p(state + tested.words[n], tested.word_count > 1 ? UINT64_MAX : full);
        }
    }
    for (guint n = 0; n < globals->len; n++) {
        const TCGTemp *global = &tcg_ctx->temps[g_array_index(globals, int, n)];

        stn_he_p(state + global->mem_offset, tcg_type_size(global->type), random_address());
    }
    for (int n = 0; n < MAX_SLOTS; n++) {
        slots[n][0] =
            n && random_below(8) == 0 ? slots[n - 1][0] + random_below(80) - 40 : random_address();
    }
}
