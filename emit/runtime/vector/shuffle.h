/* Plans for moving bytes, which TCG has no op for. */
#ifndef H2T_SHUFFLE_H
#define H2T_SHUFFLE_H

#include "vector/vector.h"

enum { H2T_UNWANTED = -1, H2T_ZEROED = -2 };

enum { H2T_WORD = 8, H2T_MAX_WORDS = H2T_MAX_VECTOR_BYTES / H2T_WORD, H2T_MAX_MOVES = 160 };

/* A bit for each byte of a host vector. */
typedef uint32_t H2TBytes;

typedef struct H2TShuffle {
    int16_t sources[H2T_MAX_VECTOR_BYTES]; /* each byte's offset, H2T_ZEROED or H2T_UNWANTED */
    int16_t bytes;
    int16_t global_bytes; /* if the sources are in globals of this size, and not in memory */
    int16_t widest_load;
    int16_t has_word_shifts;
} H2TShuffle;

/* A plan runs on a stack of vectors, and leaves one. */
typedef struct H2TMove {
    enum {
        H2T_PUSH,  /* the @size bytes at @offset, repeated; with no size, zeros */
        H2T_SHIFT, /* each word up by its own count of bytes, or down if the counts are negative */
        H2T_SLIDE, /* @bytes take what that shift would give them */
        H2T_KEEP,  /* @bytes stay, and the others become zero */
        H2T_BLEND, /* @bytes of the top vector go into the one below */
        H2T_MERGE, /* the same, where each is zero in the other's bytes */
    } kind;
    H2TBytes bytes;
    int size, offset;
    int8_t counts[H2T_MAX_WORDS];
} H2TMove;

typedef struct H2TPlan {
    int count, cost;
    H2TMove moves[H2T_MAX_MOVES];
} H2TPlan;

/* The cheapest plan found, which has no moves if there is none. */
const H2TPlan *h2t_plan_shuffle(const H2TShuffle *wanted);

#endif
