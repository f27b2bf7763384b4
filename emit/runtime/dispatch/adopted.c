/*
 * A target that runs the plugin itself is linked with no --wrap, so nothing would tell us where a
 * block ends.  Its CPU class therefore gets a copy of its ops, in which we come before its front
 * end.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

#ifdef H2T_IS_CALLED_BY_TARGET

#include "accel/tcg/cpu-ops.h"
#include "hw/core/cpu.h"

typedef struct H2TWatchedOps {
    TCGCPUOps ops;
    const TCGCPUOps *original;
} H2TWatchedOps;

typedef struct H2TFrontEndCall {
    CPUState *cpu;
    TranslationBlock *tb;
    int *max_insns;
    vaddr pc;
    void *host_pc;
} H2TFrontEndCall;

/* The class whose block this thread is translating through translate_watched(). */
static __thread const CPUClass *h2t_watched_class;

static void h2t_call_front_end(void *data)
{
    const H2TFrontEndCall *call = data;

    container_of(call->cpu->cc->tcg_ops, H2TWatchedOps, ops)
        ->original->translate_code(call->cpu, call->tb, call->max_insns, call->pc, call->host_pc);
    h2t_finish_block();
}

static void h2t_translate_watched(CPUState *cpu, TranslationBlock *tb, int *max_insns, vaddr pc,
                                  void *host_pc)
{
    h2t_watched_class = cpu->cc;
    h2t_translate_block(h2t_call_front_end, &(H2TFrontEndCall){cpu, tb, max_insns, pc, host_pc},
                        max_insns);
}

H2T_SHARED void h2t_watch_blocks(void)
{
    static GMutex lock;

    if (h2t_is_wrapped() || h2t_watched_class == tcg_ctx->cpu->cc) {
        return;
    }

    CPUClass *class = (CPUClass *)tcg_ctx->cpu->cc;
    g_mutex_lock(&lock);
    if (class->tcg_ops->translate_code != h2t_translate_watched) {
        H2TWatchedOps *watched = g_new(H2TWatchedOps, 1);

        *watched = (H2TWatchedOps){*class->tcg_ops, class->tcg_ops};
        watched->ops.translate_code = h2t_translate_watched;
        qatomic_store_release(&class->tcg_ops, &watched->ops);
    }
    g_mutex_unlock(&lock);
    /* This block began unwatched. */
    siglongjmp(tcg_ctx->jmp_trans, H2T_RETRY_BLOCK);
}

#else

H2T_SHARED void h2t_watch_blocks(void)
{
}

#endif
