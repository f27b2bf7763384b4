/*
 * Keep a block clear of QEMU's own faults, each in the releases that have it.
 *
 * A call made the optimiser forget what it knew, and the register allocator what it held.  With
 * the call gone, a fault can strike any op of the block, the guest's own too.  So each op that
 * could set one off is replaced here by ops that cannot.  doc/safety.md lists the faults.
 */
#include "qemu/osdep.h"
#include "qemu/ops.h"

/* Each is the first release, of any series, from which on the fault is known to be gone. */
enum {
    H2T_HAS_SHIFT_FAULT = H2T_QEMU_RELEASE < H2T_RELEASE(11, 1, 4),
    H2T_HAS_CONSTANT_FAULT = H2T_QEMU_RELEASE < H2T_RELEASE(11, 1, 4),
    H2T_HAS_DUP_FAULT = H2T_QEMU_RELEASE < H2T_RELEASE(10, 0, 3),
    H2T_HAS_BITSEL_FAULT = H2T_QEMU_RELEASE < H2T_RELEASE(10, 2, 0),
    H2T_HAS_STALE_RESULT_FAULTS =
        H2T_QEMU_RELEASE >= H2T_RELEASE(10, 1, 0) && H2T_QEMU_RELEASE < H2T_RELEASE(11, 1, 2)
};

typedef struct H2TMender {
    /* The register allocator may know of a constant that the optimiser does not. */
    bool may_lose_constants;
    /* Vectors that the optimiser cannot take for constants. */
    TCGTempSet opaque;
} H2TMender;

static void h2t_emit_after(TCGOp *op)
{
    tcg_ctx->emit_before_op = QTAILQ_NEXT(op, link);
}

static void h2t_replace_operand(TCGOp *op, TCGArg from, TCGArg to)
{
    for (int i = 0; i < h2t_output_count(op) + h2t_input_count(op); i++) {
        op->args[i] = op->args[i] == from ? to : op->args[i];
    }
}

static bool h2t_may_shift_right_by_1(const TCGOp *op)
{
    if ((op->opc != H2T_OP_SHR_I32 && op->opc != H2T_OP_ROTR_I32 && op->opc != H2T_OP_ROTL_I32) ||
        TCGOP_TYPE(op) != TCG_TYPE_I32) {
        return false;
    }

    const TCGTemp *count = arg_temp(op->args[2]);
    return count->kind != TEMP_CONST || (count->val & 31) == (op->opc == H2T_OP_ROTL_I32 ? 31 : 1);
}

/*
 * After a 32-bit shift or rotation right by 1, the optimiser takes bit 31 for a copy of bit 30,
 * and drops a later extension.  A trip through 64 bits keeps only what it knows of zeros.
 */
static void h2t_mend_shift(TCGOp *op)
{
    TCGv_i32 result = temp_tcgv_i32(arg_temp(op->args[0]));
    TCGv_i64 wide = tcg_temp_ebb_new_i64();

    h2t_emit_after(op);
    tcg_gen_extu_i32_i64(wide, result);
    tcg_gen_extrl_i64_i32(result, wide);
    tcg_temp_free_i64(wide);
}

/*
 * The register allocator does not repeat a constant that the optimiser has left for it.  An
 * extension is either folded, and the dup with it, or leaves its result in a register.
 */
static void h2t_mend_dup(TCGOp *op)
{
    TCGTemp *input = arg_temp(op->args[1]);
    TCGv_i32 narrow = tcg_temp_ebb_new_i32();
    TCGv_i64 wide = tcg_temp_ebb_new_i64();

    tcg_ctx->emit_before_op = op;
    if (input->type == TCG_TYPE_I64) {
        tcg_gen_extrl_i64_i32(narrow, temp_tcgv_i64(input));
    }
    tcg_gen_extu_i32_i64(wide, input->type == TCG_TYPE_I64 ? narrow : temp_tcgv_i32(input));
    op->args[1] = tcgv_i64_arg(wide);
    tcg_temp_free_i32(narrow);
    tcg_temp_free_i64(wide);
}

/* On a host with orc, the optimiser turns bitsel(mask, a, -1) into -1. */
static void h2t_mend_bitsel(TCGOp *op)
{
    TCGv_vec result = temp_tcgv_vec(arg_temp(op->args[0])),
             mask = temp_tcgv_vec(arg_temp(op->args[1])),
             if_set = temp_tcgv_vec(arg_temp(op->args[2])),
             if_clear = temp_tcgv_vec(arg_temp(op->args[3])),
             different = tcg_temp_new_vec(TCGOP_TYPE(op));

    tcg_ctx->emit_before_op = op;
    tcg_gen_xor_vec(MO_8, different, if_set, if_clear);
    tcg_gen_and_vec(MO_8, different, different, mask);
    tcg_gen_xor_vec(MO_8, result, different, if_clear);
    tcg_temp_free_vec(different);
    tcg_op_remove(tcg_ctx, op);
}

/*
 * When it rewrites a deposit, or a muls2 by 1, the optimiser goes on believing what it knew of the
 * result's old value.  So the result first goes to a temporary of which it knows nothing.
 */
static void h2t_mend_stale_result(TCGOp *op, int output)
{
    TCGTemp *result = arg_temp(op->args[output]);
    TCGTemp *fresh = h2t_new_scratch(result->type);

    tcg_ctx->emit_before_op = op;
    tcg_emit_op(INDEX_op_discard, 1)->args[0] = temp_arg(fresh);
    op->args[output] = temp_arg(fresh);
    h2t_emit_after(op);
    h2t_gen_move(result, fresh);
    tcg_temp_free_internal(fresh);
}

/*
 * A front end may compute in a temporary that is a constant, which gives that number another value
 * for the rest of the block.  Stock QEMU gets away with it until some op uses the same number.
 */
static void h2t_mend_written_constant(TCGOp *op)
{
    const TCGArg constant = op->args[0];
    const TCGArg own = TCGOP_TYPE(op) == TCG_TYPE_I64 ? tcgv_i64_arg(tcg_temp_new_i64())
                                                      : tcgv_i32_arg(tcg_temp_new_i32());

    op->args[0] = own;
    while ((op = QTAILQ_NEXT(op, link)) && op->opc != INDEX_op_insn_start) {
        h2t_replace_operand(op, constant, own);
    }
}

/*
 * An x86 host shifts 8 bytes by unpacking them to 16, but in a temporary of 8.  If registers run
 * out before the bytes are packed again, half are lost.  No release is known to be free of this.
 */
static void h2t_mend_unpacking(TCGOp *op)
{
#ifdef __x86_64__
    if (op->opc == INDEX_op_x86_punpckl_vec && arg_temp(op->args[0])->type == TCG_TYPE_V64) {
        const TCGArg narrow = op->args[0];
        TCGv_vec wide = tcg_temp_new_vec(TCG_TYPE_V128);

        for (; op->opc != INDEX_op_x86_packss_vec; op = QTAILQ_NEXT(op, link)) {
            h2t_replace_operand(op, narrow, tcgv_vec_arg(wide));
        }
        h2t_replace_operand(op, narrow, tcgv_vec_arg(wide));
        tcg_temp_free_vec(wide);
    }
#endif
}

static bool h2t_is_opaque(const H2TMender *mender, TCGArg vector)
{
    return test_bit((long)temp_idx(arg_temp(vector)), mender->opaque.l);
}

static bool h2t_gives_opaque(const H2TMender *mender, const TCGOp *op)
{
    switch (op->opc) {
    case INDEX_op_dupm_vec:
    case INDEX_op_mul_vec:
    case INDEX_op_shli_vec:
    case INDEX_op_shri_vec:
    case INDEX_op_sari_vec:
    case INDEX_op_rotli_vec:
    case INDEX_op_shlv_vec:
    case INDEX_op_shrv_vec:
    case INDEX_op_sarv_vec:
    case INDEX_op_cmp_vec:
        return true;
    case INDEX_op_mov_vec:
        return h2t_is_opaque(mender, op->args[1]);
    case INDEX_op_bitsel_vec:
        return h2t_is_opaque(mender, op->args[2]) && h2t_is_opaque(mender, op->args[3]);
    default:
        return false;
    }
}

static void h2t_mend_vector_op(H2TMender *mender, TCGOp *op)
{
    const long result = (long)temp_idx(arg_temp(op->args[0]));
    const bool is_result_opaque = h2t_gives_opaque(mender, op);

    if (H2T_HAS_DUP_FAULT && op->opc == INDEX_op_dup_vec && TCGOP_VECE(op) < MO_64 &&
        mender->may_lose_constants && arg_temp(op->args[1])->kind != TEMP_CONST) {
        h2t_mend_dup(op);
    } else if (H2T_HAS_BITSEL_FAULT && op->opc == INDEX_op_bitsel_vec &&
               !h2t_is_opaque(mender, op->args[3]) &&
               tcg_op_supported(INDEX_op_orc_vec, TCGOP_TYPE(op), 0)) {
        h2t_mend_bitsel(op);
    }
    (is_result_opaque ? set_bit : clear_bit)(result, mender->opaque.l);
}

H2T_SHARED void h2t_mend_block(void)
{
    /* Where extrl is a plain move, the optimiser loses a constant at each one. */
    H2TMender mender = {!tcg_op_supported(INDEX_op_extrl_i64_i32, TCG_TYPE_I64, 0)};
    TCGOp *op, *next;

    /* A temporary that is free at the block's end may be in use anywhere before it. */
    tcg_temp_ebb_reset_freed(tcg_ctx);
    QTAILQ_FOREACH_SAFE(op, &tcg_ctx->ops, link, next)
    {
        const TCGOpDef *def = &tcg_op_defs[op->opc];

        /* It also forgets all at a label, which may be removed after it has run. */
        mender.may_lose_constants |= op->opc == INDEX_op_set_label;
        if ((def->flags & TCG_OPF_VECTOR) && def->nb_oargs) {
            h2t_mend_unpacking(op);
            h2t_mend_vector_op(&mender, op);
            continue;
        }
        if (H2T_HAS_CONSTANT_FAULT && def->nb_oargs && arg_temp(op->args[0])->kind == TEMP_CONST) {
            h2t_mend_written_constant(op);
        }
        if (H2T_HAS_SHIFT_FAULT && h2t_may_shift_right_by_1(op)) {
            h2t_mend_shift(op);
        } else if (H2T_HAS_STALE_RESULT_FAULTS && op->opc == H2T_OP_DEPOSIT_I32) {
            h2t_mend_stale_result(op, 0);
        } else if (H2T_HAS_STALE_RESULT_FAULTS && op->opc == H2T_OP_MULS2_I32) {
            h2t_mend_stale_result(op, 1);
        }
    }
    tcg_ctx->emit_before_op = NULL;
}
