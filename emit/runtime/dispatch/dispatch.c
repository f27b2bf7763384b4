/* Decide what becomes of a call site that has an emitter. */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

#include "hw/core/cpu.h"

H2T_SHARED void (*h2t_observer)(const H2TSite *site);

static void h2t_log_site(const H2TSite *site)
{
    fprintf(stderr, "helper2tcg: %s: %s\n", site->emitter->name, h2t_outcome_text(site->outcome));
    if (site->outcome == H2T_INLINED || site->outcome == H2T_COST) {
        fprintf(stderr, "helper2tcg:   it costs %d inline%s, and %d as a call\n",
                h2t_inline_cost(site), site->emitter->observations ? " as observed" : "",
                h2t_call_cost(site));
    }
}

H2T_SHARED void h2t_start_dispatcher(void)
{
    h2t_read_settings();
    h2t_observer = h2t_settings.log ? h2t_log_site : NULL;
#ifndef H2T_IS_CALLED_BY_TARGET
    if (h2t_settings.profile) {
        h2t_start_profile(h2t_settings.profile);
    }
#endif
}

H2T_SHARED void h2t_start_entry(H2TEntry *entry, const TCGHelperInfo *info, TCGTemp *const *temps)
{
    h2t_start_site(entry->first, info, temps);
    h2t_site.entry = entry;
    h2t_site.place = h2t_next_place();
}

static H2TOutcome h2t_check_site(const H2TSite *site)
{
    if (h2t_settings.off && h2t_has_call(site)) {
        return H2T_OFF;
    }
    if (!h2t_is_selected(site->emitter->name) && h2t_has_call(site)) {
        return H2T_FILTERED;
    }
    if (!h2t_block_has_room() && h2t_has_call(site)) {
        return h2t_is_instrumented() ? H2T_PLUGIN : H2T_BUDGET;
    }
    if (tcg_ctx->emit_before_op) {
        return H2T_INSERTED;
    }
    return site->info->flags & TCG_CALL_NO_RETURN ? H2T_FLAGS : H2T_INLINED;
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
    h2t_gen_deferred_stores(site);
    h2t_finish_probes(site);
    h2t_finish_guard(site);
}

static void h2t_try_site(H2TSite *site, bool is_wanted)
{
    h2t_emit_site(site, h2t_run_emitter);
    if (site->outcome == H2T_INLINED) {
        h2t_learn_from_exits(site);
        h2t_note_named_globals(site);
        site->estimate = h2t_estimate(site);
        site->outcome = h2t_judge_ops(site, is_wanted);
    }
    h2t_free_temps(site);
    if (site->outcome != H2T_INLINED) {
        h2t_undo_site(site);
    }
}

static void h2t_try_emitter(H2TSite *site, const H2TEmitter *emitter, int count)
{
    site->emitter = emitter;
    site->outcome = h2t_bind_arguments(site, count);
    if (site->outcome == H2T_INLINED) {
        h2t_try_site(site, h2t_is_forced(site) || site->is_demanded);
    }
    if (site->outcome == H2T_OVERLAP && site->stored_count && site->vector_bytes) {
        site->defers_stores = true;
        h2t_try_site(site, h2t_is_forced(site) || site->is_demanded);
        site->defers_stores = false;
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

/* With no call to look at, this goes by the state at the start of the block. */
static bool h2t_observe_now(H2TSite *site, int count)
{
    CPUState *cpu = tcg_ctx->cpu ?: current_cpu;
    uint64_t arguments[H2T_MAX_ARGS] = {0};

    if (!cpu) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        int64_t offset;

        arguments[i] =
            h2t_find_env_offset(site->temps[1 + i], &offset) ? (uintptr_t)cpu_env(cpu) + offset : 0;
    }
    h2t_take_snapshot(site->entry->observing, cpu_env(cpu), arguments, site->snapshot);
    h2t_guess_snapshot(site, cpu_env(cpu));
    return true;
}

static void h2t_try_observing(H2TSite *site, int count)
{
    const bool is_watched = !h2t_is_forced(site) && h2t_can_wait(site, count);
    const H2TSnapshots snapshots =
        is_watched ? h2t_find_snapshot(site, site->snapshot) : H2T_NO_SNAPSHOT;

    site->is_steady = is_watched ? snapshots <= H2T_FIRST_SNAPSHOT : h2t_settings.assumes_steady;
    if (snapshots == H2T_TOO_MANY_SNAPSHOTS) {
        site->outcome = H2T_UNSTEADY;
    } else if (snapshots == H2T_NO_SNAPSHOT && !h2t_observe_now(site, count)) {
        site->outcome = H2T_WAITING;
    } else {
        h2t_try_emitter(site, site->entry->observing, count);
    }
    /* A guess knows no argument, nor what the block does before the site.  Its call will tell. */
    if (is_watched && snapshots == H2T_NO_SNAPSHOT && site->outcome != H2T_INLINED &&
        site->entry->observing->size == H2T_VECTOR_PATH && !site->entry->plain) {
        site->outcome = H2T_WAITING;
    }
    if (site->outcome == H2T_INLINED && site->cold && is_watched) {
        h2t_watch_guard(site);
    }
}

/* Under force, code with no guard comes first, since it leaves the fewest calls. */
static void h2t_try_both(H2TSite *site, int count)
{
    const H2TEntry *entry = site->entry;
    const bool observes_first =
        entry->observing &&
        (!h2t_is_forced(site) || h2t_settings.prefers_observing || !entry->plain);

    if (observes_first) {
        h2t_try_observing(site, count);
    }
    if (observes_first && (site->outcome == H2T_INLINED || site->outcome == H2T_WAITING ||
                           !entry->plain || h2t_settings.prefers_observing)) {
        return;
    }
    h2t_try_emitter(site, entry->plain, count);
    if (site->outcome != H2T_INLINED && entry->observing && !observes_first) {
        h2t_try_observing(site, count);
    }
}

static void h2t_decide_site(H2TSite *site, int count)
{
    const H2TEntry *entry = site->entry;

    site->outcome = h2t_check_site(site);
    if (site->outcome != H2T_INLINED) {
        return;
    }
    if (!entry || (entry->first->size == H2T_SMALL && !entry->observing)) {
        h2t_try_emitter(site, site->emitter, count);
        return;
    }

    const bool can_wait = !h2t_is_forced(site) && h2t_can_wait(site, count);
    if (h2t_settings.eager || h2t_is_forced(site) || (can_wait && h2t_block_is_hot())) {
        h2t_try_both(site, count);
    } else if (can_wait) {
        site->outcome = H2T_WAITING;
    } else if (entry->first->size >= H2T_HOT_PATH) {
        /* At every site, so much code would cost more than it gains. */
        site->outcome = H2T_UNCOUNTED;
    } else {
        h2t_try_emitter(site, entry->plain, count);
    }
    if (site->outcome == H2T_WAITING && can_wait) {
        h2t_count_site(site, false);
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
        h2t_gen_probe_misses(site);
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
