/* Makes the TCG globals that state.h describes.  Linked into the harness. */
#include "qemu/osdep.h"
#include "tcg/tcg-op-common.h"

#define CPUArchState TestState
#include "state.h"

void test_globals(void);

void test_globals(void)
{
    for (int i = 0; i < 16; i++) {
        tcg_global_mem_new_i32(tcg_env, offsetof(TestState, gpr[i]), g_strdup_printf("gpr%d", i));
    }
    for (int i = 0; i < 8; i++) {
        tcg_global_mem_new_i64(tcg_env, offsetof(TestState, xr[i]), g_strdup_printf("xr%d", i));
    }
    tcg_global_mem_new_i32(tcg_env, offsetof(TestState, flags), "flags");
    tcg_global_mem_new_i32(tcg_env, offsetof(TestState, pc), "pc");
}
