/* Two instructions on 16-bit pixels, of which a register holds two or four. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/helper-proto.h"

enum { PIXEL_BITS = 16 };

QEMU_ANNOTATE("helper-to-tcg")
target_ulong helper_pixel_distance(target_ulong a, target_ulong b)
{
    target_ulong sum = 0;

    for (int at = 0; at < TARGET_LONG_BITS; at += PIXEL_BITS) {
        sum += abs((uint16_t)(a >> at) - (uint16_t)(b >> at));
    }
    return sum;
}

/* A sum that is too large saturates, and sets the flag vxsat. */
QEMU_ANNOTATE("helper-to-tcg")
target_ulong helper_pixel_add(CPURISCVState *env, target_ulong a, target_ulong b)
{
    target_ulong result = 0;

    for (int at = 0; at < TARGET_LONG_BITS; at += PIXEL_BITS) {
        const int sum = (uint16_t)(a >> at) + (uint16_t)(b >> at);

        env->vxsat |= sum > UINT16_MAX;
        result |= (target_ulong)MIN(sum, UINT16_MAX) << at;
    }
    return result;
}
