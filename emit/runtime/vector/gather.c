/* Vectors whose lanes come from other places, and constant ones. */
#include "qemu/osdep.h"
#include "vector/shuffle.h"

#include "qemu/memalign.h"

enum { H2T_ROWS_PER_TABLE = 128, H2T_TABLE_BYTES = H2T_ROWS_PER_TABLE * H2T_MAX_VECTOR_BYTES };

/* Generated code keeps pointing at these, so each is made once and never freed. */
static uintptr_t h2t_constant_row(const uint8_t *bytes)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static GHashTable *rows;
    static uint8_t *next;
    g_autoptr(GBytes) key = g_bytes_new_static(bytes, H2T_MAX_VECTOR_BYTES);

    pthread_mutex_lock(&lock);
    if (!rows) {
        rows = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    }

    void *row = g_hash_table_lookup(rows, key);
    if (!row) {
        next = (uintptr_t)next % H2T_TABLE_BYTES ? next
                                                 : qemu_memalign(H2T_TABLE_BYTES, H2T_TABLE_BYTES);
        row = memcpy(next, bytes, H2T_MAX_VECTOR_BYTES);
        next += H2T_MAX_VECTOR_BYTES;
        g_hash_table_insert(rows, g_bytes_new_static(row, H2T_MAX_VECTOR_BYTES), row);
    }
    pthread_mutex_unlock(&lock);
    return (uintptr_t)row;
}

/*
 * Returns a constant, or @spare with the bytes loaded into it.  Rows of one table share a
 * base register.
 */
static TCGv_vec h2t_constant_bytes(TCGv_vec spare, const uint8_t *bytes)
{
    if (memcmp(bytes, bytes + 8, h2t_site.vector_bytes - 8) == 0) {
        return h2t_constant_vec(MO_64, (int64_t)ldq_he_p(bytes));
    }

    const uintptr_t row = h2t_constant_row(bytes);
    tcg_gen_ld_vec(spare, tcg_constant_ptr(row - row % H2T_TABLE_BYTES), row % H2T_TABLE_BYTES);
    return spare;
}

static TCGv_vec h2t_constant_lanes(unsigned vece, TCGv_vec spare, const int64_t *numbers)
{
    uint8_t bytes[H2T_MAX_VECTOR_BYTES] = {0};

    for (int i = 0; i < h2t_site.vector_bytes >> vece; i++) {
        stn_he_p(bytes + (i << vece), 1 << vece, numbers[i]);
    }
    return h2t_constant_bytes(spare, bytes);
}

H2T_SHARED void h2t_gen_lanes(unsigned vece, TCGv_vec to, const int64_t *numbers)
{
    tcg_gen_mov_vec(to, h2t_constant_lanes(vece, to, numbers));
}

static TCGv_vec h2t_constant_mask(TCGv_vec spare, H2TBytes mask)
{
    int64_t numbers[H2T_MAX_VECTOR_BYTES];

    for (int i = 0; i < H2T_MAX_VECTOR_BYTES; i++) {
        numbers[i] = -(int64_t)(mask >> i & 1);
    }
    return h2t_constant_lanes(MO_8, spare, numbers);
}

static void h2t_gen_word_shift(TCGv_vec to, TCGv_vec from, const int8_t *counts, TCGv_vec spare)
{
    int64_t bits[H2T_MAX_WORDS] = {0};
    bool is_down = false, is_uniform = true;

    for (int word = 0; word < h2t_site.vector_bytes / H2T_WORD; word++) {
        bits[word] = INT64_C(8) * abs(counts[word]);
        is_down |= counts[word] < 0;
        is_uniform &= counts[word] == counts[0];
    }
    if (is_uniform) {
        (is_down ? tcg_gen_shri_vec : tcg_gen_shli_vec)(MO_64, to, from, bits[0]);
    } else {
        (is_down ? h2t_gen_shrv_vec : h2t_gen_shlv_vec)(MO_64, to, from,
                                                        h2t_constant_lanes(MO_64, spare, bits));
    }
}

/*
 * So that a plan serves for any operands, its offsets are within areas of this size, one
 * for each operand.
 */
enum { H2T_AREA_BYTES = 128 };

static void h2t_gen_plan(TCGv_vec to, const H2TPlan *plan, const int64_t *areas)
{
    enum { STACK_DEPTH = 4 };
    TCGv_vec stack[STACK_DEPTH] = {to}, spare = tcg_temp_new_vec(h2t_site.vector_type);
    int top = -1;

    for (int i = 1; i < STACK_DEPTH; i++) {
        stack[i] = tcg_temp_new_vec(h2t_site.vector_type);
    }
    for (const H2TMove *move = plan->moves; move < plan->moves + plan->count; move++) {
        switch (move->kind) {
        case H2T_PUSH:
            h2t_gen_repeat(stack[++top],
                           areas[move->offset / H2T_AREA_BYTES] + move->offset % H2T_AREA_BYTES,
                           move->size);
            break;
        case H2T_SHIFT:
            h2t_gen_word_shift(stack[top], stack[top], move->counts, spare);
            break;
        case H2T_SLIDE:
            h2t_gen_word_shift(stack[top + 1], stack[top], move->counts, spare);
            h2t_gen_blend(stack[top], h2t_constant_mask(spare, move->bytes), stack[top + 1],
                          stack[top]);
            break;
        case H2T_KEEP:
            tcg_gen_and_vec(MO_8, stack[top], stack[top], h2t_constant_mask(spare, move->bytes));
            break;
        case H2T_BLEND:
            top--;
            h2t_gen_blend(stack[top], h2t_constant_mask(spare, move->bytes), stack[top + 1],
                          stack[top]);
            break;
        case H2T_MERGE:
            top--;
            tcg_gen_or_vec(MO_8, stack[top], stack[top], stack[top + 1]);
            break;
        }
    }
    for (int i = 1; i < STACK_DEPTH; i++) {
        tcg_temp_free_vec(stack[i]);
    }
    tcg_temp_free_vec(spare);
}

typedef struct H2TAreas {
    int count;
    int64_t starts[H2T_MAX_VECTOR_BYTES];
    uint8_t blocks_read[H2T_MAX_VECTOR_BYTES];
} H2TAreas;

/* The offset in a plan of the bytes at @offset in the state. */
static int h2t_add_source(H2TShuffle *h2t_shuffle, H2TAreas *areas, int64_t offset, int bytes)
{
    enum { BLOCK = 16, MARGIN = 3 * BLOCK };
    int area = 0;

    while (area < areas->count &&
           (uint64_t)(offset - areas->starts[area] - MARGIN + BLOCK) >= MARGIN) {
        area++;
    }
    if (area == areas->count) {
        areas->starts[areas->count++] = (offset & -BLOCK) - MARGIN;
    }

    const int within = (int)(offset - areas->starts[area]);
    if (!(areas->blocks_read[area] >> within / BLOCK & 1)) {
        areas->blocks_read[area] |= 1 << within / BLOCK;
        h2t_shuffle->widest_load =
            (int16_t)MIN(h2t_shuffle->widest_load, h2t_widest_load(offset & -BLOCK, BLOCK));
    }
    h2t_shuffle->global_bytes =
        (int16_t)MAX(h2t_shuffle->global_bytes, h2t_note_lanes(offset, bytes));
    return area * H2T_AREA_BYTES + within;
}

H2T_SHARED void h2t_gen_gather(unsigned vece, TCGv_vec to, MemOp size, const int64_t *offsets)
{
    H2TShuffle h2t_shuffle = {.bytes = (int16_t)h2t_site.vector_bytes,
                              .widest_load = H2T_MAX_VECTOR_BYTES,
                              .has_word_shifts = h2t_host_has(INDEX_op_shrv_vec, MO_64)};
    const int bytes = (int)memop_size(size);
    H2TAreas areas = {0};

    for (int lane = 0; lane < h2t_shuffle.bytes >> vece; lane++) {
        const int first = offsets[lane] == H2T_ZERO
                              ? H2T_ZEROED
                              : h2t_add_source(&h2t_shuffle, &areas, offsets[lane], bytes);

        for (int i = 0; i < 1 << vece; i++) {
            h2t_shuffle.sources[(lane << vece) + i] = (int16_t)(i >= bytes            ? H2T_UNWANTED
                                                                : first == H2T_ZEROED ? first
                                                                                      : first + i);
        }
    }
    if (h2t_site.outcome == H2T_INLINED) {
        const H2TPlan *plan = h2t_plan_shuffle(&h2t_shuffle);

        H2T_REQUIRE(H2T_REACHES_GLOBAL, plan->count);
        h2t_gen_plan(to, plan, areas.starts);
    }
}
