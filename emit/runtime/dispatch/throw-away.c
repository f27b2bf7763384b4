/*
 * Throw a block away so that it is translated again, but only once it has stopped running.  On some
 * guests a block sees its own stores to its code, and QEMU finds those only in a valid block.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

#include "exec/translation-block.h"
#include "hw/core/cpu.h"

#ifndef H2T_IS_CALLED_BY_TARGET

/* QEMU's own, by another name, since its header depends on the target. */
void h2t_invalidate(TranslationBlock *tb, uint64_t page) asm("tb_phys_invalidate")
    __attribute__((weak));

/* Not the block itself, which a flush may free first.  To throw another away does no harm. */
static __thread const void *h2t_doomed_code;
static tcg_prologue_fn *h2t_prologue;

static void h2t_throw_away(const void *code)
{
    TranslationBlock *tb = tcg_tb_lookup((uintptr_t)code);

    if (h2t_mmap_lock) {
        h2t_mmap_lock();
    }
    if (tb && !(qatomic_read(&tb->cflags) & CF_INVALID)) {
        h2t_invalidate(tb, -1);
    }
    if (h2t_mmap_unlock) {
        h2t_mmap_unlock();
    }
}

static uintptr_t h2t_run_blocks(CPUArchState *env, const void *code)
{
    const uintptr_t exit = h2t_prologue(env, code);

    if (unlikely(h2t_doomed_code)) {
        h2t_throw_away(h2t_doomed_code);
        h2t_doomed_code = NULL;
    }
    return exit;
}

static void h2t_watch_returns(void)
{
    h2t_prologue = tcg_qemu_tb_exec;
    qatomic_store_release(&tcg_qemu_tb_exec, h2t_run_blocks);
}

H2T_SHARED bool h2t_can_throw_away(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    return h2t_invalidate && pthread_once(&once, h2t_watch_returns) == 0;
}

/* The next block to start goes back to the main loop, which finds no request and carries on. */
H2T_SHARED void h2t_throw_away_soon(const void *code)
{
    h2t_doomed_code = code;
    qatomic_set(&current_cpu->neg.icount_decr.u16.high, -1);
}

#endif
