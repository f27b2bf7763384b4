/*
 * The wrapper compiles this ahead of each generated file, and the linker's --wrap sends
 * every tcg_gen_callN here.
 */
#include "qemu/osdep.h"
#include "qemu-versions.h"

#ifdef H2T_UNSUPPORTED
/* The reason is in the name, where the wrapper finds it even through a thin archive. */
const char h2t_reason asm("\"h2t_unsupported: " H2T_UNSUPPORTED "\"") __attribute__((weak)) = 0;
#else
#include "runtime.c" /* NOLINT(bugprone-suspicious-include) */

/* The wrapper looks for this in the objects of a link. */
H2T_SHARED const char h2t_marker[] __attribute__((used)) = "helper2tcg emitters";

/* The real one is weak, so that a link without --wrap still works; it then never gets here. */
#define WRAP_CALL(N, PARAMETERS, ...)                                                              \
    extern typeof(tcg_gen_call##N) __real_tcg_gen_call##N H2T_SHARED, __wrap_tcg_gen_call##N;      \
    H2T_SHARED void __wrap_tcg_gen_call##N PARAMETERS                                              \
    {                                                                                              \
        const H2TEmitter *emitter = h2t_find_emitter(helper);                                      \
        TCGTemp *const temps[] = {__VA_ARGS__};                                                    \
        if (emitter) {                                                                             \
            h2t_start_site(emitter, info, temps);                                                  \
            if (h2t_dispatch(N)) {                                                                 \
                return;                                                                            \
            }                                                                                      \
        }                                                                                          \
        __real_tcg_gen_call##N(helper, info, __VA_ARGS__);                                         \
        if (emitter) {                                                                             \
            h2t_end_site();                                                                        \
        }                                                                                          \
    }
#define UP_TO_0 void *helper, TCGHelperInfo *info, TCGTemp *r
#define UP_TO_4 UP_TO_0, TCGTemp *a, TCGTemp *b, TCGTemp *c, TCGTemp *d

/* clang-format off */
WRAP_CALL(0, (UP_TO_0), r)
WRAP_CALL(1, (UP_TO_0, TCGTemp *a), r, a)
WRAP_CALL(2, (UP_TO_0, TCGTemp *a, TCGTemp *b), r, a, b)
WRAP_CALL(3, (UP_TO_0, TCGTemp *a, TCGTemp *b, TCGTemp *c), r, a, b, c)
WRAP_CALL(4, (UP_TO_4), r, a, b, c, d)
WRAP_CALL(5, (UP_TO_4, TCGTemp *e), r, a, b, c, d, e)
WRAP_CALL(6, (UP_TO_4, TCGTemp *e, TCGTemp *f), r, a, b, c, d, e, f)
WRAP_CALL(7, (UP_TO_4, TCGTemp *e, TCGTemp *f, TCGTemp *g), r, a, b, c, d, e, f, g)
/* clang-format on */

/*
 * The emitters follow.  They are lists of calls, which gain nothing and take twice as
 * long to compile when optimised.
 */
#pragma GCC optimize("O0")
#endif
