/*
 * Hot sites.  Most code runs only a few times, and inlining there costs more than it gains.  So a
 * site starts as a call that is counted.  When the count runs out, its block is thrown away, and
 * is translated again with the helpers inline.
 *
 * The last counted calls also take the snapshots for emitters that observe.  If a guard then keeps
 * failing, its exit is counted in the same way, and the site is observed again.
 *
 * Nothing here decides what the guest sees, so counters may be shared, and threads may lose counts.
 */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

#include "exec/translation-block.h"
#include "hw/core/cpu.h"
#include "qemu/log.h"

enum {
    /* The runs that are worth a second translation, as timed on compilers and codecs. */
    H2T_VECTOR_RUNS = 100,
    H2T_SCALAR_RUNS = 16000,
    H2T_FAILED_RUNS = INT16_MAX,
    H2T_MAX_SNAPSHOTS = 3
};

typedef struct H2TBlockKey {
    uint64_t address, cs_base, flags;
} H2TBlockKey;

typedef struct H2THotSite {
    uint64_t name; /* its ticket, with no slot and no exit bit */
    int snapshot_count;
    uint64_t needed[2];
    int64_t snapshot[];
} H2THotSite;

typedef struct H2THotBlock {
    H2TBlockKey key;
    /* For its next translation only: code that is written again starts cold. */
    bool is_promoted;
    GSList *sites;
} H2THotBlock;

H2T_SHARED int16_t h2t_countdowns[H2T_SLOTS];
static bool h2t_may_be_promoted[H2T_SLOTS];
static GHashTable *h2t_hot_blocks;
static pthread_mutex_t h2t_hot_lock = PTHREAD_MUTEX_INITIALIZER;

/* Where its code is: by a guest address in user mode, else by a physical one.  -1 if that is not
 * RAM. */
H2T_SHARED uint64_t h2t_block_address(const TranslationBlock *tb);

#ifdef H2T_MODE
uint64_t h2t_block_address(const TranslationBlock *tb)
{
#ifdef CONFIG_USER_ONLY
    return tb->itree.start;
#else
    return tb->page_addr[0];
#endif
}
#endif

static H2TBlockKey h2t_key_of(const TranslationBlock *tb)
{
    return (H2TBlockKey){h2t_block_address(tb), tb->cs_base, tb->flags};
}

static guint h2t_hash_block(const void *data)
{
    const H2TBlockKey *key = data;

    return (key->address ^ key->flags << 32 ^ key->cs_base << 16) * 0x9e3779b97f4a7c15 >> 32;
}

static gboolean h2t_is_same_block(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(H2TBlockKey)) == 0;
}

static void h2t_lock_hot(void)
{
    pthread_mutex_lock(&h2t_hot_lock);
}

static void h2t_unlock_hot(void)
{
    pthread_mutex_unlock(&h2t_hot_lock);
}

static H2THotBlock *h2t_hot_block(const TranslationBlock *tb)
{
    const H2TBlockKey key = h2t_key_of(tb);

    h2t_hot_blocks = h2t_hot_blocks ?: g_hash_table_new(h2t_hash_block, h2t_is_same_block);

    H2THotBlock *block = g_hash_table_lookup(h2t_hot_blocks, &key);
    if (!block) {
        block = g_new0(H2THotBlock, 1);
        block->key = key;
        g_hash_table_add(h2t_hot_blocks, block);
    }
    return block;
}

static H2THotSite *h2t_hot_site(H2THotBlock *block, uint64_t ticket, const H2TEmitter *emitter)
{
    const uint64_t name = ticket >> H2T_TICKET_PLACE;

    for (const GSList *each = block->sites; each; each = each->next) {
        if (((H2THotSite *)each->data)->name == name) {
            return each->data;
        }
    }

    H2THotSite *site = g_malloc0(sizeof(*site) + emitter->observation_count * sizeof(int64_t));
    site->name = name;
    block->sites = g_slist_prepend(block->sites, site);
    return site;
}

static bool *h2t_promotion_hint(const TranslationBlock *tb)
{
    const H2TBlockKey key = h2t_key_of(tb);

    return &h2t_may_be_promoted[h2t_hash_block(&key) % H2T_SLOTS];
}

static bool h2t_fails_guard(const H2THotSite *site, const H2TEmitter *emitter, const int64_t *now)
{
    bool fails = false;

    for (int n = 0; n < emitter->observation_count; n++) {
        fails |= (site->needed[n / 64] >> n % 64 & 1) &&
                 ((site->snapshot[n] ^ now[n]) & emitter->observations[n].mask);
    }
    return fails;
}

/* False if the site's code would come out as it is. */
static bool h2t_observe_site(H2THotBlock *block, uint64_t ticket, const uint64_t *arguments)
{
    const H2TEmitter *emitter = h2t_entries[ticket >> H2T_TICKET_HELPER].observing;
    const bool is_exit = ticket >> H2T_TICKET_EXIT & 1;
    H2THotSite *site = h2t_hot_site(block, ticket, emitter);
    int64_t now[H2T_MAX_OBSERVATIONS];

    h2t_take_snapshot(emitter, cpu_env(current_cpu), arguments, now);
    if (is_exit && !h2t_fails_guard(site, emitter, now)) {
        return false;
    }
    memcpy(site->snapshot, now, emitter->observation_count * sizeof(int64_t));
    site->snapshot_count = is_exit ? site->snapshot_count + 1 : MAX(site->snapshot_count, 1);
    return true;
}

H2T_SHARED void h2t_count_ran_low(uint64_t ticket, const void *return_address,
                                  const uint64_t *arguments)
{
    const H2TEntry *entry = &h2t_entries[ticket >> H2T_TICKET_HELPER];
    const bool is_exit = ticket >> H2T_TICKET_EXIT & 1;
    int16_t *countdown = &h2t_countdowns[ticket % H2T_SLOTS];
    const bool has_run_out = qatomic_read(countdown) <= 0;
    TranslationBlock *tb = tcg_tb_lookup((uintptr_t)return_address);

    if (has_run_out) {
        qatomic_set(countdown, is_exit ? H2T_FAILED_RUNS : H2T_SCALAR_RUNS);
    }
    if (!tb || (is_exit && !has_run_out) || (qatomic_read(&tb->cflags) & CF_INVALID)) {
        return;
    }
    /* A trace would show the return to the main loop. */
    if (qemu_loglevel_mask(CPU_LOG_EXEC | CPU_LOG_TB_CPU)) {
        return;
    }
    h2t_lock_hot();

    H2THotBlock *block = h2t_hot_block(tb);
    const bool promotes =
        (!entry->observing || h2t_observe_site(block, ticket, arguments)) && has_run_out;
    if (promotes) {
        block->is_promoted = true;
        qatomic_set(h2t_promotion_hint(tb), true);
    }
    h2t_unlock_hot();
    if (promotes && h2t_settings.log) {
        fprintf(stderr, "helper2tcg: the block at 0x%" PRIx64 " is translated again, since %s %s\n",
                h2t_block_address(tb), entry->first->name,
                is_exit ? "keeps failing its guard" : "is hot there");
    }
    if (promotes) {
        h2t_throw_away_soon(return_address);
    }
}

H2T_SHARED bool h2t_can_wait(const H2TSite *site, int count)
{
    uint64_t (*const address_of)(const TranslationBlock *) = h2t_block_address;
    bool (*const counts_calls)(void) = h2t_counts_calls;

    return address_of && counts_calls && counts_calls() && h2t_can_throw_away() &&
           count < H2T_MAX_ARGS && !strchr(site->emitter->signature + 1, 'q') &&
           !site->is_demanded && !h2t_is_instrumented() &&
           h2t_block_address(tcg_ctx->gen_tb) != -1ULL;
}

H2T_SHARED bool h2t_is_promoted(void)
{
    if (!qatomic_read(h2t_promotion_hint(tcg_ctx->gen_tb))) {
        return false;
    }
    h2t_lock_hot();

    const bool is_promoted = h2t_hot_block(tcg_ctx->gen_tb)->is_promoted;
    h2t_unlock_hot();
    return is_promoted;
}

H2T_SHARED void h2t_end_promotion(void)
{
    h2t_lock_hot();
    h2t_hot_block(tcg_ctx->gen_tb)->is_promoted = false;
    h2t_unlock_hot();
}

static uint64_t h2t_ticket_of(const H2TSite *site, bool is_exit)
{
    const H2TBlockKey key = h2t_key_of(tcg_ctx->gen_tb);
    const uint64_t number = site->entry - h2t_entries, slot = h2t_hash_block(&key) + site->place;

    return number << H2T_TICKET_HELPER |
           (uint64_t)(site->place % H2T_MAX_PLACES) << H2T_TICKET_PLACE |
           (uint64_t)is_exit << H2T_TICKET_EXIT | slot % H2T_SLOTS;
}

H2T_SHARED void h2t_count_site(H2TSite *site, bool is_exit)
{
    const bool has_vectors = site->entry->first->size == H2T_HAS_VECTORS;

    site->is_counted = true;
    site->ticket = h2t_ticket_of(site, is_exit);
    qatomic_set(&h2t_countdowns[site->ticket % H2T_SLOTS], is_exit       ? H2T_FAILED_RUNS
                                                           : has_vectors ? H2T_VECTOR_RUNS
                                                                         : H2T_SCALAR_RUNS);
}

H2T_SHARED H2TSnapshots h2t_find_snapshot(const H2TSite *site, int64_t *snapshot)
{
    const H2TEmitter *emitter = site->entry->observing;

    h2t_lock_hot();

    const H2THotSite *hot =
        h2t_hot_site(h2t_hot_block(tcg_ctx->gen_tb), h2t_ticket_of(site, false), emitter);
    const int count = hot->snapshot_count;
    memcpy(snapshot, hot->snapshot, emitter->observation_count * sizeof(int64_t));
    h2t_unlock_hot();
    return count == 0                   ? H2T_NO_SNAPSHOT
           : count <= H2T_MAX_SNAPSHOTS ? H2T_HAS_SNAPSHOT
                                        : H2T_TOO_MANY_SNAPSHOTS;
}

H2T_SHARED void h2t_watch_guard(H2TSite *site)
{
    h2t_count_site(site, true);
    h2t_lock_hot();

    H2THotSite *hot = h2t_hot_site(h2t_hot_block(tcg_ctx->gen_tb), site->ticket, site->emitter);
    memcpy(hot->needed, site->needed, sizeof(hot->needed));
    memcpy(hot->snapshot, site->snapshot, site->emitter->observation_count * sizeof(int64_t));
    h2t_unlock_hot();
}
