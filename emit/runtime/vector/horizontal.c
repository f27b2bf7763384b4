/* Vector operations across lanes, which TCG lacks. */
#include "qemu/osdep.h"
#include "vector/vector.h"

enum { H2T_PERMUTE_BITS = 4, H2T_ROTATION_BITS = 3 };

H2T_SHARED void h2t_gen_blend(TCGv_vec r, TCGv_vec mask, TCGv_vec if_set, TCGv_vec if_clear)
{
    /* On x86 without AVX-512, cmpsel is two instructions where bitsel is three. */
    if (tcg_op_supported(INDEX_op_bitsel_vec, h2t_site.vector_type, 0)) {
        tcg_gen_bitsel_vec(MO_8, r, mask, if_set, if_clear);
    } else {
        tcg_gen_cmpsel_vec(TCG_COND_EQ, MO_8, r, mask, h2t_constant_vec(MO_8, 0), if_clear, if_set);
    }
}

/* Picks among the words' rotations by the tests from @bit down, and last between the two words. */
static void h2t_gen_choice(TCGv_vec r, const TCGv_vec *words, const TCGv_vec *tests, int bit)
{
    if (bit < 0) {
        h2t_gen_blend(r, tests[H2T_ROTATION_BITS], words[1], words[0]);
        return;
    }

    TCGv_vec other = tcg_temp_new_vec(h2t_site.vector_type), turned[2];

    h2t_gen_choice(r, words, tests, bit - 1);
    for (int i = 0; i < 2; i++) {
        turned[i] = tcg_temp_new_vec(h2t_site.vector_type);
        tcg_gen_rotri_vec(MO_64, turned[i], words[i], 8 << bit);
    }
    h2t_gen_choice(other, turned, tests, bit - 1);
    h2t_gen_blend(r, tests[bit], other, r);
    tcg_temp_free_vec(turned[0]);
    tcg_temp_free_vec(turned[1]);
    tcg_temp_free_vec(other);
}

/* Byte n of a column finds its source in a word rotated by index - n bytes. */
H2T_SHARED void h2t_gen_permute_vec(unsigned vece, TCGv_vec r, TCGv_vec low, TCGv_vec high,
                                    TCGv_vec index)
{
    H2T_REQUIRE(H2T_NO_HOST_VECTORS, h2t_host_has(INDEX_op_rotli_vec, MO_64));

    TCGv_vec tests[H2T_PERMUTE_BITS], picked = tcg_temp_new_vec(h2t_site.vector_type);

    tcg_gen_sub_vec(vece, picked, index, h2t_constant_vec(MO_64, 0x0706050403020100));
    for (int bit = 0; bit < H2T_PERMUTE_BITS; bit++) {
        tests[bit] = tcg_temp_new_vec(h2t_site.vector_type);
        TCGv_vec one = h2t_constant_vec(MO_8, 1 << bit);

        tcg_gen_and_vec(vece, tests[bit], bit < H2T_ROTATION_BITS ? picked : index, one);
        tcg_gen_cmp_vec(TCG_COND_EQ, vece, tests[bit], tests[bit], one);
    }
    h2t_gen_choice(picked, (TCGv_vec[]){low, high}, tests, H2T_ROTATION_BITS - 1);
    tcg_gen_mov_vec(r, picked);
    tcg_temp_free_vec(picked);
    for (int bit = 0; bit < H2T_PERMUTE_BITS; bit++) {
        tcg_temp_free_vec(tests[bit]);
    }
}

/* No op moves a vector to an integer, so this goes through the block's frame. */
static void h2t_gen_any_bit(TCGv_i64 any, TCGv_vec lanes)
{
    TCGv_ptr frame = h2t_frame();
    TCGv_i64 word = tcg_temp_ebb_new_i64();
    const intptr_t scratch = h2t_frame_scratch();

    tcg_gen_st_vec(lanes, frame, scratch);
    tcg_gen_ld_i64(any, frame, scratch);
    for (int at = 8; at < h2t_site.vector_bytes; at += 8) {
        tcg_gen_ld_i64(word, frame, scratch + at);
        tcg_gen_or_i64(any, any, word);
    }
    tcg_temp_free_i64(word);
}

H2T_SHARED void h2t_gen_st_if_any(TCGv_vec lanes, intptr_t offset, MemOp size, int64_t number,
                                  H2TUpdate update)
{
    TCGv_i64 any = tcg_temp_ebb_new_i64(), old = tcg_temp_ebb_new_i64(),
             updated = tcg_temp_ebb_new_i64();
    const int stored_count = h2t_site.stored_count;

    h2t_gen_any_bit(any, lanes);
    /* This load is meant to see what the vector before stored. */
    h2t_site.stored_count = 0;
    h2t_gen_ld_i64(old, offset, size);
    h2t_site.stored_count = stored_count;
    if (update == H2T_OR) {
        tcg_gen_ori_i64(updated, old, number);
    } else {
        tcg_gen_movi_i64(updated, number);
    }
    tcg_gen_movcond_i64(TCG_COND_NE, old, any, tcg_constant_i64(0), updated, old);
    h2t_gen_st_i64(old, offset, size);
    tcg_temp_free_i64(any);
    tcg_temp_free_i64(old);
    tcg_temp_free_i64(updated);
}
