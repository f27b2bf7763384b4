/* What the test programs need of QEMU's translator, whose interfaces differ by version. */
#ifndef TEST_QEMU_INTERFACES_H
#define TEST_QEMU_INTERFACES_H

#include "qemu/versions.h"

#include "accel/tcg/cpu-ops.h"
#include "exec/page-protection.h"
#include "exec/translation-block.h"

#ifdef CONFIG_USER_ONLY
#include "user/guest-base.h"
#include "user/page-protection.h"
#else
/* Where we keep guest address 0. */
extern uintptr_t guest_base;

#if H2T_QEMU_VERSION < 1001
#include "accel/tcg/tb-internal.h"
#include "exec/address-spaces.h"
#else
#include "exec/target_page.h"
#include "system/address-spaces.h"
#include "system/memory.h"
#endif
#endif

#if H2T_QEMU_VERSION < 1001
#include "exec/exec-all.h"
#include "tcg/insn-start-words.h"

#define START_WORDS TARGET_INSN_START_WORDS

static inline void prepare_context(void)
{
    tcg_ctx->insn_start_words = START_WORDS;
#ifndef CONFIG_USER_ONLY
    tcg_ctx->page_bits = TARGET_PAGE_BITS;
    tcg_ctx->page_mask = TARGET_PAGE_MASK;
    tcg_ctx->tlb_dyn_max_bits = CPU_TLB_DYN_MAX_BITS;
#endif
}

static inline vaddr read_block_state(CPUState *cpu, TranslationBlock *tb)
{
    vaddr pc;

    cpu_get_tb_cpu_state(cpu_env(cpu), &pc, &tb->cs_base, &tb->flags);
    return pc;
}
#else
#include "exec/mmap-lock.h"
#include "tcg/insn-start-words.h"

#define START_WORDS INSN_START_WORDS

static inline void prepare_context(void)
{
}

static inline vaddr read_block_state(CPUState *cpu, TranslationBlock *tb)
{
    const TCGTBCPUState state = cpu->cc->tcg_ops->get_tb_cpu_state(cpu);

    tb->cs_base = state.cs_base;
    tb->flags = state.flags;
    return state.pc;
}
#endif

#if __has_include("accel/tcg/cpu-loop.h")
#include "accel/tcg/cpu-loop.h"
#endif

/*
 * A stray guest address on either side of the guest's pages must fault, not reach our own
 * memory; no edge value is just past this.
 */
#define GUARD_BYTES 0x135790000000ULL

#ifdef CONFIG_USER_ONLY
/* This also drops the code that was translated from those pages. */
static inline void set_page_flags(vaddr start, size_t size, int flags)
{
    mmap_lock();
#if H2T_QEMU_VERSION < 1001
    page_set_flags(start, start + size - 1, flags | PAGE_VALID | PAGE_RESET);
#else
    page_set_flags(start, start + size - 1, flags | PAGE_VALID, PAGE_VALID);
#endif
    mmap_unlock();
}
#endif

#endif
