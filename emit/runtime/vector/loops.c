/* For the loops that a helper's state bounds: their vectors, their totals and the masks they make.
 */
#include "qemu/osdep.h"
#include "vector/vector.h"

H2T_SHARED void h2t_expect_turns(int64_t turns, int ops)
{
    h2t_site.other_work += turns * ops;
}

H2T_SHARED void h2t_expect_lanes(int64_t bytes, int ops)
{
    h2t_site.vector_length = MAX(h2t_site.vector_length, (int)bytes);
    h2t_site.vector_work += bytes * ops / 8;
}

H2T_SHARED int h2t_fit_vectors(void)
{
    H2TSite *site = &h2t_site;

    for (TCGType type = H2T_NARROWEST_VECTOR; type <= TCG_TYPE_V256; type++) {
        if (site->vector_bytes < MAX(site->vector_length, 1) && h2t_has_basic_ops(type)) {
            site->vector_type = type;
            site->vector_bytes = tcg_type_size(type);
        }
    }
    return site->vector_bytes;
}

static const struct {
    void (*on_vectors)(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b);
    void (*on_numbers)(TCGv_i64 r, TCGv_i64 a, TCGv_i64 b);
    MemOp sign;
} h2t_combiners[] = {
    [H2T_BY_ADD] = {tcg_gen_add_vec, tcg_gen_add_i64},
    [H2T_BY_AND] = {tcg_gen_and_vec, tcg_gen_and_i64},
    [H2T_BY_OR] = {tcg_gen_or_vec, tcg_gen_or_i64},
    [H2T_BY_XOR] = {tcg_gen_xor_vec, tcg_gen_xor_i64},
    [H2T_BY_SMIN] = {tcg_gen_smin_vec, tcg_gen_smin_i64, MO_SIGN},
    [H2T_BY_SMAX] = {tcg_gen_smax_vec, tcg_gen_smax_i64, MO_SIGN},
    [H2T_BY_UMIN] = {tcg_gen_umin_vec, tcg_gen_umin_i64},
    [H2T_BY_UMAX] = {tcg_gen_umax_vec, tcg_gen_umax_i64},
};

H2T_SHARED void h2t_gen_accumulate(H2TCombiner combiner, unsigned vece, TCGv_vec lanes)
{
    H2TSite *site = &h2t_site;

    if (site->total) {
        h2t_combiners[combiner].on_vectors(vece, site->total, site->total, lanes);
        return;
    }
    site->total = h2t_temp_vec();
    site->total_vece = vece;
    tcg_gen_mov_vec(site->total, lanes);
}

/* Leaves in the frame a vector whose words each start with their own lanes, combined. */
static void h2t_gen_fold_words(H2TCombiner combiner, unsigned vece, TCGv_vec lanes)
{
    TCGv_vec upper = tcg_temp_new_vec(h2t_site.vector_type);

    for (int bits = 32; bits >= 8 << vece; bits /= 2) {
        tcg_gen_shri_vec(MO_64, upper, lanes, bits);
        h2t_combiners[combiner].on_vectors(vece, lanes, lanes, upper);
    }
    tcg_gen_st_vec(lanes, h2t_frame(), h2t_frame_scratch());
    tcg_temp_free_vec(upper);
}

/* Joins the first lanes of the words in the frame, each @shift bits higher than the one before. */
static void h2t_gen_join_words(H2TCombiner combiner, MemOp size, TCGv_i64 to, int shift)
{
    TCGv_i64 word = tcg_temp_ebb_new_i64();

    for (int n = 0; n < h2t_site.vector_bytes / 8; n++) {
        h2t_gen_host_load(tcgv_i64_temp(n ? word : to), h2t_frame(),
                          h2t_frame_scratch() + INT64_C(8) * n, size);
        if (n) {
            tcg_gen_shli_i64(word, word, (int64_t)n * shift);
            h2t_combiners[combiner].on_numbers(to, to, word);
        }
    }
    tcg_temp_free_i64(word);
}

H2T_SHARED void h2t_gen_total(H2TCombiner combiner, TCGv_i64 to)
{
    H2TSite *site = &h2t_site;

    if (!site->total) {
        tcg_gen_movi_i64(to, 0);
        return;
    }
    h2t_gen_fold_words(combiner, site->total_vece, site->total);
    h2t_gen_join_words(combiner, site->total_vece | h2t_combiners[combiner].sign, to, 0);
    site->total = NULL;
}

/* Each lane keeps the bit of its place in its word. */
static void h2t_gen_bit_of_each_lane(unsigned vece, TCGv_i64 to, TCGv_vec lanes)
{
    const int per_word = 8 >> vece;
    TCGv_vec weighted = tcg_temp_new_vec(h2t_site.vector_type);
    uint64_t weights = 0;

    for (int lane = 0; lane < per_word; lane++) {
        weights |= 1ULL << (lane * (8 << vece) + lane);
    }
    tcg_gen_and_vec(vece, weighted, lanes, h2t_constant_vec(MO_64, (int64_t)weights));
    h2t_gen_fold_words(H2T_BY_OR, vece, weighted);
    h2t_gen_join_words(H2T_BY_OR, vece, to, per_word);
    tcg_temp_free_vec(weighted);
}

/* A word is stored once, since a wide load after narrow stores would stall. */
H2T_SHARED void h2t_gen_st_bits(unsigned vece, TCGv_vec lanes, intptr_t offset, int64_t first,
                                int64_t bytes_left)
{
    H2TSite *site = &h2t_site;
    const bool is_last = bytes_left <= site->vector_bytes;
    const int64_t end = first + (MIN(bytes_left, site->vector_bytes) >> vece);
    TCGv_i64 added = tcg_temp_ebb_new_i64();

    h2t_gen_bit_of_each_lane(vece, added, lanes);
    for (int64_t count; first < end; first += count) {
        const intptr_t word = offset + first / 64 * 8;

        count = MIN(end - first, 64 - first % 64);
        if (!site->bits) {
            site->bits = h2t_temp_i64();
            h2t_gen_ld_i64(site->bits, word, MO_UQ);
        }
        tcg_gen_deposit_i64(site->bits, site->bits, added, first % 64, count);
        tcg_gen_shri_i64(added, added, count);
        if ((first + count) % 64 == 0 || (is_last && first + count == end)) {
            h2t_gen_st_i64(site->bits, word, MO_UQ);
            site->bits = NULL;
        }
    }
    tcg_temp_free_i64(added);
}
