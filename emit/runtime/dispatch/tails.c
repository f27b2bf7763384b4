/*
 * Where a site's two ways meet only to leave the block, the inline way leaves by itself.  Meeting
 * would send its result through memory, and give both ways one indirect jump to predict.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

static TCGOp *h2t_op_after_label(TCGOp *branch)
{
    TCGOp *op = branch;

    while (op && (op->opc != INDEX_op_set_label || op->args[0] != branch->args[0])) {
        op = QTAILQ_NEXT(op, link);
    }
    return op ? QTAILQ_NEXT(op, link) : NULL;
}

H2T_SHARED void h2t_copy_block_exits(void)
{
    TCGOp *op, *next;

    QTAILQ_FOREACH_SAFE(op, &tcg_ctx->ops, link, next)
    {
        const TCGOp *exit = op->opc == INDEX_op_br ? h2t_op_after_label(op) : NULL;

        if (exit && exit->opc == INDEX_op_goto_ptr) {
            tcg_ctx->emit_before_op = op;

            TCGOp *copy = tcg_emit_op(exit->opc, 1);
            copy->param1 = exit->param1;
            copy->args[0] = exit->args[0];
            tcg_ctx->emit_before_op = NULL;
            tcg_op_remove(tcg_ctx, op);
        }
    }
}
