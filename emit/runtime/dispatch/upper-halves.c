/*
 * After a 256-bit op, an x86 host runs SSE code slowly until vzeroupper has run, and QEMU's helpers
 * are compiled for SSE.  TCG has no such op, so a small function is called before those helpers.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

#if defined(__x86_64__) && !defined(__AVX__)
static bool h2t_has_used_upper_halves;

static void __attribute__((optimize("O2"))) h2t_clear_upper_halves(void)
{
    asm("vzeroupper");
}

static bool h2t_uses_upper_halves(const TCGOp *op)
{
    return (tcg_op_defs[op->opc].flags & TCG_OPF_VECTOR) && h2t_output_count(op) &&
           arg_temp(op->args[0])->type == TCG_TYPE_V256;
}

/* Those of vector operands, and of floating-point status. */
static int h2t_count_pointers(const TCGOp *call)
{
    int count = 0;

    for (int number = 1; number <= H2T_MAX_ARGS; number++) {
        count += h2t_is_pointer_argument(h2t_info_of(call), number);
    }
    for (int i = 0; i < TCGOP_CALLI(call); i++) {
        count -= call->args[TCGOP_CALLO(call) + i] == tcgv_ptr_arg(tcg_env);
    }
    return h2t_info_of(call)->func ? count : 0;
}

H2T_SHARED void h2t_note_vector_type(TCGType type)
{
    if (type == TCG_TYPE_V256) {
        qatomic_set(&h2t_has_used_upper_halves, true);
    }
}

/*
 * A block may be translated before the one that uses the upper halves.  A helper with two vector
 * operands takes long enough not to notice a needless call.
 */
H2T_SHARED void h2t_protect_sse_helpers(void)
{
    static TCGHelperInfo info = {
        .func = h2t_clear_upper_halves, .name = "vzeroupper", .flags = TCG_CALL_NO_RWG};
    const int fewest_pointers = qatomic_read(&h2t_has_used_upper_halves) ? 1 : 2;
    bool may_be_in_use = true;
    TCGOp *op;

    if (!tcg_op_supported(INDEX_op_add_vec, TCG_TYPE_V256, 0)) {
        return;
    }
    QTAILQ_FOREACH (op, &tcg_ctx->ops, link) {
        may_be_in_use |= op->opc == INDEX_op_set_label || h2t_uses_upper_halves(op);
        if (may_be_in_use && op->opc == INDEX_op_call &&
            h2t_count_pointers(op) >= fewest_pointers) {
            tcg_ctx->emit_before_op = op;
            tcg_gen_call0(info.func, &info, NULL);
            tcg_ctx->emit_before_op = NULL;
            may_be_in_use = false;
        }
    }
}
#else
H2T_SHARED void h2t_note_vector_type(TCGType type)
{
}

H2T_SHARED void h2t_protect_sse_helpers(void)
{
}
#endif
