/*
 * Hot sites.  Most code runs only a few times, and inlining there costs more than it gains.  So a
 * site starts as a call that is sampled.  After a few samples, its block is thrown away, and is
 * translated again with the helpers inline.
 *
 * The last sample also takes the snapshot for an emitter that observes.  The site's side exit is
 * sampled too, and if the guard keeps failing, the site is observed again.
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
    H2T_VECTOR_PATH_RUNS = 1000,
    H2T_SCALAR_RUNS = 10000,
    /* A block that has become hot before must make so many times more calls, up to a limit. */
    H2T_PATIENCE_FACTOR = 4,
    H2T_MOST_PATIENCE = 50000,
    H2T_HOT_SAMPLES = 4,
    H2T_FAILED_SAMPLES = 8,
    H2T_MAX_SNAPSHOTS = 3,
    H2T_HINTS = 256
};

typedef struct H2TBlockKey {
    uint64_t address, cs_base, flags;
} H2TBlockKey;

typedef struct H2THotSite {
    uint64_t name; /* the place and the entry from its ticket */
    int snapshot_count, failed_samples;
    bool is_steady;
    uint64_t needed[2];
    int64_t snapshot[];
} H2THotSite;

typedef struct H2THotBlock {
    H2TBlockKey key;
    /* For its next translation only: code that is written again starts cold. */
    bool is_promoted;
    int patience;
    const TranslationBlock *waiting; /* the translation that has made @waited calls */
    int waited;
    GSList *sites;
} H2THotBlock;

static uint8_t h2t_samples[H2T_SLOTS];
/* The promoted blocks that wait for their translation, by hash.  Most blocks need look no further.
 */
static unsigned h2t_waiting_blocks[H2T_HINTS];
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

static unsigned *h2t_waiting_beside(const H2TBlockKey *key)
{
    return &h2t_waiting_blocks[h2t_hash_block(key) % H2T_HINTS];
}

static void h2t_set_promoted(H2THotBlock *block, bool is_promoted)
{
    unsigned *waiting = h2t_waiting_beside(&block->key);

    qatomic_set(waiting, *waiting + is_promoted - block->is_promoted);
    block->is_promoted = is_promoted;
}

static bool h2t_fails_guard(const H2THotSite *site, const H2TEmitter *emitter, const int64_t *now)
{
    bool fails = false;

    for (int n = 0; n < emitter->observation_count; n++) {
        fails |= (site->needed[n / 64] >> n % 64 & 1) &&
                 ((site->snapshot[n] ^ now[n]) &
                  h2t_guarded_bits(&emitter->observations[n], site->is_steady));
    }
    return fails;
}

/* False if the site's code is to stay as it is. */
static bool h2t_observe_site(H2THotBlock *block, uint64_t ticket, const uint64_t *arguments)
{
    const H2TEmitter *emitter = h2t_entries[ticket >> H2T_TICKET_HELPER].observing;
    const bool is_exit = ticket >> H2T_TICKET_EXIT & 1;
    H2THotSite *site = h2t_hot_site(block, ticket, emitter);
    int64_t now[H2T_MAX_OBSERVATIONS];

    h2t_take_snapshot(emitter, cpu_env(current_cpu), arguments, now);
    if (is_exit &&
        (!h2t_fails_guard(site, emitter, now) || ++site->failed_samples < H2T_FAILED_SAMPLES)) {
        return false;
    }
    memcpy(site->snapshot, now, emitter->observation_count * sizeof(int64_t));
    site->snapshot_count = is_exit ? site->snapshot_count + 1 : MAX(site->snapshot_count, 1);
    site->failed_samples = 0;
    return true;
}

static uint8_t *h2t_samples_of(uint64_t ticket)
{
    return &h2t_samples[(ticket >> H2T_TICKET_SLOT) % H2T_SLOTS];
}

static bool h2t_becomes_hot(uint64_t ticket)
{
    uint8_t *samples = h2t_samples_of(ticket);
    const int count = (qatomic_read(samples) + 1) % H2T_HOT_SAMPLES;

    qatomic_set(samples, count);
    return count == 0;
}

/* Code that keeps being written again would otherwise pay for two translations each time. */
static bool h2t_has_waited(H2THotBlock *block, const TranslationBlock *tb, uint64_t ticket)
{
    const int calls = H2T_HOT_SAMPLES * H2T_SAMPLE_WEIGHT / h2t_weight_of(ticket);

    block->waited = (block->waiting == tb ? block->waited : 0) + calls;
    block->waiting = tb;
    if (block->waited < block->patience) {
        return false;
    }
    block->patience =
        MIN(H2T_PATIENCE_FACTOR * MAX(block->patience, H2T_VECTOR_RUNS), H2T_MOST_PATIENCE);
    block->waited = 0;
    return true;
}

H2T_SHARED void h2t_take_sample(uint64_t ticket, const void *return_address,
                                const uint64_t *arguments)
{
    const H2TEntry *entry = &h2t_entries[ticket >> H2T_TICKET_HELPER];
    const bool is_exit = ticket >> H2T_TICKET_EXIT & 1;
    TranslationBlock *tb =
        is_exit || h2t_becomes_hot(ticket) ? tcg_tb_lookup((uintptr_t)return_address) : NULL;

    if (!tb || (qatomic_read(&tb->cflags) & CF_INVALID)) {
        return;
    }
    /* A trace would show the return to the main loop. */
    if (qemu_loglevel_mask(CPU_LOG_EXEC | CPU_LOG_TB_CPU)) {
        return;
    }
    h2t_lock_hot();

    H2THotBlock *block = h2t_hot_block(tb);
    const bool promotes = (is_exit || h2t_has_waited(block, tb, ticket)) &&
                          (!entry->observing || h2t_observe_site(block, ticket, arguments));
    if (promotes) {
        h2t_set_promoted(block, true);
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
    const H2TBlockKey key = h2t_key_of(tcg_ctx->gen_tb);

    if (!qatomic_read(h2t_waiting_beside(&key))) {
        return false;
    }
    h2t_lock_hot();

    const H2THotBlock *block = g_hash_table_lookup(h2t_hot_blocks, &key);
    const bool is_promoted = block && block->is_promoted;
    h2t_unlock_hot();
    return is_promoted;
}

H2T_SHARED void h2t_end_promotion(void)
{
    h2t_lock_hot();
    h2t_set_promoted(h2t_hot_block(tcg_ctx->gen_tb), false);
    h2t_unlock_hot();
}

static uint64_t h2t_ticket_of(const H2TSite *site, bool is_exit)
{
    const H2TBlockKey key = h2t_key_of(tcg_ctx->gen_tb);
    const uint64_t number = site->entry - h2t_entries, slot = h2t_hash_block(&key) + site->place;

    return number << H2T_TICKET_HELPER |
           (uint64_t)(site->place % H2T_MAX_PLACES) << H2T_TICKET_PLACE |
           (uint64_t)is_exit << H2T_TICKET_EXIT | slot % H2T_SLOTS << H2T_TICKET_SLOT;
}

H2T_SHARED void h2t_count_site(H2TSite *site, bool is_exit)
{
    const bool is_soon_hot = site->entry->first->size == H2T_HAS_VECTORS && !is_exit;
    const H2TEmitter *observing = site->entry->observing;
    const int runs = is_soon_hot                                       ? H2T_VECTOR_RUNS
                     : observing && observing->size == H2T_VECTOR_PATH ? H2T_VECTOR_PATH_RUNS
                                                                       : H2T_SCALAR_RUNS;
    const int weight = H2T_HOT_SAMPLES * H2T_SAMPLE_WEIGHT / runs;

    /* The whole block is promoted, so one of several calls in a row will do. */
    site->is_counted = site->entry->observing || !h2t_follows_counted_call(weight);
    if (!site->is_counted) {
        return;
    }
    site->ticket = h2t_ticket_of(site, is_exit) | weight;
    /* Code that keeps being written again would soon add up to that. */
    if (is_soon_hot) {
        qatomic_set(h2t_samples_of(site->ticket), 0);
    }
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
           : count == 1                 ? H2T_FIRST_SNAPSHOT
           : count <= H2T_MAX_SNAPSHOTS ? H2T_LATER_SNAPSHOT
                                        : H2T_TOO_MANY_SNAPSHOTS;
}

H2T_SHARED void h2t_watch_guard(H2TSite *site)
{
    h2t_count_site(site, true);
    h2t_lock_hot();

    H2THotSite *hot = h2t_hot_site(h2t_hot_block(tcg_ctx->gen_tb), site->ticket, site->emitter);
    hot->is_steady = site->is_steady;
    memcpy(hot->needed, site->needed, sizeof(hot->needed));
    memcpy(hot->snapshot, site->snapshot, site->emitter->observation_count * sizeof(int64_t));
    h2t_unlock_hot();
}
