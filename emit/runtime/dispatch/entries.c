/* The emitters that the program has, by their helper's address. */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

H2T_SHARED H2TUnit *h2t_units;
H2T_SHARED H2TEntry *h2t_entries;

/* Only the helpers that have been asked for, so that a short run touches few pages. */
static GHashTable *h2t_by_helper;
static size_t h2t_entry_count = H2T_PROBE_ENTRY + 1;
static pthread_mutex_t h2t_entries_lock = PTHREAD_MUTEX_INITIALIZER;

H2T_SHARED void h2t_add_unit(H2TUnit *unit)
{
    if (!h2t_units) {
        h2t_start_dispatcher();
    }
    unit->next = h2t_units;
    h2t_units = unit;
}

/* Stubs read the entries with no lock, so they never move. */
static void h2t_reserve_entries(void)
{
    size_t count = h2t_entry_count;

    for (const H2TUnit *unit = h2t_units; unit; unit = unit->next) {
        count += unit->count;
    }
    h2t_entries = g_new(H2TEntry, count);
    h2t_by_helper = g_hash_table_new(NULL, NULL);
}

/* The list has the last unit first, so an earlier one's emitter takes a later one's place. */
static H2TEntry *h2t_add_entry(void *helper)
{
    H2TEntry entry = {.helper = helper};

    for (const H2TUnit *unit = h2t_units; unit; unit = unit->next) {
        for (const H2TEmitter *emitter = unit->emitters; emitter < unit->emitters + unit->count;
             emitter++) {
            if (emitter->helper == entry.helper) {
                *(emitter->observations ? &entry.observing : &entry.plain) = emitter;
            }
        }
    }
    entry.first = entry.plain ?: entry.observing;
    return entry.first ? memcpy(&h2t_entries[h2t_entry_count++], &entry, sizeof(entry)) : NULL;
}

H2T_SHARED H2TEntry *h2t_find_entry(void *helper)
{
    void *entry;

    /* An emitter's own ops may expand to helpers, which stay calls. */
    if (h2t_site.is_emitting) {
        return NULL;
    }
    pthread_mutex_lock(&h2t_entries_lock);
    if (!h2t_entries) {
        h2t_reserve_entries();
    }
    if (!g_hash_table_lookup_extended(h2t_by_helper, helper, NULL, &entry)) {
        entry = h2t_add_entry(helper);
        g_hash_table_insert(h2t_by_helper, helper, entry);
    }
    pthread_mutex_unlock(&h2t_entries_lock);
    return entry;
}
