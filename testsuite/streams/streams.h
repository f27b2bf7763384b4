/*
 * The part of the stream tester that is linked with an emulator's objects.  It finds out which
 * instructions the guest has, and runs sequences of them.  scripts/streams is the rest.
 */
#ifndef STREAMS_H
#define STREAMS_H

#include "../emulator/emulator.h"

#include "qemu/bitmap.h"

/* The CPU state is looked at in cells. */
enum { CELL_BYTES = 4, CELL_COUNT = sizeof(CPUArchState) / CELL_BYTES };

typedef struct Insn {
    uint8_t bytes[INSN_BYTES];
    size_t size;
} Insn;

/* The cells that start out random. */
extern DECLARE_BITMAP(register_cells, CELL_COUNT);
/* The cells whose value the front end discards when it is dead, so that it may be anything. */
extern DECLARE_BITMAP(scratch_cells, CELL_COUNT);

/* A state of the CPU in which instructions translate in a way of their own. */
typedef struct Mode {
    bool has_odd_pc; /* which selects another instruction set on some targets */
    Insn setup;      /* is run first, if its size is not 0 */
    unsigned seed;   /* for the registers that it reads */
} Mode;

/* execute.c */
void prepare_to_execute(void);
/* Leaves the PC at the start of the code.  False if the setup does not run to its end. */
bool enter_mode(const Mode *mode);
/* Runs each stream on standard input, and prints what it did or a checksum of that. */
int run_streams(bool in_detail);

/* summary.c */

/* Rarer kinds come first: an instruction is of the first that fits it. */
#define FOR_EACH_KIND(DO)                                                                          \
    DO(CALL, "call")                                                                               \
    DO(MEMORY, "memory")                                                                           \
    DO(SPLAT, "splat")                                                                             \
    DO(VECTOR, "vector")                                                                           \
    DO(BRANCH, "branch")                                                                           \
    DO(CONDITION, "condition")                                                                     \
    DO(CONSTANT, "constant")                                                                       \
    DO(SHIFT, "shift")                                                                             \
    DO(EXTENSION, "extension")                                                                     \
    DO(OTHER, "other")
#define KIND_NAME(NAME, TEXT) KIND_##NAME,
typedef enum Kind { FOR_EACH_KIND(KIND_NAME) KIND_COUNT } Kind;

enum { MAX_PLACES = 64, MAX_CALLS = 4, MAX_NUMBERS = 8 };

/* Bytes of the CPU state that an instruction uses. */
typedef struct Place {
    unsigned cell, cell_count;
    bool is_read, is_written;
} Place;

/* What an instruction's ops show of it. */
typedef struct Summary {
    bool ends_block;
    Kind kind;
    uint64_t shape; /* the same for instructions that differ only in their operands */
    int op_count;
    Place places[MAX_PLACES];
    const TCGHelperInfo *calls[MAX_CALLS];
    unsigned numbers[MAX_NUMBERS]; /* small constant arguments, which may name registers */
    int place_count, call_count, number_count;
} Summary;

/* False if the front end gives up on these bytes. */
bool summarise(const Insn *insn, Summary *summary);
/* Sets the size.  Returns whether a block goes on past any number of such instructions. */
bool measure(Insn *insn);

/* operands.c */

enum { MAX_VARIANTS = 40 };

/* An instruction, with several choices of its operands. */
typedef struct Form {
    Insn insn;
    Summary summary;
    Insn variants[MAX_VARIANTS];
    int variant_count;
} Form;

/* Gives each of @forms its variants, all on the same few registers. */
void choose_operands(GPtrArray *forms);

/* forms.c: tries that many encodings, and prints the catalogue of what it found. */
int print_catalogue(int encodings);

#endif
