/* Print a body: what runs at translation time as C's own control flow, and the rest as TCG's
   branches.  */

#include "emit/printer.h"

#include <stdarg.h>
#include <stdlib.h>

#include <libiberty.h>

void
line (struct printer *p, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  char *text = xvasprintf (format, arguments);
  va_end (arguments);

  PUSH (p->lines, arena_printf ("%*s%s\n", *text ? 4 * (int)p->indent : 0, "", text));
  free (text);
}

static const char *
test_text (struct printer *p, const struct value *test, bool holds)
{
  if (test->op != OP_BRCOND)
    return arena_printf ("i64(TCG_COND_%s, %s, tcg_constant_i64(0)", holds ? "NE" : "EQ",
                         input (p, test, KIND_I64));

  const char *a = input (p, test->in[0], test->kind);
  return arena_printf ("%s(TCG_COND_%s, %s, %s", type_suffix (test->kind),
                       op_info[holds ? test->condition : inverse_comparison (test->condition)].stem,
                       a, input (p, test->in[1], test->kind));
}

static const char *
negated_text (struct printer *p, const struct value *condition)
{
  if (condition->op == OP_XOR && equals (condition->in[1], 1) && !p->locals[condition->slot])
    return expression (p, condition->in[0]);
  return arena_printf ("!%s", operand_text (p, condition));
}

static void
print_exit (struct printer *p, const struct region *exit)
{
  static const char *const outcomes[] = { [EXIT_COLD_ARGUMENTS] = "H2T_COLD",
                                          [EXIT_OVERLAP] = "H2T_OVERLAP",
                                          [EXIT_SYSTEM_MODE] = "H2T_GUEST_ACCESS" };
  const struct source_line cause = line_of (exit->exit.location);

  if (exit->exit.kind == EXIT_SIDE)
    line (p, "tcg_gen_brcond_%s, h2t_cold_label(%u)); /* %s:%d */",
          test_text (p, condition_of (exit), true), exit->exit.percent,
          comment_text (lbasename (cause.file)), cause.line);
  else
    line (p, "H2T_REQUIRE(%s, %s);", outcomes[exit->exit.kind],
          negated_text (p, condition_of (exit)));
}

static void print_regions (struct printer *p, sequence regions);

/* An arm may come to nothing, if it only copies a temporary to itself.  */
static text_list
indented_lines (struct printer *p, sequence regions)
{
  const text_list outer = p->lines;

  p->lines = (text_list){ 0 };
  p->indent++;
  print_regions (p, regions);
  p->indent--;

  const text_list inner = p->lines;
  p->lines = outer;
  return inner;
}

static void
add_lines (struct printer *p, text_list lines)
{
  EACH (text, lines)
    PUSH (p->lines, *text);
}

static void
print_branch (struct printer *p, const struct region *branch)
{
  const struct value *condition = condition_of (branch);
  const text_list if_true = indented_lines (p, branch->branch.if_true),
                  if_false = indented_lines (p, branch->branch.if_false);
  const bool has_both = if_true.count && if_false.count, holds = if_true.count;

  if (!if_true.count && !if_false.count)
    return;
  if (is_run_time_branch (branch))
    {
      const unsigned number = p->local_count++;
      line (p, "TCGLabel *skip_%u = h2t_new_label();", number);
      if (has_both)
        line (p, "TCGLabel *done_%u = h2t_new_label();", number);
      line (p, "tcg_gen_brcond_%s, skip_%u);", test_text (p, condition, !holds), number);
      add_lines (p, holds ? if_true : if_false);
      if (has_both)
        line (p, "    tcg_gen_br(done_%u);", number);
      line (p, "gen_set_label(skip_%u);", number);
      if (!has_both)
        return;
      add_lines (p, if_false);
      line (p, "gen_set_label(done_%u);", number);
      return;
    }
  line (p, "if (%s) {", holds ? expression (p, condition) : negated_text (p, condition));
  add_lines (p, holds ? if_true : if_false);
  if (has_both)
    {
      line (p, "} else {");
      add_lines (p, if_false);
    }
  line (p, "}");
}

static void
print_region (struct printer *p, struct region *region)
{
  const struct value *v = region->value,
                     *target = event_target (&(struct event){ AT_START, region });
  const char *to = target ? temp_name (p->body, *temp_of (p->body, target)) : NULL;

  switch (region->kind)
    {
    case REGION_STEP:
      print_op (p, v, to);
      break;
    case REGION_COPY:
      if (v == target)
        line (p, "tcg_gen_mov_%s(%s, %s);", type_suffix (v->kind), to,
              p->parameter_names[v->parameter.number]);
      else
        print_copy (p, to, v, region->target->kind);
      break;
    case REGION_BRANCH:
      print_branch (p, region);
      break;
    case REGION_LOOP:
      line (p, "for (int64_t i = 0; i < %s; i += %s) {", operand_text (p, v->in[INDEX_BOUND]),
            v->len ? number_text (v->len / 8) : "step");
      p->loop_index = v;
      add_lines (p, indented_lines (p, region->loop.body));
      line (p, "}");
      break;
    case REGION_EXIT:
      print_exit (p, region);
      break;
    }
}

static void
print_regions (struct printer *p, sequence regions)
{
  EACH (region, regions)
    print_region (p, *region);
}

static void
declare_temps (struct printer *p)
{
  static const char *const types[TEMP_CLASS_COUNT] = { "i32", "i64", "vec", "i32", "i64" };

  for (enum temp_class class = 0; class < TEMP_CLASS_COUNT; class++)
    {
      const bool lasts
          = class >= TEMP_I32_ACROSS_LABELS || (class != TEMP_VECTOR && p->body->has_lasting_temps);
      for (unsigned n = 1; n <= p->body->temp_counts[class]; n++)
        line (p, "TCGv_%s %s = %s_%s();", types[class],
              temp_name (p->body, (struct temp){ class, n }), lasts ? "tcg_temp_new" : "h2t_temp",
              types[class]);
    }
}

void
print_body (struct printer *p, const struct body *body)
{
  const unsigned first_line = p->lines.count;
  sequence rest = body->regions;

  restore_slots (body);
  p->body = body;
  p->index_name = "i";
  declare_locals (p);
  /* A site that is declined at once needs no temporaries.  */
  for (; rest.count && rest.items[0]->kind == REGION_EXIT && rest.items[0]->exit.kind != EXIT_SIDE;
       rest.count--)
    print_exit (p, *rest.items++);
  EACH (region, rest)
    if ((*region)->kind == REGION_LOOP && is_kept_index ((*region)->value)
        && (*region)->value->loop.c_ops)
      line (p, "h2t_expect_%s(%s, %u);", (*region)->value->len ? "turns" : "lanes",
            expression (p, (*region)->value->in[INDEX_BOUND]), (*region)->value->loop.c_ops);
  if (body->vector_bytes)
    line (p, "const int step = h2t_choose_vectors(%s, %u);", expression (p, body->vector_bytes),
          body->lane_ops);
  else if (body->has_kept_vectors)
    line (p, "const int step = h2t_fit_vectors();");
  if (body->vector_bytes || body->has_kept_vectors)
    line (p, "H2T_REQUIRE(H2T_NO_HOST_VECTORS, step);");
  declare_returned (p);
  declare_temps (p);
  if (p->lines.count > first_line && rest.count)
    line (p, "%s", "");
  print_regions (p, rest);
  p->locals = NULL;
}
