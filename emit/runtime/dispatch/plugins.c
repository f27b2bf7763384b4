/*
 * A TCG plugin is shown each block once for each time that stock QEMU translates it.  When we have
 * a block translated again, it gets the callbacks that the plugin asked for the first time.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

#if defined(CONFIG_PLUGIN) && !defined(H2T_IS_CALLED_BY_TARGET)

#include "qemu/plugin.h"

extern typeof(qemu_plugin_tb_trans_cb) __real_qemu_plugin_tb_trans_cb H2T_SHARED,
    __wrap_qemu_plugin_tb_trans_cb;

/* Copies of the block's own list, and then of each instruction's two. */
static __thread GPtrArray *h2t_kept_callbacks;

static GArray *h2t_callbacks_at(const struct qemu_plugin_tb *block, size_t n)
{
    const struct qemu_plugin_insn *insn = n ? g_ptr_array_index(block->insns, (n - 1) / 2) : NULL;

    return !insn ? block->cbs : n % 2 ? insn->insn_cbs : insn->mem_cbs;
}

H2T_SHARED void h2t_forget_callbacks(void)
{
    g_clear_pointer(&h2t_kept_callbacks, g_ptr_array_unref);
}

H2T_SHARED void __wrap_qemu_plugin_tb_trans_cb(CPUState *cpu, struct qemu_plugin_tb *block)
{
    const size_t count = 1 + 2 * block->n;

    if (h2t_kept_callbacks && h2t_kept_callbacks->len == count) {
        for (size_t n = 0; n < count; n++) {
            const GArray *kept = g_ptr_array_index(h2t_kept_callbacks, n);

            if (kept->len) {
                g_array_append_vals(h2t_callbacks_at(block, n), kept->data, kept->len);
            }
        }
        h2t_forget_callbacks();
        return;
    }
    __real_qemu_plugin_tb_trans_cb(cpu, block);
    h2t_forget_callbacks();
    if (!h2t_block_has_sites()) {
        return;
    }
    h2t_kept_callbacks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t n = 0; n < count; n++) {
        GArray *asked = h2t_callbacks_at(block, n);

        g_ptr_array_add(h2t_kept_callbacks,
                        asked ? g_array_copy(asked) : g_array_new(false, false, 1));
    }
}

#else

H2T_SHARED void h2t_forget_callbacks(void)
{
}

#endif
