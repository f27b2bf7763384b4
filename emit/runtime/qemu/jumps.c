/* TCG leaves a translation by longjmp when it runs out of room. */
#include "qemu/osdep.h"
#include "qemu/ops.h"

H2T_SHARED int h2t_catch_jump(void (*work)(void *), void *data)
{
    sigjmp_buf outer;

    memcpy(outer, tcg_ctx->jmp_trans, sizeof(outer));

    const int code = sigsetjmp(tcg_ctx->jmp_trans, 0);
    if (code == 0) {
        work(data);
    }
    memcpy(tcg_ctx->jmp_trans, outer, sizeof(outer));
    return code;
}
