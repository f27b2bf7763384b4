/* Choosing bits from two vectors, and keeping clear of the QEMU versions that fold that wrongly. */
#include "qemu/osdep.h"
#include "site.h"

H2T_SHARED void h2t_gen_blend(TCGv_vec r, TCGv_vec mask, TCGv_vec if_set, TCGv_vec if_clear)
{
    /* On x86 without AVX-512, cmpsel is two instructions where bitsel is three. */
    if (tcg_op_supported(INDEX_op_bitsel_vec, h2t_site.vector_type, 0)) {
        tcg_gen_bitsel_vec(MO_8, r, mask, if_set, if_clear);
    } else {
        tcg_gen_cmpsel_vec(TCG_COND_EQ, MO_8, r, mask, h2t_constant_vec(MO_8, 0), if_clear, if_set);
    }
}

/* Whether TCG's optimiser surely cannot tell what @input holds when @op reads it. */
static bool is_opaque(const TCGOp *op, TCGArg input)
{
    static const char *const unfolded[] = {"dupm", "shl", "shr", "sar", "rot", "mul"};

    do {
        op = QTAILQ_PREV(op, link);
    } while (op && op != h2t_site.mended_to && !h2t_defines(op, arg_temp(input)));
    if (!op || op == h2t_site.mended_to) {
        return false;
    }
    if (op->opc == INDEX_op_bitsel_vec) {
        return is_opaque(op, op->args[2]) && is_opaque(op, op->args[3]);
    }
    for (size_t i = 0; i < ARRAY_SIZE(unfolded); i++) {
        if (g_str_has_prefix(tcg_op_defs[op->opc].name, unfolded[i])) {
            return true;
        }
    }
    return false;
}

/*
 * TCG expands other ops to bitsel too, and finds constants that we do not; so this goes
 * by the ops.
 */
H2T_SHARED void h2t_mend_bitsels(void)
{
    TCGv_vec different = h2t_site.mending_temp;

    for (TCGOp *op = tcg_last_op(), *before; different && op != h2t_site.mended_to; op = before) {
        before = QTAILQ_PREV(op, link);
        if (op->opc == INDEX_op_bitsel_vec && !is_opaque(op, op->args[3])) {
            TCGv_vec args[4];

            for (int i = 0; i < 4; i++) {
                args[i] = temp_tcgv_vec(arg_temp(op->args[i]));
            }
            tcg_ctx->emit_before_op = op;
            tcg_gen_xor_vec(MO_8, different, args[2], args[3]);
            tcg_gen_and_vec(MO_8, different, different, args[1]);
            tcg_gen_xor_vec(MO_8, args[0], different, args[3]);
            tcg_ctx->emit_before_op = NULL;
            tcg_op_remove(tcg_ctx, op);
        }
    }
    h2t_site.mended_to = tcg_last_op();
}
