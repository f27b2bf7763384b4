/* What the harness needs of QEMU's translator, whose interfaces differ by version. */
#ifndef HARNESS_QEMU_INTERFACES_H
#define HARNESS_QEMU_INTERFACES_H

#include "accel/tcg/cpu-ops.h"
#include "exec/page-protection.h"
#include "exec/translation-block.h"
#include "tcg/startup.h"
#include "user/guest-base.h"
#include "user/page-protection.h"

#if H2T_QEMU_VERSION < 1001
#include "exec/exec-all.h"
#include "tcg/insn-start-words.h"

#define START_WORDS TARGET_INSN_START_WORDS

static inline void prepare_context(void)
{
    tcg_ctx->insn_start_words = START_WORDS;
}

static inline vaddr read_block_state(CPUState *cpu, TranslationBlock *tb)
{
    vaddr pc;

    cpu_get_tb_cpu_state(cpu_env(cpu), &pc, &tb->cs_base, &tb->flags);
    return pc;
}

static inline void make_executable(vaddr start, vaddr last)
{
    page_set_flags(start, last, PAGE_VALID | PAGE_READ | PAGE_EXEC);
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

static inline void make_executable(vaddr start, vaddr last)
{
    page_set_flags(start, last, PAGE_VALID | PAGE_READ | PAGE_EXEC, 0);
}
#endif

#endif
