/* Loads from the rest of the host's memory: tables, the program's variables, and what pointers lead
 * to. */
#include "qemu/osdep.h"
#include "state/state.h"

static bool h2t_has_just_tested(TCGv_i64 address)
{
    const TCGOp *op = tcg_last_op();

    return op != h2t_site.last_op && (tcg_op_defs[op->opc].flags & TCG_OPF_COND_BRANCH) &&
           op->args[0] == tcgv_i64_arg(address);
}

/*
 * A pointer may lead to a TCG global, which the call would have put in memory.  So does a
 * conditional branch, if TCG cannot fold it.
 */
static void h2t_gen_pointer_load(TCGTemp *to, TCGv_i64 address, intptr_t offset, MemOp size)
{
    h2t_note_unknown_read();
    if (!h2t_site.has_synced_globals && !h2t_has_just_tested(address)) {
        tcg_gen_brcondi_i64(TCG_COND_EQ, address, 0, h2t_cold_label(0));
    }
    h2t_site.has_synced_globals = true;
    h2t_gen_host_load(to, temp_tcgv_ptr(tcgv_i64_temp(address)), offset, size);
}

#define H2T_DEFINE_HOST_LOADS(TYPE)                                                                \
    H2T_SHARED void h2t_gen_ld_table_##TYPE(TCGv_##TYPE to, const uint8_t *table, TCGv_i64 index,  \
                                            MemOp size)                                            \
    {                                                                                              \
        h2t_gen_indexed(tcgv_##TYPE##_temp(to), tcg_constant_ptr(table), 0, index, size, true);    \
    }                                                                                              \
    H2T_SHARED void h2t_gen_ld_variable_##TYPE(TCGv_##TYPE to, const uint8_t *variable,            \
                                               TCGv_i64 index, MemOp size)                         \
    {                                                                                              \
        H2T_REQUIRE(H2T_NO_VARIABLE, variable);                                                    \
        h2t_gen_ld_table_##TYPE(to, variable, index, size);                                        \
    }                                                                                              \
    H2T_SHARED void h2t_gen_ld_host_##TYPE(TCGv_##TYPE to, TCGv_i64 address, intptr_t offset,      \
                                           MemOp size)                                             \
    {                                                                                              \
        h2t_gen_pointer_load(tcgv_##TYPE##_temp(to), address, offset, size);                       \
    }

H2T_DEFINE_HOST_LOADS(i32)
H2T_DEFINE_HOST_LOADS(i64)
