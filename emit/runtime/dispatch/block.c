/*
 * The start and the end of a block.
 *
 * A TCG plugin is told where blocks end, and QEMU ends one early when it grows too large.  So under
 * a plugin each site counts as the one op that its call was, and a block that overflows is
 * translated again with all of its calls.  So is a block of one instruction, which QEMU cannot
 * shorten: its budget does not see all that TCG may spill.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

#include "exec/translation-block.h"

enum { H2T_MAX_UNCOUNTED_OPS = 4000 };

typedef struct H2TBlock {
    bool has_sites, has_unmarked_sites, is_instrumented;
    bool has_calls; /* that take a pointer besides env */
    int uncounted_ops, site_count;
    bool is_heat_known, is_hot;
} H2TBlock;

static __thread H2TBlock h2t_this_block;
/* The same TranslationBlock is used for each try. */
static __thread const TranslationBlock *h2t_overflowed_block;

H2T_SHARED bool h2t_block_has_sites(void)
{
    return h2t_this_block.has_sites;
}

H2T_SHARED bool h2t_block_is_hot(void)
{
    if (!h2t_this_block.is_heat_known) {
        h2t_this_block.is_heat_known = true;
        h2t_this_block.is_hot = h2t_is_promoted();
    }
    return h2t_this_block.is_hot;
}

H2T_SHARED int h2t_next_place(void)
{
    return h2t_this_block.site_count++;
}

H2T_SHARED void h2t_note_call(const TCGHelperInfo *info, TCGTemp *const *temps, int count)
{
    for (int i = 1; i <= count; i++) {
        h2t_this_block.has_calls |=
            h2t_is_pointer_argument(info, i) && temps[i] != tcgv_ptr_temp(tcg_env);
    }
}

H2T_SHARED bool h2t_block_has_room(void)
{
    return tcg_ctx->gen_tb != h2t_overflowed_block &&
           h2t_this_block.uncounted_ops < H2T_MAX_UNCOUNTED_OPS;
}

H2T_SHARED void h2t_note_inlining(const H2TSite *site)
{
    h2t_this_block.has_sites = true;
    h2t_this_block.is_instrumented = h2t_is_instrumented();
    h2t_note_vector_type(site->vector_type);
    if (site->standalone) {
        h2t_this_block.has_unmarked_sites = true;
        return;
    }
    h2t_mark_removed_call(site);
    if (h2t_this_block.is_instrumented) {
        h2t_this_block.uncounted_ops += tcg_ctx->nb_ops - (site->earlier_op_count + 1);
        tcg_ctx->nb_ops = site->earlier_op_count + 1;
    }
}

static int h2t_choose_retry(int code, bool can_shorten)
{
    if (code != H2T_RETRY_WITH_HALF || (can_shorten && !h2t_this_block.is_instrumented) ||
        tcg_ctx->gen_tb == h2t_overflowed_block) {
        return code;
    }
    h2t_overflowed_block = tcg_ctx->gen_tb;
    return H2T_RETRY_BLOCK;
}

H2T_SHARED void h2t_translate_block(void (*front_end)(void *), void *data, int *max_insns)
{
    const int allowed_insns = *max_insns;

    h2t_this_block = (H2TBlock){0};
    h2t_release_frame_scratch();
    if (tcg_ctx->gen_tb != h2t_overflowed_block) {
        h2t_forget_callbacks();
    }

    const int code = h2t_catch_jump(front_end, data), retry = h2t_choose_retry(code, true);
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
    if (h2t_this_block.has_sites) {
        h2t_this_block.has_sites = false;
        h2t_secure_remaining_calls(h2t_this_block.has_unmarked_sites);
        h2t_copy_block_exits();
        h2t_mend_block();
    }
    if (h2t_this_block.has_calls && !h2t_settings.off) {
        h2t_this_block.has_calls = false;
        h2t_protect_sse_helpers();
    }
}

typedef struct H2TGeneration {
    int (*generator)(void *);
    void *data;
    int result;
} H2TGeneration;

static void h2t_finish_and_generate(void *data)
{
    H2TGeneration *generation = data;

    h2t_finish_block();
    generation->result = generation->generator(generation->data);
}

H2T_SHARED int h2t_generate_block(int (*generator)(void *), void *data)
{
    H2TGeneration generation = {generator, data};
    const int code = h2t_catch_jump(h2t_finish_and_generate, &generation) ?: generation.result;

    if (code >= 0) {
        h2t_overflowed_block = NULL;
    }
    if (code >= 0 && h2t_this_block.is_hot) {
        h2t_end_promotion();
    }
    return h2t_choose_retry(code, tcg_ctx->gen_tb->icount > 1);
}
