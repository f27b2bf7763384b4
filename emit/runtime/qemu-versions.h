/* The differences between QEMU's versions, and what we need of a build. */
#ifndef H2T_QEMU_VERSIONS_H
#define H2T_QEMU_VERSIONS_H

#define H2T_QEMU_VERSION (QEMU_VERSION_MAJOR * 100 + QEMU_VERSION_MINOR)

#if H2T_QEMU_VERSION < 1000
#error "helper2tcg needs QEMU 10.0 or later"
#elif defined(CONFIG_TCG_INTERPRETER)
#error "helper2tcg does nothing for TCI, which would interpret each inline op"
#elif HOST_BIG_ENDIAN || UINTPTR_MAX != UINT64_MAX
#error "helper2tcg needs a 64-bit little-endian host"
#endif

#ifdef CONFIG_USER_ONLY
#define H2T_IS_USER_MODE true
#else
#define H2T_IS_USER_MODE false
#endif

#if H2T_QEMU_VERSION < 1001
#define H2T_OP_ADD_PTR INDEX_op_add_i64
#define H2T_OP_MOV_PTR INDEX_op_mov_i64
#else
#define H2T_OP_ADD_PTR INDEX_op_add
#define H2T_OP_MOV_PTR INDEX_op_mov
#endif

#endif
