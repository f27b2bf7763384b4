/*
 * The design that column code replaces: one gvec op for each step, through scratch
 * registers.  Linked into the emulator, these stand in for five of Hexagon's emitters.
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "helper2tcg.h"

enum
{
  SIZE = sizeof (MMVector)
};

#define SCRATCH(N) (offsetof (CPUHexagonState, tmp_VRegs) + (N) * SIZE)
#define STEP(OP, VECE, TO, A, B) tcg_gen_gvec_##OP (VECE, TO, A, B, SIZE, SIZE)

/* Field @n of each word, with @bits bits. */
static uint32_t
field (uint32_t to, uint32_t from, int n, int bits, bool is_signed)
{
  const int above = 32 - bits * (n + 1);

  if (above)
    {
      STEP (shli, MO_32, to, from, above);
    }
  (is_signed ? tcg_gen_gvec_sari : tcg_gen_gvec_shri) (MO_32, to, above ? to : from, 32 - bits,
                                                       SIZE, SIZE);
  return to;
}

static void
emit_V6_vdmpyhvsat (const H2TArg *args)
{
  for (int n = 0; n < 2; n++)
    {
      const uint32_t a = field (SCRATCH (1), args[2].number, n, 16, true);
      STEP (mul, MO_32, SCRATCH (n), a, field (SCRATCH (2), args[3].number, n, 16, true));
    }
  STEP (ssadd, MO_32, args[1].number, SCRATCH (0), SCRATCH (1));
}

static void
emit_V6_vmpyiewuh (const H2TArg *args)
{
  STEP (mul, MO_32, args[1].number, args[2].number,
        field (SCRATCH (0), args[3].number, 0, 16, false));
}

static void
emit_V6_vshufeh (const H2TArg *args)
{
  STEP (shli, MO_32, SCRATCH (0), args[2].number, 16);
  STEP (andi, MO_32, SCRATCH (1), args[3].number, UINT16_MAX);
  STEP (or, MO_32, args[1].number, SCRATCH (0), SCRATCH (1));
}

static void
emit_V6_vavguhrnd (const H2TArg *args)
{
  STEP (xor, MO_16, SCRATCH (0), args[2].number, args[3].number);
  STEP (shri, MO_16, SCRATCH (0), SCRATCH (0), 1);
  STEP (or, MO_16, SCRATCH (1), args[2].number, args[3].number);
  STEP (sub, MO_16, args[1].number, SCRATCH (1), SCRATCH (0));
}

static void
emit_V6_vabsdiffh (const H2TArg *args)
{
  STEP (smax, MO_16, SCRATCH (0), args[2].number, args[3].number);
  STEP (smin, MO_16, SCRATCH (1), args[2].number, args[3].number);
  STEP (sub, MO_16, args[1].number, SCRATCH (0), SCRATCH (1));
}

#define EACH_BASELINE(X)                                                                           \
  X (V6_vdmpyhvsat) X (V6_vmpyiewuh) X (V6_vshufeh) X (V6_vavguhrnd) X (V6_vabsdiffh)
#define DECLARE(NAME) extern void baseline_##NAME (void) asm ("helper_" #NAME);
#define ROW(NAME) { "gvec_" #NAME, "vppp", baseline_##NAME, emit_##NAME },

EACH_BASELINE (DECLARE)

/* Of two emitters for one helper, the dispatcher takes the one that was registered first. */
static void __attribute__ ((constructor (101)))
register_baseline (void)
{
  static const H2TEmitter emitters[] = { EACH_BASELINE (ROW) };
  static const H2TNote notes[] = { { H2T_LAST_NOTE } };
  static H2TUnit unit = { emitters, ARRAY_SIZE (emitters), 0, 0, notes };

  h2t_add_unit (&unit);
}
