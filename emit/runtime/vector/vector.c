/* The choice of host vectors, and the ops that some hosts lack at some sizes. */
#include "qemu/osdep.h"
#include "vector/vector.h"

typedef void H2TVectorOp(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b);

/* Emitters use these at any size without asking. */
H2T_SHARED bool h2t_has_basic_ops(TCGType type)
{
    static const TCGOpcode basic[] = {INDEX_op_add_vec,   INDEX_op_sub_vec,    INDEX_op_neg_vec,
                                      INDEX_op_abs_vec,   INDEX_op_shli_vec,   INDEX_op_shri_vec,
                                      INDEX_op_cmp_vec,   INDEX_op_cmpsel_vec, INDEX_op_smin_vec,
                                      INDEX_op_smax_vec,  INDEX_op_umin_vec,   INDEX_op_umax_vec,
                                      INDEX_op_usadd_vec, INDEX_op_ussub_vec,  0};
    static __thread bool is_known[TCG_TYPE_COUNT], has_all[TCG_TYPE_COUNT];

    if (!is_known[type]) {
        is_known[type] = true;
        has_all[type] = tcg_op_supported(INDEX_op_add_vec, type, 0);
        for (unsigned vece = MO_8; has_all[type] && vece <= MO_64; vece++) {
            has_all[type] = tcg_can_emit_vecop_list(basic, type, vece);
        }
    }
    return has_all[type];
}

/* The widest host vector that divides @bytes, or an integer type. */
static TCGType h2t_vector_dividing(int64_t bytes)
{
    for (TCGType type = TCG_TYPE_V256; type >= H2T_NARROWEST_VECTOR; type--) {
        if (bytes % tcg_type_size(type) == 0 && h2t_has_basic_ops(type)) {
            return type;
        }
    }
    return TCG_TYPE_I64;
}

H2T_SHARED bool h2t_has_vectors(int64_t bytes)
{
    return h2t_vector_dividing(bytes) != TCG_TYPE_I64;
}

H2T_SHARED int h2t_choose_vectors(int64_t bytes, int lane_ops)
{
    if (h2t_has_vectors(bytes)) {
        h2t_site.vector_type = h2t_vector_dividing(bytes);
        h2t_site.vector_bytes = tcg_type_size(h2t_site.vector_type);
        h2t_site.vector_length = (int)bytes;
        h2t_site.vector_work += bytes / 8 * lane_ops;
    }
    return h2t_site.vector_bytes;
}

H2T_SHARED int h2t_vector_bytes(void)
{
    return h2t_site.vector_bytes;
}

H2T_SHARED bool h2t_host_has(TCGOpcode opcode, unsigned vece)
{
    return tcg_can_emit_vec_op(opcode, h2t_site.vector_type, vece);
}

H2T_SHARED TCGv_vec h2t_constant_vec(unsigned vece, int64_t number)
{
    return tcg_constant_vec(h2t_site.vector_type, vece, number);
}

static TCGv_vec h2t_scratch_vec(void)
{
    return tcg_temp_new_vec(h2t_site.vector_type);
}

H2T_SHARED void h2t_gen_mul_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b)
{
    H2T_REQUIRE(H2T_NO_HOST_VECTORS, h2t_host_has(INDEX_op_mul_vec, vece));
    tcg_gen_mul_vec(vece, r, a, b);
}

H2T_SHARED void h2t_gen_sari_vec(unsigned vece, TCGv_vec r, TCGv_vec a, int64_t count)
{
    if (count == 0 || tcg_can_emit_vec_op(INDEX_op_sari_vec, h2t_site.vector_type, vece) > 0) {
        tcg_gen_sari_vec(vece, r, a, count);
    } else if (count == (8 << vece) - 1) {
        tcg_gen_cmp_vec(TCG_COND_LT, vece, r, a, h2t_constant_vec(vece, 0));
    } else {
        TCGv_vec sign = h2t_constant_vec(vece, (int64_t)(1ULL << ((8 << vece) - 1 - count)));

        tcg_gen_shri_vec(vece, r, a, count);
        tcg_gen_xor_vec(vece, r, r, sign);
        tcg_gen_sub_vec(vece, r, r, sign);
    }
}

/* Clamp @b to what @a leaves room for; neither bound can wrap. */
static void h2t_gen_signed_saturating(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b, bool adds)
{
    const int64_t most = (int64_t)MAKE_64BIT_MASK(0, (8 << vece) - 1);
    TCGv_vec low = h2t_scratch_vec(), high = h2t_scratch_vec(),
             middle = h2t_constant_vec(vece, adds ? 0 : -1);

    (adds ? tcg_gen_smin_vec : tcg_gen_smax_vec)(vece, low, a, middle);
    (adds ? tcg_gen_smax_vec : tcg_gen_smin_vec)(vece, high, a, middle);
    if (adds) {
        tcg_gen_sub_vec(vece, low, h2t_constant_vec(vece, ~most), low);
        tcg_gen_sub_vec(vece, high, h2t_constant_vec(vece, most), high);
    } else {
        tcg_gen_sub_vec(vece, low, low, h2t_constant_vec(vece, most));
        tcg_gen_sub_vec(vece, high, high, h2t_constant_vec(vece, ~most));
    }
    tcg_gen_smax_vec(vece, low, low, b);
    tcg_gen_smin_vec(vece, low, low, high);
    (adds ? tcg_gen_add_vec : tcg_gen_sub_vec)(vece, r, a, low);
    tcg_temp_free_vec(low);
    tcg_temp_free_vec(high);
}

H2T_SHARED void h2t_gen_ssadd_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b)
{
    if (h2t_host_has(INDEX_op_ssadd_vec, vece)) {
        tcg_gen_ssadd_vec(vece, r, a, b);
    } else {
        h2t_gen_signed_saturating(vece, r, a, b, true);
    }
}

H2T_SHARED void h2t_gen_sssub_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b)
{
    if (h2t_host_has(INDEX_op_sssub_vec, vece)) {
        tcg_gen_sssub_vec(vece, r, a, b);
    } else {
        h2t_gen_signed_saturating(vece, r, a, b, false);
    }
}

typedef struct H2TShiftKind {
    TCGOpcode by_vector, by_scalar;
    H2TVectorOp *gen_by_vector;
    void (*gen_by_scalar)(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_i32 count);
    void (*gen_by_number)(unsigned vece, TCGv_vec r, TCGv_vec a, int64_t count);
} H2TShiftKind;

static const H2TShiftKind h2t_shift_left = {INDEX_op_shlv_vec, INDEX_op_shls_vec, tcg_gen_shlv_vec,
                                            tcg_gen_shls_vec, tcg_gen_shli_vec};
static const H2TShiftKind h2t_shift_right = {INDEX_op_shrv_vec, INDEX_op_shrs_vec, tcg_gen_shrv_vec,
                                             tcg_gen_shrs_vec, tcg_gen_shri_vec};
static const H2TShiftKind h2t_shift_signed = {INDEX_op_sarv_vec, INDEX_op_sars_vec,
                                              tcg_gen_sarv_vec, tcg_gen_sars_vec, h2t_gen_sari_vec};

static void h2t_gen_shift_by_vector(const H2TShiftKind *shift, unsigned vece, TCGv_vec r,
                                    TCGv_vec a, TCGv_vec counts);

/*
 * Shift the even and the odd lanes apart, each in the half of a wider lane that its bits
 * leave from.
 */
static void h2t_gen_shift_in_pairs(const H2TShiftKind *shift, unsigned vece, TCGv_vec r, TCGv_vec a,
                                   TCGv_vec counts)
{
    const int bits = 8 << vece;
    const unsigned wide = vece + 1;
    TCGv_vec even = h2t_scratch_vec(), odd = h2t_scratch_vec(), count = h2t_scratch_vec();
    TCGv_vec low = h2t_constant_vec(wide, (int64_t)MAKE_64BIT_MASK(0, bits));

    tcg_gen_and_vec(wide, count, counts, low);
    tcg_gen_shli_vec(wide, even, a, bits);
    h2t_gen_shift_by_vector(shift, wide, even, even, count);
    tcg_gen_shri_vec(wide, even, even, bits);
    tcg_gen_shri_vec(wide, count, counts, bits);
    tcg_gen_andc_vec(wide, odd, a, low);
    h2t_gen_shift_by_vector(shift, wide, odd, odd, count);
    tcg_gen_andc_vec(wide, odd, odd, low);
    tcg_gen_or_vec(wide, r, even, odd);
    tcg_temp_free_vec(even);
    tcg_temp_free_vec(odd);
    tcg_temp_free_vec(count);
}

/* A signed shift of a negative number is the complement of an unsigned shift of its complement. */
static void h2t_gen_signed_shift(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec counts)
{
    TCGv_vec sign = h2t_scratch_vec(), bits = h2t_scratch_vec();

    tcg_gen_cmp_vec(TCG_COND_LT, vece, sign, a, h2t_constant_vec(vece, 0));
    tcg_gen_xor_vec(vece, bits, a, sign);
    tcg_gen_shrv_vec(vece, bits, bits, counts);
    tcg_gen_xor_vec(vece, r, bits, sign);
    tcg_temp_free_vec(sign);
    tcg_temp_free_vec(bits);
}

/* Shift by each power of two in the lanes whose count has that bit. */
static void h2t_gen_shift_by_steps(const H2TShiftKind *shift, unsigned vece, TCGv_vec r, TCGv_vec a,
                                   TCGv_vec counts)
{
    TCGv_vec sum = h2t_scratch_vec(), moved = h2t_scratch_vec(), wanted = h2t_scratch_vec();

    tcg_gen_mov_vec(sum, a);
    for (int count = 1; count < 8 << vece; count *= 2) {
        shift->gen_by_number(vece, moved, sum, count);
        tcg_gen_and_vec(vece, wanted, counts, h2t_constant_vec(vece, count));
        tcg_gen_cmpsel_vec(TCG_COND_EQ, vece, sum, wanted, h2t_constant_vec(vece, 0), sum, moved);
    }
    tcg_gen_mov_vec(r, sum);
    tcg_temp_free_vec(sum);
    tcg_temp_free_vec(moved);
    tcg_temp_free_vec(wanted);
}

static void h2t_gen_shift_by_vector(const H2TShiftKind *shift, unsigned vece, TCGv_vec r,
                                    TCGv_vec a, TCGv_vec counts)
{
    if (h2t_host_has(shift->by_vector, vece)) {
        shift->gen_by_vector(vece, r, a, counts);
    } else if (shift == &h2t_shift_signed && h2t_host_has(INDEX_op_shrv_vec, vece)) {
        h2t_gen_signed_shift(vece, r, a, counts);
    } else if (vece < MO_64 && h2t_host_has(shift->by_vector, vece + 1)) {
        h2t_gen_shift_in_pairs(shift, vece, r, a, counts);
    } else {
        h2t_gen_shift_by_steps(shift, vece, r, a, counts);
    }
}

static void h2t_gen_shift_by_scalar(const H2TShiftKind *shift, unsigned vece, TCGv_vec r,
                                    TCGv_vec a, TCGv_i32 count)
{
    if (h2t_host_has(shift->by_scalar, vece)) {
        shift->gen_by_scalar(vece, r, a, count);
        return;
    }

    TCGv_vec counts = h2t_scratch_vec();

    tcg_gen_dup_i32_vec(MIN(vece, MO_32), counts, count);
    if (vece == MO_64) {
        tcg_gen_shri_vec(vece, counts, counts, 32);
    }
    h2t_gen_shift_by_vector(shift, vece, r, a, counts);
    tcg_temp_free_vec(counts);
}

#define H2T_DEFINE_SHIFTS(NAME, H2T_IS_SHIFT)                                                      \
    H2T_SHARED void h2t_gen_##NAME##v_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec counts)  \
    {                                                                                              \
        h2t_gen_shift_by_vector(&(H2T_IS_SHIFT), vece, r, a, counts);                              \
    }                                                                                              \
    H2T_SHARED void h2t_gen_##NAME##s_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_i32 count)   \
    {                                                                                              \
        h2t_gen_shift_by_scalar(&(H2T_IS_SHIFT), vece, r, a, count);                               \
    }

H2T_DEFINE_SHIFTS(shl, h2t_shift_left)
H2T_DEFINE_SHIFTS(shr, h2t_shift_right)
H2T_DEFINE_SHIFTS(sar, h2t_shift_signed)
