/* What lies at an offset from env, for the parts of the runtime that access it. */
#ifndef H2T_STATE_H
#define H2T_STATE_H

#include "site/site.h"

/* globals.c */
/*
 * The one global that overlaps the bytes; NULL if none does.  Sets *@is_split if they are
 * not all inside it.
 */
TCGTemp *h2t_find_global(intptr_t offset, intptr_t size, bool *is_split);
void h2t_note_read(intptr_t offset, intptr_t size, const TCGTemp *global);
void h2t_note_write(intptr_t offset, intptr_t size, const TCGTemp *global);
/* These say whether an op may access the bytes directly, and decline the site if not. */
bool h2t_may_read_memory(intptr_t offset, intptr_t size);
bool h2t_may_write_memory(intptr_t offset, intptr_t size);
bool h2t_is_in_cpu(intptr_t offset, intptr_t size);
bool h2t_touches_global(intptr_t offset, intptr_t size);
void h2t_note_named_globals(H2TSite *site);
/* Before an access that may lead anywhere in the state. */
void h2t_note_unknown_read(void);
H2TOutcome h2t_check_flags(const H2TSite *site);

void h2t_note_first_write(intptr_t offset, intptr_t size);
/* observed.c */
/* The bits that a guard may compare.  With all of a field, it needs no mask. */
uint64_t h2t_guarded_bits(const H2TObservation *row, bool is_steady);
void h2t_take_snapshot(const H2TEmitter *emitter, const void *env, const uint64_t *arguments,
                       int64_t *snapshot);
/* @row, with an operand as the part of the state that it is at @site. */
H2TObservation h2t_row_at_site(const H2TSite *site, const H2TObservation *row);
/* After the emitter has run. */
void h2t_finish_guard(H2TSite *site);
/* Improves a snapshot from the start of the block by what its ops will have done at the site. */
void h2t_guess_snapshot(H2TSite *site, const void *env);
/* guest.c */
H2TMode h2t_mode(void);
/* Declines the site if it may not access guest memory at all. */
void h2t_note_guest_access(void);

/* windows.c */
static inline bool h2t_is_window(intptr_t offset)
{
    return offset > H2T_WINDOW(0) / 2;
}
/* The pointer for an access at *@offset from env, which becomes the offset from that pointer. */
TCGv_ptr h2t_base_for(intptr_t *offset, intptr_t size, int use);
/* After the emitter has run. */
void h2t_finish_probes(H2TSite *site);
/* Just before the side exit's call. */
void h2t_gen_probe_misses(const H2TSite *site);

/* pages.c: for user mode.  A target that calls the emitters itself has no use for this. */
bool h2t_knows_pages(void);
/* Sets @known to the last byte of a page that allows @use, and whose place is that of @address. */
void h2t_gen_known_page(TCGv_i64 known, TCGv_i64 address, int use);
void h2t_gen_learn_page(TCGv_i64 address);
uintptr_t h2t_guest_base(void);

/* state.c */
void h2t_gen_host_store(TCGTemp *from, TCGv_ptr base, intptr_t offset, MemOp size);
void h2t_gen_host_load(TCGTemp *to, TCGv_ptr base, intptr_t offset, MemOp size);
void h2t_gen_indexed(TCGTemp *data, TCGv_ptr base, intptr_t offset, TCGv_i64 index, MemOp size,
                     bool is_load);

#endif
