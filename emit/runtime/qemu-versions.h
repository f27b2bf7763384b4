/* The differences between QEMU's versions, and what we need of a build. */
#ifndef H2T_QEMU_VERSIONS_H
#define H2T_QEMU_VERSIONS_H

#define H2T_QEMU_VERSION (QEMU_VERSION_MAJOR * 100 + QEMU_VERSION_MINOR)

#if H2T_QEMU_VERSION < 1000 || H2T_QEMU_VERSION > 1101
#define H2T_UNSUPPORTED "helper2tcg supports QEMU 10.0 to 11.1"
#elif defined(CONFIG_TCG_INTERPRETER)
#define H2T_UNSUPPORTED "TCI would interpret each inline op"
#elif HOST_BIG_ENDIAN || UINTPTR_MAX != UINT64_MAX
#define H2T_UNSUPPORTED "helper2tcg needs a 64-bit little-endian host"
#endif

/* A file that is compiled once for both modes may not even name CONFIG_USER_ONLY. */
#if defined(COMPILING_PER_TARGET) || defined(COMPILING_SYSTEM_VS_USER)
#ifdef CONFIG_USER_ONLY
#define H2T_IS_USER_MODE true
#else
#define H2T_HAS_PLAIN_ADDRESSES true
#endif
#else
#define H2T_HAS_PLAIN_ADDRESSES false
#endif

/* Whether the C accessors use an address as qemu_ld does.  Before 10.2, the plugin sees whether
 * they strip tags. */
#ifndef H2T_IS_USER_MODE
#define H2T_IS_USER_MODE false
#elif H2T_QEMU_VERSION < 1002 || defined(H2T_UNSUPPORTED)
#define H2T_HAS_PLAIN_ADDRESSES true
#else
#include "accel/tcg/cpu-ops.h"
#include "hw/core/cpu.h"
#define H2T_HAS_PLAIN_ADDRESSES (!tcg_ctx->cpu || !tcg_ctx->cpu->cc->tcg_ops->untagged_addr)
#endif

#if H2T_QEMU_VERSION < 1001
#define H2T_OP_ADD_PTR INDEX_op_add_i64
#define H2T_OP_MOV_PTR INDEX_op_mov_i64
#else
#define H2T_OP_ADD_PTR INDEX_op_add
#define H2T_OP_MOV_PTR INDEX_op_mov
#endif

#endif
