/* Seeded values, rich in the edges where arithmetic goes wrong. */
#include "qemu/osdep.h"
#include "emulator.h"

enum { POOL_BYTES = 1 << 18 };
typedef enum Flavour {
    UNIFORM,
    EDGE_BYTES,
    EDGE_HALVES,
    EDGE_WORDS,
    EDGE_DOUBLES,
    SPARSE,
    ADDRESSES_AND_MASKS,
    FLAVOURS
} Flavour;

static GRand *generator;
static uint8_t pools[FLAVOURS][POOL_BYTES];

uint64_t random_bits(void)
{
    const uint64_t high = g_rand_int(generator);

    return high << 32 | g_rand_int(generator);
}

unsigned random_below(unsigned limit)
{
    return g_rand_int(generator) % limit;
}

uint64_t random_address(void)
{
    const unsigned before_end = random_below(random_below(2) ? 16 : 256);

    return GUEST_DATA_START +
           (random_below(4) ? random_below(GUEST_DATA_BYTES) : GUEST_DATA_BYTES - before_end);
}

static uint64_t random_edge(unsigned bits)
{
    switch (random_below(8)) {
    case 0:
        return random_below(3) - 1ULL;
    case 1:
        return (1ULL << (bits - 1)) + random_below(3) - 1;
    case 2:
        return (1ULL << random_below(bits)) + random_below(3) - 1;
    case 3:
        return -(1ULL << random_below(bits)) + random_below(3) - 1;
    case 4:
        return random_below(2 * bits + 5) - (bits + 2ULL);
    case 5:
        return (int64_t)random_bits() >> (64 - bits + random_below(bits));
    case 6:
        return bits >= 32 ? random_address() : 0;
    default:
        return random_bits();
    }
}

static void fill_pools(void)
{
    for (int at = 0; at < POOL_BYTES; at += 8) {
        const uint64_t other = random_below(4) ? 0 : random_address();

        stq_he_p(&pools[ADDRESSES_AND_MASKS][at],
                 random_below(2) ? UINT64_MAX : other << 32 | random_address());
    }
    for (Flavour flavour = 0; flavour < ADDRESSES_AND_MASKS; flavour++) {
        const int size = flavour == UNIFORM  ? 8
                         : flavour == SPARSE ? 4
                                             : 1 << (flavour - EDGE_BYTES);

        for (int at = 0; at < POOL_BYTES; at += size) {
            const bool is_zero = flavour == SPARSE && random_below(8);

            stn_he_p(&pools[flavour][at], size,
                     flavour == UNIFORM ? random_bits()
                     : is_zero          ? 0
                                        : random_edge(8 * size));
        }
    }
}

/* Each name has its own sequence, so that one can be repeated alone. */
void seed_random(const char *name)
{
    if (!generator) {
        generator = g_rand_new_with_seed(emulator_options.seed);
        fill_pools();
    }
    g_rand_set_seed(generator, emulator_options.seed ^ g_str_hash(name));
}

void random_bytes(void *to, size_t size)
{
    const uint8_t *pool = pools[random_below(FLAVOURS)];

    for (size_t done = 0, part; done < size; done += part) {
        part = MIN(size - done, POOL_BYTES / 2);
        memcpy((uint8_t *)to + done, pool + (random_below(POOL_BYTES / 2) & ~7U), part);
    }
}

uint64_t random_number(void)
{
    uint64_t number;

    if (random_below(2)) {
        return random_edge(8U << random_below(4));
    }
    random_bytes(&number, sizeof(number));
    return number;
}
