/*
 * TCG can load a vector, repeat an element in it, shift its 64-bit words and
 * blend.  A byte gets to its place in one of two ways: by a load that happens to
 * put it there, or by a load of its word and then shifts within the word.
 */
#include "qemu/osdep.h"
#include "vector/shuffle.h"

/* A load that crosses this may span two recent stores, and would wait for both to finish. */
enum { H2T_STORED_BLOCK = 16, H2T_NO_PLAN = 1 << 20 };

/* The vector on top of the stack. */
typedef struct H2TPart {
    H2TBytes wanted, zeros;
} H2TPart;

/* Of the shuffle being planned, which happens under a lock. */
static const H2TShuffle *h2t_shuffle;

static H2TBytes h2t_bytes_from(const int16_t *sources, bool (*test)(int16_t))
{
    H2TBytes bytes = 0;

    for (int i = 0; i < h2t_shuffle->bytes; i++) {
        bytes |= (H2TBytes)test(sources[i]) << i;
    }
    return bytes;
}

static bool h2t_is_loaded(int16_t source)
{
    return source >= 0;
}

static bool h2t_is_zeroed(int16_t source)
{
    return source == H2T_ZEROED;
}

static void h2t_add_move(H2TPlan *plan, H2TMove move, int cost)
{
    plan->cost += plan->count < H2T_MAX_MOVES ? cost : H2T_NO_PLAN;
    plan->count = MIN(plan->count + 1, H2T_MAX_MOVES);
    plan->moves[plan->count - 1] = move;
}

/* A mask that is the same in each word is a TCG constant, which may already be in a register. */
static H2TBytes h2t_simplest_mask(H2TBytes set, H2TBytes clear)
{
    const H2TBytes halves = set | set >> 16, in_any_word = (halves | halves >> 8) & UINT8_MAX;

    return in_any_word * 0x01010101U & clear ? set : in_any_word * 0x01010101U;
}

/* @zeroed is to be zero in the end. */
static H2TPart h2t_join(H2TPlan *plan, H2TPart below, H2TPart top, H2TBytes zeroed)
{
    const H2TBytes kept = below.wanted | (zeroed & below.zeros & ~top.zeros);
    const H2TBytes mask = h2t_simplest_mask(top.wanted | (zeroed & top.zeros & ~below.zeros), kept);
    const H2TBytes wanted = below.wanted | top.wanted;

    if (!below.wanted) {
        return top;
    }
    if (!(top.wanted & ~below.zeros) && !(kept & ~top.zeros)) {
        h2t_add_move(plan, (H2TMove){H2T_MERGE}, 1);
        return (H2TPart){wanted, below.zeros & top.zeros};
    }
    h2t_add_move(plan, (H2TMove){H2T_BLEND, mask}, 3);
    return (H2TPart){wanted, (top.zeros & mask) | (below.zeros & ~mask)};
}

/* Which of @missing a load of @size bytes gives, if it is placed to suit byte @first. */
static H2TBytes h2t_covered_by(const int16_t *sources, H2TBytes missing, int first, int size)
{
    const int start = sources[first] - first % size;
    const int block = MIN(h2t_shuffle->widest_load, H2T_STORED_BLOCK);
    H2TBytes covered = 0;

    if (h2t_shuffle->global_bytes
            ? size != h2t_shuffle->global_bytes || start % size
            : size > h2t_shuffle->widest_load || (start % block && start % block + size > block)) {
        return 0;
    }
    for (int i = first; i < h2t_shuffle->bytes; i++) {
        covered |= (H2TBytes)(sources[i] == start + i % size) << i;
    }
    covered &= missing;
    return size <= H2T_STORED_BLOCK || ((uint16_t)covered && covered >> H2T_STORED_BLOCK) ? covered
                                                                                          : 0;
}

static H2TPart h2t_plan_loads(H2TPlan *plan, const int16_t *sources)
{
    const H2TBytes wanted = h2t_bytes_from(sources, h2t_is_loaded);
    H2TPart whole = {0};

    while (whole.wanted != wanted) {
        const int first = ctz32(wanted & ~whole.wanted);
        H2TMove best = {H2T_PUSH};

        for (int size = h2t_shuffle->bytes; size; size = size > H2T_WORD ? H2T_WORD : size / 2) {
            const H2TBytes covered = h2t_covered_by(sources, wanted & ~whole.wanted, first, size);

            if (ctpop32(covered) > ctpop32(best.bytes)) {
                best = (H2TMove){H2T_PUSH, covered, size, sources[first] - first % size};
            }
        }
        h2t_add_move(plan, best, best.bytes ? 1 : H2T_NO_PLAN);
        whole = h2t_join(plan, whole, (H2TPart){best.bytes ? best.bytes : wanted}, 0);
    }
    return whole;
}

/* Bytes that come from one source word in each word of the result. */
typedef struct H2TLayer {
    H2TBytes bytes;
    int words[H2T_MAX_WORDS];          /* the offsets of those */
    int8_t from[H2T_MAX_VECTOR_BYTES]; /* where in its word each byte is so far */
    H2TBytes zeros;
} H2TLayer;

static int h2t_distance_left(const H2TLayer *layer, int i)
{
    return i % H2T_WORD - layer->from[i];
}

#define H2T_EACH_BYTE(I, BYTES) for (int I = ctz32(BYTES); I < 32; I = ctz32((BYTES) & ~1U << I))

static H2TBytes h2t_zeros_after(H2TBytes zeros, const int8_t *counts)
{
    H2TBytes after = 0;

    for (int word = 0; word < H2T_MAX_WORDS; word++) {
        const uint8_t others = ~zeros >> H2T_WORD * word;
        const int count = counts[word];

        after |= (H2TBytes)(uint8_t)~(count < 0 ? others >> -count : others << count)
                 << H2T_WORD * word;
    }
    return after;
}

/* Shifts each word so that all its bytes have only the way @direction left to go. */
static bool h2t_plan_first_shift(H2TPlan *plan, H2TLayer *layer, int direction)
{
    H2TMove move = {H2T_SHIFT};
    int least = H2T_WORD, most = -H2T_WORD;

    for (int word = 0; word < H2T_MAX_WORDS; word++) {
        int count = H2T_WORD;

        H2T_EACH_BYTE(i, layer->bytes & 0xffU << H2T_WORD * word)
        {
            count = MIN(count, direction * h2t_distance_left(layer, i));
        }
        move.counts[word] = (int8_t)(direction * count);
        least = count < H2T_WORD ? MIN(least, direction * count) : least;
        most = count < H2T_WORD ? MAX(most, direction * count) : most;
    }
    for (int word = 0; word < H2T_MAX_WORDS; word++) {
        const int count = abs(move.counts[word]) == H2T_WORD ? most : move.counts[word];

        move.counts[word] = (int8_t)(least < 0 && most > 0 && direction * count > 0 ? 0 : count);
    }
    H2T_EACH_BYTE(i, layer->bytes)
    {
        layer->from[i] = (int8_t)(layer->from[i] + move.counts[i / H2T_WORD]);
        if (layer->from[i] < 0 || layer->from[i] >= H2T_WORD) {
            return false;
        }
    }
    if (least || most) {
        h2t_add_move(plan, move, least == most ? 1 : h2t_shuffle->has_word_shifts ? 2 : 24);
        layer->zeros = h2t_zeros_after(layer->zeros, move.counts);
    }
    return true;
}

/* Moves the bytes whose distance has the bit @count; false if one would land on another. */
static bool h2t_plan_slide(H2TPlan *plan, H2TLayer *layer, int count)
{
    H2TMove move = {H2T_SLIDE,
                    .counts = {(int8_t)count, (int8_t)count, (int8_t)count, (int8_t)count}};
    H2TBytes staying = 0;

    H2T_EACH_BYTE(i, layer->bytes)
    {
        const bool moves = abs(h2t_distance_left(layer, i)) & abs(count);

        layer->from[i] = (int8_t)(layer->from[i] + (moves ? count : 0));
        *(moves ? &move.bytes : &staying) |= 1U << (i / H2T_WORD * H2T_WORD + layer->from[i]);
    }
    if (move.bytes) {
        move.kind = staying ? H2T_SLIDE : H2T_SHIFT;
        move.bytes = staying ? h2t_simplest_mask(move.bytes, staying) : UINT32_MAX;
        layer->zeros = (h2t_zeros_after(layer->zeros, move.counts) & move.bytes) |
                       (layer->zeros & ~move.bytes);
        h2t_add_move(plan, move, staying ? 4 : 1);
    }
    return !(move.bytes & staying);
}

/* Spreading bytes takes the long steps first, and packing them the short ones. */
static H2TPart h2t_plan_network(H2TPlan *plan, H2TLayer layer, int variant)
{
    const int direction = variant & 1 ? -1 : 1;
    bool is_possible = h2t_plan_first_shift(plan, &layer, direction);

    for (int step = 0; step < 3 && is_possible; step++) {
        is_possible =
            h2t_plan_slide(plan, &layer, direction * (variant & 2 ? 1 << step : 4 >> step));
    }
    plan->cost += is_possible ? 0 : H2T_NO_PLAN;
    return (H2TPart){layer.bytes, layer.zeros};
}

static H2TPart h2t_plan_layer(H2TPlan *plan, const H2TLayer *layer)
{
    int16_t sources[H2T_MAX_VECTOR_BYTES];
    int best = 0, best_cost = INT_MAX;

    for (int i = 0; i < H2T_MAX_VECTOR_BYTES; i++) {
        sources[i] = H2T_UNWANTED;
    }
    H2T_EACH_BYTE(i, layer->bytes)
    {
        sources[i / H2T_WORD * H2T_WORD + layer->from[i]] =
            (int16_t)(layer->words[i / H2T_WORD] + layer->from[i]);
    }
    h2t_plan_loads(plan, sources);

    const int count = plan->count, cost = plan->cost;
    for (int variant = 0; variant < 4; variant++) {
        h2t_plan_network(plan, *layer, variant);
        best = plan->cost < best_cost ? variant : best;
        best_cost = MIN(plan->cost, best_cost);
        plan->count = count, plan->cost = cost;
    }
    return h2t_plan_network(plan, *layer, best);
}

/* The last needs the most layers, but each is then one shift. */
typedef enum H2TGrouping {
    H2T_BY_LOADS,
    H2T_FROM_LOW_BYTES,
    H2T_FROM_HIGH_BYTES,
    H2T_BY_DISTANCE
} H2TGrouping;

static H2TLayer h2t_take_layer(const int16_t *sources, H2TBytes missing, H2TGrouping grouping)
{
    H2TLayer layer = {0};

    for (int n = 0; n < h2t_shuffle->bytes; n++) {
        const int i = grouping == H2T_FROM_HIGH_BYTES ? h2t_shuffle->bytes - 1 - n : n;
        const int word = sources[i] & -H2T_WORD;
        const bool is_first = !(layer.bytes >> (i & -H2T_WORD) & UINT8_MAX);

        layer.from[i] = (int8_t)(sources[i] - word);
        if (missing >> i & 1 && (is_first || layer.words[i / H2T_WORD] == word) &&
            (grouping != H2T_BY_DISTANCE || !layer.bytes ||
             h2t_distance_left(&layer, i) == h2t_distance_left(&layer, ctz32(layer.bytes)))) {
            layer.bytes |= 1U << i;
            layer.words[i / H2T_WORD] = word;
        }
    }
    return layer;
}

static void h2t_plan_grouped(H2TPlan *plan, const int16_t *sources, H2TGrouping grouping)
{
    const H2TBytes wanted = h2t_bytes_from(sources, h2t_is_loaded),
                   zeroed = h2t_bytes_from(sources, h2t_is_zeroed);
    H2TPart whole = {0};

    plan->count = plan->cost = 0;
    if (!wanted) {
        h2t_add_move(plan, (H2TMove){H2T_PUSH}, 0);
        return;
    }
    if (grouping == H2T_BY_LOADS) {
        whole = h2t_plan_loads(plan, sources);
    }
    while (whole.wanted != wanted && plan->cost < H2T_NO_PLAN) {
        const H2TLayer layer = h2t_take_layer(sources, wanted & ~whole.wanted, grouping);

        whole = h2t_join(plan, whole, h2t_plan_layer(plan, &layer), zeroed);
    }
    if (zeroed & ~whole.zeros) {
        h2t_add_move(plan, (H2TMove){H2T_KEEP, h2t_simplest_mask(wanted, zeroed)}, 2);
    }
}

static const H2TPlan *h2t_make_plan(void)
{
    H2TPlan plan, best = {.cost = H2T_NO_PLAN};

    for (H2TGrouping grouping = H2T_BY_LOADS; grouping <= H2T_BY_DISTANCE; grouping++) {
        h2t_plan_grouped(&plan, h2t_shuffle->sources, grouping);
        if (plan.cost < best.cost) {
            best = plan;
        }
    }
    return g_memdup2(&best, offsetof(H2TPlan, moves) + best.count * sizeof(H2TMove));
}

/* Planning takes far longer than translating an instruction, and a program uses few shuffles. */
H2T_SHARED const H2TPlan *h2t_plan_shuffle(const H2TShuffle *wanted)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static GHashTable *plans;
    g_autoptr(GBytes) key = g_bytes_new_static(wanted, sizeof(*wanted));

    pthread_mutex_lock(&lock);
    if (!plans) {
        plans = g_hash_table_new(g_bytes_hash, g_bytes_equal);
    }

    const H2TPlan *plan = g_hash_table_lookup(plans, key);
    if (!plan) {
        h2t_shuffle = wanted;
        plan = h2t_make_plan();
        g_hash_table_insert(plans, g_bytes_new(wanted, sizeof(*wanted)), (gpointer)plan);
    }
    pthread_mutex_unlock(&lock);
    return plan;
}
