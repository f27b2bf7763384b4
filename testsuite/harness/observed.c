/*
 * States for emitters that observe.  A trial keeps only the bits that the site's guard compares, so
 * a bit that steers the helper and is missing from the guard gives a wrong result.
 */
#include "qemu/osdep.h"
#include "harness.h"

static struct {
    int64_t snapshot[H2T_MAX_OBSERVATIONS];
    uint64_t needed[H2T_MAX_OBSERVATIONS / 64];
    H2TObservation rows[H2T_MAX_OBSERVATIONS];
} guard;

static void set_bits(const H2TObservation *row, uint64_t mask, uint64_t bits)
{
    uint8_t *field = (uint8_t *)cpu_env(the_cpu) + row->offset;

    /* What lies beyond the state is the CPU's model, which stays. */
    if (row->place == H2T_STATE && (size_t)row->offset < sizeof(CPUArchState)) {
        stn_he_p(field, row->bytes, (ldn_he_p(field, row->bytes) & ~mask) | (bits & mask));
    }
}

/* Few random states are ones that a guest can be in, so these start from the reset state. */
void choose_observed_state(const Helper *helper, unsigned attempt)
{
    enum { MOST_ODDS = 8 };
    static CPUArchState reset;
    const H2TEmitter *emitter = helper->emitter;
    const unsigned odds = 1 + attempt % MOST_ODDS;

    if (!emitter->observations) {
        return;
    }
    h2t_settings.assumes_steady = attempt % 3 == 1;
    if (attempt == 0) {
        reset = *cpu_env(the_cpu);
        return;
    }
    *cpu_env(the_cpu) = reset;
    for (int n = 0; n < emitter->observation_count; n++) {
        if (is_vector_path(helper)) {
            set_bits(&emitter->observations[n], UINT64_MAX, random_below(3) ? random_count() : 0);
        } else if (random_below(odds) == 0) {
            set_bits(&emitter->observations[n], emitter->observations[n].mask, random_number());
        }
    }
    keep_booleans_valid(helper);
}

void note_guard(void)
{
    memcpy(guard.snapshot, h2t_site.snapshot, sizeof(guard.snapshot));
    memcpy(guard.needed, h2t_site.needed, sizeof(guard.needed));
    for (int n = 0; n < h2t_site.emitter->observation_count; n++) {
        guard.rows[n] = h2t_row_at_site(&h2t_site, &h2t_site.emitter->observations[n]);
    }
}

void repeat_observed_state(const Helper *helper)
{
    enum { FAILING_ODDS = 4 };
    const H2TEmitter *emitter = helper->emitter;

    for (int n = 0; n < emitter->observation_count; n++) {
        if (guard.needed[n / 64] >> n % 64 & 1) {
            const H2TObservation *row = &guard.rows[n];

            set_bits(row, h2t_guarded_bits(row, h2t_settings.assumes_steady), guard.snapshot[n]);
        }
    }
    if (emitter->observation_count && random_below(FAILING_ODDS) == 0) {
        const int n = (int)random_below(emitter->observation_count);

        /* A long loop would run far beyond the state. */
        set_bits(&guard.rows[n], guard.rows[n].mask,
                 is_vector_path(helper) ? random_below(16) : random_bits());
    }
}
