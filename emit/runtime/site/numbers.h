/*
 * Arithmetic at translation time.  Each is defined for every input, because
 * an emitter also computes what the helper would have branched around.
 */
#ifndef H2T_NUMBERS_H
#define H2T_NUMBERS_H

#include "qemu/bswap.h"
#include "qemu/host-utils.h"

#define H2T_TEMP(V)                                                                                \
    _Generic((V), TCGv_i32: tcgv_i32_temp((TCGv_i32)(V)), TCGv_i64: tcgv_i64_temp((TCGv_i64)(V)))
#define H2T_OFFSET(V) (H2T_TEMP(V)->mem_offset)
#define H2T_IS_CONSTANT(V) (H2T_TEMP(V)->kind == TEMP_CONST)
#define H2T_VALUE(V) (H2T_TEMP(V)->val)
#define H2T_UNSIGNED_VALUE(V) (H2T_VALUE(V) & UINT32_MAX)

static inline bool h2t_is_between(int64_t x, int64_t low, int64_t high)
{
    return x > low && x < high;
}
static inline int64_t h2t_read(const uint8_t *from, int bytes)
{
    return (int64_t)ldn_he_p(from, bytes);
}
static inline int64_t h2t_abs(int64_t a)
{
    return (int64_t)uabs64(a);
}
static inline int64_t h2t_smin(int64_t a, int64_t b)
{
    return MIN(a, b);
}
static inline int64_t h2t_smax(int64_t a, int64_t b)
{
    return MAX(a, b);
}
static inline int64_t h2t_umin(uint64_t a, uint64_t b)
{
    return (int64_t)MIN(a, b);
}
static inline int64_t h2t_umax(uint64_t a, uint64_t b)
{
    return (int64_t)MAX(a, b);
}
static inline int64_t h2t_div(int64_t a, int64_t b)
{
    return b == 0 ? a : b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
}
static inline int64_t h2t_rem(int64_t a, int64_t b)
{
    return b == 0 || b == -1 ? 0 : a % b;
}
static inline int64_t h2t_divu(uint64_t a, uint64_t b)
{
    return (int64_t)(b ? a / b : a);
}
static inline int64_t h2t_remu(uint64_t a, uint64_t b)
{
    return (int64_t)(b ? a % b : 0);
}
static inline int64_t h2t_muls2(int64_t a, int64_t b)
{
    return (int64_t)((__int128)a * b >> 64);
}
static inline int64_t h2t_mulu2(uint64_t a, uint64_t b)
{
    return (int64_t)((unsigned __int128)a * b >> 64);
}
static inline int64_t h2t_clz(uint64_t a, int bits, int64_t if_zero)
{
    return a << (64 - bits) ? clz64(a << (64 - bits)) : if_zero;
}
static inline int64_t h2t_ctz(uint64_t a, int bits, int64_t if_zero)
{
    return a << (64 - bits) ? ctz64(a) : if_zero;
}

#endif
