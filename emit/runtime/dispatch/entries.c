/* The emitters that the program has, by their helper's address. */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

H2T_SHARED H2TUnit *h2t_units;
H2T_SHARED H2TEntry *h2t_entries;

static GHashTable *h2t_by_helper;

H2T_SHARED void h2t_add_unit(H2TUnit *unit)
{
    if (!h2t_units) {
        h2t_start_dispatcher();
    }
    unit->next = h2t_units;
    h2t_units = unit;
}

/* The list has the last unit first, so an earlier one's emitter takes the place of a later one's.
 */
static void h2t_index_emitters(void)
{
    size_t count = H2T_PROBE_ENTRY + 1, used = count;

    for (const H2TUnit *unit = h2t_units; unit; unit = unit->next) {
        count += unit->count;
    }
    h2t_entries = g_new0(H2TEntry, count);
    h2t_by_helper = g_hash_table_new(NULL, NULL);
    for (const H2TUnit *unit = h2t_units; unit; unit = unit->next) {
        for (const H2TEmitter *emitter = unit->emitters; emitter < unit->emitters + unit->count;
             emitter++) {
            H2TEntry *entry =
                g_hash_table_lookup(h2t_by_helper, emitter->helper) ?: &h2t_entries[used++];

            *(emitter->observations ? &entry->observing : &entry->plain) = emitter;
            entry->first = entry->plain ?: entry->observing;
            entry->helper = emitter->helper;
            g_hash_table_insert(h2t_by_helper, emitter->helper, entry);
        }
    }
}

H2T_SHARED H2TEntry *h2t_find_entry(void *helper)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, h2t_index_emitters);
    /* An emitter's own ops may expand to helpers, which stay calls. */
    return h2t_site.is_emitting ? NULL : g_hash_table_lookup(h2t_by_helper, helper);
}
