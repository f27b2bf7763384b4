/* The block being translated, for what must be done once the front end has finished it. */
#ifndef H2T_BLOCK_H
#define H2T_BLOCK_H

#include "site.h"

/* What QEMU does with a block whose translation ends with one of these. */
enum { H2T_RETRY_WITH_HALF = -2, H2T_RETRY_BLOCK = -3 };

/* block.c */
/* Runs @work, and returns 0 or the code with which TCG jumped out of it. */
int h2t_catch_jump(void (*work)(void *), void *data);
/* Runs the target's @front_end for a new block. */
void h2t_translate_block(void (*front_end)(void *), void *data, int *max_insns);
/* Makes the ops safe to optimise, if any call was removed. */
void h2t_finish_block(void);
/* Runs @generator, which turns the ops into host code. */
int h2t_generate_block(int (*generator)(void *), void *data);
/* Whether a TCG plugin will add code to this block. */
bool h2t_is_instrumented(void);
bool h2t_block_has_room(void);
/* Called after the ops that stand for the call of @site, or before those that stand for none. */
void h2t_note_inlining(const H2TSite *site);

/* adopted.c: called before a front end's first site in a block, where no linker wraps anything. */
void h2t_watch_blocks(void);

/* remaining-calls.c */
/* Marks the last ops, from the site's first on, as standing for its call. */
void h2t_mark_removed_call(const H2TSite *site);
/* Takes the marks out again. */
void h2t_secure_remaining_calls(void);

/* liveness.c */
/*
 * A step of a walk from the last op to the first.  Says whether @op is needed if the temporaries
 * in @live are needed after it, and leaves there those that are needed before it.
 */
bool h2t_step_back(const TCGOp *op, TCGTempSet *live);

/* mend.c */
void h2t_mend_block(void);

#define H2T_NOT_WRAPPED                                                                            \
    "helper2tcg: all helpers stay calls, because the link did not go through the wrapper; "        \
    "configure with --cc=helper2tcg-cc --cxx=helper2tcg-c++"

extern typeof(tcg_gen_code) __real_tcg_gen_code H2T_SHARED;

static inline bool h2t_is_wrapped(void)
{
    typeof(tcg_gen_code) *const real = __real_tcg_gen_code;

    return real;
}

static inline void h2t_gen_move(TCGTemp *to, TCGTemp *from)
{
    if (to->type == TCG_TYPE_I64) {
        tcg_gen_mov_i64(temp_tcgv_i64(to), temp_tcgv_i64(from));
    } else {
        tcg_gen_mov_i32(temp_tcgv_i32(to), temp_tcgv_i32(from));
    }
}

static inline void h2t_add_temp(TCGTempSet *set, const TCGTemp *temp)
{
    set_bit(temp - tcg_ctx->temps, set->l);
}

static inline void h2t_add_globals(TCGTempSet *set)
{
    bitmap_set(set->l, 0, tcg_ctx->nb_globals);
}

#endif
