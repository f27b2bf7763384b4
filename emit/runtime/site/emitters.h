/*
 * What generated emitters call.  Each call works on the call site that the
 * dispatcher is expanding; one that cannot be done safely declines the site,
 * and the dispatcher then removes what was emitted.
 */
#ifndef H2T_EMITTERS_H
#define H2T_EMITTERS_H

#include "exec/helper-head.h.inc"
#include "tcg/helper-info.h"
#include "tcg/tcg-op-common.h"
#include "tcg/tcg-op-gvec-common.h"

#include "qemu/versions.h"
#include "site/numbers.h"
#include "site/outcomes.h"

typedef struct H2TArg {
    union {
        TCGv_i32 i32;
        TCGv_i64 i64;
        TCGv_i128 i128;
        TCGv_ptr ptr;
    };
    int64_t number;
} H2TArg;

enum { H2T_OPERAND_BYTES = 64 };

/* Some bits that steer a helper.  An emitter that observes takes them from a snapshot. */
typedef struct H2TObservation {
    enum { H2T_STATE, H2T_VARIABLE, H2T_ARGUMENT, H2T_OPERAND } place;
    int offset; /* from env or the variable; or the argument's number; or in an operand */
    int bytes;
    uint64_t mask;
    union {
        const uint8_t *variable;
        intptr_t pointer; /* the number of the argument that points to the operand */
    };
} H2TObservation;

/* clang-format off */
#define H2T_IN_STATE(OFFSET, BYTES, MASK) {H2T_STATE, OFFSET, BYTES, MASK}
#define H2T_IN_VARIABLE(VARIABLE, OFFSET, BYTES, MASK) {H2T_VARIABLE, OFFSET, BYTES, MASK, {VARIABLE}}
#define H2T_IN_ARGUMENT(NUMBER, MASK) {H2T_ARGUMENT, NUMBER, 8, MASK}
/* The last rows, one for each word of the first H2T_OPERAND_BYTES. */
#define H2T_IN_WORD(POINTER, WORD) {H2T_OPERAND, 8 * (WORD), 8, UINT64_MAX, {.pointer = (POINTER)}}
#define H2T_IN_WORDS(POINTER, N) \
    H2T_IN_WORD(POINTER, N), H2T_IN_WORD(POINTER, (N) + 1), H2T_IN_WORD(POINTER, (N) + 2), H2T_IN_WORD(POINTER, (N) + 3)
#define H2T_IN_OPERAND(POINTER) H2T_IN_WORDS(POINTER, 0), H2T_IN_WORDS(POINTER, 4)
/* clang-format on */

/*
 * What an emitter takes to translate.  A hot path follows pointers, or observes.  A vector path
 * observes, for a loop or for guest memory.
 */
typedef enum H2TSize {
    H2T_SMALL,
    H2T_LARGE,
    H2T_HAS_VECTORS,
    H2T_HOT_PATH,
    H2T_VECTOR_PATH
} H2TSize;

typedef struct H2TEmitter {
    const char *name;
    /*
     * A letter for the result and each parameter: v void; w, d, q a temporary
     * of 32, 64 or 128 bits; s, u, l a signed, unsigned or 64-bit constant;
     * e env; p env plus a constant.
     */
    const char *signature;
    void (*helper)(void);
    void (*emit)(const H2TArg *args);
    H2TSize size;
    int call_ops; /* a guess at what the compiled helper runs */
    const H2TObservation *observations;
    int observation_count;
    unsigned start; /* of a packed emitter, in the code of its file */
} H2TEmitter;

/* What a test must know of the CPU state, at OFFSET from env. */
typedef struct H2TNote {
    enum {
        H2T_LAST_NOTE,
        H2T_BOOLEAN,
        H2T_PADDING, /* of SIZE bytes */
        H2T_POINTEE, /* a structure of the type that parameter SLOT of emitter ROW points to */
    } kind;
    int offset, size;
    uint16_t row, slot;
} H2TNote;

typedef struct H2TUnit {
    const H2TEmitter *emitters;
    size_t count;
    intptr_t cpu_from,
        cpu_to; /* the CPU object, as offsets from env; 0 if the file does not define it */
    const H2TNote *notes;
    struct H2TUnit *next;
} H2TUnit;

extern H2TUnit *h2t_units;

H2T_SHARED void h2t_add_unit(H2TUnit *unit);

/* A target may translate a source that it does not link. */
#ifdef H2T_IS_CALLED_BY_TARGET
#define H2T_LINKAGE __attribute__((weak))
#else
#define H2T_LINKAGE
#endif

#define H2T_HELPER(NAME, SYMBOL) extern void h2t_helper_##NAME(void) asm(SYMBOL) H2T_LINKAGE;

#ifdef H2T_IS_PACKED
static void h2t_emit_packed(const H2TArg *args);
#define H2T_THUNK(NAME, SYMBOL, ARGUMENTS) H2T_HELPER(NAME, SYMBOL)
#define H2T_BODY(NAME) .start = h2t_start_##NAME, .emit = h2t_emit_packed
#else
#define H2T_THUNK(NAME, SYMBOL, ARGUMENTS)                                                         \
    H2T_HELPER(NAME, SYMBOL)                                                                       \
    static void h2t_emit_##NAME(const H2TArg *args)                                                \
    {                                                                                              \
        emit_##NAME ARGUMENTS;                                                                     \
    }
#define H2T_BODY(NAME) .emit = h2t_emit_##NAME
#endif

#ifndef H2T_ADD_UNIT
#define H2T_ADD_UNIT h2t_add_unit
#endif

/* clang-format off */
#define H2T_EMITTER(NAME, SIGNATURE, ...) {#NAME, SIGNATURE, h2t_helper_##NAME, H2T_BODY(NAME), __VA_ARGS__}
#define H2T_OBSERVING_EMITTER(NAME, SIGNATURE, ...) \
    {#NAME, SIGNATURE, h2t_helper_##NAME##_as_observed, H2T_BODY(NAME##_as_observed), __VA_ARGS__, \
     h2t_observations_##NAME, ARRAY_SIZE(h2t_observations_##NAME)}
/* clang-format on */

#define H2T_REGISTER_BY(CONSTRUCTOR, EMITTERS, CPU_FROM, CPU_TO, NOTES)                            \
    static void __attribute__((CONSTRUCTOR)) h2t_register_unit(void)                               \
    {                                                                                              \
        static H2TUnit unit = {EMITTERS, ARRAY_SIZE(EMITTERS), CPU_FROM, CPU_TO, NOTES};           \
        H2T_ADD_UNIT(&unit);                                                                       \
    }
#define H2T_REGISTER(...) H2T_REGISTER_BY(constructor, __VA_ARGS__)
/* Of two emitters for one helper, the first to be registered is used. */
#define H2T_REGISTER_OVER_OTHERS(...) H2T_REGISTER_BY(constructor(101), __VA_ARGS__)

/* Packed emitters; see plugin/cc/pack.c. */

typedef struct H2TShape {
    enum __attribute__((packed)) { H2T_DO, H2T_DEFINE, H2T_IF, H2T_WHILE } kind;
    uint16_t operand_count;
} H2TShape;

/* One line on its way through a shape. */
typedef struct H2TLine {
    const H2TArg *args;
    int64_t *operands;
    int64_t value;
    bool is_done; /* false after a shape that has returned from the emitter */
} H2TLine;

typedef struct H2TPackedFile {
    const uint8_t *code;
    const H2TShape *shapes;
    void (*run_shape)(uint64_t shape, H2TLine *line);
    int most_operands, most_variables;
} H2TPackedFile;

/* Runs the site's emitter. */
H2T_SHARED void h2t_run_packed(const H2TPackedFile *file, const H2TArg *args);

/* Emitters that a front end calls itself. */

/* Unless the dispatcher is the caller, goes through it, so that the helper's call can stand in. */
#define H2T_ENTER(EMITTER, TYPES, CONTEXT, ...)                                                    \
    do {                                                                                           \
        static TCGHelperInfo h2t_info = {.typemask = (TYPES)};                                     \
        if (!h2t_is_dispatched()) {                                                                \
            h2t_dispatch_directly(EMITTER, &h2t_info, CONTEXT, (TCGTemp *[]){__VA_ARGS__});        \
            return;                                                                                \
        }                                                                                          \
    } while (0)

H2T_SHARED bool h2t_is_dispatched(void);
H2T_SHARED void h2t_dispatch_directly(const H2TEmitter *emitter, TCGHelperInfo *info, void *context,
                                      TCGTemp *const *temps);
H2T_SHARED void *h2t_context(void);
/*
 * For one with no call to stand in: declining stops the emulator.  It is opened again
 * after each barrier.
 */
H2T_SHARED void h2t_open_site(const char *name);
H2T_SHARED void h2t_forget_stores(void);
H2T_SHARED intptr_t h2t_env_offset(TCGv_ptr pointer);
H2T_SHARED TCGv_ptr h2t_pointer(intptr_t offset);

#ifndef H2T_GEN_CALL
#define H2T_GEN_CALL
/* What gen_helper_* does in a generated header.  @temps has the result and @count arguments. */
H2T_SHARED void h2t_gen_call(TCGHelperInfo *info, int count, TCGTemp *const *temps);
#endif

/* Guards, temporaries and labels.  The dispatcher frees the temporaries. */

H2T_SHARED void h2t_decline(H2TOutcome why);

#define H2T_REQUIRE(WHY, CONDITION)                                                                \
    do {                                                                                           \
        if (!(CONDITION)) {                                                                        \
            h2t_decline(WHY);                                                                      \
            return;                                                                                \
        }                                                                                          \
    } while (0)

H2T_SHARED TCGv_i32 h2t_temp_i32(void);
H2T_SHARED TCGv_i64 h2t_temp_i64(void);
H2T_SHARED TCGv_vec h2t_temp_vec(void);
H2T_SHARED TCGLabel *h2t_new_label(void);
/* Where the helper itself is called.  @percent guesses how often this exit is taken, exceptions
 * aside. */
H2T_SHARED TCGLabel *h2t_cold_label(int percent);

/* The value of an observation's field in the site's snapshot. */
H2T_SHARED int64_t h2t_observed(int number);
/* The same for some bytes of its operand, which the guard will then compare. */
H2T_SHARED int64_t h2t_peeked(int64_t offset, int bytes);
/* Whether fields that are only data are worth observing too. */
H2T_SHARED bool h2t_is_steady(void);
/* Leaves for the call if an observation in this set of their numbers no longer holds. */
H2T_SHARED void h2t_gen_guard(uint64_t first_needed, uint64_t more_needed);

/* Ops that TCG has only in some cases. */

H2T_SHARED void h2t_gen_half_i128(TCGv_i64 half, TCGv_i128 whole, bool high);
/* @r is @into, with the bits under @mask taken from @from << @shift. */
H2T_SHARED void h2t_gen_deposit_i32(TCGv_i32 r, TCGv_i32 into, TCGv_i32 from, int shift,
                                    uint32_t mask);
H2T_SHARED void h2t_gen_deposit_i64(TCGv_i64 r, TCGv_i64 into, TCGv_i64 from, int shift,
                                    uint64_t mask);

/* The CPU state at an offset from env: a global, part of one, or memory. */

H2T_SHARED void h2t_gen_ld_i32(TCGv_i32 to, intptr_t offset, MemOp size);
H2T_SHARED void h2t_gen_ld_i64(TCGv_i64 to, intptr_t offset, MemOp size);
H2T_SHARED void h2t_gen_st_i32(TCGv_i32 from, intptr_t offset, MemOp size);
H2T_SHARED void h2t_gen_st_i64(TCGv_i64 from, intptr_t offset, MemOp size);
/* A store that comes before the side exits. */
H2T_SHARED void h2t_gen_st_first(int64_t number, intptr_t offset, MemOp size);
/* At @offset + @index, which is at most @span. */
H2T_SHARED void h2t_gen_ld_indexed_i32(TCGv_i32 to, intptr_t offset, TCGv_i64 index, intptr_t span,
                                       MemOp size);
H2T_SHARED void h2t_gen_ld_indexed_i64(TCGv_i64 to, intptr_t offset, TCGv_i64 index, intptr_t span,
                                       MemOp size);
H2T_SHARED void h2t_gen_st_indexed_i32(TCGv_i32 from, intptr_t offset, TCGv_i64 index,
                                       intptr_t span, MemOp size);
H2T_SHARED void h2t_gen_st_indexed_i64(TCGv_i64 from, intptr_t offset, TCGv_i64 index,
                                       intptr_t span, MemOp size);
/* The constant that the front end has just stored there. */
H2T_SHARED int64_t h2t_stored(intptr_t offset, int bytes);
/* Zeroes from @base + @from up to @base + @to, if that is further. */
H2T_SHARED void h2t_gen_clear(intptr_t base, intptr_t from, intptr_t to);

/* The rest of the host's memory. */

H2T_SHARED void h2t_gen_ld_table_i32(TCGv_i32 to, const uint8_t *table, TCGv_i64 index, MemOp size);
H2T_SHARED void h2t_gen_ld_table_i64(TCGv_i64 to, const uint8_t *table, TCGv_i64 index, MemOp size);
H2T_SHARED void h2t_gen_ld_variable_i32(TCGv_i32 to, const uint8_t *variable, TCGv_i64 index,
                                        MemOp size);
H2T_SHARED void h2t_gen_ld_variable_i64(TCGv_i64 to, const uint8_t *variable, TCGv_i64 index,
                                        MemOp size);
H2T_SHARED void h2t_gen_ld_host_i32(TCGv_i32 to, TCGv_i64 address, intptr_t offset, MemOp size);
H2T_SHARED void h2t_gen_ld_host_i64(TCGv_i64 to, TCGv_i64 address, intptr_t offset, MemOp size);

/* Guest memory. */

#define H2T_DATA_MMU INT64_MIN

H2T_SHARED bool h2t_is_user_mode(void);
H2T_SHARED MemOpIdx h2t_access(MemOp op, int64_t mmu_index);
H2T_SHARED MemOpIdx h2t_memopidx(MemOpIdx given, MemOp size);
H2T_SHARED void h2t_gen_qemu_ld_i32(TCGv_i32 to, TCGTemp *address, MemOpIdx how);
H2T_SHARED void h2t_gen_qemu_ld_i64(TCGv_i64 to, TCGTemp *address, MemOpIdx how);
H2T_SHARED void h2t_gen_qemu_st_i32(TCGv_i32 from, TCGTemp *address, MemOpIdx how);
H2T_SHARED void h2t_gen_qemu_st_i64(TCGv_i64 from, TCGTemp *address, MemOpIdx how);

/* The offset from env that stands for the guest address of a probe. */
#define H2T_WINDOW(NUMBER) (((NUMBER) + INT64_C(1)) << 40)

enum { H2T_READS = 1, H2T_WRITES = 2, H2T_IN_ORDER = 4 };

/*
 * Leaves for the call unless @bytes at @address, and all else that the site accesses in that
 * window, are plain memory within one page.  With no @mmu_index, it is that of data accesses.
 */
H2T_SHARED void h2t_gen_probe(int window, TCGv_i64 address, int64_t bytes, TCGv_i64 mmu_index,
                              int uses);
/* Whether the first @count bits at @offset are all set. */
H2T_SHARED void h2t_gen_all_set(TCGv_i64 to, intptr_t offset, int64_t count);

/* Host vectors. */

enum { H2T_MAX_VECTOR_BYTES = 32 };

/*
 * Picks the widest host vector that divides @bytes and returns its size, or 0.
 * The C helper runs about @lane_ops ops for each 8 of those bytes.
 */
H2T_SHARED int h2t_choose_vectors(int64_t bytes, int lane_ops);
/*
 * For loops of any length.  The C helper runs about @ops for each turn of one that stays scalar, or
 * for each 8 bytes of one on vectors.
 */
H2T_SHARED void h2t_expect_turns(int64_t turns, int ops);
H2T_SHARED void h2t_expect_lanes(int64_t bytes, int ops);
/* Picks a host vector for the loops that are expected and returns its size, or 0. */
H2T_SHARED int h2t_fit_vectors(void);
H2T_SHARED int h2t_vector_bytes(void);
/* Whether h2t_choose_vectors would find one. */
H2T_SHARED bool h2t_has_vectors(int64_t bytes);
H2T_SHARED TCGv_vec h2t_constant_vec(unsigned vece, int64_t number);
H2T_SHARED void h2t_gen_ld_vec(TCGv_vec to, intptr_t offset);
H2T_SHARED void h2t_gen_st_vec(TCGv_vec from, intptr_t offset);
/* These two store no lanes beyond the @bytes_left of their loop. */
H2T_SHARED void h2t_gen_st_lanes(TCGv_vec from, intptr_t offset, int64_t bytes_left);
/* Each lane is 0 or all ones, and gives one bit at @offset, from number @first on. */
H2T_SHARED void h2t_gen_st_bits(unsigned vece, TCGv_vec lanes, intptr_t offset, int64_t first,
                                int64_t bytes_left);

typedef enum H2TCombiner {
    H2T_BY_ADD,
    H2T_BY_AND,
    H2T_BY_OR,
    H2T_BY_XOR,
    H2T_BY_SMIN,
    H2T_BY_SMAX,
    H2T_BY_UMIN,
    H2T_BY_UMAX
} H2TCombiner;

H2T_SHARED void h2t_gen_accumulate(H2TCombiner combiner, unsigned vece, TCGv_vec lanes);
/* The low bits of @to get all the lanes that were accumulated, combined. */
H2T_SHARED void h2t_gen_total(H2TCombiner combiner, TCGv_i64 to);
/*
 * The low bytes of each lane get the element of size @size at that lane's offset, or
 * zeros for H2T_ZERO.
 */
#define H2T_ZERO (INT64_MIN / 2)
H2T_SHARED void h2t_gen_gather(unsigned vece, TCGv_vec to, MemOp size, const int64_t *offsets);
H2T_SHARED void h2t_gen_lanes(unsigned vece, TCGv_vec to, const int64_t *numbers);

/*
 * Each byte of @r is the byte that the low four bits of @index pick from its own 64-bit
 * column of @low and @high.
 */
H2T_SHARED void h2t_gen_permute_vec(unsigned vece, TCGv_vec r, TCGv_vec low, TCGv_vec high,
                                    TCGv_vec index);

typedef enum H2TUpdate { H2T_SET, H2T_OR } H2TUpdate;

/* Updates the state at @offset with @number if any bit of @lanes is set. */
H2T_SHARED void h2t_gen_st_if_any(TCGv_vec lanes, intptr_t offset, MemOp size, int64_t number,
                                  H2TUpdate update);

/* Evaluates EXPRESSION with `lane` at each lane's byte offset from FIRST. */
#define H2T_BY_LANE(VECE, FIRST, EXPRESSION, USE)                                                  \
    do {                                                                                           \
        int64_t h2t_each[H2T_MAX_VECTOR_BYTES];                                                    \
        for (int h2t_n = h2t_vector_bytes() >> (VECE); h2t_n-- > 0;) {                             \
            const int64_t lane G_GNUC_UNUSED = (FIRST) + (h2t_n << (VECE));                        \
            h2t_each[h2t_n] = (EXPRESSION);                                                        \
        }                                                                                          \
        USE;                                                                                       \
    } while (0)
#define H2T_GATHER(VECE, TO, SIZE, FIRST, OFFSET)                                                  \
    H2T_BY_LANE(VECE, FIRST, OFFSET, h2t_gen_gather(VECE, TO, SIZE, h2t_each))
#define H2T_LANES(VECE, TO, FIRST, NUMBER)                                                         \
    H2T_BY_LANE(VECE, FIRST, NUMBER, h2t_gen_lanes(VECE, TO, h2t_each))

/* As tcg_gen_*_vec, but built from other ops where the host lacks them. */
H2T_SHARED void h2t_gen_mul_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b);
H2T_SHARED void h2t_gen_ssadd_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b);
H2T_SHARED void h2t_gen_sssub_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec b);
H2T_SHARED void h2t_gen_sari_vec(unsigned vece, TCGv_vec r, TCGv_vec a, int64_t count);
H2T_SHARED void h2t_gen_shlv_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec counts);
H2T_SHARED void h2t_gen_shrv_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec counts);
H2T_SHARED void h2t_gen_sarv_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_vec counts);
H2T_SHARED void h2t_gen_shls_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_i32 count);
H2T_SHARED void h2t_gen_shrs_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_i32 count);
H2T_SHARED void h2t_gen_sars_vec(unsigned vece, TCGv_vec r, TCGv_vec a, TCGv_i32 count);

#endif
