/*
 * The start and the end of a block.
 *
 * A TCG plugin is told where blocks end, and QEMU ends one early when it grows too large.  So under
 * a plugin each site counts as the one op that its call was, and a block that overflows is
 * translated again with all of its calls.
 */
#include "qemu/osdep.h"
#include "block.h"

enum { MAX_UNCOUNTED_OPS = 4000 };

typedef struct Block {
    bool has_sites, is_instrumented;
    int uncounted_ops;
} Block;

static __thread Block this_block;
/* The same TranslationBlock is used for each try. */
static __thread const TranslationBlock *overflowed_block;

H2T_SHARED int h2t_catch_jump(void (*work)(void *), void *data)
{
    sigjmp_buf outer;

    memcpy(outer, tcg_ctx->jmp_trans, sizeof(outer));

    const int code = sigsetjmp(tcg_ctx->jmp_trans, 0);
    if (code == 0) {
        work(data);
    }
    memcpy(tcg_ctx->jmp_trans, outer, sizeof(outer));
    return code;
}

H2T_SHARED bool h2t_is_instrumented(void)
{
#ifdef CONFIG_PLUGIN
    return tcg_ctx->plugin_insn;
#else
    return false;
#endif
}

H2T_SHARED bool h2t_block_has_room(void)
{
    return tcg_ctx->gen_tb != overflowed_block && this_block.uncounted_ops < MAX_UNCOUNTED_OPS;
}

H2T_SHARED void h2t_note_inlining(const H2TSite *site)
{
    this_block.has_sites = true;
    this_block.is_instrumented = h2t_is_instrumented();
    if (site->standalone) {
        return;
    }
    h2t_mark_removed_call(site);
    if (this_block.is_instrumented) {
        this_block.uncounted_ops += tcg_ctx->nb_ops - (site->earlier_op_count + 1);
        tcg_ctx->nb_ops = site->earlier_op_count + 1;
    }
}

static int choose_retry(int code)
{
    if (code != H2T_RETRY_WITH_HALF || !this_block.is_instrumented ||
        tcg_ctx->gen_tb == overflowed_block) {
        return code;
    }
    overflowed_block = tcg_ctx->gen_tb;
    return H2T_RETRY_BLOCK;
}

H2T_SHARED void h2t_translate_block(void (*front_end)(void *), void *data, int *max_insns)
{
    const int allowed_insns = *max_insns;

    this_block = (Block){0};
    h2t_release_frame_scratch();

    const int code = h2t_catch_jump(front_end, data), retry = choose_retry(code);
    /* The front end has lowered this to the count that it reached. */
    if (retry != code) {
        *max_insns = allowed_insns;
    }
    if (retry) {
        siglongjmp(tcg_ctx->jmp_trans, retry);
    }
}

H2T_SHARED void h2t_finish_block(void)
{
    if (this_block.has_sites) {
        this_block.has_sites = false;
        h2t_secure_remaining_calls();
        h2t_mend_block();
    }
}

typedef struct Generation {
    int (*generator)(void *);
    void *data;
    int result;
} Generation;

static void finish_and_generate(void *data)
{
    Generation *generation = data;

    h2t_finish_block();
    generation->result = generation->generator(generation->data);
}

H2T_SHARED int h2t_generate_block(int (*generator)(void *), void *data)
{
    Generation generation = {generator, data};
    const int code = h2t_catch_jump(finish_and_generate, &generation) ?: generation.result;

    if (code >= 0) {
        overflowed_block = NULL;
    }
    return choose_retry(code);
}
