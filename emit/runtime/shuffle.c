/*
 * TCG can load a vector, repeat an element in it, shift its 64-bit words and
 * blend.  A byte gets to its place in one of two ways: by a load that happens to
 * put it there, or by a load of its word and then shifts within the word.
 */
#include "qemu/osdep.h"
#include "shuffle.h"

/* A load that crosses this may span two recent stores, and would wait for both to finish. */
enum { STORED_BLOCK = 16, NO_PLAN = 1 << 20 };

/* The vector on top of the stack. */
typedef struct Part {
    H2TBytes wanted, zeros;
} Part;

/* Of the shuffle being planned, which happens under a lock. */
static const H2TShuffle *shuffle;

static H2TBytes bytes_from(const int16_t *sources, bool (*test)(int16_t))
{
    H2TBytes bytes = 0;

    for (int i = 0; i < shuffle->bytes; i++) {
        bytes |= (H2TBytes)test(sources[i]) << i;
    }
    return bytes;
}

static bool is_loaded(int16_t source)
{
    return source >= 0;
}

static bool is_zeroed(int16_t source)
{
    return source == H2T_ZEROED;
}

static void add_move(H2TPlan *plan, H2TMove move, int cost)
{
    plan->cost += plan->count < H2T_MAX_MOVES ? cost : NO_PLAN;
    plan->count = MIN(plan->count + 1, H2T_MAX_MOVES);
    plan->moves[plan->count - 1] = move;
}

/* A mask that is the same in each word is a TCG constant, which may already be in a register. */
static H2TBytes simplest_mask(H2TBytes set, H2TBytes clear)
{
    const H2TBytes halves = set | set >> 16, in_any_word = (halves | halves >> 8) & UINT8_MAX;

    return in_any_word * 0x01010101U & clear ? set : in_any_word * 0x01010101U;
}

/* @zeroed is to be zero in the end. */
static Part join(H2TPlan *plan, Part below, Part top, H2TBytes zeroed)
{
    const H2TBytes kept = below.wanted | (zeroed & below.zeros & ~top.zeros);
    const H2TBytes mask = simplest_mask(top.wanted | (zeroed & top.zeros & ~below.zeros), kept);
    const H2TBytes wanted = below.wanted | top.wanted;

    if (!below.wanted) {
        return top;
    }
    if (!(top.wanted & ~below.zeros) && !(kept & ~top.zeros)) {
        add_move(plan, (H2TMove){H2T_MERGE}, 1);
        return (Part){wanted, below.zeros & top.zeros};
    }
    add_move(plan, (H2TMove){H2T_BLEND, mask}, 3);
    return (Part){wanted, (top.zeros & mask) | (below.zeros & ~mask)};
}

/* Which of @missing a load of @size bytes gives, if it is placed to suit byte @first. */
static H2TBytes covered_by(const int16_t *sources, H2TBytes missing, int first, int size)
{
    const int start = sources[first] - first % size;
    const int block = MIN(shuffle->widest_load, STORED_BLOCK);
    H2TBytes covered = 0;

    if (shuffle->global_bytes
            ? size != shuffle->global_bytes || start % size
            : size > shuffle->widest_load || (start % block && start % block + size > block)) {
        return 0;
    }
    for (int i = first; i < shuffle->bytes; i++) {
        covered |= (H2TBytes)(sources[i] == start + i % size) << i;
    }
    covered &= missing;
    return size <= STORED_BLOCK || ((uint16_t)covered && covered >> STORED_BLOCK) ? covered : 0;
}

static Part plan_loads(H2TPlan *plan, const int16_t *sources)
{
    const H2TBytes wanted = bytes_from(sources, is_loaded);
    Part whole = {0};

    while (whole.wanted != wanted) {
        const int first = ctz32(wanted & ~whole.wanted);
        H2TMove best = {H2T_PUSH};

        for (int size = shuffle->bytes; size; size = size > H2T_WORD ? H2T_WORD : size / 2) {
            const H2TBytes covered = covered_by(sources, wanted & ~whole.wanted, first, size);

            if (ctpop32(covered) > ctpop32(best.bytes)) {
                best = (H2TMove){H2T_PUSH, covered, size, sources[first] - first % size};
            }
        }
        add_move(plan, best, best.bytes ? 1 : NO_PLAN);
        whole = join(plan, whole, (Part){best.bytes ? best.bytes : wanted}, 0);
    }
    return whole;
}

/* Bytes that come from one source word in each word of the result. */
typedef struct Layer {
    H2TBytes bytes;
    int words[H2T_MAX_WORDS];          /* the offsets of those */
    int8_t from[H2T_MAX_VECTOR_BYTES]; /* where in its word each byte is so far */
    H2TBytes zeros;
} Layer;

static int distance_left(const Layer *layer, int i)
{
    return i % H2T_WORD - layer->from[i];
}

#define EACH_BYTE(I, BYTES) for (int I = ctz32(BYTES); I < 32; I = ctz32((BYTES) & ~1U << I))

static H2TBytes zeros_after(H2TBytes zeros, const int8_t *counts)
{
    H2TBytes after = 0;

    for (int word = 0; word < H2T_MAX_WORDS; word++) {
        const uint8_t others = ~zeros >> H2T_WORD * word;
        const int count = counts[word];

        after |= (H2TBytes)(uint8_t) ~(count < 0 ? others >> -count : others << count)
                 << H2T_WORD * word;
    }
    return after;
}

/* Shifts each word so that all its bytes have only the way @direction left to go. */
static bool plan_first_shift(H2TPlan *plan, Layer *layer, int direction)
{
    H2TMove move = {H2T_SHIFT};
    int least = H2T_WORD, most = -H2T_WORD;

    for (int word = 0; word < H2T_MAX_WORDS; word++) {
        int count = H2T_WORD;

        EACH_BYTE(i, layer->bytes & 0xffU << H2T_WORD * word)
        {
            count = MIN(count, direction * distance_left(layer, i));
        }
        move.counts[word] = (int8_t)(direction * count);
        least = count < H2T_WORD ? MIN(least, direction * count) : least;
        most = count < H2T_WORD ? MAX(most, direction * count) : most;
    }
    for (int word = 0; word < H2T_MAX_WORDS; word++) {
        const int count = abs(move.counts[word]) == H2T_WORD ? most : move.counts[word];

        move.counts[word] = (int8_t)(least < 0 && most > 0 && direction * count > 0 ? 0 : count);
    }
    EACH_BYTE(i, layer->bytes)
    {
        layer->from[i] = (int8_t)(layer->from[i] + move.counts[i / H2T_WORD]);
        if (layer->from[i] < 0 || layer->from[i] >= H2T_WORD) {
            return false;
        }
    }
    if (least || most) {
        add_move(plan, move, least == most ? 1 : shuffle->has_word_shifts ? 2 : 24);
        layer->zeros = zeros_after(layer->zeros, move.counts);
    }
    return true;
}

/* Moves the bytes whose distance has the bit @count; false if one would land on another. */
static bool plan_slide(H2TPlan *plan, Layer *layer, int count)
{
    H2TMove move = {H2T_SLIDE,
                    .counts = {(int8_t)count, (int8_t)count, (int8_t)count, (int8_t)count}};
    H2TBytes staying = 0;

    EACH_BYTE(i, layer->bytes)
    {
        const bool moves = abs(distance_left(layer, i)) & abs(count);

        layer->from[i] = (int8_t)(layer->from[i] + (moves ? count : 0));
        *(moves ? &move.bytes : &staying) |= 1U << (i / H2T_WORD * H2T_WORD + layer->from[i]);
    }
    if (move.bytes) {
        move.kind = staying ? H2T_SLIDE : H2T_SHIFT;
        move.bytes = staying ? simplest_mask(move.bytes, staying) : UINT32_MAX;
        layer->zeros =
            (zeros_after(layer->zeros, move.counts) & move.bytes) | (layer->zeros & ~move.bytes);
        add_move(plan, move, staying ? 4 : 1);
    }
    return !(move.bytes & staying);
}

/* Spreading bytes takes the long steps first, and packing them the short ones. */
static Part plan_network(H2TPlan *plan, Layer layer, int variant)
{
    const int direction = variant & 1 ? -1 : 1;
    bool is_possible = plan_first_shift(plan, &layer, direction);

    for (int step = 0; step < 3 && is_possible; step++) {
        is_possible = plan_slide(plan, &layer, direction * (variant & 2 ? 1 << step : 4 >> step));
    }
    plan->cost += is_possible ? 0 : NO_PLAN;
    return (Part){layer.bytes, layer.zeros};
}

static Part plan_layer(H2TPlan *plan, const Layer *layer)
{
    int16_t sources[H2T_MAX_VECTOR_BYTES];
    int best = 0, best_cost = INT_MAX;

    for (int i = 0; i < H2T_MAX_VECTOR_BYTES; i++) {
        sources[i] = H2T_UNWANTED;
    }
    EACH_BYTE(i, layer->bytes)
    {
        sources[i / H2T_WORD * H2T_WORD + layer->from[i]] =
            (int16_t)(layer->words[i / H2T_WORD] + layer->from[i]);
    }
    plan_loads(plan, sources);

    const int count = plan->count, cost = plan->cost;
    for (int variant = 0; variant < 4; variant++) {
        plan_network(plan, *layer, variant);
        best = plan->cost < best_cost ? variant : best;
        best_cost = MIN(plan->cost, best_cost);
        plan->count = count, plan->cost = cost;
    }
    return plan_network(plan, *layer, best);
}

/* The last needs the most layers, but each is then one shift. */
typedef enum Grouping { BY_LOADS, FROM_LOW_BYTES, FROM_HIGH_BYTES, BY_DISTANCE } Grouping;

static Layer take_layer(const int16_t *sources, H2TBytes missing, Grouping grouping)
{
    Layer layer = {0};

    for (int n = 0; n < shuffle->bytes; n++) {
        const int i = grouping == FROM_HIGH_BYTES ? shuffle->bytes - 1 - n : n;
        const int word = sources[i] & -H2T_WORD;
        const bool is_first = !(layer.bytes >> (i & -H2T_WORD) & UINT8_MAX);

        layer.from[i] = (int8_t)(sources[i] - word);
        if (missing >> i & 1 && (is_first || layer.words[i / H2T_WORD] == word) &&
            (grouping != BY_DISTANCE || !layer.bytes ||
             distance_left(&layer, i) == distance_left(&layer, ctz32(layer.bytes)))) {
            layer.bytes |= 1U << i;
            layer.words[i / H2T_WORD] = word;
        }
    }
    return layer;
}

static void plan_grouped(H2TPlan *plan, const int16_t *sources, Grouping grouping)
{
    const H2TBytes wanted = bytes_from(sources, is_loaded), zeroed = bytes_from(sources, is_zeroed);
    Part whole = {0};

    plan->count = plan->cost = 0;
    if (!wanted) {
        add_move(plan, (H2TMove){H2T_PUSH}, 0);
        return;
    }
    if (grouping == BY_LOADS) {
        whole = plan_loads(plan, sources);
    }
    while (whole.wanted != wanted && plan->cost < NO_PLAN) {
        const Layer layer = take_layer(sources, wanted & ~whole.wanted, grouping);

        whole = join(plan, whole, plan_layer(plan, &layer), zeroed);
    }
    if (zeroed & ~whole.zeros) {
        add_move(plan, (H2TMove){H2T_KEEP, simplest_mask(wanted, zeroed)}, 2);
    }
}

static const H2TPlan *make_plan(void)
{
    H2TPlan plan, best = {.cost = NO_PLAN};

    for (Grouping grouping = BY_LOADS; grouping <= BY_DISTANCE; grouping++) {
        plan_grouped(&plan, shuffle->sources, grouping);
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
        shuffle = wanted;
        plan = make_plan();
        g_hash_table_insert(plans, g_bytes_new(wanted, sizeof(*wanted)), (gpointer)plan);
    }
    pthread_mutex_unlock(&lock);
    return plan;
}
