/* TCG's ops and temporaries, as its own passes see them. */
#ifndef H2T_OPS_H
#define H2T_OPS_H

#include "qemu/versions.h"
#include "exec/helper-head.h.inc"
#include "tcg/helper-info.h"
#include "tcg/tcg-op-common.h"
#include "tcg/tcg-temp-internal.h"

/* What QEMU does with a block whose translation ends with one of these. */
enum { H2T_RETRY_WITH_HALF = -2, H2T_RETRY_BLOCK = -3 };

/* QEMU's own, by other names, since their header depends on the target.  Only user mode has them.
 */
void h2t_mmap_lock(void) asm("mmap_lock") __attribute__((weak));
void h2t_mmap_unlock(void) asm("mmap_unlock") __attribute__((weak));

/* jumps.c */
/* Runs @work, and returns 0 or the code with which TCG jumped out of it. */
int h2t_catch_jump(void (*work)(void *), void *data);

/* liveness.c */
/*
 * A step of a walk from the last op to the first.  Says whether @op is needed if the temporaries
 * in @live are needed after it, and leaves there those that are needed before it.
 */
bool h2t_step_back(const TCGOp *op, TCGTempSet *live);

/* mend.c */
void h2t_mend_block(void);

static inline TCGTemp *h2t_new_scratch(TCGType type)
{
    return type == TCG_TYPE_I64 ? tcgv_i64_temp(tcg_temp_ebb_new_i64())
                                : tcgv_i32_temp(tcg_temp_ebb_new_i32());
}

static inline const TCGHelperInfo *h2t_info_of(const TCGOp *call)
{
    return (const TCGHelperInfo *)call->args[TCGOP_CALLO(call) + TCGOP_CALLI(call) + 1];
}

/* Arguments are numbered from 1. */
static inline bool h2t_is_pointer_argument(const TCGHelperInfo *info, int number)
{
    enum { CODE_BITS = 3 };

    return extract32(info->typemask, number * CODE_BITS, CODE_BITS) == dh_typecode_ptr;
}

static inline int h2t_input_count(const TCGOp *op)
{
    return op->opc == INDEX_op_call ? TCGOP_CALLI(op) : tcg_op_defs[op->opc].nb_iargs;
}

static inline int h2t_output_count(const TCGOp *op)
{
    return op->opc == INDEX_op_call ? TCGOP_CALLO(op) : tcg_op_defs[op->opc].nb_oargs;
}

static inline bool h2t_defines(const TCGOp *op, const TCGTemp *temp)
{
    for (int i = 0; i < h2t_output_count(op); i++) {
        if (arg_temp(op->args[i]) == temp) {
            return true;
        }
    }
    return false;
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

/* Whether a TCG plugin will add code to this block. */
static inline bool h2t_is_instrumented(void)
{
#ifdef CONFIG_PLUGIN
    return tcg_ctx->plugin_insn;
#else
    return false;
#endif
}

#endif
