/*
 * The wrapper compiles this for each link, and the linker's --wrap sends every tcg_gen_callN
 * here, and the two steps that QEMU takes for each block.
 */
#include "qemu/osdep.h"
#include "runtime.c" /* NOLINT(bugprone-suspicious-include) */

/* By this, our scripts know an emulator that has the runtime. */
const char h2t_marker[] __attribute__((used)) = "helper2tcg emitters";

#define DECLARE_CALL(N)                                                                            \
    extern typeof(tcg_gen_call##N) __real_tcg_gen_call##N H2T_SHARED, __wrap_tcg_gen_call##N;
/* clang-format off */
DECLARE_CALL(0) DECLARE_CALL(1) DECLARE_CALL(2) DECLARE_CALL(3)
DECLARE_CALL(4) DECLARE_CALL(5) DECLARE_CALL(6) DECLARE_CALL(7)
/* clang-format on */

/* COUNTED is the function that takes a ticket too. */
#define WRAP_CALL(N, COUNTED, PARAMETERS, ...)                                                     \
    H2T_SHARED void __wrap_tcg_gen_call##N PARAMETERS                                              \
    {                                                                                              \
        H2TEntry *entry = h2t_find_entry(helper);                                                  \
        TCGTemp *const temps[] = {__VA_ARGS__};                                                    \
        if (entry) {                                                                               \
            h2t_start_entry(entry, info, temps);                                                   \
            if (h2t_dispatch(N)) {                                                                 \
                return;                                                                            \
            }                                                                                      \
        }                                                                                          \
        h2t_note_call(info, temps, N);                                                             \
        h2t_gen_call_start(info, entry ? &h2t_site : NULL);                                        \
        if (entry && h2t_site.is_counted) {                                                        \
            info = h2t_counted_info(&h2t_site, N);                                                 \
            COUNTED(info->func, info, __VA_ARGS__,                                                 \
                    tcgv_i64_temp(tcg_constant_i64(h2t_site.ticket)));                             \
        } else {                                                                                   \
            __real_tcg_gen_call##N(helper, info, __VA_ARGS__);                                     \
        }                                                                                          \
        h2t_gen_call_end(info);                                                                    \
        if (entry) {                                                                               \
            h2t_end_site();                                                                        \
        }                                                                                          \
    }
#define NEVER(...) g_assert_not_reached()
#define UP_TO_0 void *helper, TCGHelperInfo *info, TCGTemp *r
#define UP_TO_4 UP_TO_0, TCGTemp *a, TCGTemp *b, TCGTemp *c, TCGTemp *d

    /* clang-format off */
WRAP_CALL(0, __real_tcg_gen_call1, (UP_TO_0), r)
WRAP_CALL(1, __real_tcg_gen_call2, (UP_TO_0, TCGTemp *a), r, a)
WRAP_CALL(2, __real_tcg_gen_call3, (UP_TO_0, TCGTemp *a, TCGTemp *b), r, a, b)
WRAP_CALL(3, __real_tcg_gen_call4, (UP_TO_0, TCGTemp *a, TCGTemp *b, TCGTemp *c), r, a, b, c)
WRAP_CALL(4, __real_tcg_gen_call5, (UP_TO_4), r, a, b, c, d)
WRAP_CALL(5, __real_tcg_gen_call6, (UP_TO_4, TCGTemp *e), r, a, b, c, d, e)
WRAP_CALL(6, __real_tcg_gen_call7, (UP_TO_4, TCGTemp *e, TCGTemp *f), r, a, b, c, d, e, f)
WRAP_CALL(7, NEVER, (UP_TO_4, TCGTemp *e, TCGTemp *f, TCGTemp *g), r, a, b, c, d, e, f, g)
    /* clang-format on */

    /*
     * The loop's last parameter is there only in some versions.  The others never look at it, and
     * we only pass it on.
     */
    typedef void TranslatorLoop(CPUState *cpu, TranslationBlock *tb, int *max_insns, uint64_t pc,
                                void *host_pc, const void *ops, void *context,
                                TCGType address_type);

extern TranslatorLoop __real_translator_loop H2T_SHARED, __wrap_translator_loop;
extern typeof(tcg_gen_code) __wrap_tcg_gen_code;

typedef struct LoopCall {
    CPUState *cpu;
    TranslationBlock *tb;
    int *max_insns;
    uint64_t pc;
    void *host_pc;
    const void *ops;
    void *context;
    TCGType address_type;
} LoopCall;

static void call_loop(void *data)
{
    const LoopCall *call = data;

    __real_translator_loop(call->cpu, call->tb, call->max_insns, call->pc, call->host_pc, call->ops,
                           call->context, call->address_type);
}

H2T_SHARED void __wrap_translator_loop(CPUState *cpu, TranslationBlock *tb, int *max_insns,
                                       uint64_t pc, void *host_pc, const void *ops, void *context,
                                       TCGType address_type)
{
    LoopCall call = {cpu, tb, max_insns, pc, host_pc, ops, context, address_type};

    h2t_translate_block(call_loop, &call, max_insns);
}

static int call_generator(void *pc)
{
    return __real_tcg_gen_code(tcg_ctx, tcg_ctx->gen_tb, *(uint64_t *)pc);
}

H2T_SHARED int __wrap_tcg_gen_code(TCGContext *s, TranslationBlock *tb, uint64_t pc)
{
    return h2t_generate_block(call_generator, &pc);
}
