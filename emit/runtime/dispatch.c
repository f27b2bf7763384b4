/* The linker's --wrap sends every tcg_gen_callN here. */
#include "qemu/osdep.h"
#include "site.h"

/* Weak, so that a link without --wrap still works; it then never gets here. */
#define WRAPPED(NAME) extern typeof(NAME) __real_##NAME H2T_SHARED, __wrap_##NAME

WRAPPED(tcg_func_start);
WRAPPED(tcg_gen_call0);
WRAPPED(tcg_gen_call1);
WRAPPED(tcg_gen_call2);
WRAPPED(tcg_gen_call3);
WRAPPED(tcg_gen_call4);
WRAPPED(tcg_gen_call5);
WRAPPED(tcg_gen_call6);
WRAPPED(tcg_gen_call7);

/* The wrapper looks for this in the objects of a link. */
H2T_SHARED const char h2t_marker[] __attribute__((used, section(".helper2tcg"))) =
    "helper2tcg emitters";

H2T_SHARED H2TUnit *h2t_units;
H2T_SHARED void (*h2t_observer)(const H2TSite *site);

H2T_SHARED const char *h2t_outcome_text(H2TOutcome outcome)
{
    static const char *const texts[] = {
#define H2T_OUTCOME(NAME, TEXT) TEXT,
#include "outcomes.h"
#undef H2T_OUTCOME
    };

    return texts[outcome];
}

static void log_site(const H2TSite *site)
{
    fprintf(stderr, "helper2tcg: %s: %s\n", site->emitter->name, h2t_outcome_text(site->outcome));
}

H2T_SHARED void h2t_register(H2TUnit *unit)
{
    if (!h2t_units) {
        h2t_read_settings();
        h2t_observer = h2t_settings.log ? log_site : NULL;
    }
    unit->next = h2t_units;
    h2t_units = unit;
}

static const H2TEmitter *find_emitter(void *helper)
{
    static GHashTable *by_helper;

    if (g_once_init_enter(&by_helper)) {
        GHashTable *table = g_hash_table_new(NULL, NULL);

        for (const H2TUnit *unit = h2t_units; unit; unit = unit->next) {
            for (size_t i = 0; i < unit->count; i++) {
                g_hash_table_insert(table, unit->emitters[i].helper, (gpointer)&unit->emitters[i]);
            }
        }
        g_once_init_leave(&by_helper, table);
    }
    return g_hash_table_lookup(by_helper, helper);
}

static void call_helper(void *helper, TCGHelperInfo *info, TCGTemp *const *t, int count)
{
    switch (count) {
    case 0:
        __real_tcg_gen_call0(helper, info, t[0]);
        break;
    case 1:
        __real_tcg_gen_call1(helper, info, t[0], t[1]);
        break;
    case 2:
        __real_tcg_gen_call2(helper, info, t[0], t[1], t[2]);
        break;
    case 3:
        __real_tcg_gen_call3(helper, info, t[0], t[1], t[2], t[3]);
        break;
    case 4:
        __real_tcg_gen_call4(helper, info, t[0], t[1], t[2], t[3], t[4]);
        break;
    case 5:
        __real_tcg_gen_call5(helper, info, t[0], t[1], t[2], t[3], t[4], t[5]);
        break;
    case 6:
        __real_tcg_gen_call6(helper, info, t[0], t[1], t[2], t[3], t[4], t[5], t[6]);
        break;
    default:
        __real_tcg_gen_call7(helper, info, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7]);
        break;
    }
}

static H2TOutcome check_site(H2TSite *site, int count)
{
    if (h2t_settings.off) {
        return H2T_OFF;
    }
    if (!h2t_is_selected(site->emitter->name)) {
        return H2T_FILTERED;
    }
    if (tcg_ctx->emit_before_op) {
        return H2T_INSERTED;
    }
    return site->info->flags & TCG_CALL_NO_RETURN ? H2T_FLAGS : h2t_bind_arguments(site, count);
}

static H2TOutcome judge_ops(const H2TSite *site, bool is_wanted)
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

static void run_emitter(H2TSite *site)
{
    site->emitter->emit(site->args);
}

static void try_site(H2TSite *site, bool is_wanted)
{
    h2t_emit_site(site, run_emitter);
    if (site->outcome == H2T_INLINED) {
        site->estimate = h2t_estimate(site);
        site->outcome = judge_ops(site, is_wanted);
    }
    h2t_free_temps(site);
    if (site->outcome != H2T_INLINED) {
        h2t_undo_site(site);
    }
}

static void decide_site(H2TSite *site, int count)
{
    site->outcome = check_site(site, count);
    if (site->outcome == H2T_INLINED) {
        try_site(site, h2t_settings.force);
    }
    if (site->outcome != H2T_COST) {
        return;
    }
    if (h2t_is_faster_optimised(site, count)) {
        try_site(site, true);
    } else {
        site->outcome = H2T_COST;
    }
}

static void dispatch(void *helper, TCGHelperInfo *info, TCGTemp *const *temps, int count)
{
    const H2TEmitter *emitter = find_emitter(helper);
    H2TSite *site = &h2t_site;

    /* An emitter's own ops may expand to TCG's helpers. */
    if (!emitter || site->is_emitting) {
        call_helper(helper, info, temps, count);
        return;
    }

    h2t_start_site(site, emitter, info, temps);
    decide_site(site, count);
    if (h2t_observer) {
        h2t_observer(site);
    }
    if (site->outcome != H2T_INLINED) {
        call_helper(helper, info, temps, count);
        return;
    }
    if (site->has_label) {
        h2t_keep_temps_across_labels();
    }
    /* The call stays inside the guest instruction, where GETPC() must find it. */
    if (site->cold) {
        TCGLabel *done = gen_new_label();

        tcg_gen_br(done);
        gen_set_label(site->cold);
        call_helper(helper, info, temps, count);
        gen_set_label(done);
    }
}

H2T_SHARED void __wrap_tcg_func_start(TCGContext *s)
{
    h2t_reset_budget();
    __real_tcg_func_start(s);
}

#define WRAP_CALL(N, PARAMETERS, ...)                                                              \
    H2T_SHARED void __wrap_tcg_gen_call##N PARAMETERS                                              \
    {                                                                                              \
        dispatch(helper, info, (TCGTemp * [1 + H2T_MAX_ARGS]){__VA_ARGS__}, N);                    \
    }
#define UP_TO_0 void *helper, TCGHelperInfo *info, TCGTemp *r
#define UP_TO_4 UP_TO_0, TCGTemp *a, TCGTemp *b, TCGTemp *c, TCGTemp *d

/* clang-format off */
WRAP_CALL(0, (UP_TO_0), r)
WRAP_CALL(1, (UP_TO_0, TCGTemp *a), r, a)
WRAP_CALL(2, (UP_TO_0, TCGTemp *a, TCGTemp *b), r, a, b)
WRAP_CALL(3, (UP_TO_0, TCGTemp *a, TCGTemp *b, TCGTemp *c), r, a, b, c)
WRAP_CALL(4, (UP_TO_4), r, a, b, c, d)
WRAP_CALL(5, (UP_TO_4, TCGTemp *e), r, a, b, c, d, e)
WRAP_CALL(6, (UP_TO_4, TCGTemp *e, TCGTemp *f), r, a, b, c, d, e, f)
WRAP_CALL(7, (UP_TO_4, TCGTemp *e, TCGTemp *f, TCGTemp *g), r, a, b, c, d, e, f, g)
/* clang-format on */
