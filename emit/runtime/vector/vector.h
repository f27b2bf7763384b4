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

/*
 * In a vector of 8 bytes, an AArch64 host gets an illegal instruction for a dup of 64 bits, and for
 * a constant that looks like a short double.  TCG's optimiser may make one from any others.
 */
#ifdef __aarch64__
#define H2T_NARROWEST_VECTOR TCG_TYPE_V128
#else
#define H2T_NARROWEST_VECTOR TCG_TYPE_V64
#endif

/* vector.c */
bool h2t_has_basic_ops(TCGType type);
bool h2t_host_has(TCGOpcode opcode, unsigned vece);

#endif
