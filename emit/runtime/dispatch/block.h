/* The block being translated, for what must be done once the front end has finished it. */
#ifndef H2T_BLOCK_H
#define H2T_BLOCK_H

#include "site/site.h"

/* block.c */
/* Runs the target's @front_end for a new block. */
void h2t_translate_block(void (*front_end)(void *), void *data, int *max_insns);
/* Makes the ops safe to optimise, if any call was removed. */
void h2t_finish_block(void);
/* Runs @generator, which turns the ops into host code. */
int h2t_generate_block(int (*generator)(void *), void *data);
bool h2t_block_has_room(void);
/* Called after the ops that stand for the call of @site, or before those that stand for none. */
void h2t_note_inlining(const H2TSite *site);

/* @temps has its result and @count arguments. */
void h2t_note_call(const TCGHelperInfo *info, TCGTemp *const *temps, int count);

bool h2t_block_has_sites(void);
bool h2t_block_is_hot(void);
int h2t_next_place(void);

/* plugins.c */
void h2t_forget_callbacks(void);

/* adopted.c: called before a front end's first site in a block, where no linker wraps anything. */
void h2t_watch_blocks(void);

/* remaining-calls.c */
/* Marks the last ops, from the site's first on, as standing for its call. */
void h2t_mark_removed_call(const H2TSite *site);
/* Takes the marks out again. */
void h2t_secure_remaining_calls(bool has_unmarked_sites);

/* upper-halves.c */
void h2t_note_vector_type(TCGType type);
void h2t_protect_sse_helpers(void);

/* tails.c */
void h2t_copy_block_exits(void);

extern typeof(tcg_gen_code) __real_tcg_gen_code H2T_SHARED;

static inline bool h2t_is_wrapped(void)
{
    typeof(tcg_gen_code) *const real = __real_tcg_gen_code;

    return real;
}

#endif
