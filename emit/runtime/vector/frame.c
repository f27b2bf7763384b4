/* Room in the block's spill frame, through which a vector's words reach integer registers. */
#include "qemu/osdep.h"
#include "vector/vector.h"

/*
 * Each vCPU thread has its own copy of the temporaries, but frame_temp still points to
 * the first.
 */
H2T_SHARED TCGv_ptr h2t_frame(void)
{
    TCGTemp *temp = tcg_ctx->temps;

    while (temp->kind != TEMP_FIXED || temp->reg != tcg_ctx->frame_temp->reg) {
        temp++;
    }
    return temp_tcgv_ptr(temp);
}

/* For the rest of this block, the register allocator stops short of the frame's end. */
H2T_SHARED intptr_t h2t_frame_scratch(void)
{
    tcg_ctx->frame_end = ROUND_DOWN(
        tcg_ctx->frame_start + (intptr_t)TCG_STATIC_FRAME_SIZE - H2T_MAX_VECTOR_BYTES, 16);
    return tcg_ctx->frame_end;
}

H2T_SHARED void h2t_release_frame_scratch(void)
{
    tcg_ctx->frame_end = tcg_ctx->frame_start + (intptr_t)TCG_STATIC_FRAME_SIZE;
}
