/*
 * A counted call goes to a stub, with a ticket after the helper's own arguments.  The stub takes
 * the call's weight from its thread's credit, and a sample when that runs out.  A counter for each
 * site would cost a cache miss.  The stub then jumps to the helper, so that GETPC() still finds the
 * block.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

#ifndef H2T_IS_CALLED_BY_TARGET

typedef uint64_t H2TWord;

static __thread int h2t_credit;

/*
 * The credit varies, or it could keep in step with a loop of the guest's.  An array in a stub's own
 * frame would keep it from ending in a jump.
 */
static void __attribute__((noipa)) h2t_renew_credit(H2TWord ticket, const void *return_address,
                                                    H2TWord a, H2TWord b, H2TWord c, H2TWord d,
                                                    H2TWord e, H2TWord f)
{
    enum { GOLDEN_STEP = 40503 };
    static __thread unsigned variation;

    variation = (variation + GOLDEN_STEP) % H2T_SAMPLE_WEIGHT;
    h2t_credit += H2T_SAMPLE_WEIGHT / 2 + (int)variation;
    h2t_take_sample(ticket, return_address, (const uint64_t[]){a, b, c, d, e, f});
}

#define H2T_JUMPS                                                                                  \
    __attribute__((optimize("O2"), noipa, no_sanitize("address", "thread"),                        \
                   no_instrument_function, no_profile_instrument_function))

#define H2T_BEFORE(...) __VA_ARGS__ __VA_OPT__(, )
/* Apart, the usual way saves no registers. */
#define H2T_DEFINE_STUB(N, PARAMETERS, ARGUMENTS, TYPES, ...)                                      \
    static H2TWord H2T_JUMPS h2t_sample_##N PARAMETERS                                             \
    {                                                                                              \
        h2t_renew_credit(ticket, __builtin_return_address(0), __VA_ARGS__);                        \
        return ((H2TWord(*) TYPES)h2t_entries[ticket >> H2T_TICKET_HELPER].helper) ARGUMENTS;      \
    }                                                                                              \
    static H2TWord H2T_JUMPS h2t_count_##N PARAMETERS                                              \
    {                                                                                              \
        h2t_credit -= h2t_weight_of(ticket);                                                       \
        if (unlikely(h2t_credit < 0)) {                                                            \
            return h2t_sample_##N(H2T_BEFORE ARGUMENTS ticket);                                    \
        }                                                                                          \
        return ((H2TWord(*) TYPES)h2t_entries[ticket >> H2T_TICKET_HELPER].helper) ARGUMENTS;      \
    }
#define H2T_THREE H2TWord a, H2TWord b, H2TWord c

/* clang-format off */
H2T_DEFINE_STUB(0, (H2TWord ticket), (), (void), 0, 0, 0, 0, 0, 0)
H2T_DEFINE_STUB(1, (H2TWord a, H2TWord ticket), (a), (H2TWord a), a, 0, 0, 0, 0, 0)
H2T_DEFINE_STUB(2, (H2TWord a, H2TWord b, H2TWord ticket), (a, b), (H2TWord a, H2TWord b), a, b, 0, 0, 0, 0)
H2T_DEFINE_STUB(3, (H2T_THREE, H2TWord ticket), (a, b, c), (H2T_THREE), a, b, c, 0, 0, 0)
H2T_DEFINE_STUB(4, (H2T_THREE, H2TWord d, H2TWord ticket), (a, b, c, d), (H2T_THREE, H2TWord d), a, b, c, d, 0, 0)
H2T_DEFINE_STUB(5, (H2T_THREE, H2TWord d, H2TWord e, H2TWord ticket), (a, b, c, d, e), (H2T_THREE, H2TWord d, H2TWord e), a, b, c, d, e, 0)
H2T_DEFINE_STUB(6, (H2T_THREE, H2TWord d, H2TWord e, H2TWord f, H2TWord ticket), (a, b, c, d, e, f), (H2T_THREE, H2TWord d, H2TWord e, H2TWord f), a, b, c, d, e, f)
/* clang-format on */

static void *const h2t_stubs[H2T_MAX_ARGS] = {h2t_count_0, h2t_count_1, h2t_count_2, h2t_count_3,
                                              h2t_count_4, h2t_count_5, h2t_count_6};

static H2TWord __attribute__((noipa)) h2t_caller_of_probe(void)
{
    return (uintptr_t)__builtin_return_address(0);
}

/* Each argument is the ticket, since each stub takes that from another place. */
static H2TWord __attribute__((noipa)) h2t_probe(void *function, H2TWord ticket)
{
    volatile H2TWord caller =
        ((H2TWord (*)(H2T_THREE, H2TWord d, H2TWord e, H2TWord f, H2TWord g))function)(
            ticket, ticket, ticket, ticket, ticket, ticket, ticket);

    return caller;
}

/* C cannot demand a jump, and some of the user's flags would get a call instead. */
static bool h2t_stubs_jump(void)
{
    const H2TWord ticket = (H2TWord)H2T_PROBE_ENTRY << H2T_TICKET_HELPER;
    bool all_jump = true;

    h2t_entries[H2T_PROBE_ENTRY].helper = (void (*)(void))h2t_caller_of_probe;
    for (int count = 0; count < H2T_MAX_ARGS; count++) {
        for (int credit = -1; credit <= 0; credit++) {
            h2t_credit = credit;
            all_jump &=
                h2t_probe(h2t_stubs[count], ticket) == h2t_probe(h2t_caller_of_probe, ticket);
        }
    }
    return all_jump;
}

H2T_SHARED bool h2t_counts_calls(void)
{
    enum { NO = 1, YES };
    static gsize answer;

    if (g_once_init_enter(&answer)) {
        g_once_init_leave(&answer, h2t_stubs_jump() ? YES : NO);
    }
    return answer == YES;
}

H2T_SHARED bool h2t_follows_counted_call(int weight)
{
    enum { NEARBY_OPS = 128 };
    const TCGOp *op = tcg_last_op();

    for (int n = 0; n < NEARBY_OPS && op && op->opc != INDEX_op_set_label; n++) {
        const int count = op->opc == INDEX_op_call ? TCGOP_CALLI(op) - 1 : -1;

        if (count >= 0 && count < H2T_MAX_ARGS && h2t_info_of(op)->func == h2t_stubs[count]) {
            return h2t_weight_of(arg_temp(op->args[TCGOP_CALLO(op) + count])->val) >= weight;
        }
        op = QTAILQ_PREV(op, link);
    }
    return false;
}

H2T_SHARED TCGHelperInfo *h2t_counted_info(const H2TSite *site, int count)
{
    H2TEntry *entry = site->entry;
    const unsigned typemask = site->info->typemask | dh_typemask(i64, (count + 1));
    TCGHelperInfo *info = qatomic_load_acquire(&entry->counted_info);

    /* Blocks that are being translated may still use the last one. */
    if (!info || info->flags != site->info->flags || info->typemask != typemask) {
        info = g_new(TCGHelperInfo, 1);
        *info = (TCGHelperInfo){.func = h2t_stubs[count],
                                .name = site->info->name,
                                .flags = site->info->flags,
                                .typemask = typemask};
        qatomic_store_release(&entry->counted_info, info);
    }
    return info;
}

#endif
