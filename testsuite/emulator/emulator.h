/*
 * An emulator with no guest program, for the test programs that are linked with its
 * objects.  Nothing here needs helper2tcg's runtime, so it links with stock QEMU too.
 */
#ifndef TEST_EMULATOR_H
#define TEST_EMULATOR_H

#include "cpu.h"
#include "tcg/tcg.h"

/* Whole pages, on every target.  No edge value is an address of the code. */
enum {
    GUEST_DATA_START = 0x10000,
    GUEST_DATA_BYTES = 0x10000,
    GUEST_CODE_START = 0xa30000,
    GUEST_CODE_BYTES = 0x10000
};

/* QEMU's C accessors may round an unaligned address down to this before they load. */
enum { ACCESSOR_ROUNDING = 16 };

typedef struct EmulatorOptions {
    gint64 seed;
    char *cpu, *host;
} EmulatorOptions;

extern EmulatorOptions emulator_options;
extern CPUState *the_cpu;

/* start.c */
/* Parses @entries and the options above.  Exits if they are wrong. */
void parse_options(int argc, char **argv, const char *summary, const GOptionEntry *entries);
void *host_address(vaddr address);
void reserve_guest_memory(void);
/* Exits with the status that @work gives. */
G_NORETURN void run_work(int (*work)(void));

/* user.c or system.c */
/* QEMU's own start makes the CPU, and then @work takes the place of the guest. */
int run_emulator(char *program, int (*work)(void));
/* Undoes what a run may have left in the CPU's TLB and in QEMU's locks. */
void settle_cpu(void);
/* A test may define this, to make its own TCG globals in place of the target's. */
void test_globals(void) __attribute__((weak));
/* The test program's own main. */
int __wrap_main(int argc, char **argv);

/* guard.c */
typedef enum Ending { RETURNED, RAISED, FAULTED, CRASHED } Ending;
/* From here on, this signal ends the guarded work instead of the process. */
void guard_against(int signal_number);
/* @detail gets the exception, or the address of the fault. */
Ending guarded(void (*work)(const void *), const void *data, uint64_t *detail);
/* Front ends complain of, and even assert on, encodings that no assembler makes. */
void mute_output(bool is_muted);

/* encodings.c */
enum { INSN_BYTES = 16 };
/* Bits to invert in the flags of the blocks that follow. */
extern uint64_t block_flag_flips;
/*
 * Has the front end translate up to @max_insns instructions of @code, in the CPU's present mode.
 * Returns the block, whose ops are in tcg_ctx, or NULL.
 */
TranslationBlock *translate_bytes(const uint8_t *code, size_t size, int max_insns);
void mutate_encoding(uint8_t *bytes, size_t size);
void print_hex(const uint8_t *bytes, size_t size);
/* Returns the number of bytes, which is at most INSN_BYTES. */
size_t parse_hex(const char *text, uint8_t *bytes);

/* random.c */
void seed_random(const char *name);
uint64_t random_bits(void);
unsigned random_below(unsigned limit);
uint64_t random_number(void);
/* In the guest's data, and often near its end. */
uint64_t random_address(void);
void random_bytes(void *to, size_t size);

#endif
