/* Scalar accesses to the CPU state. */
#include "qemu/osdep.h"
#include "state/state.h"

static bool h2t_is_wide(const TCGTemp *temp)
{
    return temp->type == TCG_TYPE_I64;
}

static void h2t_gen_convert(TCGTemp *to, TCGTemp *from, bool is_signed)
{
    if (h2t_is_wide(to)) {
        (is_signed ? tcg_gen_ext_i32_i64 : tcg_gen_extu_i32_i64)(temp_tcgv_i64(to),
                                                                 temp_tcgv_i32(from));
    } else {
        tcg_gen_extrl_i64_i32(temp_tcgv_i32(to), temp_tcgv_i64(from));
    }
}

static void h2t_gen_field(TCGTemp *to, TCGTemp *from, unsigned pos, MemOp size)
{
    TCGTemp *field = to->type == from->type ? to : h2t_new_scratch(from->type);
    const bool is_signed = size & MO_SIGN;

    if (h2t_is_wide(from)) {
        (is_signed ? tcg_gen_sextract_i64 : tcg_gen_extract_i64)(
            temp_tcgv_i64(field), temp_tcgv_i64(from), pos, 8 * memop_size(size));
    } else {
        (is_signed ? tcg_gen_sextract_i32 : tcg_gen_extract_i32)(
            temp_tcgv_i32(field), temp_tcgv_i32(from), pos, 8 * memop_size(size));
    }
    if (field != to) {
        h2t_gen_convert(to, field, is_signed);
        tcg_temp_free_internal(field);
    }
}

static void h2t_gen_insert(TCGTemp *to, TCGTemp *into, TCGTemp *from, unsigned pos, unsigned len)
{
    TCGTemp *field = to->type == from->type ? from : h2t_new_scratch(to->type);

    if (field != from) {
        h2t_gen_convert(field, from, false);
    }
    if (h2t_is_wide(to)) {
        tcg_gen_deposit_i64(temp_tcgv_i64(to), temp_tcgv_i64(into), temp_tcgv_i64(field), pos, len);
    } else {
        tcg_gen_deposit_i32(temp_tcgv_i32(to), temp_tcgv_i32(into), temp_tcgv_i32(field), pos, len);
    }
    if (field != from) {
        tcg_temp_free_internal(field);
    }
}

H2T_SHARED void h2t_gen_host_load(TCGTemp *to, TCGv_ptr base, intptr_t offset, MemOp size)
{
    static typeof(tcg_gen_ld_i32) *const narrow[] = {
        [MO_UB] = tcg_gen_ld8u_i32, [MO_UW] = tcg_gen_ld16u_i32, [MO_UL] = tcg_gen_ld_i32,
        [MO_SB] = tcg_gen_ld8s_i32, [MO_SW] = tcg_gen_ld16s_i32, [MO_SL] = tcg_gen_ld_i32,
    };
    static typeof(tcg_gen_ld_i64) *const wide[] = {
        [MO_UB] = tcg_gen_ld8u_i64,  [MO_UW] = tcg_gen_ld16u_i64, [MO_UL] = tcg_gen_ld32u_i64,
        [MO_UQ] = tcg_gen_ld_i64,    [MO_SB] = tcg_gen_ld8s_i64,  [MO_SW] = tcg_gen_ld16s_i64,
        [MO_SL] = tcg_gen_ld32s_i64, [MO_SQ] = tcg_gen_ld_i64,
    };

    if (h2t_is_wide(to)) {
        wide[size](temp_tcgv_i64(to), base, offset);
    } else {
        narrow[size](temp_tcgv_i32(to), base, offset);
    }
}

H2T_SHARED void h2t_gen_host_store(TCGTemp *from, TCGv_ptr base, intptr_t offset, MemOp size)
{
    static typeof(tcg_gen_st_i32) *const narrow[] = {tcg_gen_st8_i32, tcg_gen_st16_i32,
                                                     tcg_gen_st_i32};
    static typeof(tcg_gen_st_i64) *const wide[] = {tcg_gen_st8_i64, tcg_gen_st16_i64,
                                                   tcg_gen_st32_i64, tcg_gen_st_i64};

    if (h2t_is_wide(from)) {
        wide[size](temp_tcgv_i64(from), base, offset);
    } else {
        narrow[size](temp_tcgv_i32(from), base, offset);
    }
}

/* An access that straddles the edge of a global is done by halves. */
static void h2t_gen_state_load(TCGTemp *to, intptr_t offset, MemOp size)
{
    const unsigned bytes = memop_size(size);
    bool is_split;
    TCGTemp *global = h2t_find_global(offset, bytes, &is_split);

    if (is_split) {
        TCGTemp *low = h2t_new_scratch(to->type), *high = h2t_new_scratch(to->type);

        h2t_gen_state_load(low, offset, (size & MO_SIZE) - 1);
        h2t_gen_state_load(high, offset + bytes / 2, size - 1);
        h2t_gen_insert(to, low, high, 4 * bytes, 8 * tcg_type_size(to->type) - 4 * bytes);
        tcg_temp_free_internal(low);
        tcg_temp_free_internal(high);
        return;
    }
    h2t_note_read(offset, bytes, global);
    if (global) {
        h2t_gen_field(to, global, 8 * (offset - global->mem_offset), size);
    } else {
        TCGv_ptr base = h2t_base_for(&offset, bytes, H2T_READS);

        h2t_gen_host_load(to, base, offset, size);
    }
}

static void h2t_gen_state_store(TCGTemp *from, intptr_t offset, MemOp size)
{
    const unsigned bytes = memop_size(size);
    bool is_split;
    TCGTemp *global = h2t_find_global(offset, bytes, &is_split);

    if (is_split) {
        TCGTemp *high = h2t_new_scratch(from->type);

        h2t_gen_field(high, from, 4 * bytes, size - 1);
        h2t_gen_state_store(from, offset, size - 1);
        h2t_gen_state_store(high, offset + bytes / 2, size - 1);
        tcg_temp_free_internal(high);
        return;
    }
    h2t_note_write(offset, bytes, global);
    if (global) {
        h2t_gen_insert(global, global, from, 8 * (offset - global->mem_offset), 8 * bytes);
    } else {
        TCGv_ptr base = h2t_base_for(&offset, bytes, H2T_WRITES);

        h2t_gen_host_store(from, base, offset, size);
    }
}

H2T_SHARED void h2t_gen_indexed(TCGTemp *data, TCGv_ptr base, intptr_t offset, TCGv_i64 index,
                                MemOp size, bool is_load)
{
    TCGv_ptr address = tcg_temp_ebb_new_ptr();

    tcg_gen_trunc_i64_ptr(address, index);
    tcg_gen_add_ptr(address, address, base);
    (is_load ? h2t_gen_host_load : h2t_gen_host_store)(data, address, offset, size);
    tcg_temp_free_ptr(address);
}

#define H2T_DEFINE_STATE_ACCESSES(TYPE)                                                            \
    H2T_SHARED void h2t_gen_ld_##TYPE(TCGv_##TYPE to, intptr_t offset, MemOp size)                 \
    {                                                                                              \
        h2t_gen_state_load(tcgv_##TYPE##_temp(to), offset, size);                                  \
    }                                                                                              \
    H2T_SHARED void h2t_gen_st_##TYPE(TCGv_##TYPE from, intptr_t offset, MemOp size)               \
    {                                                                                              \
        h2t_gen_state_store(tcgv_##TYPE##_temp(from), offset, size);                               \
    }                                                                                              \
    H2T_SHARED void h2t_gen_ld_indexed_##TYPE(TCGv_##TYPE to, intptr_t offset, TCGv_i64 index,     \
                                              intptr_t span, MemOp size)                           \
    {                                                                                              \
        if (h2t_may_read_memory(offset, span + memop_size(size))) {                                \
            h2t_gen_indexed(tcgv_##TYPE##_temp(to), tcg_env, offset, index, size, true);           \
        }                                                                                          \
    }                                                                                              \
    H2T_SHARED void h2t_gen_st_indexed_##TYPE(TCGv_##TYPE from, intptr_t offset, TCGv_i64 index,   \
                                              intptr_t span, MemOp size)                           \
    {                                                                                              \
        if (h2t_may_write_memory(offset, span + memop_size(size))) {                               \
            h2t_gen_indexed(tcgv_##TYPE##_temp(from), tcg_env, offset, index, size, false);        \
        }                                                                                          \
    }

H2T_DEFINE_STATE_ACCESSES(i32)
H2T_DEFINE_STATE_ACCESSES(i64)

H2T_SHARED void h2t_gen_st_first(int64_t number, intptr_t offset, MemOp size)
{
    h2t_note_first_write(offset, memop_size(size));
    h2t_gen_host_store(tcgv_i64_temp(tcg_constant_i64(number)), tcg_env, offset, size);
}

H2T_SHARED void h2t_gen_all_set(TCGv_i64 to, intptr_t offset, int64_t count)
{
    TCGv_i64 word = tcg_temp_ebb_new_i64();

    tcg_gen_movi_i64(to, -1);
    for (; count > 0; count -= 64, offset += 8) {
        h2t_gen_ld_i64(word, offset, MO_UQ);
        tcg_gen_ori_i64(word, word, (int64_t)~MAKE_64BIT_MASK(0, MIN(count, 64)));
        tcg_gen_and_i64(to, to, word);
    }
    tcg_gen_setcondi_i64(TCG_COND_EQ, to, to, -1);
    tcg_temp_free_i64(word);
}

/* The widest vector store that may zero the first of these bytes, or an integer type. */
static TCGType h2t_type_for_clear(intptr_t offset, intptr_t bytes)
{
    for (TCGType type = TCG_TYPE_V256; type >= TCG_TYPE_V128; type--) {
        /* After a 256-bit op, some hosts run the SSE code of the remaining helpers slowly. */
        const bool is_wanted = type == TCG_TYPE_V128 || h2t_site.vector_type == type;

        if (is_wanted && !h2t_is_window(offset) && offset % 16 == 0 &&
            bytes >= tcg_type_size(type) && tcg_op_supported(INDEX_op_add_vec, type, 0) &&
            !h2t_touches_global(offset, tcg_type_size(type))) {
            return type;
        }
    }
    return TCG_TYPE_I64;
}

H2T_SHARED void h2t_gen_clear(intptr_t base, intptr_t from, intptr_t to)
{
    enum { MAX_CLEARED = 2048 };

    H2T_REQUIRE(H2T_BUDGET, to <= from + MAX_CLEARED && to > INT32_MIN);
    for (intptr_t offset = base + from, size; offset < base + to; offset += size) {
        const TCGType type = h2t_type_for_clear(offset, base + to - offset);

        size = MIN(tcg_type_size(type), (intptr_t)pow2floor(base + to - offset));
        if (type == TCG_TYPE_I64) {
            h2t_gen_st_i64(tcg_constant_i64(0), offset, size_memop(size));
        } else if (h2t_may_write_memory(offset, size)) {
            tcg_gen_st_vec(tcg_constant_vec(type, MO_64, 0), tcg_env, offset);
        }
        h2t_site.vector_work += size / 8;
    }
}
