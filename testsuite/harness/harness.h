/*
 * A program linked with a linux-user emulator's objects.  It runs helpers and
 * their inline code side by side on QEMU's real JIT.
 */
#ifndef HARNESS_H
#define HARNESS_H

#include "../emulator/emulator.h"
#include "dispatch/dispatch.h"

enum { MAX_SLOTS = 1 + H2T_MAX_ARGS, MAX_DIRTY = 4, MAX_SEEN = 24 };

typedef enum Passing {
    PASS_TEMP,
    PASS_CONSTANT,
    PASS_CONSTANT_IN_TEMP,
    PASS_GLOBAL,
    PASS_SAME_AS
} Passing;

/* The shape of a call.  Slot 0 is the result. */
typedef struct Call {
    struct Slot {
        Passing how;
        int64_t number; /* the constant, the offset from env, the global or the other slot */
    } slots[MAX_SLOTS];
    H2TStored stored;     /* a constant to store just before the call */
    int dirty[MAX_DIRTY]; /* globals that are newer in host registers; 0 for none */
} Call;

typedef struct Helper {
    const H2TEmitter *emitter;
    const H2TUnit *unit;
    TCGHelperInfo *info;
    int slot_count;

    bool avoids_cold_path;

    /* What the target's front end passes. */
    Call seen[MAX_SEEN];
    bool is_always_constant[MAX_SLOTS];
    uint8_t encoding[INSN_BYTES];
    unsigned seen_count, sites, accepted;
    H2TOutcome decline;
} Helper;

typedef struct Options {
    int shapes, trials, encodings;
    gboolean own_state, verbose, unmixed;
    const char *command;
} Options;

extern Options options;
extern GPtrArray *helpers; /* those that were asked for */

/* main.c */
Helper *helper_for(const H2TEmitter *emitter);
/* Runs @work in a child process and returns its exit status, or -1 if it died. */
int isolated(int (*work)(Helper *), Helper *helper);

/* jit.c */
void start_jit(void);
void begin_block(void);
const void *end_block(void);
/* NULL if it overflowed, and is to be built again with its calls. */
const void *try_end_block(void);
Ending run_block(const void *code, uint64_t *detail);
void gen_stored_constant(const H2TStored *stored);
void gen_call(const Helper *helper, TCGTemp *const *temps, bool may_inline);
TCGTemp *new_temp(TCGType type);
TCGTemp *new_constant(TCGType type, int64_t number);
TCGTemp *new_pointer(int64_t offset);
void gen_load(TCGTemp *to, const void *from);
void gen_store(TCGTemp *from, void *to);

/* calls.c */
bool is_plain_global(int index);
void choose_call(const Helper *helper, Call *call, unsigned attempt);
/*
 * The outcome for @call, with no code generated.  If it is inlined, notes the globals
 * that it uses.
 */
H2TOutcome probe_call(const Helper *helper, Call *call, GArray *globals);
void vary_call(const Helper *helper, Call *call, const GArray *globals);
/* Temporaries are loaded from @inputs. */
void gen_arguments(const Helper *helper, const Call *call, TCGTemp **temps,
                   const uint64_t inputs[][2]);
char *describe_call(const Helper *helper, const Call *call);
void keep_booleans_valid(const Helper *helper);
void clear_padding(const Helper *helper, uint8_t *state);

/* observed.c: each does nothing for an emitter that observes nothing. */
/* Sets the state for which the next sites are translated. */
void choose_observed_state(const Helper *helper, unsigned attempt);
/* Keeps what the last site's guard compares. */
void note_guard(void);
/* Makes a random state pass that guard, or just fail it. */
void repeat_observed_state(const Helper *helper);

/* vector-paths.c */
bool is_vector_path(const Helper *helper);
uint64_t random_count(void);
void choose_observed_arguments(Helper *helper, Call *call);
void choose_observed_operand(const Helper *helper, const Call *call);
/* Notes what the block that has just been built tests before it leaves for the call. */
void note_tested_state(void);
/* Mostly makes its masks full, and its addresses valid. */
void choose_usual_inputs(const GArray *globals, uint64_t slots[][2]);

/* front-end.c */
void explore_front_end(void);
int count_ops(void);

int verify_all(void);
int bench_all(void);

/* A test may define this.  It returns whether it passed. */
bool test_scenario(void) __attribute__((weak));

#endif
