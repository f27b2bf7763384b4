/*
 * A table that says which TCG global stands for each member of the CPU state.
 * helper2tcg prints those members by their globals' names, and the target can
 * make the globals from the same table.
 */
#ifndef TCG_GLOBAL_MAPPINGS_H
#define TCG_GLOBAL_MAPPINGS_H

#include <stddef.h>

typedef struct cpu_tcg_mapping {
    const char *tcg_var_name;
    void *tcg_var_base_address;
    const char *cpu_type_name;
    const char *const *cpu_var_names; /* for TCG's dumps, one for each element */
    size_t cpu_var_base_offset, cpu_var_size, cpu_var_stride, number_of_elements;
} cpu_tcg_mapping;

#define STRUCT_SIZEOF_FIELD(S, MEMBER) sizeof(((S *)0)->MEMBER)
#define STRUCT_ARRAY_SIZE(S, ARRAY)                                                                \
    (STRUCT_SIZEOF_FIELD(S, ARRAY) / STRUCT_SIZEOF_FIELD(S, ARRAY[0]))

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* clang-format off */
#define H2T_MAP(S, GLOBAL, ADDRESS, NAMES, FIRST, STRIDE, COUNT) \
    { #GLOBAL, ADDRESS, #S, NAMES, offsetof(S, FIRST), STRUCT_SIZEOF_FIELD(S, FIRST), STRIDE, COUNT }

/* With no list of names, a global is named after its variable. */
#define CPU_TCG_MAP(S, GLOBAL, MEMBER) \
    H2T_MAP(S, GLOBAL, &GLOBAL, H2T_ONE_NAME(#MEMBER), MEMBER, 0, 1)
#define CPU_TCG_MAP_ARRAY(S, GLOBALS, ARRAY, NAMES) \
    H2T_MAP(S, GLOBALS, GLOBALS, NAMES, ARRAY[0], STRUCT_SIZEOF_FIELD(S, ARRAY[0]), STRUCT_ARRAY_SIZE(S, ARRAY))
#define CPU_TCG_MAP_ARRAY_OF_STRUCTS(S, GLOBALS, ARRAY, MEMBER, NAMES) \
    H2T_MAP(S, GLOBALS, GLOBALS, NAMES, ARRAY[0].MEMBER, STRUCT_SIZEOF_FIELD(S, ARRAY[0]), STRUCT_ARRAY_SIZE(S, ARRAY))
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef __cplusplus
#define H2T_ONE_NAME(NAME) nullptr
#else
#define H2T_ONE_NAME(NAME) ((const char *const[]){NAME})
#endif

/* A source that only the plugin reads needs none of QEMU's headers. */
#ifdef QEMU_OSDEP_H
#include "tcg/tcg-op-common.h"

static inline void init_cpu_tcg_mappings(const cpu_tcg_mapping *mappings, size_t size)
{
    for (const cpu_tcg_mapping *map = mappings; map < mappings + size; map++) {
        for (size_t i = 0; i < map->number_of_elements; i++) {
            const intptr_t offset = (intptr_t)(map->cpu_var_base_offset + i * map->cpu_var_stride);
            const char *name = map->cpu_var_names ? map->cpu_var_names[i] : map->tcg_var_name;

            if (map->cpu_var_size < 8) {
                ((TCGv_i32 *)map->tcg_var_base_address)[i] =
                    tcg_global_mem_new_i32(tcg_env, offset, name);
            } else {
                ((TCGv_i64 *)map->tcg_var_base_address)[i] =
                    tcg_global_mem_new_i64(tcg_env, offset, name);
            }
        }
    }
}
#endif

#endif
