/*
 * What a site would cost once TCG has optimised it.  Front ends often pass a
 * temporary that holds a constant, or one lane of a vector, and most of the
 * helper then folds away.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

static bool h2t_is_telling(const TCGOp *op)
{
    static const char *const names[] = {"ext", "and", "ld8u", "ld16u"};
    const char *name = tcg_op_defs[op->opc].name;

    for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
        if (g_str_has_prefix(name, names[i])) {
            return true;
        }
    }
    return g_str_has_prefix(name, "mov_") || g_str_equal(name, "mov")
               ? arg_temp(op->args[1])->kind == TEMP_CONST
               : false;
}

static void h2t_remove_dead_ops(const TCGTemp *result)
{
    TCGTempSet live = {0};
    TCGOp *op, *before;

    h2t_add_globals(&live);
    if (result) {
        h2t_add_temp(&live, result);
    }
    QTAILQ_FOREACH_REVERSE_SAFE(op, &tcg_ctx->ops, link, before)
    {
        if (!h2t_step_back(op, &live)) {
            tcg_op_remove(tcg_ctx, op);
        }
    }
}

static void h2t_emit_optimised(void *data)
{
    H2TSite *site = data;

    site->emitter->emit(site->args);
    if (site->outcome == H2T_INLINED && !site->has_label) {
        tcg_optimize(tcg_ctx);
        h2t_remove_dead_ops(site->temps[0]);
    }
}

/* This runs on a list of ops of its own, and keeps none of them. */
H2T_SHARED bool h2t_is_faster_optimised(H2TSite *site, int count)
{
    const typeof(tcg_ctx->ops) block = tcg_ctx->ops;
    const TCGOp *definitions[H2T_MAX_ARGS];
    bool knows_any = false;

    if (site->estimate.vector_cost || site->has_label || strchr(site->emitter->signature, 'p')) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        definitions[i] = h2t_definition(site->temps[1 + i]);
        definitions[i] = definitions[i] && h2t_is_telling(definitions[i]) ? definitions[i] : NULL;
        knows_any |= definitions[i] || (site->temps[1 + i]->kind == TEMP_CONST &&
                                        strchr("wd", site->emitter->signature[1 + i]));
    }
    if (!knows_any) {
        return false;
    }

    QTAILQ_INIT(&tcg_ctx->ops);
    for (int i = 0; i < count; i++) {
        if (definitions[i]) {
            TCGOp *copy = tcg_emit_op(definitions[i]->opc, definitions[i]->nargs);

            copy->param1 = definitions[i]->param1;
            copy->param2 = definitions[i]->param2;
            memcpy(copy->args, definitions[i]->args, definitions[i]->nargs * sizeof(TCGArg));
        }
    }
    h2t_emit_site(site, h2t_emit_optimised);
    site->last_op = NULL;
    site->estimate = h2t_estimate(site);

    const bool is_faster = site->outcome == H2T_INLINED && h2t_is_faster(site);
    h2t_free_temps(site);
    h2t_undo_site(site);
    tcg_ctx->ops = block;
    return is_faster;
}
