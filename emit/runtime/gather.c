/*
 * Vector loads and stores.  TCG has no shuffle, so a vector whose lanes come
 * from other places is made of broadcast loads, merged under constant masks.
 */
#include "qemu/osdep.h"
#include "site.h"

#include "qemu/memalign.h"

#define UNWANTED (INT64_MIN / 4)

/* Generated code keeps pointing at these, so each is made once and never freed. */
static const void *constant_row(const uint8_t *bytes)
{
    static GMutex lock;
    static GHashTable *rows;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autoptr(GBytes) key = g_bytes_new_static(bytes, H2T_MAX_VECTOR_BYTES);

    if (!rows) {
        rows = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    }

    void *row = g_hash_table_lookup(rows, key);
    if (!row) {
        row = memcpy(qemu_memalign(H2T_MAX_VECTOR_BYTES, H2T_MAX_VECTOR_BYTES), bytes,
                     H2T_MAX_VECTOR_BYTES);
        g_hash_table_insert(rows, g_bytes_new_static(row, H2T_MAX_VECTOR_BYTES), row);
    }
    return row;
}

/* Returns a constant, or @spare with the bytes loaded into it. */
static TCGv_vec constant_bytes(TCGv_vec spare, const uint8_t *bytes)
{
    if (memcmp(bytes, bytes + 8, h2t_site.vector_bytes - 8) == 0) {
        return h2t_constant_vec(MO_64, (int64_t)ldq_he_p(bytes));
    }
    tcg_gen_ld_vec(spare, tcg_constant_ptr(constant_row(bytes)), 0);
    return spare;
}

H2T_SHARED void h2t_gen_lanes(unsigned vece, TCGv_vec to, const int64_t *numbers)
{
    uint8_t bytes[H2T_MAX_VECTOR_BYTES] = {0};

    for (int i = 0; i < h2t_site.vector_bytes >> vece; i++) {
        stn_he_p(bytes + (i << vece), 1 << vece, numbers[i]);
    }
    tcg_gen_mov_vec(to, constant_bytes(to, bytes));
}

/*
 * Whether each piece of @size bytes can be one aligned load, given the source
 * of each byte.  If so, fills @pieces with their offsets.
 */
static bool find_pieces(const int64_t *sources, int size, int64_t *pieces)
{
    for (int i = 0; i < h2t_site.vector_bytes; i++) {
        const int64_t start = sources[i] == H2T_ZERO ? H2T_ZERO : sources[i] - i % size;
        int64_t *piece = &pieces[i / size];

        if (i % size == 0) {
            *piece = UNWANTED;
        }
        if (sources[i] == UNWANTED) {
            continue;
        }
        if ((*piece != UNWANTED && *piece != start) || (start & (MIN(size, 16) - 1))) {
            return false;
        }
        *piece = start;
    }
    return true;
}

/* For a mask of whole bytes.  On x86 this is two instructions, where bitsel is three. */
static void gen_blend(TCGv_vec r, TCGv_vec mask, TCGv_vec if_set, TCGv_vec if_clear)
{
    tcg_gen_cmpsel_vec(TCG_COND_EQ, MO_8, r, mask, h2t_constant_vec(MO_8, 0), if_clear, if_set);
}

static void gen_broadcasts(TCGv_vec to, int size, int64_t *pieces)
{
    TCGv_vec element = tcg_temp_new_vec(h2t_site.vector_type),
             spare = tcg_temp_new_vec(h2t_site.vector_type);
    const int count = h2t_site.vector_bytes / size;
    bool is_first = true;

    for (int i = 0; i < count; i++) {
        const int64_t offset = pieces[i];
        uint8_t mask[H2T_MAX_VECTOR_BYTES] = {0};

        if (offset == UNWANTED || (offset != H2T_ZERO && !h2t_may_read_memory(offset, size))) {
            continue;
        }
        for (ptrdiff_t j = i; j < count; j++) {
            if (pieces[j] == offset) {
                memset(mask + j * size, UINT8_MAX, size);
                pieces[j] = UNWANTED;
            }
        }
        if (offset == H2T_ZERO) {
            tcg_gen_mov_vec(is_first ? to : element, h2t_constant_vec(MO_64, 0));
        } else {
            tcg_gen_dup_mem_vec(ctz32(size), is_first ? to : element, tcg_env, offset);
        }
        if (!is_first) {
            gen_blend(to, constant_bytes(spare, mask), element, to);
        }
        is_first = false;
    }
    tcg_temp_free_vec(element);
    tcg_temp_free_vec(spare);
}

H2T_SHARED void h2t_gen_gather(unsigned vece, TCGv_vec to, MemOp size, const int64_t *offsets)
{
    const int bytes = h2t_site.vector_bytes;
    int64_t sources[H2T_MAX_VECTOR_BYTES], pieces[H2T_MAX_VECTOR_BYTES];
    int piece_size = 8;

    for (int i = 0; i < bytes; i++) {
        const unsigned within = i & ((1 << vece) - 1);

        sources[i] = within >= memop_size(size)       ? UNWANTED
                     : offsets[i >> vece] == H2T_ZERO ? H2T_ZERO
                                                      : offsets[i >> vece] + within;
    }
    if (find_pieces(sources, bytes, pieces) && pieces[0] != H2T_ZERO) {
        if (h2t_may_read_memory(pieces[0], bytes)) {
            tcg_gen_ld_vec(to, tcg_env, pieces[0]);
        }
        return;
    }
    while (!find_pieces(sources, piece_size, pieces)) {
        piece_size /= 2;
    }
    gen_broadcasts(to, piece_size, pieces);
}

/* Hosts fault on a vector access that is not aligned to 16 bytes, or to its size if that is less.
 */
static bool is_aligned_vector(intptr_t offset)
{
    return offset % MIN(h2t_site.vector_bytes, 16) == 0;
}

H2T_SHARED void h2t_gen_ld_vec(TCGv_vec to, intptr_t offset)
{
    if (!is_aligned_vector(offset)) {
        H2T_GATHER(MO_64, to, MO_64, offset, lane);
    } else if (h2t_may_read_memory(offset, h2t_site.vector_bytes)) {
        tcg_gen_ld_vec(to, tcg_env, offset);
    }
}

H2T_SHARED void h2t_gen_st_vec(TCGv_vec from, intptr_t offset)
{
    H2T_REQUIRE(H2T_UNALIGNED, is_aligned_vector(offset));
    if (h2t_may_write_memory(offset, h2t_site.vector_bytes)) {
        tcg_gen_st_vec(from, tcg_env, offset);
    }
}
