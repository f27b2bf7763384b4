/* Vector loads and stores, whose bytes may live in the CPU state's memory or in TCG globals. */
#include "qemu/osdep.h"
#include "vector/vector.h"

enum { H2T_MAX_OPS_BACK = 160 };

/* The global that holds any of these bytes, or NULL. */
static TCGTemp *h2t_global_at(intptr_t offset, intptr_t size)
{
    bool is_split;

    return h2t_find_global(offset, size, &is_split);
}

static TCGTemp *h2t_global_word(intptr_t offset)
{
    TCGTemp *global = h2t_global_at(offset, 8);

    return global && global->mem_offset == offset && global->type == TCG_TYPE_I64 ? global : NULL;
}

H2T_SHARED int h2t_note_lanes(intptr_t offset, intptr_t size)
{
    const TCGTemp *global = h2t_global_at(offset, size);

    h2t_note_read(offset, size, global);
    return global ? tcg_type_size(global->type) : 0;
}

/*
 * TCG makes a host fault on a 16-byte access that is not aligned, and guest memory may not be.  In
 * the state, other sizes are not worth having unaligned either.
 */
static bool h2t_is_aligned_vector(intptr_t offset)
{
    return h2t_is_window(offset) ? h2t_site.vector_bytes != 16
                                 : offset % MIN(h2t_site.vector_bytes, 16) == 0;
}

/*
 * Past a call or a guest access, a vector would have to be spilled.  It does not outlive a label
 * at all, and a plugin's conditional callback will put one where plugin_cb stands.
 */
static bool h2t_keeps_vectors(const TCGOp *op)
{
    return op->opc != INDEX_op_call && op->opc != INDEX_op_plugin_cb &&
           op->opc != INDEX_op_plugin_mem_cb &&
           !(tcg_op_defs[op->opc].flags & (TCG_OPF_BB_END | TCG_OPF_CALL_CLOBBER));
}

/* The vector that the globals at @offset were last loaded from, if it is still at hand. */
static TCGv_vec h2t_vector_behind(intptr_t offset)
{
    TCGTemp *words[H2T_MAX_VECTOR_BYTES / 8];
    unsigned missing = 0;

    for (int word = 0; word < h2t_site.vector_bytes / 8; word++) {
        words[word] = h2t_global_word(offset + INT64_C(8) * word);
        if (!words[word]) {
            return NULL;
        }
        missing |= 1U << word;
    }

    const unsigned all = missing;
    const TCGOp *op = tcg_last_op();
    for (int n = 0; op && n < H2T_MAX_OPS_BACK && h2t_keeps_vectors(op);
         n++, op = QTAILQ_PREV(op, link)) {
        const bool is_scratch = (op->opc == INDEX_op_st_vec || op->opc == H2T_OP_LD_I64) &&
                                arg_temp(op->args[1]) == tcgv_ptr_temp(h2t_frame());

        if (is_scratch && op->opc == INDEX_op_st_vec && missing != all) {
            return !missing && arg_temp(op->args[0])->base_type == h2t_site.vector_type
                       ? temp_tcgv_vec(arg_temp(op->args[0]))
                       : NULL;
        }
        for (int word = 0; word < h2t_site.vector_bytes / 8; word++) {
            if (h2t_defines(op, words[word])) {
                if (!is_scratch ||
                    (intptr_t)op->args[2] != h2t_frame_scratch() + INT64_C(8) * word) {
                    return NULL;
                }
                missing &= ~(1U << word);
            }
        }
    }
    return NULL;
}

/* The bytes of a store to the CPU state, or 0 for any other op. */
static int h2t_stored_bytes(const TCGOp *op)
{
    const char *name = tcg_op_defs[op->opc].name;

    if (name[0] != 's' || name[1] != 't' || arg_temp(op->args[1]) != tcgv_ptr_temp(tcg_env)) {
        return 0;
    }
    /* The name has the bits of a narrow store, as in st16_i32. */
    return g_ascii_isdigit(name[2]) ? strtol(name + 2, NULL, 10) / 8
                                    : tcg_type_size(arg_temp(op->args[0])->type);
}

H2T_SHARED int h2t_widest_load(intptr_t offset, intptr_t size)
{
    const TCGOp *op = tcg_last_op();

    if (h2t_is_window(offset)) {
        return h2t_is_aligned_vector(offset) ? H2T_MAX_VECTOR_BYTES : 8;
    }
    for (int n = 0; op && n < H2T_MAX_OPS_BACK; n++, op = QTAILQ_PREV(op, link)) {
        const int bytes = h2t_stored_bytes(op);

        if (bytes && (intptr_t)op->args[2] < offset + size &&
            (intptr_t)op->args[2] + bytes > offset) {
            /* Narrower pieces take longer to put together than to wait for. */
            return bytes >= 4 ? bytes : H2T_MAX_VECTOR_BYTES;
        }
    }
    return H2T_MAX_VECTOR_BYTES;
}

H2T_SHARED void h2t_gen_ld_vec(TCGv_vec to, intptr_t offset)
{
    const int bytes = h2t_site.vector_bytes;
    const bool is_memory = !h2t_note_lanes(offset, bytes);
    TCGv_vec earlier = is_memory ? NULL : h2t_vector_behind(offset);

    if (earlier) {
        tcg_gen_mov_vec(to, earlier);
    } else if (is_memory && h2t_is_aligned_vector(offset) &&
               h2t_widest_load(offset, bytes) >= bytes) {
        h2t_gen_repeat(to, offset, bytes);
    } else {
        H2T_GATHER(MO_64, to, MO_64, offset, lane);
        /* The same bytes again, so that later loads need not wait either. */
        if (is_memory && h2t_is_aligned_vector(offset) && offset >= 0 && !h2t_is_window(offset)) {
            tcg_gen_st_vec(to, tcg_env, offset);
        }
    }
}

H2T_SHARED void h2t_gen_repeat(TCGv_vec to, intptr_t offset, int size)
{
    TCGTemp *global = size ? h2t_global_at(offset, size) : NULL;

    if (size == 0) {
        tcg_gen_mov_vec(to, h2t_constant_vec(MO_64, 0));
    } else if (global && (global->mem_offset != offset || size != tcg_type_size(global->type))) {
        h2t_decline(H2T_REACHES_GLOBAL);
    } else if (global && size == 8) {
        tcg_gen_dup_i64_vec(MO_64, to, temp_tcgv_i64(global));
    } else if (global) {
        tcg_gen_dup_i32_vec(MO_32, to, temp_tcgv_i32(global));
    } else {
        const bool is_whole = size == h2t_site.vector_bytes && h2t_is_aligned_vector(offset);
        TCGv_ptr base = h2t_base_for(&offset, size, H2T_READS);

        if (is_whole) {
            tcg_gen_ld_vec(to, base, offset);
        } else {
            tcg_gen_dup_mem_vec(ctz32(size), to, base, offset);
        }
    }
}

/* No op moves a vector to an integer, so this goes through the block's frame. */
static void h2t_gen_to_globals(TCGv_vec from, intptr_t offset)
{
    TCGv_ptr frame = h2t_frame();
    /* Never freed or written again, for vector_behind(). */
    TCGv_vec kept = tcg_temp_new_vec(h2t_site.vector_type);

    tcg_gen_mov_vec(kept, from);
    tcg_gen_st_vec(kept, frame, h2t_frame_scratch());
    for (int at = 0; at < h2t_site.vector_bytes; at += 8) {
        TCGTemp *global = h2t_global_word(offset + at);

        H2T_REQUIRE(H2T_REACHES_GLOBAL, global);
        h2t_note_write(offset + at, 8, global);
        tcg_gen_ld_i64(temp_tcgv_i64(global), frame, h2t_frame_scratch() + at);
    }
}

H2T_SHARED void h2t_gen_deferred_stores(H2TSite *site)
{
    const bool defers_stores = site->defers_stores;

    site->defers_stores = false;
    for (int n = 0; n < site->deferred_count; n++) {
        h2t_gen_st_vec(site->deferred[n].lanes, site->deferred[n].offset);
    }
    site->defers_stores = defers_stores;
}

H2T_SHARED void h2t_gen_st_vec(TCGv_vec from, intptr_t offset)
{
    if (h2t_site.defers_stores) {
        H2T_REQUIRE(H2T_OVERLAP, h2t_site.deferred_count < H2T_MAX_DEFERRED);
        h2t_site.deferred[h2t_site.deferred_count].lanes = h2t_temp_vec();
        h2t_site.deferred[h2t_site.deferred_count].offset = offset;
        tcg_gen_mov_vec(h2t_site.deferred[h2t_site.deferred_count++].lanes, from);
        return;
    }
    if (h2t_touches_global(offset, h2t_site.vector_bytes)) {
        h2t_gen_to_globals(from, offset);
        return;
    }
    H2T_REQUIRE(H2T_UNALIGNED, h2t_is_aligned_vector(offset) || h2t_is_window(offset));
    h2t_gen_st_lanes(from, offset, h2t_site.vector_bytes);
}

/* The widest store of a vector's low bytes that may go to @offset, or an integer type. */
static TCGType h2t_type_for_store(intptr_t offset, int bytes)
{
    for (TCGType type = h2t_site.vector_type; type >= TCG_TYPE_V64; type--) {
        if (tcg_type_size(type) <= bytes &&
            (type != TCG_TYPE_V128 || (offset % 16 == 0 && !h2t_is_window(offset)))) {
            return type;
        }
    }
    return TCG_TYPE_I64;
}

/* What one vector store cannot do goes through the frame, in pieces that keep each lane whole. */
H2T_SHARED void h2t_gen_st_lanes(TCGv_vec from, intptr_t offset, int64_t bytes_left)
{
    const int bytes = (int)MIN(bytes_left, h2t_site.vector_bytes);
    const TCGType type = h2t_type_for_store(offset, bytes);
    int done = type == TCG_TYPE_I64 ? 0 : tcg_type_size(type);

    if (!h2t_may_write_memory(offset, bytes)) {
        return;
    }

    TCGv_ptr base = h2t_base_for(&offset, bytes, H2T_WRITES);
    /* TCG gives a later load the stored temporary itself, for as long as that keeps its value. */
    if (done == h2t_site.vector_bytes && base == tcg_env &&
        tcgv_vec_temp(from)->kind != TEMP_CONST) {
        TCGv_vec kept = tcg_temp_new_vec(type);

        tcg_gen_mov_vec(kept, from);
        from = kept;
    }
    if (done) {
        tcg_gen_stl_vec(from, base, offset, type);
    }
    if (done == bytes) {
        return;
    }

    TCGTemp *piece = h2t_new_scratch(TCG_TYPE_I64);
    tcg_gen_st_vec(from, h2t_frame(), h2t_frame_scratch());
    for (int size; done < bytes; done += size) {
        size = (int)pow2floor(MIN(bytes - done, 8));
        h2t_gen_host_load(piece, h2t_frame(), h2t_frame_scratch() + done, size_memop(size));
        h2t_gen_host_store(piece, base, offset + done, size_memop(size));
    }
    tcg_temp_free_internal(piece);
}
