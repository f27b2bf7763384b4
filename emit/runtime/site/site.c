/*
 * Run an emitter so that it can be undone.  Whether a site is safe and worth
 * inlining depends on the live globals, the host and the ops that come out,
 * so the simplest exact test is to emit them.
 */
#include "qemu/osdep.h"
#include "site/site.h"

H2T_SHARED __thread H2TSite h2t_site;

H2T_SHARED const char *h2t_outcome_text(H2TOutcome outcome)
{
#define H2T_OUTCOME_TEXT(NAME, TEXT) TEXT,
    static const char *const texts[] = {H2T_FOR_EACH_OUTCOME(H2T_OUTCOME_TEXT)};

    return texts[outcome];
}

H2T_SHARED void h2t_start_site(const H2TEmitter *emitter, const TCGHelperInfo *info,
                               TCGTemp *const *temps)
{
    H2TSite *site = &h2t_site;

    memset(site, 0, offsetof(H2TSite, own));
    site->emitter = emitter;
    site->info = info;
    site->temps = temps;
    site->earlier_op_count = tcg_ctx->nb_ops;
}

H2T_SHARED void h2t_decline(H2TOutcome why)
{
    if (h2t_site.standalone) {
        fprintf(stderr, "helper2tcg: error: %s cannot go on, because %s\n", h2t_site.standalone,
                h2t_outcome_text(why));
        abort();
    }
    if (h2t_site.outcome == H2T_INLINED) {
        h2t_site.outcome = why;
    }
}

static TCGTemp *h2t_own_temp(TCGTemp *temp)
{
    if (h2t_site.own_count == H2T_MAX_TEMPS) {
        siglongjmp(tcg_ctx->jmp_trans, H2T_RETRY_WITH_HALF);
    }
    h2t_site.own[h2t_site.own_count++] = temp;
    return temp;
}

H2T_SHARED TCGv_i32 h2t_temp_i32(void)
{
    return temp_tcgv_i32(h2t_own_temp(tcgv_i32_temp(tcg_temp_ebb_new_i32())));
}

H2T_SHARED TCGv_i64 h2t_temp_i64(void)
{
    return temp_tcgv_i64(h2t_own_temp(tcgv_i64_temp(tcg_temp_ebb_new_i64())));
}

H2T_SHARED TCGv_vec h2t_temp_vec(void)
{
    return temp_tcgv_vec(h2t_own_temp(tcgv_vec_temp(tcg_temp_new_vec(h2t_site.vector_type))));
}

H2T_SHARED TCGLabel *h2t_new_label(void)
{
    h2t_site.has_label = true;
    if (h2t_site.standalone) {
        h2t_keep_temps_across_labels();
    }
    return gen_new_label();
}

H2T_SHARED TCGLabel *h2t_cold_label(int percent)
{
    h2t_site.cold_percent += percent;
    h2t_site.cold = h2t_site.cold ?: h2t_new_label();
    return h2t_site.cold;
}

/*
 * TCG jumps out when it has no more temporaries, and QEMU aborts if that is in a block's
 * first instruction.
 */
H2T_SHARED void h2t_emit_site(H2TSite *site, void (*emit)(void *site))
{
    const TCGOpcode *const listed = tcg_swap_vecop_list(NULL);

    memset(&site->last_op, 0, offsetof(H2TSite, own) - offsetof(H2TSite, last_op));
    site->outcome = H2T_INLINED;
    site->last_op = tcg_last_op();
    site->first_temp = tcg_ctx->nb_temps;
    site->is_emitting = true;
    if (h2t_catch_jump(emit, site)) {
        tcg_ctx->emit_before_op = NULL;
        tcg_ctx->nb_temps = MIN(tcg_ctx->nb_temps, TCG_MAX_TEMPS);
        h2t_decline(H2T_BUDGET);
    }
    site->is_emitting = false;
    tcg_swap_vecop_list(listed);
}

static bool h2t_is_read_after(const TCGOp *op, const TCGTemp *temp)
{
    while ((op = QTAILQ_NEXT(op, link))) {
        for (int i = 0; i < h2t_input_count(op); i++) {
            if (arg_temp(op->args[h2t_output_count(op) + i]) == temp) {
                return true;
            }
        }
        if (h2t_defines(op, temp)) {
            break;
        }
    }
    return false;
}

/*
 * Past an exit that is taken unless a value is some constant, it is that constant.  TCG's optimiser
 * does not see that, but it folds what follows a move.
 */
H2T_SHARED void h2t_learn_from_exits(const H2TSite *site)
{
    enum { VALUE, OTHER, CONDITION, LABEL };

    for (TCGOp *op = site->cold ? h2t_first_op(site) : NULL; op; op = QTAILQ_NEXT(op, link)) {
        const TCGOpDef *def = &tcg_op_defs[op->opc];

        if ((def->flags & TCG_OPF_COND_BRANCH) && def->nb_iargs == CONDITION &&
            op->args[CONDITION] == TCG_COND_NE && arg_label(op->args[LABEL]) == site->cold &&
            arg_temp(op->args[VALUE])->kind == TEMP_EBB &&
            arg_temp(op->args[OTHER])->kind == TEMP_CONST &&
            h2t_is_read_after(op, arg_temp(op->args[VALUE]))) {
            tcg_ctx->emit_before_op = QTAILQ_NEXT(op, link);
            h2t_gen_move(arg_temp(op->args[VALUE]), arg_temp(op->args[OTHER]));
            tcg_ctx->emit_before_op = NULL;
        }
    }
}

H2T_SHARED void h2t_free_temps(H2TSite *site)
{
    for (int i = 0; i < site->own_count; i++) {
        tcg_temp_free_internal(site->own[i]);
    }
}

/* Removing ops gives back no temporaries or constants, so do that here. */
H2T_SHARED void h2t_undo_site(H2TSite *site)
{
    TCGContext *s = tcg_ctx;

    while (tcg_last_op() != site->last_op) {
        tcg_op_remove(s, tcg_last_op());
    }
    while (s->nb_temps > site->first_temp) {
        TCGTemp *temp = &s->temps[--s->nb_temps];

        clear_bit(s->nb_temps, s->free_temps[temp->base_type].l);
        if (temp->kind == TEMP_CONST) {
            g_hash_table_remove(s->const_table[temp->base_type], &temp->val);
        }
    }
}

/* A label ends the life of the caller's EBB temporaries, which it does not expect of a call. */
H2T_SHARED void h2t_keep_temps_across_labels(void)
{
    for (int i = tcg_ctx->nb_globals; i < tcg_ctx->nb_temps; i++) {
        TCGTemp *temp = &tcg_ctx->temps[i];

        if (temp->kind == TEMP_EBB && (temp - temp->temp_subindex)->temp_allocated) {
            temp->kind = TEMP_TB;
        }
    }
}
