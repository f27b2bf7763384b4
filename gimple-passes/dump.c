/* A body as text, for -fplugin-arg-helper2tcg-dump.  */

#include "gimple-passes/graph/bits.h"
#include "gimple-passes/passes.h"

#include <inttypes.h>

static void
dump_operand (const struct value *v)
{
  if (!v)
    fputs (" -", stderr);
  else if (is_constant (v))
    fprintf (stderr, " %" PRId64, v->imm);
  else
    fprintf (stderr, " %%%u", v->id);
}

/* From the top bit down: 0, 1, c for a copy of another bit, ? for its own.  */
static void
dump_bits (const struct value *v)
{
  const struct bits bits = bits_of (v);

  fprintf (stderr, "  [%" PRId64 ", %" PRId64 "] ", v->range.low, v->range.high);
  for (unsigned i = 64; i-- > 0;)
    fputc (bits.at[i] <= BIT_ONE          ? '0' + (int)bits.at[i]
           : bits.at[i] == v->id * 64 + i ? '?'
                                          : 'c',
           stderr);
}

static void
dump_value (const struct value *v)
{
  static const char *const kinds[KIND_COUNT] = { "", ".i32", ".i64", ".vec" };
  unsigned count = MAX_INPUTS;

  fprintf (stderr, "  %%%u = %s%s", v->id, op_info[v->op].name, kinds[v->kind]);
  if (v->lane)
    fprintf (stderr, "%u", v->lane);
  if (v->condition)
    fprintf (stderr, " %s", op_info[v->condition].name);
  while (count && !v->in[count - 1])
    count--;
  for (unsigned i = 0; i < count; i++)
    dump_operand (v->in[i]);
  if (v->len || v->pos)
    fprintf (stderr, " pos=%u len=%u%s", v->pos, v->len, v->is_signed ? " signed" : "");
  if (v->imm)
    fprintf (stderr, " imm=%" PRId64, v->imm);
}

static void
dump_steps (const struct body *body)
{
  static const char *const kinds[] = { "op", "copy", "if", "else", "skip-unless", "for", "end" };

  EACH (step, body->steps)
    {
      fprintf (stderr, "  %-11s", kinds[step->kind]);
      if (step->value)
        dump_value (step->value);
      if (step->target && body->temps)
        fprintf (stderr, "  -> temporary %u.%u", body->temps[step->target->slot].class,
                 body->temps[step->target->slot].number);
      fputc ('\n', stderr);
    }
  for (unsigned i = 0; body->temps && i < TEMP_CLASS_COUNT; i++)
    fprintf (stderr, "  class %u: %u temporaries, peak %u live\n", i, body->temp_counts[i],
             body->peak_live[i]);
}

void
dump_body (enum pass pass, const struct helper *helper, const struct body *body)
{
  if (!(dumped_passes >> pass & 1))
    return;
  fprintf (stderr, ";; %s after %s\n", helper->name, pass_names[pass]);
  if (body->steps.count)
    {
      dump_steps (body);
      return;
    }

  const value_list all = collect (body->effects);
  EACH (v, all)
    if (!is_constant (*v))
      {
        dump_value (*v);
        if (pass == PASS_BITS && !has ((*v)->op, OP_EFFECT))
          dump_bits (*v);
        fputc ('\n', stderr);
      }
}
