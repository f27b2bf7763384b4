/*
 * Guest memory behind a host pointer.  A probe is inlined only for where it succeeds with no
 * effect: in system mode a hit in QEMU's TLB with no flag set, and in user mode a page that pages.c
 * knows.
 */
#include "qemu/osdep.h"
#include "state/state.h"

#include "exec/target_page.h"
#include "hw/core/cpu.h"
#include "tcg-target-mo.h"

enum { H2T_PROBE_WORK = 60 };

/* Accessors put barriers where the host orders less than the guest, and a window has none. */
static bool h2t_needs_barriers(int uses)
{
    const TCGBar needed = (uses & H2T_READS ? TCG_MO_LD_LD | TCG_MO_ST_LD : 0) |
                          (uses & H2T_WRITES ? TCG_MO_LD_ST | TCG_MO_ST_ST : 0);

    return (uses & H2T_IN_ORDER) && (needed & tcg_ctx->guest_mo & ~TCG_TARGET_DEFAULT_MO);
}

H2T_SHARED void h2t_gen_probe(int window, TCGv_i64 address, int64_t bytes, TCGv_i64 mmu_index,
                              int uses)
{
    const bool is_system = h2t_mode() == H2T_SYSTEM_MODE;

    if (bytes == 0) {
        return;
    }
    h2t_note_guest_access();
    H2T_REQUIRE(H2T_GUEST_ACCESS,
                (is_system ? mmu_index != NULL : h2t_knows_pages()) && !h2t_needs_barriers(uses));

    /* A fault shows the guest the globals, so they must be in memory; the probe's branch does that.
     */
    H2TWindow *own = &h2t_site.windows[window];
    *own = (H2TWindow){tcg_temp_new_i64(), tcg_temp_new_i64(), mmu_index, uses, 0, bytes};
    tcg_gen_mov_i64(own->address, address);
    own->place = tcg_last_op();
    own->miss = is_system ? h2t_cold_label(0) : (h2t_cold_label(0), h2t_new_label());
    h2t_site.other_work += H2T_PROBE_WORK;
}

H2T_SHARED TCGv_ptr h2t_base_for(intptr_t *offset, intptr_t size, int use)
{
    if (!h2t_is_window(*offset)) {
        return tcg_env;
    }

    const uint64_t number = (*offset - H2T_WINDOW(0) / 2) / H2T_WINDOW(0);
    H2TWindow *window = number < H2T_MAX_WINDOWS ? &h2t_site.windows[number] : NULL;

    /* A store to a page with translated code may start the instruction again. */
    if (!window || !window->host || (use == H2T_WRITES && h2t_site.has_written_state)) {
        h2t_decline(H2T_GUEST_ACCESS);
        *offset = 0;
        return tcg_env;
    }
    *offset -= H2T_WINDOW((int64_t)number);
    window->from = MIN(window->from, *offset);
    window->to = MAX(window->to, *offset + size);
    window->uses |= use;
    return temp_tcgv_ptr(tcgv_i64_temp(window->host));
}

/* Each table is indexed by the first byte's page, so a tag for the last byte's shows both. */
static void h2t_gen_user_probe(const H2TWindow *window, TCGv_i64 first, TCGv_i64 last)
{
    TCGv_i64 known = tcg_temp_ebb_new_i64();

    tcg_gen_ori_i64(last, last, ~(int64_t)qemu_target_page_mask());
    for (int use = H2T_READS; use <= H2T_WRITES; use++) {
        if (window->uses & use) {
            h2t_gen_known_page(known, first, use);
            tcg_gen_brcond_i64(TCG_COND_NE, known, last, window->miss);
        }
    }
    tcg_gen_addi_i64(window->host, window->address, (int64_t)h2t_guest_base());
    tcg_temp_free_i64(known);
}

static intptr_t h2t_fast_tlb_offset(int mmu_index)
{
    return (intptr_t)(offsetof(CPUNegativeOffsetState, tlb.f) - sizeof(CPUNegativeOffsetState) +
                      H2T_FAST_TLB_INDEX(mmu_index) * sizeof(CPUTLBDescFast));
}

static void h2t_gen_system_probe(const H2TWindow *window, TCGv_i64 first, TCGv_i64 last)
{
    const intptr_t fast = h2t_fast_tlb_offset(0);
    TCGv_i64 word = tcg_temp_ebb_new_i64();
    TCGv_ptr place = tcg_temp_ebb_new_ptr(), entry = temp_tcgv_ptr(tcgv_i64_temp(first));

    tcg_gen_muli_i64(word, window->mmu_index, h2t_fast_tlb_offset(1) - fast);
    tcg_gen_add_ptr(place, tcg_env, temp_tcgv_ptr(tcgv_i64_temp(word)));
    tcg_gen_shri_i64(first, first, qemu_target_page_bits() - CPU_TLB_ENTRY_BITS);
    tcg_gen_ld_i64(word, place, fast + (intptr_t)offsetof(CPUTLBDescFast, mask));
    tcg_gen_and_i64(first, first, word);
    tcg_gen_ld_i64(word, place, fast + (intptr_t)offsetof(CPUTLBDescFast, table));
    tcg_gen_add_i64(first, first, word);
    tcg_gen_andi_i64(last, last, qemu_target_page_mask());
    for (int use = H2T_READS; use <= H2T_WRITES; use++) {
        if (window->uses & use) {
            tcg_gen_ld_i64(word, entry,
                           use == H2T_READS ? offsetof(CPUTLBEntry, addr_read)
                                            : offsetof(CPUTLBEntry, addr_write));
            tcg_gen_brcond_i64(TCG_COND_NE, word, last, window->miss);
        }
    }
    tcg_gen_ld_i64(word, entry, offsetof(CPUTLBEntry, addend));
    tcg_gen_add_i64(window->host, window->address, word);
    tcg_temp_free_i64(word);
    tcg_temp_free_ptr(place);
}

static void h2t_gen_probe_test(const H2TWindow *window)
{
    TCGv_i64 first = tcg_temp_ebb_new_i64(), last = tcg_temp_ebb_new_i64();

    tcg_gen_addi_i64(first, window->address, window->from);
    tcg_gen_addi_i64(last, window->address, window->to - 1);
    (window->miss == h2t_site.cold ? h2t_gen_system_probe : h2t_gen_user_probe)(window, first,
                                                                                last);
    tcg_temp_free_i64(first);
    tcg_temp_free_i64(last);
}

H2T_SHARED void h2t_finish_probes(H2TSite *site)
{
    for (const H2TWindow *window = site->windows; window < site->windows + H2T_MAX_WINDOWS;
         window++) {
        if (window->host && site->outcome == H2T_INLINED) {
            H2T_REQUIRE(H2T_GUEST_ACCESS,
                        window->to - window->from <= (intptr_t)qemu_target_page_size());
            tcg_ctx->emit_before_op = QTAILQ_NEXT(window->place, link);
            h2t_gen_probe_test(window);
            tcg_ctx->emit_before_op = NULL;
        }
    }
}

H2T_SHARED void h2t_gen_probe_misses(const H2TSite *site)
{
    for (const H2TWindow *window = site->windows; window < site->windows + H2T_MAX_WINDOWS;
         window++) {
        if (window->host && window->miss != site->cold) {
            gen_set_label(window->miss);
            h2t_gen_learn_page(window->address);
            tcg_gen_br(site->cold);
        }
    }
}
