/*
 * Snapshots of what an emitter observes, and the guard that compares with one.  Code that was made
 * for a snapshot is right only while the guard holds; otherwise it leaves for the helper's call.
 */
#include "qemu/osdep.h"
#include "state/state.h"

enum { H2T_GUARD_WORD = 8 };

static const uint8_t *h2t_address_of(const H2TObservation *row, const void *env)
{
    return (row->place == H2T_STATE ? (const uint8_t *)env : row->variable) + row->offset;
}

/* Another thread may be writing a variable, and any value will do. */
static int64_t __attribute__((no_sanitize("thread"))) h2t_peek(const uint8_t *from, int bytes)
{
    uint64_t number = 0;

    while (bytes-- > 0) {
        number = number << 8 | from[bytes];
    }
    return (int64_t)number;
}

H2T_SHARED void h2t_take_snapshot(const H2TEmitter *emitter, const void *env,
                                  const uint64_t *arguments, int64_t *snapshot)
{
    for (int n = 0; n < emitter->observation_count; n++) {
        const H2TObservation *row = &emitter->observations[n];
        const bool is_missing = row->place == H2T_VARIABLE && !row->variable;

        if (row->place == H2T_OPERAND) {
            const intptr_t offset =
                (intptr_t)(arguments[row->pointer] - (uintptr_t)env) + row->offset;

            snapshot[n] = h2t_is_in_cpu(offset, row->bytes)
                              ? h2t_peek((const uint8_t *)env + offset, row->bytes)
                              : 0;
        } else {
            snapshot[n] = row->place == H2T_ARGUMENT ? (int64_t)arguments[row->offset]
                          : is_missing ? 0
                                       : h2t_peek(h2t_address_of(row, env), row->bytes);
        }
    }
}

/* What @temp was last copied from, or itself.  Labels are ignored, since this is only a guess. */
static const TCGTemp *h2t_last_source(const TCGTemp *temp)
{
    enum { NEARBY_OPS = 300 };
    const TCGOp *op = tcg_last_op();

    for (int n = 0; op && n < NEARBY_OPS && temp->kind != TEMP_CONST;
         n++, op = QTAILQ_PREV(op, link)) {
        if (h2t_defines(op, temp)) {
            if (!g_str_has_prefix(tcg_op_defs[op->opc].name, "mov") || h2t_input_count(op) != 1) {
                break;
            }
            temp = arg_temp(op->args[1]);
        }
    }
    return temp;
}

H2T_SHARED void h2t_guess_snapshot(H2TSite *site, const void *env)
{
    const H2TEmitter *emitter = site->entry->observing;

    for (int n = 0; n < emitter->observation_count; n++) {
        const H2TObservation *row = &emitter->observations[n];
        bool is_split;
        const TCGTemp *temp = row->place == H2T_ARGUMENT ? site->temps[1 + row->offset]
                              : row->place == H2T_STATE
                                  ? h2t_find_global(row->offset, row->bytes, &is_split)
                                  : NULL;

        if (!temp || (row->place == H2T_STATE && tcg_type_size(temp->type) != row->bytes)) {
            continue;
        }
        temp = h2t_last_source(temp);
        if (temp->kind == TEMP_CONST) {
            site->snapshot[n] = (int64_t)extract64(temp->val, 0, 8 * row->bytes);
        } else if (temp->kind == TEMP_GLOBAL && temp->mem_base == tcgv_ptr_temp(tcg_env)) {
            site->snapshot[n] =
                h2t_peek((const uint8_t *)env + temp->mem_offset, tcg_type_size(temp->type));
        }
    }
}

H2T_SHARED int64_t h2t_observed(int number)
{
    return h2t_site.snapshot[number];
}

H2T_SHARED int64_t h2t_peeked(int64_t offset, int bytes)
{
    H2TSite *site = &h2t_site;
    const int64_t number = site->emitter->observation_count - (H2T_OPERAND_BYTES - offset + 7) / 8;

    if (offset < 0 || offset >= H2T_OPERAND_BYTES || offset % bytes) {
        h2t_decline(H2T_NO_VERSION);
        return 0;
    }
    site->needed[number / 64] |= 1ULL << number % 64;
    return (int64_t)extract64(site->snapshot[number], offset % 8 * 8, 8 * bytes);
}

H2T_SHARED bool h2t_is_steady(void)
{
    return h2t_site.is_steady;
}

H2T_SHARED uint64_t h2t_guarded_bits(const H2TObservation *row, bool is_steady)
{
    return is_steady && row->place != H2T_ARGUMENT ? MAKE_64BIT_MASK(0, 8 * row->bytes) : row->mask;
}

/* Some bits that must be as they were.  Neighbours in memory share one. */
typedef struct H2TCheck {
    H2TObservation what;
    uint64_t allowed; /* the bits that may be compared: those, and perhaps the ones around them */
    uint64_t expected;
} H2TCheck;

/* A word that is partly a global's would take more ops to put together than it saves. */
static H2TCheck h2t_widened(H2TCheck check)
{
    const int within = check.what.offset & (H2T_GUARD_WORD - 1);

    if (check.what.place != H2T_STATE || within + check.what.bytes > H2T_GUARD_WORD ||
        h2t_touches_global(check.what.offset - within, H2T_GUARD_WORD)) {
        return check;
    }
    check.what.offset -= within;
    check.what.bytes = H2T_GUARD_WORD;
    check.what.mask <<= 8 * within;
    check.allowed <<= 8 * within;
    check.expected <<= 8 * within;
    return check;
}

/* The smallest load that has all the bits. */
static H2TCheck h2t_narrowed(H2TCheck check)
{
    while (check.what.place != H2T_ARGUMENT && check.what.bytes > 1) {
        const int half = 4 * check.what.bytes;
        const bool is_high = extract64(check.what.mask, 0, half) == 0;

        if (!is_high && check.what.mask >> half) {
            break;
        }
        check.what.bytes /= 2;
        check.what.offset += is_high ? check.what.bytes : 0;
        check.what.mask >>= is_high ? half : 0;
        check.allowed >>= is_high ? half : 0;
        check.expected >>= is_high ? half : 0;
    }
    return check;
}

static int h2t_add_check(H2TCheck *checks, int count, H2TCheck added)
{
    for (H2TCheck *known = checks; known < checks + count; known++) {
        if (known->what.place == added.what.place && known->what.offset == added.what.offset &&
            known->what.bytes == added.what.bytes && known->what.variable == added.what.variable) {
            known->what.mask |= added.what.mask;
            known->allowed |= added.allowed;
            known->expected |= added.expected;
            return count;
        }
    }
    checks[count] = added;
    return count + 1;
}

/* Sets @to to the bits that differ. */
static void h2t_gen_difference(TCGv_i64 to, H2TCheck check)
{
    const H2TObservation *what = &check.what;
    const uint64_t whole = MAKE_64BIT_MASK(0, 8 * what->bytes),
                   mask = whole & ~check.allowed ? what->mask : whole;
    TCGTemp *argument = what->place == H2T_ARGUMENT ? h2t_site.temps[1 + what->offset] : NULL;

    if (what->place == H2T_STATE) {
        h2t_gen_ld_i64(to, what->offset, size_memop(what->bytes));
    } else if (what->place == H2T_VARIABLE) {
        h2t_gen_ld_variable_i64(to, what->variable, tcg_constant_i64(what->offset),
                                size_memop(what->bytes));
    } else if (argument->type == TCG_TYPE_I64) {
        tcg_gen_mov_i64(to, temp_tcgv_i64(argument));
    } else {
        tcg_gen_extu_i32_i64(to, temp_tcgv_i32(argument));
    }
    if (mask != whole) {
        tcg_gen_andi_i64(to, to, (int64_t)mask);
    }
    tcg_gen_xori_i64(to, to, (int64_t)(check.expected & mask));
}

static bool h2t_always_holds(const H2TObservation *row, int64_t observed)
{
    const TCGTemp *argument = row->place == H2T_ARGUMENT ? h2t_site.temps[1 + row->offset] : NULL;

    return argument && argument->kind == TEMP_CONST && !((argument->val ^ observed) & row->mask);
}

H2T_SHARED H2TObservation h2t_row_at_site(const H2TSite *site, const H2TObservation *row)
{
    if (row->place != H2T_OPERAND) {
        return *row;
    }
    return (H2TObservation)H2T_IN_STATE((int)site->args[1 + row->pointer].number + row->offset,
                                        row->bytes, row->mask);
}

static void h2t_gen_comparisons(H2TSite *site)
{
    H2TCheck checks[H2T_MAX_OBSERVATIONS];
    int count = 0;

    for (int n = 0; n < site->emitter->observation_count; n++) {
        const H2TObservation row = h2t_row_at_site(site, &site->emitter->observations[n]);

        if ((site->needed[n / 64] >> n % 64 & 1) && !h2t_always_holds(&row, site->snapshot[n])) {
            const uint64_t allowed = h2t_guarded_bits(&row, site->is_steady);

            count = h2t_add_check(
                checks, count, h2t_widened((H2TCheck){row, allowed, site->snapshot[n] & allowed}));
        }
    }
    if (count == 0) {
        return;
    }

    TCGv_i64 all = tcg_temp_ebb_new_i64(), one = tcg_temp_ebb_new_i64();
    h2t_gen_difference(all, h2t_narrowed(checks[0]));
    for (int n = 1; n < count; n++) {
        h2t_gen_difference(one, h2t_narrowed(checks[n]));
        tcg_gen_or_i64(all, all, one);
    }
    tcg_gen_brcondi_i64(TCG_COND_NE, all, 0, h2t_cold_label(0));
    tcg_temp_free_i64(all);
    tcg_temp_free_i64(one);
    /* TCG never knows what a variable holds, so it cannot fold that branch. */
    for (int n = 0; n < count; n++) {
        site->has_synced_globals |= checks[n].what.place == H2T_VARIABLE;
    }
}

H2T_SHARED void h2t_gen_guard(uint64_t first_needed, uint64_t more_needed)
{
    H2TSite *site = &h2t_site;
    const H2TEmitter *emitter = site->emitter;

    site->needed[0] |= first_needed;
    site->needed[1] |= more_needed;
    if (emitter->observations[emitter->observation_count - 1].place == H2T_OPERAND) {
        site->guard_place = tcg_emit_op(INDEX_op_discard, 1);
    } else {
        h2t_gen_comparisons(site);
    }
}

H2T_SHARED void h2t_finish_guard(H2TSite *site)
{
    const int stored_count = site->stored_count;

    if (!site->guard_place) {
        return;
    }
    /* It comes before the stores. */
    site->stored_count = 0;
    tcg_ctx->emit_before_op = site->guard_place;
    h2t_gen_comparisons(site);
    tcg_ctx->emit_before_op = NULL;
    site->stored_count = stored_count;
    tcg_op_remove(tcg_ctx, site->guard_place);
}
