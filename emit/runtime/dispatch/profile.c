/*
 * For `helper2tcg profile`, generated code marks a slot of shared memory during each call, and that
 * command samples the slots.  So it needs no signal, thread or privilege, and outlives any guest.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"
#include "dispatch/profile.h"

#ifndef H2T_IS_CALLED_BY_TARGET

#include "exec/translation-block.h"
#include "hw/core/cpu.h"

static H2TProfile *h2t_profile;
static H2TProfileProcess *h2t_own_slots;

/* A child keeps its parent's code, so it maps other slots at the same address. */
static void h2t_take_slots(void)
{
    const uint32_t number = qatomic_fetch_inc(&h2t_profile->process_count) % H2T_PROFILE_PROCESSES;

    h2t_own_slots = mremap(&h2t_profile->processes[number], 0, sizeof(*h2t_own_slots),
                           MREMAP_MAYMOVE | (h2t_own_slots ? MREMAP_FIXED : 0), h2t_own_slots);
    if (h2t_own_slots == MAP_FAILED) {
        perror("helper2tcg: error: cannot map the profile");
        _exit(EXIT_FAILURE);
    }
}

H2T_SHARED void h2t_start_profile(const char *path)
{
    const int file = open(path, O_RDWR);
    struct stat status;

    /* A guest's child may start an emulator after the profile has ended. */
    if (file < 0) {
        return;
    }
    if (fstat(file, &status) == 0 && status.st_size == sizeof(H2TProfile)) {
        void *shared = mmap(NULL, sizeof(H2TProfile), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);

        h2t_profile = shared == MAP_FAILED ? NULL : shared;
    }
    close(file);
    if (h2t_profile) {
        h2t_take_slots();
        pthread_atfork(NULL, NULL, h2t_take_slots);
    }
}

/* Two threads may each add a row for one call, which the reader merges. */
static int h2t_mark_for(const char *name, int outcome)
{
    const unsigned first = g_str_hash(name) + outcome;

    for (unsigned tried = 0; tried < H2T_PROFILE_ROWS; tried++) {
        H2TProfileRow *row = &h2t_profile->rows[(first + tried) % H2T_PROFILE_ROWS];

        if (!qatomic_xchg(&row->is_taken, true)) {
            row->outcome = outcome;
            g_strlcpy(row->name, name, sizeof(row->name));
        }
        if (row->outcome == outcome && strncmp(row->name, name, sizeof(row->name) - 1) == 0) {
            return (int)(row - h2t_profile->rows) + 1;
        }
    }
    return 0;
}

static void h2t_gen_mark(int mark)
{
    if (!(tcg_ctx->gen_tb->cflags & CF_PARALLEL)) {
        tcg_gen_st_i32(tcg_constant_i32(mark), tcg_constant_ptr(h2t_own_slots), 0);
        return;
    }

    TCGv_i64 slot = tcg_temp_ebb_new_i64();
    tcg_gen_ld32u_i64(slot, tcg_env,
                      (intptr_t)offsetof(CPUState, cpu_index) - (intptr_t)sizeof(CPUState));
    tcg_gen_andi_i64(slot, slot, H2T_PROFILE_THREADS - 1);
    tcg_gen_muli_i64(slot, slot, sizeof(H2TProfileSlot));
    tcg_gen_addi_i64(slot, slot, (intptr_t)h2t_own_slots);
    tcg_gen_st_i32(tcg_constant_i32(mark), temp_tcgv_ptr(tcgv_i64_temp(slot)), 0);
    tcg_temp_free_i64(slot);
}

/*
 * A plugin's callbacks have no function in their description.  A call that is inserted later
 * would take away the mark of the one that it precedes.
 */
static bool h2t_is_profiled(const TCGHelperInfo *info)
{
    return h2t_profile && info->func && !(info->flags & TCG_CALL_NO_RETURN) &&
           !h2t_site.is_emitting && !tcg_ctx->emit_before_op;
}

H2T_SHARED void h2t_gen_call_start(const TCGHelperInfo *info, const H2TSite *site)
{
    if (h2t_is_profiled(info)) {
        h2t_gen_mark(h2t_mark_for(info->name, site ? (int)site->outcome : H2T_PROFILE_NO_EMITTER));
    }
}

H2T_SHARED void h2t_gen_call_end(const TCGHelperInfo *info)
{
    if (h2t_is_profiled(info)) {
        h2t_gen_mark(0);
    }
}

#endif
