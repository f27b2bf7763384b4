/* A wrong emitter, which takes the place of the right one in qemu-hexagon. */
#include "qemu/osdep.h"
#include "helper2tcg.h"

extern void real_helper (void) asm ("helper_A2_xor");

static void
emit_wrongly (const H2TArg *args)
{
  tcg_gen_or_i32 (args[0].i32, args[1].i32, args[2].i32);
}

static void __attribute__ ((constructor (101)))
plant (void)
{
  static const H2TEmitter emitters[] = { { "A2_xor", "www", real_helper, emit_wrongly } };
  static const H2TNote notes[] = { { H2T_LAST_NOTE } };
  static H2TUnit unit = { emitters, ARRAY_SIZE (emitters), 0, 0, notes };

  h2t_add_unit (&unit);
}
