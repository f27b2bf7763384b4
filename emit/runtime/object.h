/* The wrapper compiles this ahead of each generated file.  The link adds the runtime. */
#include "qemu/osdep.h"
#include "qemu/versions.h"

#ifdef H2T_UNSUPPORTED
/* The wrapper knows these words, and keeps the reason for the link to tell. */
_Static_assert(false, "helper2tcg is off, because " H2T_UNSUPPORTED);
#else

#define H2T_ADD_UNIT h2t_offer_unit

#include "site/emitters.h"

#define H2T_NOT_WRAPPED                                                                            \
    "helper2tcg: all helpers stay calls, because the link did not go through the wrapper; "        \
    "configure with --cc=helper2tcg-cc --cxx=helper2tcg-c++"

/*
 * GNU ld prints this if something refers to the symbol, which nothing does after --wrap.
 * Meson links with the C++ compiler as soon as a program has one C++ source.
 */
asm(".pushsection .gnu.warning.__real_tcg_gen_call0\n"
    ".string \"" H2T_NOT_WRAPPED "\"\n"
    ".popsection");

extern typeof(tcg_gen_call0) __real_tcg_gen_call0 H2T_SHARED;
H2T_SHARED bool h2t_has_said_not_wrapped;

static void h2t_offer_unit(H2TUnit *unit)
{
    typeof(tcg_gen_call0) *const real = __real_tcg_gen_call0;
    typeof(h2t_add_unit) *const add_unit = h2t_add_unit;
    const char *words = getenv("HELPER2TCG");

    if (add_unit) {
        add_unit(unit);
    }
    if (!real && words && strstr(words, "log") && !h2t_has_said_not_wrapped) {
        fputs(H2T_NOT_WRAPPED "\n", stderr);
        h2t_has_said_not_wrapped = true;
    }
}

#endif
