/* The differences between QEMU's versions, and what we need of a build. */
#ifndef H2T_QEMU_VERSIONS_H
#define H2T_QEMU_VERSIONS_H

#define H2T_QEMU_VERSION (QEMU_VERSION_MAJOR * 100 + QEMU_VERSION_MINOR)
#define H2T_RELEASE(MAJOR, MINOR, MICRO) (((MAJOR) * 100 + (MINOR)) * 100 + (MICRO))
#define H2T_QEMU_RELEASE H2T_RELEASE(QEMU_VERSION_MAJOR, QEMU_VERSION_MINOR, QEMU_VERSION_MICRO)

#if H2T_QEMU_VERSION < 1000 || H2T_QEMU_VERSION > 1101
#define H2T_UNSUPPORTED "helper2tcg supports QEMU 10.0 to 11.1"
#elif defined(CONFIG_TCG_INTERPRETER) && !defined(H2T_IS_CALLED_BY_TARGET)
#define H2T_UNSUPPORTED "TCI would interpret each inline op"
#elif HOST_BIG_ENDIAN || UINTPTR_MAX != UINT64_MAX
#define H2T_UNSUPPORTED "helper2tcg needs a 64-bit little-endian host"
#endif

#if defined(H2T_UNSUPPORTED) && defined(H2T_IS_CALLED_BY_TARGET)
_Static_assert(false, H2T_UNSUPPORTED);
#endif

/* A program may have several copies of the runtime, or none if its link bypassed the wrapper. */
#define H2T_SHARED __attribute__((weak))

typedef enum H2TMode { H2T_UNKNOWN_MODE, H2T_USER_MODE, H2T_SYSTEM_MODE } H2TMode;

/*
 * A file that is compiled once for both modes may not even name CONFIG_USER_ONLY, and leaves this
 * to the others.  Accessors that strip an address's tag make the mode unknown too; before 10.2, the
 * plugin sees those.
 */
#if !defined(H2T_UNSUPPORTED) &&                                                                   \
    (defined(COMPILING_PER_TARGET) || defined(COMPILING_SYSTEM_VS_USER))
#ifndef CONFIG_USER_ONLY
#define H2T_MODE H2T_SYSTEM_MODE
#elif H2T_QEMU_VERSION < 1002
#define H2T_MODE H2T_USER_MODE
#else
#include "accel/tcg/cpu-ops.h"
#include "hw/core/cpu.h"
#define H2T_MODE                                                                                   \
    (tcg_ctx->cpu && tcg_ctx->cpu->cc->tcg_ops->untagged_addr ? H2T_UNKNOWN_MODE : H2T_USER_MODE)
#endif
#endif

/* From 10.2 on, the TLBs lie in reverse order. */
#if H2T_QEMU_VERSION < 1002
#define H2T_FAST_TLB_INDEX(MMU_INDEX) (MMU_INDEX)
#else
#define H2T_FAST_TLB_INDEX(MMU_INDEX) mmuidx_to_fast_index(MMU_INDEX)
#endif

/* From 10.1 on, one opcode serves both widths. */
#if H2T_QEMU_VERSION < 1001
#define H2T_OP_ADD_PTR INDEX_op_add_i64
#define H2T_OP_MOV_PTR INDEX_op_mov_i64
#define H2T_OP_LD_I64 INDEX_op_ld_i64
#define H2T_OP_ST_I32 INDEX_op_st_i32
#define H2T_OP_ST_I64 INDEX_op_st_i64
#define H2T_OP_SHR_I32 INDEX_op_shr_i32
#define H2T_OP_ROTL_I32 INDEX_op_rotl_i32
#define H2T_OP_ROTR_I32 INDEX_op_rotr_i32
#define H2T_OP_DEPOSIT_I32 INDEX_op_deposit_i32
#define H2T_OP_MULS2_I32 INDEX_op_muls2_i32
#define H2T_OPF_CARRY_OUT 0
#else
#define H2T_OP_ADD_PTR INDEX_op_add
#define H2T_OP_MOV_PTR INDEX_op_mov
#define H2T_OP_LD_I64 INDEX_op_ld
#define H2T_OP_ST_I32 INDEX_op_st
#define H2T_OP_ST_I64 INDEX_op_st
#define H2T_OP_SHR_I32 INDEX_op_shr
#define H2T_OP_ROTL_I32 INDEX_op_rotl
#define H2T_OP_ROTR_I32 INDEX_op_rotr
#define H2T_OP_DEPOSIT_I32 INDEX_op_deposit
#define H2T_OP_MULS2_I32 INDEX_op_muls2
#define H2T_OPF_CARRY_OUT TCG_OPF_CARRY_OUT
#endif

#endif
