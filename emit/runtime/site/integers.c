/* Integer ops that TCG has only in some cases. */
#include "qemu/osdep.h"
#include "site/site.h"

H2T_SHARED void h2t_gen_half_i128(TCGv_i64 half, TCGv_i128 whole, bool high)
{
    TCGv_i64 other = tcg_temp_ebb_new_i64();

    tcg_gen_extr_i128_i64(high ? other : half, high ? half : other, whole);
    tcg_temp_free_i64(other);
}

static bool h2t_is_field_at(uint64_t mask, int shift)
{
    return mask && ctz64(mask) == shift && cto64(mask >> shift) == ctpop64(mask);
}

#define H2T_DEFINE_DEPOSIT(BITS)                                                                   \
    H2T_SHARED void h2t_gen_deposit_i##BITS(TCGv_i##BITS r, TCGv_i##BITS into, TCGv_i##BITS from,  \
                                            int shift, uint##BITS##_t mask)                        \
    {                                                                                              \
        if (h2t_is_field_at(mask, shift)) {                                                        \
            tcg_gen_deposit_i##BITS(r, into, from, shift, ctpop64(mask));                          \
            return;                                                                                \
        }                                                                                          \
        TCGv_i##BITS moved = tcg_temp_ebb_new_i##BITS();                                           \
        tcg_gen_shli_i##BITS(moved, from, shift);                                                  \
        tcg_gen_andi_i##BITS(moved, moved, mask);                                                  \
        tcg_gen_andi_i##BITS(r, into, ~mask);                                                      \
        tcg_gen_or_i##BITS(r, r, moved);                                                           \
        tcg_temp_free_i##BITS(moved);                                                              \
    }

H2T_DEFINE_DEPOSIT(32)
H2T_DEFINE_DEPOSIT(64)
