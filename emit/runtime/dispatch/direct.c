/*
 * The ways in for a front end that calls emitters, or the generated gen_helper_*, with no
 * linker wrapping.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

static void h2t_call_helper(TCGHelperInfo *info, int count, TCGTemp *const *t)
{
#define H2T_CALL_WITH(N, ...)                                                                      \
    case N:                                                                                        \
        tcg_gen_call##N(info->func, info, __VA_ARGS__);                                            \
        break
    switch (count) {
        H2T_CALL_WITH(0, t[0]);
        H2T_CALL_WITH(1, t[0], t[1]);
        H2T_CALL_WITH(2, t[0], t[1], t[2]);
        H2T_CALL_WITH(3, t[0], t[1], t[2], t[3]);
        H2T_CALL_WITH(4, t[0], t[1], t[2], t[3], t[4]);
        H2T_CALL_WITH(5, t[0], t[1], t[2], t[3], t[4], t[5]);
        H2T_CALL_WITH(6, t[0], t[1], t[2], t[3], t[4], t[5], t[6]);
        H2T_CALL_WITH(7, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7]);
    default:
        g_assert_not_reached();
    }
#undef H2T_CALL_WITH
}

/* The call may come back to the dispatcher through --wrap, which starts another site. */
static void h2t_dispatch_or_call(TCGHelperInfo *info, int count, TCGTemp *const *temps)
{
    h2t_watch_blocks();
    if (!h2t_dispatch(count)) {
        const H2TSite site = h2t_site;

        h2t_call_helper(info, count, temps);
        h2t_site = site;
        h2t_end_site();
    }
}

H2T_SHARED void h2t_gen_call(TCGHelperInfo *info, int count, TCGTemp *const *temps)
{
    H2TEntry *entry = h2t_find_entry(info->func);

    if (entry && entry->plain) {
        h2t_start_site(entry->plain, info, temps);
        h2t_dispatch_or_call(info, count, temps);
    } else {
        h2t_call_helper(info, count, temps);
    }
}

static void h2t_unlinked_helper(void)
{
    fputs(
        "helper2tcg: error: a helper must be called here, and its source is not linked into QEMU\n",
        stderr);
    abort();
}

H2T_SHARED bool h2t_is_dispatched(void)
{
    return h2t_site.is_emitting;
}

H2T_SHARED void h2t_dispatch_directly(const H2TEmitter *emitter, TCGHelperInfo *info, void *context,
                                      TCGTemp *const *temps)
{
    if (g_once_init_enter(&info->func)) {
        info->name = emitter->name;
        g_once_init_leave(&info->func,
                          (void *)(emitter->helper ? emitter->helper : h2t_unlinked_helper));
    }
    h2t_start_site(emitter, info, temps);
    h2t_site.is_demanded = true;
    h2t_site.context = context;
    h2t_dispatch_or_call(info, (int)strlen(emitter->signature) - 1, temps);
}

H2T_SHARED void *h2t_context(void)
{
    return h2t_site.context;
}

H2T_SHARED void h2t_open_site(const char *name)
{
    static const TCGHelperInfo no_promises;

    h2t_watch_blocks();
    h2t_start_site(NULL, &no_promises, NULL);
    h2t_site.standalone = name;
    h2t_note_inlining(&h2t_site);
}

H2T_SHARED void h2t_forget_stores(void)
{
    h2t_site.stored_count = 0;
}
