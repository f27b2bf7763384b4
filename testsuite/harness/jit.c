/* Build and run blocks on QEMU's JIT. */
#include "qemu/osdep.h"
#include "harness.h"
#include "../emulator/qemu-interfaces.h"

#define REAL_CALL(N) typeof(tcg_gen_call##N) __real_tcg_gen_call##N
REAL_CALL(0);
REAL_CALL(1);
REAL_CALL(2);
REAL_CALL(3);
REAL_CALL(4);
REAL_CALL(5);
REAL_CALL(6);
REAL_CALL(7);

void start_jit(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP};

    mmap_lock();
    tcg_ctx->cpu = the_cpu;
    for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
        guard_against(signals[i]);
    }
    /* QEMU would keep the alarm for the guest. */
    signal(SIGALRM, SIG_DFL);
}

static void gen_insn_start(void)
{
    TCGOp *op = tcg_emit_op(INDEX_op_insn_start, START_WORDS);

    memset(op->args, 0, START_WORDS * sizeof(TCGArg));
}

void begin_block(void)
{
    static TranslationBlock tb;

    tb = (TranslationBlock){.icount = 1};
    tcg_ctx->gen_tb = &tb;
    tcg_func_start(tcg_ctx);
    gen_insn_start();
}

static G_NORETURN void end_by_overflow(void)
{
    fputs("harness: one instruction overflowed its block\n", stdout);
    fflush(stdout);
    abort();
}

const void *try_end_block(void)
{
    TranslationBlock *tb = tcg_ctx->gen_tb;

    tcg_gen_exit_tb(NULL, 0);
    tcg_ctx->code_gen_ptr = QEMU_ALIGN_PTR_UP(tcg_ctx->code_gen_ptr, 64);
    tb->tc.ptr = tcg_splitwx_to_rx(tcg_ctx->code_gen_ptr);

    const int size =
        sigsetjmp(tcg_ctx->jmp_trans, 0) ? -1 : tcg_gen_code(tcg_ctx, tcg_ctx->gen_tb, 0);
    if (size == H2T_RETRY_BLOCK) {
        return NULL;
    }
    /* QEMU would abort here, since the block is one instruction. */
    if (size < 0) {
        end_by_overflow();
    }
    tcg_ctx->code_gen_ptr = (uint8_t *)tcg_ctx->code_gen_ptr + size;
    return tcg_ctx->gen_tb->tc.ptr;
}

const void *end_block(void)
{
    const void *code = try_end_block();

    if (!code) {
        end_by_overflow();
    }
    return code;
}

static void execute(const void *code)
{
    tcg_qemu_tb_exec(cpu_env(the_cpu), code);
}

Ending run_block(const void *code, uint64_t *detail)
{
    the_cpu->exception_index = -1;
    return guarded(execute, code, detail);
}

void gen_stored_constant(const H2TStored *stored)
{
    if (stored->bytes == 8) {
        tcg_gen_st_i64(tcg_constant_i64(stored->number), tcg_env, stored->offset);
    } else if (stored->bytes) {
        tcg_gen_st_i32(tcg_constant_i32((int32_t)stored->number), tcg_env, stored->offset);
    }
}

void gen_call(const Helper *helper, TCGTemp *const *t, bool may_inline)
{
#define CALL(N, ...)                                                                               \
    case N:                                                                                        \
        (may_inline ? tcg_gen_call##N : __real_tcg_gen_call##N)(helper->emitter->helper,           \
                                                                helper->info, __VA_ARGS__);        \
        break
    switch (helper->slot_count - 1) {
        CALL(0, t[0]);
        CALL(1, t[0], t[1]);
        CALL(2, t[0], t[1], t[2]);
        CALL(3, t[0], t[1], t[2], t[3]);
        CALL(4, t[0], t[1], t[2], t[3], t[4]);
        CALL(5, t[0], t[1], t[2], t[3], t[4], t[5]);
        CALL(6, t[0], t[1], t[2], t[3], t[4], t[5], t[6]);
        CALL(7, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7]);
    default:
        g_assert_not_reached();
    }
#undef CALL
}

TCGTemp *new_temp(TCGType type)
{
    return type == TCG_TYPE_I32   ? tcgv_i32_temp(tcg_temp_new_i32())
           : type == TCG_TYPE_I64 ? tcgv_i64_temp(tcg_temp_new_i64())
                                  : tcgv_i128_temp(tcg_temp_new_i128());
}

TCGTemp *new_constant(TCGType type, int64_t number)
{
    return type == TCG_TYPE_I32 ? tcgv_i32_temp(tcg_constant_i32((int32_t)number))
                                : tcgv_i64_temp(tcg_constant_i64(number));
}

/* As gvec makes them. */
TCGTemp *new_pointer(int64_t offset)
{
    TCGv_ptr pointer = tcg_temp_ebb_new_ptr();

    tcg_gen_addi_ptr(pointer, tcg_env, offset);
    return tcgv_ptr_temp(pointer);
}

void gen_load(TCGTemp *to, const void *from)
{
    if (to->base_type == TCG_TYPE_I32) {
        tcg_gen_ld_i32(temp_tcgv_i32(to), tcg_constant_ptr(from), 0);
    } else if (to->base_type == TCG_TYPE_I64) {
        tcg_gen_ld_i64(temp_tcgv_i64(to), tcg_constant_ptr(from), 0);
    } else {
        tcg_gen_ld_i128(temp_tcgv_i128(to), tcg_constant_ptr(from), 0);
    }
}

void gen_store(TCGTemp *from, void *to)
{
    if (from->base_type == TCG_TYPE_I32) {
        tcg_gen_st_i32(temp_tcgv_i32(from), tcg_constant_ptr(to), 0);
    } else if (from->base_type == TCG_TYPE_I64) {
        tcg_gen_st_i64(temp_tcgv_i64(from), tcg_constant_ptr(to), 0);
    } else {
        tcg_gen_st_i128(temp_tcgv_i128(from), tcg_constant_ptr(to), 0);
    }
}
