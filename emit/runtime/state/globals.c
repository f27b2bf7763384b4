/*
 * What lies at an offset from env, and whether a site may touch it.  This goes
 * by byte ranges and the live globals, since a load or store of a global's
 * bytes would miss the value in its host register.
 */
#include "qemu/osdep.h"
#include "state/state.h"

typedef struct H2TStateShape {
    int global_count;
    intptr_t globals_from, globals_to;
    bool has_overlap, has_indirect;
    intptr_t cpu_from, cpu_to;
} H2TStateShape;

static bool h2t_is_direct_global(const TCGTemp *temp)
{
    return temp->kind == TEMP_GLOBAL && temp->mem_base == tcgv_ptr_temp(tcg_env);
}

static bool h2t_overlaps_global(const TCGTemp *temp, intptr_t offset, intptr_t size)
{
    return temp->mem_offset < offset + size &&
           offset < temp->mem_offset + tcg_type_size(temp->type) && h2t_is_direct_global(temp);
}

static const H2TStateShape *h2t_state_shape(void)
{
    static __thread H2TStateShape shape;
    TCGContext *s = tcg_ctx;

    if (shape.global_count == s->nb_globals) {
        return &shape;
    }

    shape = (H2TStateShape){
        .global_count = s->nb_globals, .globals_from = INTPTR_MAX, .globals_to = INTPTR_MIN};
    for (const H2TUnit *unit = h2t_units; unit; unit = unit->next) {
        shape.cpu_from = MIN(shape.cpu_from, unit->cpu_from);
        shape.cpu_to = MAX(shape.cpu_to, unit->cpu_to);
    }
    shape.cpu_to = shape.cpu_to ? shape.cpu_to : INT32_MAX;
    for (const TCGTemp *temp = s->temps; temp < s->temps + s->nb_globals; temp++) {
        if (!h2t_is_direct_global(temp)) {
            shape.has_indirect |= temp->kind == TEMP_GLOBAL;
            continue;
        }
        shape.globals_from = MIN(shape.globals_from, temp->mem_offset);
        shape.globals_to = MAX(shape.globals_to, temp->mem_offset + tcg_type_size(temp->type));
        for (const TCGTemp *other = s->temps; other < temp; other++) {
            shape.has_overlap |=
                h2t_overlaps_global(other, temp->mem_offset, tcg_type_size(temp->type));
        }
    }
    return &shape;
}

H2T_SHARED TCGTemp *h2t_find_global(intptr_t offset, intptr_t size, bool *is_split)
{
    const H2TStateShape *shape = h2t_state_shape();
    TCGTemp *temp = tcg_ctx->temps, *end = temp + shape->global_count;

    *is_split = false;
    if (offset >= shape->globals_to || offset + size <= shape->globals_from) {
        return NULL;
    }
    while (temp < end && !h2t_overlaps_global(temp, offset, size)) {
        temp++;
    }
    if (temp == end) {
        return NULL;
    }
    for (const TCGTemp *other = temp + 1; shape->has_overlap && other < end; other++) {
        if (h2t_overlaps_global(other, temp->mem_offset, tcg_type_size(temp->type))) {
            h2t_decline(H2T_SHARED_GLOBALS);
        }
    }
    *is_split =
        offset < temp->mem_offset || offset + size > temp->mem_offset + tcg_type_size(temp->type);
    return temp;
}

H2T_SHARED bool h2t_touches_global(intptr_t offset, intptr_t size)
{
    bool is_split;

    return h2t_find_global(offset, size, &is_split);
}

H2T_SHARED bool h2t_is_in_cpu(intptr_t offset, intptr_t size)
{
    return offset >= h2t_state_shape()->cpu_from && offset <= h2t_state_shape()->cpu_to - size;
}

static void h2t_check_access(intptr_t offset, intptr_t size, const TCGTemp *global, intptr_t lowest)
{
    const H2TStateShape *shape = h2t_state_shape();

    if (global || h2t_is_window(offset)) {
        return;
    }
    if (offset < lowest || offset > shape->cpu_to - size) {
        h2t_decline(H2T_OUTSIDE_STATE);
    }
    /*
     * Indirect globals may live anywhere in the state, unless the helper has promised to
     * need none.
     */
    if (shape->has_indirect && !(h2t_site.info->flags & TCG_CALL_NO_READ_GLOBALS)) {
        h2t_decline(H2T_SHARED_GLOBALS);
    }
}

H2T_SHARED void h2t_note_unknown_read(void)
{
    h2t_check_access(0, 0, NULL, 0);
}

/* Emitters read only the state as it was on entry. */
H2T_SHARED void h2t_note_read(intptr_t offset, intptr_t size, const TCGTemp *global)
{
    H2TSite *site = &h2t_site;

    h2t_check_access(offset, size, global, h2t_state_shape()->cpu_from);
    site->reads_globals |= global != NULL;
    for (int i = 0; i < site->stored_count; i++) {
        if (site->stored[i].from < offset + size && offset < site->stored[i].to) {
            h2t_decline(H2T_OVERLAP);
        }
    }
}

static void h2t_add_stored(intptr_t offset, intptr_t size)
{
    H2TSite *site = &h2t_site;
    int i = 0;

    while (i < site->stored_count && i < H2T_MAX_STORED - 1 && site->stored[i].to != offset) {
        i++;
    }
    if (i == site->stored_count) {
        site->stored_count++;
        site->stored[i].from = site->stored[i].to = offset;
    }
    site->stored[i].from = MIN(site->stored[i].from, offset);
    site->stored[i].to = MAX(site->stored[i].to, offset + size);
}

/*
 * A conditional store also writes the old value back, so keep out of CPUState, which
 * other threads write.
 */
H2T_SHARED void h2t_note_write(intptr_t offset, intptr_t size, const TCGTemp *global)
{
    h2t_check_access(offset, size, global, 0);
    if (global && global->indirect_base) {
        h2t_decline(H2T_SHARED_GLOBALS);
    }
    h2t_site.writes_globals |= global != NULL;
    h2t_site.has_effects = true;
    h2t_site.has_written_state |= !h2t_is_window(offset);
    h2t_add_stored(offset, size);
}

/*
 * A global may be an argument, which the call must get as it was.  The flags are not asked, since a
 * site is dropped wherever its call would be.
 */
H2T_SHARED void h2t_note_first_write(intptr_t offset, intptr_t size)
{
    h2t_check_access(offset, size, NULL, h2t_state_shape()->cpu_from);
    H2T_REQUIRE(H2T_REACHES_GLOBAL, !h2t_touches_global(offset, size));
    h2t_add_stored(offset, size);
}

static bool h2t_is_plain_memory(intptr_t offset, intptr_t size)
{
    if (h2t_touches_global(offset, size)) {
        h2t_decline(H2T_REACHES_GLOBAL);
    }
    return h2t_site.outcome == H2T_INLINED;
}

H2T_SHARED bool h2t_may_read_memory(intptr_t offset, intptr_t size)
{
    h2t_note_read(offset, size, NULL);
    return h2t_is_plain_memory(offset, size);
}

H2T_SHARED bool h2t_may_write_memory(intptr_t offset, intptr_t size)
{
    h2t_note_write(offset, size, NULL);
    return h2t_is_plain_memory(offset, size);
}

/* An emitter reaches a global that a mapping table names with plain ops. */
H2T_SHARED void h2t_note_named_globals(H2TSite *site)
{
    const int count = (int)strlen(site->emitter->signature) - 1;

    for (const TCGOp *op = h2t_first_op(site); op; op = QTAILQ_NEXT(op, link)) {
        const TCGOpDef *def = &tcg_op_defs[op->opc];

        for (int i = 0; op->opc != INDEX_op_call && i < def->nb_oargs + def->nb_iargs; i++) {
            const TCGTemp *temp = arg_temp(op->args[i]);
            bool is_named = temp->kind == TEMP_GLOBAL;

            for (int slot = 0; is_named && slot <= count; slot++) {
                is_named = temp != site->temps[slot];
            }
            *(i < def->nb_oargs ? &site->writes_globals : &site->reads_globals) |= is_named;
        }
    }
}

/*
 * Where the flags are false, stock QEMU sees stale globals or drops an effect,
 * and faithful inline code would differ from it.
 */
H2T_SHARED H2TOutcome h2t_check_flags(const H2TSite *site)
{
    const unsigned flags = site->info->flags;
    const bool may_read = !(flags & TCG_CALL_NO_READ_GLOBALS);

    if ((!may_read && (site->reads_globals || site->accesses_guest)) ||
        (site->writes_globals && (!may_read || (flags & TCG_CALL_NO_WRITE_GLOBALS))) ||
        ((flags & TCG_CALL_NO_SIDE_EFFECTS) && (site->has_effects || site->accesses_guest))) {
        return H2T_FLAGS;
    }
    /* The call would have brought globals that share their bytes into step. */
    return may_read && h2t_state_shape()->has_overlap ? H2T_SHARED_GLOBALS : H2T_INLINED;
}
