/* Print what an emitter observes, as a table from which the runtime takes snapshots and makes
   guards.  */

#include "emit/printer.h"

#include <inttypes.h>

const char *
observed_text (const struct printer *p, const struct value *observed)
{
  const struct observation *row = p->helper->observations.rows.items;

  while (row->source != observed->subject)
    row++;

  const unsigned number = row - p->helper->observations.rows.items;
  if (observed->subject->op == OP_PARAMETER && observed->len == 32)
    return arena_printf ("(int64_t)(%sint32_t)h2t_observed(%u)",
                         observed->subject->is_signed ? "" : "u", number);
  return observed->subject->op == OP_EXTRACT
             ? arena_printf ("(h2t_observed(%u) >> %u & 1)", number, observed->subject->pos)
             : arena_printf ("h2t_observed(%u)", number);
}

static void
print_observation (struct printer *p, const struct observation *row)
{
  const struct value *source = row->source, *base = source->in[ACCESS_BASE];

  if (source->op == OP_EXTRACT || source->op == OP_PARAMETER)
    line (p, "H2T_IN_ARGUMENT(%u, 0x%" PRIx64 "),", (base ? base : source)->parameter.number,
          row->mask << source->pos);
  else if (source->op == OP_VARIABLE)
    line (p, "H2T_IN_VARIABLE(%s, %" PRId64 ", %u, 0x%" PRIx64 "),", table_name (p, source->symbol),
          base->number, source->len / 8U, row->mask);
  else
    line (p, "H2T_IN_STATE(%" PRId64 ", %u, 0x%" PRIx64 "),%s",
          base->number + source->access.offset, source->len / 8U, row->mask,
          field_comment (p, source));
}

void
print_observations (struct printer *p)
{
  line (p, "static const H2TObservation h2t_observations_%s[] = {", p->helper->name);
  p->indent++;
  EACH (row, p->helper->observations.rows)
    print_observation (p, row);
  if (p->helper->observations.operand)
    line (p, "H2T_IN_OPERAND(%u),", p->helper->observations.operand->parameter.number);
  p->indent--;
  line (p, "};");
  line (p, "%s", "");
}
