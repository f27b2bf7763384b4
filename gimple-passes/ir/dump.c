/* A body as text.  doc/architecture.md explains how to read it.  */

#include "gimple-passes/ir/dump.h"
#include "gimple-passes/ir/bits.h"

#include <inttypes.h>

struct dump
{
  const struct body *body;
  enum stage stage;
  bool shows_bits;
  unsigned *names, name_count; /* by slot; 0 until the value has been shown */
  int indent;
};

static void
dump_operand (const struct dump *d, const struct value *v)
{
  if (!v)
    fputs (" -", stderr);
  else if (is_constant (v))
    fprintf (stderr, " %" PRId64, v->number);
  else
    fprintf (stderr, " %%%u", d->names[v->slot]);
}

/* From the top bit down: 0, 1, c for a copy of another bit, ? for its own.  Repeats of the top one
   are left out.  */
static void
dump_bits (const struct value *v)
{
  const struct bits bits = bits_of (v);
  unsigned count = 64;

  while (count > 1 && bits.at[count - 2] == bits.at[63])
    count--;
  fprintf (stderr, "  [%" PRId64 ", %" PRId64 "] ", v->range.low, v->range.high);
  for (unsigned i = count; i-- > 0;)
    fputc (bits.at[i] <= BIT_ONE          ? '0' + (int)bits.at[i]
           : bits.at[i] == v->id * 64 + i ? '?'
                                          : 'c',
           stderr);
}

static void
dump_payload (const struct value *v)
{
  switch (op_info[v->op].payload)
    {
    case PAYLOAD_PARAMETER:
      fprintf (stderr, " number=%u", v->parameter.number);
      break;
    case PAYLOAD_LOOP:
      fputs (is_kept_index (v) ? " kept" : "", stderr);
      break;
    case PAYLOAD_WINDOW:
      fprintf (stderr, " number=%u%s%s", v->window.number, v->window.is_read ? " read" : "",
               v->window.is_written ? " written" : "");
      break;
    case PAYLOAD_COMBINER:
      fprintf (stderr, " %s", op_info[v->combiner].name);
      break;
    case PAYLOAD_SYMBOL:
      fprintf (stderr, " %s", v->symbol->name);
      break;
    case PAYLOAD_PATTERN:
      for (unsigned i = 0; i < v->pattern->count; i++)
        fprintf (stderr, "%s%" PRId64, i ? "," : " of=", v->pattern->entries[i]);
      break;
    case PAYLOAD_ACCESS:
      fprintf (stderr, " offset=%" PRId64, v->access.offset);
      break;
    case PAYLOAD_GUEST:
      fputs (v->guest.order == GUEST_BIG ? " big-endian" : "", stderr);
      break;
    case PAYLOAD_CHOICE:
      fputs (v->is_branch ? " branch" : "", stderr);
      break;
    case PAYLOAD_CONDITION:
      fprintf (stderr, " %s", op_info[v->condition].name);
      break;
    case PAYLOAD_CALL:
      fprintf (stderr, " %s", v->call.name);
      break;
    default:
      break;
    }
}

static void
start_line (struct dump *d, const struct value *target)
{
  fprintf (stderr, "%*s", 2 * d->indent, "");
  if (!target)
    return;
  if (!d->names[target->slot])
    d->names[target->slot] = ++d->name_count;
  fprintf (stderr, "%%%u = ", d->names[target->slot]);
}

static void
end_line (const struct dump *d, const struct value *target)
{
  if (target && d->shows_bits)
    dump_bits (target);
  if (target && d->stage == STAGE_ALLOCATED && temp_of (d->body, target)->number)
    fprintf (stderr, "  in %s", temp_name (d->body, *temp_of (d->body, target)));
  fputc ('\n', stderr);
}

static void dump_floating (struct dump *d, const struct value *v);

static void
dump_value (struct dump *d, const struct value *v, const struct value *target)
{
  static const char *const kinds[KIND_COUNT] = { "", ".i32", ".i64", ".vec" };
  unsigned count = MAX_INPUTS;

  while (count && !v->in[count - 1])
    count--;
  for (unsigned i = 0; i < count; i++)
    dump_floating (d, v->in[i]);
  start_line (d, target);
  fprintf (stderr, "%s%s%.0u", op_info[v->op].name, kinds[v->kind], v->lane);
  for (unsigned i = 0; i < count; i++)
    dump_operand (d, v->in[i]);
  dump_payload (v);
  if (v->pos || has (v->op, OP_FIELD))
    fprintf (stderr, " pos=%u", v->pos);
  if (v->len)
    fprintf (stderr, " len=%u%s", v->len, v->is_signed ? " signed" : "");
  end_line (d, target);
}

/* A value that has no step is shown before its first use.  */
static void
dump_floating (struct dump *d, const struct value *v)
{
  if (v && !is_constant (v) && !d->names[v->slot])
    dump_value (d, v, v);
}

static void
dump_heading (struct dump *d, const char *words, const struct value *v, const char *after)
{
  dump_floating (d, v);
  start_line (d, NULL);
  fputs (words, stderr);
  dump_operand (d, v);
  fprintf (stderr, "%s\n", after);
}

static void
dump_start (struct dump *d, const struct region *region)
{
  const struct value *v = region->value;

  switch (region->kind)
    {
    case REGION_STEP:
      dump_value (d, v, region->target ? region->target : has (v->op, OP_READS) ? v : NULL);
      break;
    case REGION_COPY:
      dump_floating (d, v);
      start_line (d, region->target);
      fputs ("copy", stderr);
      dump_operand (d, v);
      end_line (d, region->target);
      break;
    case REGION_EXIT:
      dump_heading (d, region->exit.kind == EXIT_SIDE ? "exit if" : "decline if",
                    condition_of (region), "");
      break;
    case REGION_BRANCH:
      dump_heading (d, "if", condition_of (region),
                    is_run_time_branch (region) ? " at run time" : "");
      d->indent++;
      break;
    case REGION_LOOP:
      dump_heading (d, "for each", v, "");
      d->indent++;
      break;
    }
}

void
dump_body (const char *helper, const char *pass, const struct body *body, enum stage stage,
           bool shows_bits)
{
  const value_list all = stage >= STAGE_SCHEDULED ? body->values : values_in (body->regions);
  const event_list events = flatten (body->regions);
  struct dump d = { body, stage, shows_bits, NEW_ARRAY (unsigned, all.count), 0, 1 };

  fprintf (stderr, ";; %s after %s\n", helper, pass);
  EACH (event, events)
    if (event->moment == AT_START)
      dump_start (&d, event->region);
    else if (event->moment == AT_END)
      d.indent--;
    else
      fprintf (stderr, "%*selse\n", 2 * (d.indent - 1), "");
}
