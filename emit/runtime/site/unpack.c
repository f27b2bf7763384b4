/* Run packed emitters.  plugin/cc/pack.c has their format. */
#include "qemu/osdep.h"
#include "site/site.h"

typedef struct H2TUnpacker {
    const H2TPackedFile *file;
    int64_t *variables;
    H2TLine line;
} H2TUnpacker;

/* LEB128. */
static uint64_t h2t_next_number(const uint8_t **code)
{
    enum { DIGIT_BITS = 7, MORE = 1 << DIGIT_BITS };
    uint64_t number = 0;

    for (int shift = 0;; shift += DIGIT_BITS) {
        const uint8_t byte = *(*code)++;

        number |= (uint64_t)(byte % MORE) << shift;
        if (byte < MORE) {
            return number;
        }
    }
}

/* Returns the line's shape. */
static H2TShape h2t_run_line(H2TUnpacker *unpacker, const uint8_t **code)
{
    const uint64_t number = h2t_next_number(code);
    const H2TShape shape = unpacker->file->shapes[number];
    H2TLine *line = &unpacker->line;

    for (int i = 0; i < shape.operand_count; i++) {
        const uint64_t operand = h2t_next_number(code);

        line->operands[i] =
            operand & 1 ? (int64_t)(operand >> 1) : unpacker->variables[operand >> 1];
    }
    line->is_done = false;
    unpacker->file->run_shape(number, line);
    return shape;
}

static const uint8_t *h2t_after_block(const uint8_t *block)
{
    const uint64_t size = h2t_next_number(&block);

    return block + size;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void h2t_run_block(H2TUnpacker *unpacker, const uint8_t *code)
{
    const uint64_t size = h2t_next_number(&code);
    const H2TLine *line = &unpacker->line;

    for (const uint8_t *end = code + size; code < end && line->is_done;) {
        const uint8_t *start = code;

        switch (h2t_run_line(unpacker, &code).kind) {
        case H2T_DO:
            break;
        case H2T_DEFINE:
            unpacker->variables[h2t_next_number(&code)] = line->value;
            break;
        case H2T_IF:
            h2t_run_block(unpacker, line->value ? code : h2t_after_block(code));
            code = h2t_after_block(h2t_after_block(code));
            break;
        case H2T_WHILE:
            if (line->value) {
                h2t_run_block(unpacker, code);
                code = start;
            } else {
                code = h2t_after_block(code);
            }
            break;
        }
    }
}

H2T_SHARED void h2t_run_packed(const H2TPackedFile *file, const H2TArg *args)
{
    /* On the stack, since TCG leaves by longjmp when a block is full. */
    int64_t *numbers = g_newa(int64_t, file->most_variables + file->most_operands);
    H2TUnpacker unpacker = {file, numbers, {args, numbers + file->most_variables, .is_done = true}};

    h2t_run_block(&unpacker, file->code + h2t_site.emitter->start);
}
