/*
 * Keep the calls that stay working as they did beside the calls that we removed.
 *
 * Some helpers' TCG_CALL flags are false.  Stock QEMU often gets away with that, because another
 * call of the block needs the result, or puts the globals in memory.  So in a block from which we
 * removed a call, no flag is believed, except that a call which stock QEMU drops is still dropped.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

/*
 * A mark stands on each side of a site's ops, so that they can be read as the call that they were.
 * It is a discard op with more arguments.  As an op, it goes when the front end takes back the
 * instruction.
 */
typedef enum H2TMark { H2T_NO_MARK, H2T_SITE_START, H2T_SITE_END } H2TMark;
enum {
    H2T_MARK_SCRATCH,
    H2T_MARK_CALL_FLAGS,
    H2T_MARK_ARGUMENT_COUNT,
    H2T_MARK_RESULT,
    H2T_MARK_ARGUMENTS
};

static H2TMark h2t_mark_of(const TCGOp *op)
{
    return op->opc == INDEX_op_discard ? op->param2 : H2T_NO_MARK;
}

static TCGOp *h2t_emit_mark(H2TMark mark, int length)
{
    TCGv_i32 scratch = tcg_temp_ebb_new_i32();
    TCGOp *op = tcg_emit_op(INDEX_op_discard, length);

    op->param2 = mark;
    op->args[H2T_MARK_SCRATCH] = tcgv_i32_arg(scratch);
    tcg_temp_free_i32(scratch);
    return op;
}

H2T_SHARED void h2t_mark_removed_call(const H2TSite *site)
{
    const int count = (int)strlen(site->emitter->signature) - 1;

    tcg_ctx->emit_before_op = h2t_first_op(site);
    h2t_emit_mark(H2T_SITE_START, 1);
    tcg_ctx->emit_before_op = NULL;

    TCGOp *end = h2t_emit_mark(H2T_SITE_END, H2T_MARK_ARGUMENTS + count);
    end->args[H2T_MARK_CALL_FLAGS] = site->info->flags;
    end->args[H2T_MARK_ARGUMENT_COUNT] = count;
    for (int i = 0; i <= count; i++) {
        end->args[H2T_MARK_RESULT + i] = temp_arg(site->temps[i]);
    }
}

static void h2t_step_back_over_site(const TCGOp *end, TCGTempSet *live)
{
    for (TCGArg i = 0; i <= end->args[H2T_MARK_ARGUMENT_COUNT]; i++) {
        const TCGTemp *temp = arg_temp(end->args[H2T_MARK_RESULT + i]);

        if (temp) {
            (i == 0 ? bitmap_clear : bitmap_set)(live->l, temp - tcg_ctx->temps,
                                                 temp->base_type == TCG_TYPE_I128 ? 2 : 1);
        }
    }
    if (!(end->args[H2T_MARK_CALL_FLAGS] & TCG_CALL_NO_READ_GLOBALS)) {
        h2t_add_globals(live);
    }
}

/* A plugin's callbacks have no function in their description, and are left as they are. */
static void h2t_clear_promises(TCGOp *call)
{
    const unsigned promises = TCG_CALL_NO_RWG | TCG_CALL_NO_WG | TCG_CALL_NO_SE;
    const TCGHelperInfo *info = h2t_info_of(call);

    if (info->func && (info->flags & promises)) {
        TCGHelperInfo *cautious = tcg_malloc(sizeof(*cautious));

        *cautious = *info;
        cautious->flags &= ~promises;
        call->args[TCGOP_CALLO(call) + TCGOP_CALLI(call) + 1] = (TCGArg)cautious;
    }
}

/* A site's labels might keep it alive.  They keep its results alive too, so those need a value. */
static void h2t_drop_call(TCGOp *call)
{
    tcg_ctx->emit_before_op = call;
    for (int i = 0; i < TCGOP_CALLO(call); i++) {
        TCGTemp *result = arg_temp(call->args[i]);

        h2t_gen_move(result, result->type == TCG_TYPE_I64 ? tcgv_i64_temp(tcg_constant_i64(0))
                                                          : tcgv_i32_temp(tcg_constant_i32(0)));
    }
    tcg_ctx->emit_before_op = NULL;
    tcg_op_remove(tcg_ctx, call);
}

/* Nothing comes after such a site, and its side exit needs all that its call did. */
static bool h2t_ends_block(const TCGOp *end)
{
    const TCGOp *before = QTAILQ_PREV(end, link), *after = QTAILQ_NEXT(end, link);

    return before->opc == INDEX_op_set_label && after &&
           (tcg_op_defs[after->opc].flags & TCG_OPF_BB_EXIT);
}

static bool h2t_may_change_other_calls(void)
{
    TCGOp *op;

    QTAILQ_FOREACH (op, &tcg_ctx->ops, link) {
        if (h2t_mark_of(op) == H2T_SITE_END && !h2t_ends_block(op)) {
            return true;
        }
    }
    return false;
}

/* Stock QEMU drops a call that promises no effects, if nothing needs its result. */
static bool h2t_would_be_dropped(const TCGOp *end, const TCGTempSet *live)
{
    const TCGTemp *result = arg_temp(end->args[H2T_MARK_RESULT]);

    return (end->args[H2T_MARK_CALL_FLAGS] & TCG_CALL_NO_SIDE_EFFECTS) && result &&
           result->base_type != TCG_TYPE_I128 && !test_bit(result - tcg_ctx->temps, live->l);
}

static bool h2t_is_state_store(const TCGOp *op)
{
    return g_str_has_prefix(tcg_op_defs[op->opc].name, "st") &&
           op->args[1] == tcgv_ptr_arg(tcg_env);
}

static void h2t_secure_op(TCGOp *op, bool is_needed)
{
    if (op->opc == INDEX_op_call) {
        (is_needed ? h2t_clear_promises : h2t_drop_call)(op);
    } else if (op->opc == INDEX_op_discard && arg_temp(op->args[0])->kind == TEMP_GLOBAL) {
        /* A front end may be wrong too: a later fault can need what it takes for dead. */
        tcg_op_remove(tcg_ctx, op);
    }
}

/* Finds what is live in the block as stock QEMU would have it. */
H2T_SHARED void h2t_secure_remaining_calls(bool has_unmarked_sites)
{
    const bool is_cautious = has_unmarked_sites || h2t_may_change_other_calls();
    TCGTempSet live = {0};
    int open_sites = 0; /* a site's own call may be inlined in turn */
    bool is_dropped = false;
    TCGOp *op, *before;

    QTAILQ_FOREACH_REVERSE_SAFE(op, &tcg_ctx->ops, link, before)
    {
        if (h2t_mark_of(op) != H2T_NO_MARK) {
            if (open_sites == 0) {
                is_dropped = h2t_would_be_dropped(op, &live);
                h2t_step_back_over_site(op, &live);
            }
            open_sites += h2t_mark_of(op) == H2T_SITE_END ? 1 : -1;
            tcg_op_remove(tcg_ctx, op);
        } else if (open_sites > 0 && is_dropped && op->opc == INDEX_op_call) {
            h2t_drop_call(op);
        } else if (open_sites > 0 && is_dropped && h2t_is_state_store(op)) {
            tcg_op_remove(tcg_ctx, op);
        } else if (is_cautious) {
            h2t_secure_op(op, open_sites > 0 || h2t_step_back(op, &live));
        } else if (open_sites == 0) {
            h2t_step_back(op, &live);
        }
    }
}
