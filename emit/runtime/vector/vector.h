/* Shared by the parts of the runtime that emit vector ops. */
#ifndef H2T_VECTOR_H
#define H2T_VECTOR_H

#include "state/state.h"

/* registers.c */
/* Notes a read.  Returns the size of the global that it reaches, or 0 for memory. */
int h2t_note_lanes(intptr_t offset, intptr_t size);
/* A load that is wider than a recent store to its bytes waits until that store has finished. */
int h2t_widest_load(intptr_t offset, intptr_t size);
/* Fills a vector with copies of the @size bytes at @offset, or with zeros if @size is 0. */
void h2t_gen_repeat(TCGv_vec to, intptr_t offset, int size);

/* After the emitter has run. */
void h2t_gen_deferred_stores(H2TSite *site);

/* frame.c */
TCGv_ptr h2t_frame(void);
/* The offset in the block's spill frame of one host vector's room. */
intptr_t h2t_frame_scratch(void);
void h2t_release_frame_scratch(void);

/* horizontal.c: each byte of @mask is 0 or all ones. */
void h2t_gen_blend(TCGv_vec r, TCGv_vec mask, TCGv_vec if_set, TCGv_vec if_clear);

/* vector.c */
bool h2t_has_basic_ops(TCGType type);
TCGType h2t_narrowest_vectors(void);
bool h2t_host_has(TCGOpcode opcode, unsigned vece);

#endif
