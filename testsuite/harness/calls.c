/* Choose call sites: arguments that pass the guard, and then every way of passing them. */
#include "qemu/osdep.h"
#include "harness.h"

#include "tcg/tcg-gvec-desc.h"

enum { OPERAND_BYTES = 256, OPERAND_COUNT = 6, MAX_STORED_COUNT = 18 };

bool is_plain_global(int index)
{
    const TCGTemp *temp = &tcg_ctx->temps[index];

    return temp->kind == TEMP_GLOBAL && !temp->indirect_reg && !temp->indirect_base &&
           (size_t)temp->mem_offset < sizeof(CPUArchState);
}

/* Where a few vector operands can lie without meeting a global. */
static int64_t operand_area(void)
{
    int64_t start = 0;

    while (start + 2 * OPERAND_BYTES * OPERAND_COUNT < (int64_t)sizeof(CPUArchState) &&
           h2t_touches_global(start, (intptr_t)OPERAND_BYTES * OPERAND_COUNT)) {
        start += 16;
    }
    return start;
}

static int64_t likely_constant(void)
{
    const unsigned size = 8U << random_below(4), most = size == 64 ? size : size << random_below(2);

    switch (random_below(6)) {
    case 0:
    case 1:
        return simd_desc(size, most, random_below(2) ? 0 : (int)random_below(16));
    case 2:
        return random_below(4);
    case 3:
        return random_below(32);
    case 4:
        return random_below(256);
    default:
        return (int64_t)random_number();
    }
}

static void overlap_operands(const Helper *helper, Call *call)
{
    const char *signature = helper->emitter->signature;
    const int one = (int)random_below(helper->slot_count),
              other = (int)random_below(helper->slot_count);
    const bool is_partial = options.own_state && random_below(3) == 0;

    /* Register numbers overlap by being equal, which a front end shows by itself. */
    if (signature[one] != signature[other] ||
        !strchr(helper->seen_count ? "p" : "psu", signature[one])) {
        return;
    }
    call->slots[one].number = call->slots[other].number;
    if (signature[one] == 'p' && is_partial) {
        call->slots[one].number += (int64_t)(1 + random_below(8)) << random_below(5);
    }
}

/* Only a real one of a structure with bool members is sure to be valid. */
static void point_at_structures(const Helper *helper, Call *call, const Call *seen)
{
    for (const H2TNote *note = helper->unit->notes; note->kind != H2T_LAST_NOTE; note++) {
        if (note->kind == H2T_POINTEE && &helper->unit->emitters[note->row] == helper->emitter &&
            helper->emitter->signature[note->slot] == 'p') {
            call->slots[note->slot].number = seen ? seen->slots[note->slot].number : note->offset;
        }
    }
}

void choose_call(const Helper *helper, Call *call, unsigned attempt)
{
    const char *signature = helper->emitter->signature;
    const int64_t area = operand_area() + (options.own_state ? 16 * random_below(16) : 0);
    const Call *seen = helper->seen_count ? &helper->seen[attempt % helper->seen_count] : NULL;

    *call = seen ? *seen : (Call){0};
    for (int i = 1; !seen && i < helper->slot_count; i++) {
        if (signature[i] == 'p') {
            call->slots[i].number = area + (int64_t)OPERAND_BYTES * (i % (OPERAND_COUNT - 1));
        } else if (strchr("sul", signature[i])) {
            call->slots[i] = (struct Slot){PASS_CONSTANT, likely_constant()};
        }
    }
    for (unsigned n = attempt ? random_below(2 * helper->slot_count) : 0; n > 0; n--) {
        overlap_operands(helper, call);
    }
    point_at_structures(helper, call, seen);
}

void gen_arguments(const Helper *helper, const Call *call, TCGTemp **temps,
                   const uint64_t inputs[][2])
{
    for (int n = 1; n <= helper->slot_count; n++) {
        const int i = n % helper->slot_count;
        const char letter = helper->emitter->signature[i];
        const struct Slot *slot = &call->slots[i];

        if (letter == 'v' || letter == 'e') {
            temps[i] = letter == 'e' ? tcgv_ptr_temp(tcg_env) : NULL;
        } else if (letter == 'p') {
            temps[i] = new_pointer(slot->number);
        } else if (slot->how == PASS_CONSTANT) {
            temps[i] = new_constant(h2t_type_of_letter(letter), slot->number);
        } else if (slot->how == PASS_CONSTANT_IN_TEMP) {
            temps[i] = new_temp(h2t_type_of_letter(letter));
            gen_load(temps[i], &slot->number);
        } else if (slot->how != PASS_TEMP) {
            temps[i] =
                slot->how == PASS_GLOBAL ? &tcg_ctx->temps[slot->number] : temps[slot->number];
        } else {
            temps[i] = new_temp(h2t_type_of_letter(letter));
            gen_load(temps[i], inputs[i]);
        }
    }
    gen_stored_constant(&call->stored);
}

H2TOutcome probe_call(const Helper *helper, Call *call, GArray *globals)
{
    static const uint64_t inputs[MAX_SLOTS][2];
    TCGTemp *temps[MAX_SLOTS];
    TCGOp *op;

    begin_block();
    gen_arguments(helper, call, temps, inputs);
    gen_call(helper, temps, true);
    if (h2t_site.stored_constant.bytes && !call->stored.bytes) {
        call->stored = h2t_site.stored_constant;
        call->stored.number = random_below(MAX_STORED_COUNT);
        return probe_call(helper, call, globals);
    }
    QTAILQ_FOREACH (op, &tcg_ctx->ops, link) {
        const TCGOpDef *def = &tcg_op_defs[op->opc];

        for (int i = 0; globals && op->opc != INDEX_op_call && i < def->nb_oargs + def->nb_iargs;
             i++) {
            const int index = (int)temp_idx(arg_temp(op->args[i]));

            if (is_plain_global(index)) {
                g_array_append_val(globals, index);
            }
        }
    }
    return h2t_site.outcome;
}

/* Mostly one that the helper uses itself.  0 if there is none of the type. */
static int choose_global(const GArray *used, TCGType type)
{
    for (int attempt = 0; attempt < 16; attempt++) {
        const int index = used->len && random_below(4)
                              ? g_array_index(used, int, random_below(used->len))
                              : (int)random_below(tcg_ctx->nb_globals);

        if (is_plain_global(index) &&
            (type == TCG_TYPE_COUNT || tcg_ctx->temps[index].type == type)) {
            return index;
        }
    }
    return 0;
}

void vary_call(const Helper *helper, Call *call, const GArray *globals)
{
    const char *signature = helper->emitter->signature;

    for (int n = 1; n <= helper->slot_count; n++) {
        const int i = n % helper->slot_count, other = 1 + (int)random_below(MAX(n - 1, 1));
        struct Slot *slot = &call->slots[i];

        if (!strchr("wdq", signature[i])) {
            continue;
        }
        /* The helper may be undefined for other values than the front end's. */
        if (slot->how == PASS_CONSTANT && helper->is_always_constant[i]) {
            slot->how =
                random_below(2) || is_vector_path(helper) ? PASS_CONSTANT : PASS_CONSTANT_IN_TEMP;
            continue;
        }

        const int global = choose_global(globals, h2t_type_of_letter(signature[i]));
        const unsigned choice = random_below(5);

        *slot = (struct Slot){PASS_TEMP, 0};
        if (choice == 0 && i && signature[i] != 'q') {
            *slot = (struct Slot){PASS_CONSTANT, (int64_t)random_number()};
        } else if (choice == 1 && global) {
            *slot = (struct Slot){PASS_GLOBAL, global};
        } else if ((choice == 2 || (choice == 0 && !i)) && other < n &&
                   signature[other] == signature[i]) {
            const int first =
                call->slots[other].how == PASS_SAME_AS ? (int)call->slots[other].number : other;

            if (i || call->slots[first].how != PASS_CONSTANT) {
                *slot = (struct Slot){PASS_SAME_AS, first};
            }
        }
    }
    /* Random values in the globals that it observes would only fail its guard. */
    for (int i = 0; i < MAX_DIRTY && !is_vector_path(helper); i++) {
        call->dirty[i] = choose_global(globals, TCG_TYPE_COUNT);
    }
}

char *describe_call(const Helper *helper, const Call *call)
{
    GString *text = g_string_new(NULL);

    for (int i = 0; i < helper->slot_count; i++) {
        const char letter = helper->emitter->signature[i];
        const struct Slot *slot = &call->slots[i];

        g_string_append(text, i == 0 ? "" : i == 1 ? " = (" : ", ");
        if (letter == 'v' || letter == 'e') {
            g_string_append(text, letter == 'e' ? "env" : "void");
        } else if (letter == 'p' || slot->how == PASS_CONSTANT ||
                   slot->how == PASS_CONSTANT_IN_TEMP) {
            g_string_append_printf(text, "%s%#" PRIx64, letter == 'p' ? "env+" : "", slot->number);
        } else if (slot->how == PASS_GLOBAL) {
            g_string_append(text, tcg_ctx->temps[slot->number].name);
        } else {
            g_string_append_printf(text, "t%d", slot->how == PASS_TEMP ? i : (int)slot->number);
        }
    }
    g_string_append(text, helper->slot_count > 1 ? ")" : " = ()");
    return g_string_free(text, false);
}

void keep_booleans_valid(const Helper *helper)
{
    uint8_t *state = (uint8_t *)cpu_env(the_cpu);

    for (const H2TNote *note = helper->unit->notes; note->kind != H2T_LAST_NOTE; note++) {
        if (note->kind == H2T_BOOLEAN) {
            state[note->offset] &= 1;
        }
    }
}

void clear_padding(const Helper *helper, uint8_t *state)
{
    for (const H2TNote *note = helper->unit->notes; note->kind != H2T_LAST_NOTE; note++) {
        if (note->kind == H2T_PADDING) {
            memset(state + note->offset, 0, note->size);
        }
    }
}
