/* Give the target's front end instructions that no assembler made. */
#include "qemu/osdep.h"
#include "emulator.h"
#include "qemu-interfaces.h"

uint64_t block_flag_flips;
static TranslationBlock block;

/* Clears the block's size if it overflows. */
static void run_front_end(const void *unused)
{
    int max_insns = (int)(block.cflags & CF_COUNT_MASK);

    block.pc = read_block_state(the_cpu, &block);
    block.flags ^= (uint32_t)block_flag_flips;
    block.cs_base ^= block_flag_flips >> 32;
    tb_set_page_addr0(&block, block.pc);
    tb_set_page_addr1(&block, -1);
    tcg_func_start(tcg_ctx);
    if (sigsetjmp(tcg_ctx->jmp_trans, 0) == 0) {
        the_cpu->cc->tcg_ops->translate_code(
            the_cpu, &block, &max_insns, block.pc,
            host_address(GUEST_CODE_START + block.pc % INSN_BYTES));
    } else {
        block.size = 0;
    }
}

TranslationBlock *translate_bytes(const uint8_t *code, size_t size, int max_insns)
{
    uint64_t detail;

    /* With these flags, no op refers to the block, which is not in the code buffer. */
    block = (TranslationBlock){.cflags = max_insns | CF_NO_GOTO_TB | CF_NOIRQ};
    memcpy(host_address(GUEST_CODE_START), code, size);
    tcg_ctx->gen_tb = &block;
    tcg_ctx->cpu = the_cpu;
    /* A front end that asserted may have left this set. */
    tcg_ctx->emit_before_op = NULL;
    mmap_lock();

    const Ending ending = guarded(run_front_end, NULL, &detail);
    mmap_unlock();
    return ending == RETURNED && block.size ? &block : NULL;
}

void mutate_encoding(uint8_t *bytes, size_t size)
{
    enum { USUAL_BITS = 32, LONG_BITS = 56, MAX_FLIPS = 5, MAX_RUN = 16 };
    const unsigned limit = MIN(8 * size, random_below(4) ? USUAL_BITS : LONG_BITS);
    const unsigned choice = random_below(16);

    if (choice == 0) {
        /* A new prefix byte. */
        memmove(bytes + 1, bytes, size - 1);
        bytes[0] = random_bits();
    } else if (choice < 4) {
        /* Flips seldom make an immediate 0 or -1. */
        const unsigned first = random_below(limit), run = 1 + random_below(MAX_RUN),
                       value = random_below(4) == 0;

        for (unsigned bit = first; bit < MIN(first + run, limit); bit++) {
            bytes[bit / 8] = deposit32(bytes[bit / 8], (int)bit % 8, 1, value);
        }
    } else {
        for (unsigned flips = 1 + random_below(MAX_FLIPS); flips > 0; flips--) {
            const unsigned bit = random_below(limit);

            bytes[bit / 8] ^= 1 << bit % 8;
        }
    }
}

void print_hex(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        printf("%02x", bytes[i]);
    }
}

size_t parse_hex(const char *text, uint8_t *bytes)
{
    size_t size = 0;

    for (; size < INSN_BYTES && g_ascii_isxdigit(text[0]) && g_ascii_isxdigit(text[1]); text += 2) {
        bytes[size++] = g_ascii_xdigit_value(text[0]) << 4 | g_ascii_xdigit_value(text[1]);
    }
    return size;
}
