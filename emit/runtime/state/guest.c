/* Guest accesses, with the same MemOp that the C accessor would use. */
#include "qemu/osdep.h"
#include "state/state.h"

H2T_SHARED H2TMode h2t_known_mode(void);

#ifdef H2T_MODE
H2TMode h2t_known_mode(void)
{
    return H2T_MODE;
}
#endif

H2T_SHARED H2TMode h2t_mode(void)
{
    H2TMode (*const known)(void) = h2t_known_mode;

    return known ? known() : H2T_UNKNOWN_MODE;
}

H2T_SHARED bool h2t_is_user_mode(void)
{
    return h2t_mode() == H2T_USER_MODE;
}

H2T_SHARED MemOpIdx h2t_access(MemOp op, int64_t mmu_index)
{
    enum { MMU_INDEXES = 16 };
    const bool is_index = mmu_index >= 0 && mmu_index < MMU_INDEXES;

    /* In system mode, nothing says that a block's flags fix the index of data accesses. */
    if (!is_index && !(mmu_index == H2T_DATA_MMU && h2t_is_user_mode())) {
        h2t_decline(H2T_GUEST_ACCESS);
    }
    return make_memop_idx(op | MO_UNALN, is_index ? mmu_index : 0);
}

H2T_SHARED MemOpIdx h2t_memopidx(MemOpIdx given, MemOp size)
{
    if ((get_memop(given) & MO_SIZE) != (size & MO_SIZE)) {
        h2t_decline(H2T_GUEST_ACCESS);
    }
    return make_memop_idx((get_memop(given) & ~MO_SSIZE) | size, get_mmuidx(given));
}

H2T_SHARED void h2t_note_guest_access(void)
{
    h2t_site.accesses_guest = true;
    /* A plugin is told of an op's sign and byte order, which need not be the accessor's. */
    H2T_REQUIRE(H2T_PLUGIN, !h2t_is_instrumented() || !h2t_has_call(&h2t_site));
}

/* The address in TCG's type for it, or NULL. */
static TCGTemp *h2t_guest_address(TCGTemp *address)
{
    if (h2t_mode() == H2T_UNKNOWN_MODE ||
        (address->type == TCG_TYPE_I64 && tcg_ctx->addr_type != TCG_TYPE_I64)) {
        h2t_decline(H2T_GUEST_ACCESS);
    }
    h2t_note_guest_access();
    if (h2t_site.outcome != H2T_INLINED) {
        return NULL;
    }
    if (address->type != tcg_ctx->addr_type) {
        TCGv_i64 wide = h2t_temp_i64();

        tcg_gen_extu_i32_i64(wide, temp_tcgv_i32(address));
        return tcgv_i64_temp(wide);
    }
    return address;
}

#define H2T_DEFINE_GUEST_ACCESS(VERB, TYPE)                                                        \
    H2T_SHARED void h2t_gen_qemu_##VERB##_##TYPE(TCGv_##TYPE data, TCGTemp *address, MemOpIdx how) \
    {                                                                                              \
        address = h2t_guest_address(address);                                                      \
        if (address) {                                                                             \
            tcg_gen_qemu_##VERB##_##TYPE##_chk(data, address, get_mmuidx(how), get_memop(how),     \
                                               tcg_ctx->addr_type);                                \
        }                                                                                          \
    }

H2T_DEFINE_GUEST_ACCESS(ld, i32)
H2T_DEFINE_GUEST_ACCESS(ld, i64)
H2T_DEFINE_GUEST_ACCESS(st, i32)
H2T_DEFINE_GUEST_ACCESS(st, i64)
