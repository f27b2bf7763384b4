/* Tell what an instruction does from the ops that the front end makes of it. */
#include "qemu/osdep.h"
#include "streams.h"
#include "../emulator/qemu-interfaces.h"

#include "qemu/xxhash.h"
#include "dispatch/dispatch.h"

enum { MAX_REGISTER_NUMBER = 31, MAX_SIMPLE_OPS = 4 };

typedef enum Access { NO_ACCESS, LOAD, STORE } Access;

/* By the start of an opcode's name, which changes less between QEMU's versions than its number. */
typedef struct OpClass {
    const char *prefix;
    Kind kind;
    bool is_a_move; /* which says nothing of the instruction */
    Access access;
    unsigned bytes; /* of the access, or 0 for those of the op's type */
} OpClass;

static const OpClass *class_of(TCGOpcode opcode)
{
    static const OpClass classes[] = {
        {"qemu_", KIND_MEMORY},
        {"dup_vec", KIND_SPLAT},
        {"dupm", KIND_VECTOR, false, LOAD, 1},
        {"brcond", KIND_BRANCH},
        {"movcond", KIND_CONDITION},
        {"setcond", KIND_CONDITION},
        {"negsetcond", KIND_CONDITION},
        {"sh", KIND_SHIFT},
        {"sar", KIND_SHIFT},
        {"rot", KIND_SHIFT},
        {"ext", KIND_EXTENSION},
        {"sextract", KIND_EXTENSION},
        {"deposit", KIND_EXTENSION},
        {"mov", KIND_OTHER, true},
        {"discard", KIND_OTHER, true},
        {"ld8", KIND_OTHER, false, LOAD, 1},
        {"ld16", KIND_OTHER, false, LOAD, 2},
        {"ld32", KIND_OTHER, false, LOAD, 4},
        {"ld", KIND_OTHER, false, LOAD},
        {"st8", KIND_OTHER, false, STORE, 1},
        {"st16", KIND_OTHER, false, STORE, 2},
        {"st32", KIND_OTHER, false, STORE, 4},
        {"st", KIND_OTHER, false, STORE},
        {"", KIND_OTHER},
    };
    static const OpClass *known[NB_OPS];

    for (const OpClass *row = classes; !known[opcode]; row++) {
        known[opcode] = g_str_has_prefix(tcg_op_defs[opcode].name, row->prefix) ? row : NULL;
    }
    return known[opcode];
}

static void note_place(Summary *summary, intptr_t offset, unsigned bytes, bool is_read,
                       bool is_written)
{
    Place *place = summary->places, *end = place + summary->place_count;

    if (offset < 0 || offset + bytes > (intptr_t)CELL_BYTES * CELL_COUNT) {
        return;
    }
    while (place < end && place->cell != offset / CELL_BYTES) {
        place++;
    }
    if (place == summary->places + MAX_PLACES) {
        return;
    }
    if (place == end) {
        *place = (Place){offset / CELL_BYTES};
        summary->place_count++;
    }
    place->cell_count = MAX(place->cell_count, DIV_ROUND_UP(bytes, CELL_BYTES));
    place->is_read |= is_read && !place->is_written;
    place->is_written |= is_written;
}

static void note_temp(Summary *summary, TCGArg arg, bool is_output)
{
    const TCGTemp *temp = arg_temp(arg);

    if (temp->kind == TEMP_GLOBAL && !temp->indirect_reg) {
        note_place(summary, temp->mem_offset, tcg_type_size(temp->type), !is_output, is_output);
    }
}

static void note_call(Summary *summary, const TCGOp *op)
{
    const int outputs = TCGOP_CALLO(op), count = outputs + TCGOP_CALLI(op);
    const TCGHelperInfo *info = h2t_info_of(op);

    for (int i = count - 1; i >= 0; i--) {
        const TCGTemp *temp = arg_temp(op->args[i]);

        note_temp(summary, op->args[i], i < outputs);
        if (temp->kind == TEMP_CONST && (uint64_t)temp->val <= MAX_REGISTER_NUMBER &&
            summary->number_count < MAX_NUMBERS) {
            summary->numbers[summary->number_count++] = temp->val;
        }
    }
    if (summary->call_count < MAX_CALLS) {
        summary->calls[summary->call_count++] = info;
    }
    summary->kind = KIND_CALL;
}

/* The constants at which an optimiser is most likely to go wrong each make a shape of their own. */
static uint32_t class_of_constant(const TCGTemp *temp)
{
    enum { LARGE_COUNT = 16, VARIABLE = 100, SMALL, LARGE };

    if (temp->kind != TEMP_CONST) {
        return VARIABLE;
    }
    if ((temp->val >= -1 && temp->val <= 1) || temp->val == 8 * tcg_type_size(temp->type) - 1) {
        return temp->val;
    }
    return (uint64_t)temp->val < LARGE_COUNT ? SMALL : LARGE;
}

/* Each feature sets two bits, so the order and number of the ops do not matter. */
static void add_feature(Summary *summary, uint32_t opcode, uint32_t detail)
{
    const uint32_t hash = qemu_xxhash2(deposit64(detail, 32, 32, opcode));

    summary->shape |= BIT_ULL(hash % 64) | BIT_ULL(hash / 64 % 64);
}

static void note_op(Summary *summary, const TCGOp *op, uint32_t *last_constant)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];
    const OpClass *class = class_of(op->opc);
    const bool is_vector = def->flags & TCG_OPF_VECTOR;
    const TCGArg env = tcgv_ptr_arg(tcg_env);

    for (int i = def->nb_oargs + def->nb_iargs - 1; i >= 0 && op->opc != INDEX_op_discard; i--) {
        note_temp(summary, op->args[i], i < def->nb_oargs);
    }
    if (class->access && op->args[1] == env) {
        if ((intptr_t)op->args[2] < 0) {
            return;
        }
        note_place(summary, (intptr_t)op->args[2], class->bytes ?: tcg_type_size(TCGOP_TYPE(op)),
                   class->access == LOAD, class->access == STORE);
    } else if (op->opc == H2T_OP_ADD_PTR && op->args[1] == env) {
        note_place(summary, arg_temp(op->args[2])->val, CELL_BYTES, true, true);
    }
    if (def->nb_iargs && arg_temp(op->args[def->nb_oargs])->kind == TEMP_CONST) {
        *last_constant = class_of_constant(arg_temp(op->args[def->nb_oargs]));
    }
    if (!class->is_a_move) {
        summary->op_count++;
        summary->kind = MIN(summary->kind, is_vector ? MIN(class->kind, KIND_VECTOR) : class->kind);
        add_feature(summary, op->opc,
                    is_vector                   ? TCGOP_VECE(op)
                    : class->kind == KIND_SHIFT ? class_of_constant(arg_temp(op->args[2]))
                                                : 0);
    }
}

static void finish_summary(Summary *summary, uint32_t last_constant)
{
    bool reads = false;

    for (int i = 0; i < summary->place_count; i++) {
        reads |= summary->places[i].is_read;
    }
    if (summary->kind == KIND_CALL) {
        summary->shape = 0;
        for (int i = 0; i < summary->call_count; i++) {
            summary->shape = summary->shape * 33 + g_str_hash(summary->calls[i]->name);
        }
    } else if (summary->kind > KIND_CONSTANT && summary->place_count && !reads) {
        summary->kind = KIND_CONSTANT;
        add_feature(summary, NB_OPS, last_constant);
    } else if (summary->kind > KIND_CONSTANT && summary->op_count > MAX_SIMPLE_OPS) {
        summary->kind = KIND_OTHER;
    }
}

static void note_discarded(const TCGTemp *temp)
{
    if (temp->kind == TEMP_GLOBAL && !temp->indirect_reg) {
        bitmap_set(scratch_cells, temp->mem_offset / CELL_BYTES,
                   tcg_type_size(temp->type) / CELL_BYTES);
    }
}

/* A few front ends read a temporary that they never set or made, so the result is anybody's guess.
 */
static void check_inputs(const TCGOp *op, unsigned long *written)
{
    const int outputs = h2t_output_count(op), inputs = h2t_input_count(op);

    for (int i = outputs + inputs - 1; i >= 0; i--) {
        TCGTemp *temp = arg_temp(op->args[i]);

        if (temp < tcg_ctx->temps || temp >= tcg_ctx->temps + tcg_ctx->nb_temps) {
            abort();
        } else if (i < outputs) {
            set_bit((long)temp_idx(temp), written);
        } else if (temp->kind <= TEMP_TB && !test_bit((long)temp_idx(temp), written)) {
            abort();
        }
    }
}

static void read_first_insn(const void *data)
{
    Summary *summary = *(Summary *const *)data;
    DECLARE_BITMAP(written, TCG_MAX_TEMPS) = {0};
    uint32_t last_constant = 0;
    int insns = 0;
    TCGOp *op;

    QTAILQ_FOREACH (op, &tcg_ctx->ops, link) {
        if (op->opc == INDEX_op_discard) {
            note_discarded(arg_temp(op->args[0]));
        }
        insns += op->opc == INDEX_op_insn_start;
        if (insns > 1) {
            continue;
        }
        check_inputs(op, written);
        if (insns == 1 && op->opc == INDEX_op_call) {
            note_call(summary, op);
        } else if (insns == 1 && op->opc != INDEX_op_insn_start) {
            note_op(summary, op, &last_constant);
        }
    }
    finish_summary(summary, last_constant);
}

/* Whatever follows is translated too, so that the ops that end a block belong to that. */
bool summarise(const Insn *insn, Summary *summary)
{
    uint8_t code[2 * INSN_BYTES] = {0};
    uint64_t detail;

    memcpy(code, insn->bytes, INSN_BYTES);

    const TranslationBlock *block = translate_bytes(code, sizeof(code), 2);
    *summary = (Summary){.ends_block = !block || block->icount == 1, .kind = KIND_OTHER};
    return block && guarded(read_first_insn, &summary, &detail) == RETURNED;
}

/* A branch with a delay slot lets one more instruction into its block, but not two. */
bool measure(Insn *insn)
{
    enum { COPIES = 3 };
    uint8_t code[(COPIES + 1) * INSN_BYTES] = {0};
    const TranslationBlock *block = translate_bytes(insn->bytes, INSN_BYTES, 1);

    insn->size = block && block->size <= INSN_BYTES && block->icount == 1 ? block->size : 0;
    memset(insn->bytes + insn->size, 0, INSN_BYTES - insn->size);
    for (int i = 0; i < COPIES; i++) {
        memcpy(code + i * insn->size, insn->bytes, insn->size);
    }
    block = insn->size ? translate_bytes(code, sizeof(code), COPIES) : NULL;
    return block && block->icount == COPIES && block->size == COPIES * insn->size;
}
