/* The memory that `helper2tcg profile` shares with each process of the emulator. */
#ifndef H2T_PROFILE_H
#define H2T_PROFILE_H

#include <stdint.h>

enum {
    H2T_PROFILE_ROWS = 1 << 14,
    H2T_PROFILE_NAME_BYTES = 56,
    H2T_PROFILE_NO_EMITTER = -1,
    /* More than these take turns with a slot, which only loses some samples. */
    H2T_PROFILE_PROCESSES = 32,
    H2T_PROFILE_THREADS = 64,
    H2T_PROFILE_LINE_BYTES = 64,
    H2T_PROFILE_PAGE_BYTES = 1 << 16
};

/* A helper, and one reason why it is called. */
typedef struct H2TProfileRow {
    int32_t is_taken;
    int32_t outcome; /* an H2TOutcome, or H2T_PROFILE_NO_EMITTER */
    char name[H2T_PROFILE_NAME_BYTES];
} H2TProfileRow;

typedef struct H2TProfileSlot {
    /* While the thread is in a call, 1 more than its row. */
    uint32_t __attribute__((aligned(H2T_PROFILE_LINE_BYTES))) mark;
} H2TProfileSlot;

typedef struct H2TProfileProcess {
    H2TProfileSlot __attribute__((aligned(H2T_PROFILE_PAGE_BYTES))) threads[H2T_PROFILE_THREADS];
} H2TProfileProcess;

typedef struct H2TProfile {
    H2TProfileProcess processes[H2T_PROFILE_PROCESSES];
    H2TProfileRow rows[H2T_PROFILE_ROWS];
    uint32_t process_count;
} H2TProfile;

#endif
