/* Runs the shuffle planner's plans on bytes that each hold their own offset. */
#include "qemu/osdep.h"
#include "vector/shuffle.h"

enum { SHUFFLES = 1500, SOURCE_BYTES = 96, STACK_DEPTH = 4, UNKNOWN = -3 };

typedef struct Vector {
    int bytes[H2T_MAX_VECTOR_BYTES];
} Vector;

static GRand *generator;

static int below(int limit)
{
    return g_rand_int_range(generator, 0, limit);
}

static Vector shifted(Vector from, const int8_t *counts)
{
    Vector to;

    for (int i = 0; i < H2T_MAX_VECTOR_BYTES; i++) {
        const int source = i % H2T_WORD - counts[i / H2T_WORD];

        to.bytes[i] =
            source < 0 || source >= H2T_WORD ? H2T_ZEROED : from.bytes[i - counts[i / H2T_WORD]];
    }
    return to;
}

/* One op shifts all words, so they must go the same way. */
static bool has_one_direction(const H2TMove *move, int bytes)
{
    bool up = false, down = false;

    for (int word = 0; word < bytes / H2T_WORD; word++) {
        up |= move->counts[word] > 0;
        down |= move->counts[word] < 0;
    }
    return !(up && down);
}

static bool is_allowed_load(const H2TMove *move, const H2TShuffle *shuffle)
{
    return move->size == 0 || (shuffle->global_bytes ? move->size == shuffle->global_bytes &&
                                                           move->offset % move->size == 0
                                                     : move->size <= shuffle->widest_load);
}

/* @top is the stack's, before the move. */
static int byte_after(const H2TMove *move, const Vector *top, int i)
{
    const bool is_chosen = move->bytes >> i & 1;

    switch (move->kind) {
    case H2T_PUSH:
        return move->size ? move->offset + i % move->size : H2T_ZEROED;
    case H2T_SHIFT:
        return shifted(*top, move->counts).bytes[i];
    case H2T_SLIDE:
        return is_chosen ? shifted(*top, move->counts).bytes[i] : top->bytes[i];
    case H2T_KEEP:
        return is_chosen ? top->bytes[i] : H2T_ZEROED;
    case H2T_BLEND:
        return is_chosen ? top->bytes[i] : top[-1].bytes[i];
    default:
        return top->bytes[i] == H2T_ZEROED      ? top[-1].bytes[i]
               : top[-1].bytes[i] == H2T_ZEROED ? top->bytes[i]
                                                : UNKNOWN;
    }
}

static bool is_right(const H2TPlan *plan, const H2TShuffle *shuffle)
{
    Vector stack[1 + STACK_DEPTH], result;
    int depth = 0;

    for (const H2TMove *move = plan->moves; move < plan->moves + plan->count; move++) {
        const int after =
            depth + (move->kind == H2T_PUSH) - (move->kind == H2T_BLEND || move->kind == H2T_MERGE);

        if (after < 1 || after + (move->kind == H2T_SLIDE) > STACK_DEPTH ||
            !has_one_direction(move, shuffle->bytes) || !is_allowed_load(move, shuffle)) {
            return false;
        }
        for (int i = 0; i < H2T_MAX_VECTOR_BYTES; i++) {
            result.bytes[i] = byte_after(move, &stack[depth], i);
        }
        depth = after;
        stack[depth] = result;
    }
    for (int i = 0; i < shuffle->bytes && depth == 1; i++) {
        if (shuffle->sources[i] != H2T_UNWANTED && shuffle->sources[i] != stack[1].bytes[i]) {
            return false;
        }
    }
    return depth == 1;
}

/* Lanes come at a stride, as in packs and widenings, or from anywhere. */
static H2TShuffle random_shuffle(int global_bytes)
{
    H2TShuffle shuffle = {.bytes = (int16_t)(H2T_WORD << below(3)),
                          .global_bytes = (int16_t)global_bytes,
                          .widest_load = (int16_t)(4 << below(4)),
                          .has_word_shifts = (int16_t)below(2)};
    const int lane = 1 << below(4), element = MAX(lane >> below(3), 1);
    const int elements = SOURCE_BYTES / element, stride = below(4), first = below(elements);
    const bool is_regular = below(2), has_zeros = below(2);
    const int16_t padding = below(2) ? H2T_ZEROED : H2T_UNWANTED;

    for (int at = 0; at < shuffle.bytes; at += lane) {
        const int index = is_regular ? (first + stride * at / lane) % elements : below(elements);
        const bool is_zero = has_zeros && below(4) == 0;

        for (int i = 0; i < lane; i++) {
            shuffle.sources[at + i] = (int16_t)(i >= element ? padding
                                                : is_zero    ? H2T_ZEROED
                                                             : index * element + i);
        }
    }
    return shuffle;
}

int main(void)
{
    generator = g_rand_new_with_seed(1);
    for (int global_bytes = 0; global_bytes <= H2T_WORD; global_bytes += 4) {
        int planned = 0, right = 0;

        for (int n = 0; n < SHUFFLES; n++) {
            const H2TShuffle shuffle = random_shuffle(global_bytes);
            const H2TPlan *plan = h2t_plan_shuffle(&shuffle);

            planned += plan->count != 0;
            right += plan->count != 0 && is_right(plan, &shuffle);
        }
        printf("%s: with globals of %d bytes, %d of %d shuffles have a plan\n",
               planned > SHUFFLES * 9 / 10 ? "holds" : "broken", global_bytes, planned, SHUFFLES);
        printf("%s: with globals of %d bytes, each plan gives its shuffle\n",
               right == planned ? "holds" : "broken", global_bytes);
    }
    return 0;
}
