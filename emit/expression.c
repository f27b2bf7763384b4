/* Print values known at translation time as C.

   Each expression has a signed type and exactly its number's value.  */

#include "emit/printer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *
number_text (int64_t number)
{
  if (number == INT64_MIN || number == ZERO_SOURCE)
    return number == INT64_MIN ? "INT64_MIN" : "H2T_ZERO";
  if (number > -4096 && number < 4096)
    return arena_printf ("%" PRId64, number);
  return arena_printf ("%s0x%" PRIx64 "%s", number < 0 ? "-" : "", (uint64_t)llabs (number),
                       llabs (number) > INT32_MAX ? "ll" : "");
}

const char *
table_name (struct printer *p, const struct symbol *table)
{
  bool is_known = false;

  EACH (known, p->tables)
    is_known |= *known == table;
  if (!is_known)
    PUSH (p->tables, table);
  return arena_printf ("h2t_%s_%u", is_plain_identifier (table->name) ? table->name : "table",
                       table->id);
}

static const char *
local_name (const struct printer *p, const struct value *v)
{
  return p->locals && v->slot < p->body->values.count && p->body->values.items[v->slot] == v
             ? p->locals[v->slot]
             : NULL;
}

static const char *
infix (enum op op)
{
  switch (op)
    {
    case OP_ADD:
      return "+";
    case OP_SUB:
      return "-";
    case OP_MUL:
      return "*";
    case OP_AND:
      return "&";
    case OP_OR:
      return "|";
    case OP_XOR:
      return "^";
    case OP_SHL:
      return "<<";
    case OP_SHR:
    case OP_SAR:
      return ">>";
    case OP_EQ:
      return "==";
    case OP_NE:
      return "!=";
    case OP_LT:
    case OP_LTU:
      return "<";
    case OP_GE:
    case OP_GEU:
      return ">=";
    default:
      return NULL;
    }
}

static bool
is_negated_test (const struct value *v)
{
  return v->op == OP_XOR && equals (v->in[1], 1) && is_boolean (v->in[0]);
}

const char *
operand_text (struct printer *p, const struct value *v)
{
  const bool is_compound = !local_name (p, v)
                           && (infix (v->op) || v->op == OP_SELECT || v->op == OP_EXTRACT
                               || (is_constant (v) && v->number < 0));

  return is_compound ? arena_printf ("(%s)", expression (p, v)) : expression (p, v);
}

/* Errs toward int, which costs only a cast.  */
static bool
is_64_bit (const struct printer *p, const struct value *v)
{
  if (is_constant (v))
    return !fits (v, 32, true);
  if (v->op == OP_PARAMETER || v->op == OP_INDEX || v->op == OP_SUBJECT || v->op == OP_OBSERVED
      || v->op == OP_SEXTRACT || v->op == OP_AS_CONSTANT
      || (local_name (p, v) && v->op != OP_PATTERN))
    return true;
  return v->op == OP_EXTRACT || v->op == OP_SHL || v->op == OP_SHR || v->op == OP_SAR
         || v->op == OP_TABLE || (has (v->op, OP_MODULAR) && !is_boolean (v));
}

static const char *
wide_operand (struct printer *p, const struct value *v)
{
  return is_64_bit (p, v) ? operand_text (p, v) : arena_printf ("(int64_t)%s", operand_text (p, v));
}

static const char *
binary_text (struct printer *p, const struct value *v)
{
  const struct value *a = v->in[0], *b = v->in[1];
  const bool is_shift = v->op == OP_SHL || v->op == OP_SHR || v->op == OP_SAR;
  const char *right = is_shift && !fits (b, 6, false)
                          ? arena_printf ("(%s & 63)", operand_text (p, b))
                          : operand_text (p, b);

  if (is_negated_test (v))
    return arena_printf ("!%s", operand_text (p, a));
  if (v->op == OP_SUB && equals (a, 0) && is_64_bit (p, b))
    return arena_printf ("-%s", right);
  if (v->op == OP_SHR)
    return arena_printf ("(int64_t)((uint64_t)%s >> %s)", operand_text (p, a), right);
  if (v->op == OP_LTU || v->op == OP_GEU)
    return arena_printf ("(uint64_t)%s %s (uint64_t)%s", operand_text (p, a), infix (v->op), right);
  if (v->op == OP_ADD && is_constant (b) && b->number < 0 && b->number != INT64_MIN)
    return arena_printf ("%s - %s", wide_operand (p, a), number_text (-b->number));

  const bool stays_narrow
      = has (v->op, OP_COMPARISON)
        || (!is_shift
            && (is_64_bit (p, b) || (is_boolean (v) && is_boolean (a) && is_boolean (b))));
  return arena_printf ("%s %s %s", stays_narrow ? operand_text (p, a) : wide_operand (p, a),
                       infix (v->op), right);
}

static const char *
field_text (struct printer *p, const struct value *v)
{
  const char *from = wide_operand (p, v->in[0]);

  if (v->op == OP_SEXTRACT)
    return arena_printf ("sextract64(%s, %u, %u)", expression (p, v->in[0]), v->pos, v->len);
  if (v->pos && v->in[0]->op != OP_INDEX && fits (v->in[0], v->pos + v->len, false)
      && v->in[0]->range.low >= 0)
    return arena_printf ("%s >> %u", from, v->pos);
  if (v->pos)
    from = arena_printf ("(%s >> %u)", from, v->pos);
  return arena_printf ("%s & %s", from, number_text ((int64_t)low_mask (v->len)));
}

static const char *
call_text (struct printer *p, const struct value *v)
{
  const char *a = expression (p, v->in[0]), *b = v->in[1] ? expression (p, v->in[1]) : NULL;

  switch (v->op)
    {
    case OP_TABLE:
      return arena_printf ("h2t_read(%s + %s, %u)", table_name (p, v->symbol),
                           operand_text (p, v->in[0]), v->len / 8U);
    case OP_PEEKED:
      return arena_printf ("h2t_peeked(%s, %u)", a, v->len / 8U);
    case OP_STORED:
      return arena_printf ("h2t_stored(%s, %u)", offset_text (p, v->in[0], v->access.offset),
                           v->len / 8U);
    case OP_DEPOSIT:
      return arena_printf ("(int64_t)deposit64(%s, %u, %u, %s)", a, v->pos, v->len, b);
    case OP_CLZ:
    case OP_CTZ:
      return arena_printf ("h2t_%s(%s, %u, %s)", op_info[v->op].stem, a, v->len, b);
    case OP_CLRSB:
    case OP_CTPOP:
    case OP_BSWAP:
      return arena_printf ("(int64_t)%s%u(%s)", op_info[v->op].stem, v->len, a);
    case OP_ROTL:
      return arena_printf ("(int64_t)rol%u(%s, %s & %u)", v->len, a, operand_text (p, v->in[1]),
                           v->len - 1U);
    case OP_IS_BETWEEN:
      return arena_printf ("h2t_is_between(%s, %s, %s)", a, b, expression (p, v->in[2]));
    case OP_HAS_VECTORS:
      return arena_printf ("h2t_has_vectors(%s)", a);
    case OP_ABS:
      return arena_printf ("h2t_abs(%s)", a);
    default:
      return arena_printf ("h2t_%s(%s, %s)", op_info[v->op].stem, a, b);
    }
}

static const char *
spelled_out (struct printer *p, const struct value *v)
{
  if (infix (v->op))
    return binary_text (p, v);
  switch (v->op)
    {
    case OP_CONSTANT:
      return number_text (v->number);
    case OP_PARAMETER:
      return p->number_names[v->parameter.number];
    case OP_IS_USER_MODE:
      return "h2t_is_user_mode()";
    case OP_IS_STEADY:
      return "h2t_is_steady()";
    case OP_SUBJECT:
      {
        const struct subject_name *known = p->subjects.items;
        while (known->subject != v->subject)
          known++;
        return known->name;
      }
    case OP_OBSERVED:
      return observed_text (p, v);
    case OP_RETURNED:
      return returned_name (v->serial);
    case OP_WINDOW:
      return arena_printf ("H2T_WINDOW(%u)", v->window.number);
    case OP_INDEX:
      return p->index_name;
    case OP_IS_CONSTANT:
    case OP_AS_CONSTANT:
      {
        const char *name = p->parameter_names[v->parameter.number];
        if (fixed_parameters () >> v->parameter.number & 1)
          return v->op == OP_IS_CONSTANT ? "true" : p->number_names[v->parameter.number];
        return arena_printf ("%s(%s)",
                             v->op == OP_IS_CONSTANT         ? "H2T_IS_CONSTANT"
                             : v->len == 32 && !v->is_signed ? "H2T_UNSIGNED_VALUE"
                                                             : "H2T_VALUE",
                             name);
      }
    case OP_EXTRACT:
    case OP_SEXTRACT:
      return field_text (p, v);
    case OP_SELECT:
      {
        const char *condition = operand_text (p, v->in[0]), *if_true = operand_text (p, v->in[1]);
        return arena_printf ("%s ? %s : %s", condition, if_true, operand_text (p, v->in[2]));
      }
    default:
      return call_text (p, v);
    }
}

const char *
expression (struct printer *p, const struct value *v)
{
  if (v->op == OP_PATTERN)
    return arena_printf ("%s[%s]", local_name (p, v), expression (p, v->in[0]));

  return local_name (p, v) ? local_name (p, v) : spelled_out (p, v);
}

const char *
offset_text (struct printer *p, const struct value *base, int64_t offset)
{
  if (is_constant (base))
    return arena_printf ("%" PRId64, base->number + offset);

  const char *text
      = base->op == OP_ADD || offset == 0 ? expression (p, base) : operand_text (p, base);
  return offset ? arena_printf ("%s %c %lld", text, offset < 0 ? '-' : '+', llabs (offset)) : text;
}

static void
declare_pattern (struct printer *p, const struct value *v)
{
  const int64_t *entries = v->pattern->entries;
  const char *text = "";

  for (unsigned i = 0; i < v->pattern->count; i++)
    text = arena_printf ("%s%s%s", text,
                         i == 0   ? ""
                         : i % 16 ? ", "
                                  : ",\n        ",
                         number_text (entries[i]));
  p->locals[v->slot] = arena_printf ("pattern%u", p->pattern_count++);
  line (p, "static const %s %s[] = { %s };", fits (v, 16, true) ? "int16_t" : "int64_t",
        p->locals[v->slot], text);
}

const char *
new_local_name (struct printer *p, const struct value *v)
{
  const bool is_argument = v->op == OP_OBSERVED && v->subject->op == OP_PARAMETER;
  const char *name = is_argument ? p->parameter_names[v->subject->parameter.number] : v->name;

  return arena_printf ("%s_%u", is_plain_identifier (name) && name[0] != '_' ? name : "c",
                       p->local_count++);
}

void
declare_locals (struct printer *p)
{
  p->locals = NEW_ARRAY (const char *, p->body->values.count);
  p->pattern_count = 0;
  EACH (item, p->body->values)
    {
      const struct value *v = *item;
      if (v->op == OP_PATTERN)
        declare_pattern (p, v);
      else if (p->body->locals[v->slot])
        {
          const char *text = expression (p, v);
          p->locals[v->slot] = new_local_name (p, v);
          line (p, "const int64_t %s = %s;", p->locals[v->slot], text);
        }
    }
}
