/*
 * Put all instructions on the same few registers, with no knowledge of where their fields are.
 * First each is changed, bit by bit, to use the lowest offsets in the CPU state that it can.
 * The cells that many of them then share are the few registers, and a variant may use no other.
 */
#include "qemu/osdep.h"
#include "streams.h"

enum {
    FIELD_BITS = 5, /* of a register's number, at most */
    LOW_NUMBER = 3, /* the highest of the few registers, where a helper takes their numbers */
    SHARING_PER_MILLE = 8, /* of the forms must use a cell to make it one of the few */
    CALL_VARIANTS = 12,
    TRIES_PER_VARIANT = 16
};

static DECLARE_BITMAP(few_cells, CELL_COUNT);

static uint64_t height(const Summary *summary)
{
    uint64_t sum = 0;

    for (int i = 0; i < summary->place_count; i++) {
        sum += summary->places[i].cell;
    }
    for (int i = 0; i < summary->number_count; i++) {
        sum += summary->numbers[i];
    }
    return sum;
}

static bool has_place(const Summary *summary, unsigned cell)
{
    for (int i = 0; i < summary->place_count; i++) {
        if (summary->places[i].cell == cell) {
            return true;
        }
    }
    return false;
}

/* What an instruction writes only for some operands is a register, and may hold any value. */
static void note_registers(const Summary *summary, const Summary *other)
{
    for (int i = 0; i < summary->place_count && summary->kind != KIND_CALL; i++) {
        const Place *place = &summary->places[i];

        if (place->is_written && !has_place(other, place->cell)) {
            bitmap_set(register_cells, place->cell, place->cell_count);
        }
    }
}

static bool is_alike(const Form *form, const Insn *insn, Summary *summary)
{
    return summarise(insn, summary) && !summary->ends_block &&
           summary->kind == form->summary.kind && summary->shape == form->summary.shape;
}

/* Flips one bit, or two.  Registers that were distinct stay so, or all would be the first. */
static bool try_lowering(Form *form, unsigned bit, unsigned other_bit)
{
    Insn insn = form->insn;
    Summary summary;

    insn.bytes[bit / 8] ^= 1 << bit % 8;
    insn.bytes[other_bit / 8] ^= (bit != other_bit) << other_bit % 8;
    if (!is_alike(form, &insn, &summary) || summary.place_count < form->summary.place_count ||
        summary.number_count < form->summary.number_count ||
        height(&summary) >= height(&form->summary) || !measure(&insn)) {
        return false;
    }
    note_registers(&summary, &form->summary);
    note_registers(&form->summary, &summary);
    form->insn = insn;
    form->summary = summary;
    return true;
}

/* Register 8 may have no lower neighbour but 0, which is special; so pairs of bits are tried too.
 */
static void lower_operands(Form *form)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (unsigned gap = 0; gap < FIELD_BITS && !has_changed; gap++) {
            for (unsigned bit = 0; bit + gap < 8 * form->insn.size; bit++) {
                has_changed |= try_lowering(form, bit, bit + gap);
            }
        }
    }
}

static void find_few_cells(const GPtrArray *forms)
{
    g_autofree unsigned *uses = g_new0(unsigned, CELL_COUNT);

    for (guint n = 0; n < forms->len; n++) {
        const Summary *summary = &((const Form *)forms->pdata[n])->summary;

        for (const Place *place = summary->places; place < summary->places + summary->place_count;
             place++) {
            for (unsigned cell = place->cell; cell < place->cell + place->cell_count; cell++) {
                if (++uses[cell] > 1 + forms->len * SHARING_PER_MILLE / 1000) {
                    set_bit(cell, few_cells);
                }
            }
        }
    }
}

static bool uses_few_cells(const Form *form, const Summary *summary)
{
    for (int i = 0; i < summary->place_count; i++) {
        const unsigned cell = summary->places[i].cell;

        if (!test_bit(cell, few_cells) && !has_place(&form->summary, cell)) {
            return false;
        }
    }
    return true;
}

static bool has_low_numbers(const Form *form, const Summary *summary)
{
    for (int i = 0; i < summary->number_count; i++) {
        if (summary->numbers[i] > MAX(LOW_NUMBER, form->summary.numbers[i])) {
            return false;
        }
    }
    return true;
}

static bool is_new_variant(const Form *form, const Insn *insn)
{
    for (int i = 0; i < form->variant_count; i++) {
        if (memcmp(form->variants[i].bytes, insn->bytes, INSN_BYTES) == 0) {
            return false;
        }
    }
    return true;
}

/* A number may be an immediate rather than a register, so a few variants have high ones. */
static void add_variants(Form *form)
{
    const int wanted = form->summary.kind == KIND_CALL ? CALL_VARIANTS : MAX_VARIANTS;
    Insn parent = form->variants[form->variant_count++] = form->insn;

    for (int tries = 0; tries < wanted * TRIES_PER_VARIANT && form->variant_count < wanted;
         tries++) {
        Insn insn = parent;
        Summary summary;

        mutate_encoding(insn.bytes, insn.size);
        if (!is_alike(form, &insn, &summary) || !uses_few_cells(form, &summary)) {
            continue;
        }

        const bool is_low = has_low_numbers(form, &summary);
        if ((is_low || random_below(TRIES_PER_VARIANT) == 0) && measure(&insn) &&
            is_new_variant(form, &insn)) {
            form->variants[form->variant_count++] = insn;
            parent = is_low ? insn : parent;
        }
    }
}

void choose_operands(GPtrArray *forms)
{
    for (guint i = 0; i < forms->len; i++) {
        lower_operands(forms->pdata[i]);
    }
    find_few_cells(forms);
    for (guint i = 0; i < forms->len; i++) {
        add_variants(forms->pdata[i]);
    }
}
