/* Decide what becomes of a call site that has an emitter. */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

H2T_SHARED H2TUnit *h2t_units;
H2T_SHARED void (*h2t_observer)(const H2TSite *site);

static void h2t_log_site(const H2TSite *site)
{
    fprintf(stderr, "helper2tcg: %s: %s\n", site->emitter->name, h2t_outcome_text(site->outcome));
}

H2T_SHARED void h2t_register(H2TUnit *unit)
{
    if (!h2t_units) {
        h2t_read_settings();
        h2t_observer = h2t_settings.log ? h2t_log_site : NULL;
#ifndef H2T_IS_CALLED_BY_TARGET
        if (h2t_settings.log && !h2t_is_wrapped()) {
            fputs(H2T_NOT_WRAPPED "\n", stderr);
        }
#endif
    }
    unit->next = h2t_units;
    h2t_units = unit;
}

static GHashTable *h2t_by_helper;

static void h2t_index_emitters(void)
{
    h2t_by_helper = g_hash_table_new(NULL, NULL);
    for (const H2TUnit *unit = h2t_units; unit; unit = unit->next) {
        for (size_t i = 0; i < unit->count; i++) {
            g_hash_table_insert(h2t_by_helper, unit->emitters[i].helper,
                                (gpointer)&unit->emitters[i]);
        }
    }
}

H2T_SHARED const H2TEmitter *h2t_find_emitter(void *helper)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, h2t_index_emitters);
    /* An emitter's own ops may expand to helpers, which stay calls. */
    return h2t_site.is_emitting ? NULL : g_hash_table_lookup(h2t_by_helper, helper);
}

static H2TOutcome h2t_check_site(H2TSite *site, int count)
{
    if (h2t_settings.off && h2t_has_call(site)) {
        return H2T_OFF;
    }
    if (!h2t_is_selected(site->emitter->name) && h2t_has_call(site)) {
        return H2T_FILTERED;
    }
    if (!h2t_block_has_room() && h2t_has_call(site)) {
        return H2T_PLUGIN;
    }
    if (tcg_ctx->emit_before_op) {
        return H2T_INSERTED;
    }
    return site->info->flags & TCG_CALL_NO_RETURN ? H2T_FLAGS : h2t_bind_arguments(site, count);
}

static H2TOutcome h2t_judge_ops(const H2TSite *site, bool is_wanted)
{
    const H2TOutcome flags = h2t_check_flags(site);

    if (flags != H2T_INLINED) {
        return flags;
    }
    if (!is_wanted && !h2t_is_faster(site)) {
        return H2T_COST;
    }
    return h2t_charge_budget(site) ? H2T_INLINED : H2T_BUDGET;
}

static void h2t_run_emitter(void *data)
{
    H2TSite *site = data;

    site->emitter->emit(site->args);
}

static void h2t_try_site(H2TSite *site, bool is_wanted)
{
    h2t_emit_site(site, h2t_run_emitter);
    if (site->outcome == H2T_INLINED) {
        h2t_note_named_globals(site);
        site->estimate = h2t_estimate(site);
        site->outcome = h2t_judge_ops(site, is_wanted);
    }
    h2t_free_temps(site);
    if (site->outcome != H2T_INLINED) {
        h2t_undo_site(site);
    }
}

static void h2t_decide_site(H2TSite *site, int count)
{
    site->outcome = h2t_check_site(site, count);
    if (site->outcome == H2T_INLINED) {
        h2t_try_site(site, h2t_settings.force || site->is_demanded);
    }
    if (site->outcome != H2T_COST) {
        return;
    }
    if (h2t_is_faster_optimised(site, count)) {
        h2t_try_site(site, true);
    } else {
        site->outcome = H2T_COST;
    }
}

H2T_SHARED bool h2t_dispatch(int count)
{
    H2TSite *site = &h2t_site;

    h2t_decide_site(site, count);
    if (h2t_observer) {
        h2t_observer(site);
    }
    if (site->outcome != H2T_INLINED) {
        return false;
    }
    if (site->has_label) {
        h2t_keep_temps_across_labels();
    }
    /* The call stays inside the guest instruction, where GETPC() must find it. */
    if (site->cold) {
        site->after_cold = gen_new_label();
        tcg_gen_br(site->after_cold);
        gen_set_label(site->cold);
    } else {
        h2t_note_inlining(site);
    }
    return !site->cold;
}

H2T_SHARED void h2t_end_site(void)
{
    if (h2t_site.after_cold) {
        gen_set_label(h2t_site.after_cold);
        h2t_note_inlining(&h2t_site);
    }
}
