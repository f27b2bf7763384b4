/* Print an op as a call of tcg_gen_* or of the runtime.  */

#include "emit/printer.h"

#include <string.h>

const char *
type_suffix (enum kind kind)
{
  return kind == KIND_I32 ? "i32" : kind == KIND_I64 ? "i64" : "vec";
}

const char *
input (struct printer *p, const struct value *v, enum kind kind)
{
  if (v->op == OP_DUP && is_immediate (v))
    return arena_printf ("h2t_constant_vec(MO_%u, %s)", v->lane, expression (p, v->in[0]));
  if (is_constant (v))
    return arena_printf ("tcg_constant_%s(%s)", type_suffix (kind),
                         number_text (kind == KIND_I32 ? sign_extend (v->number, 32) : v->number));
  if (is_early (v))
    return arena_printf ("tcg_constant_%s(%s)", type_suffix (kind), expression (p, v));

  const struct temp temp = *temp_of (p->body, v);
  return temp.number ? temp_name (p->body, temp) : p->parameter_names[v->parameter.number];
}

static const char *
immediate (struct printer *p, const struct value *v, enum kind kind)
{
  return is_constant (v) && kind == KIND_I32 ? number_text (sign_extend (v->number, 32))
                                             : expression (p, v);
}

void
print_copy (struct printer *p, const char *to, const struct value *v, enum kind kind)
{
  if (is_early (v))
    line (p, "tcg_gen_movi_%s(%s, %s);", type_suffix (kind), to, immediate (p, v, kind));
  else if (strcmp (to, input (p, v, kind)) != 0)
    line (p, "tcg_gen_mov_%s(%s, %s);", type_suffix (kind), to, input (p, v, kind));
}

static void
print_result (struct printer *p, const struct value *v)
{
  if (v->in[1])
    line (p, "tcg_gen_concat_i64_i128(ret, %s, %s);", input (p, v->in[0], KIND_I64),
          input (p, v->in[1], KIND_I64));
  else
    print_copy (p, result_name (p, v->result.number), v->in[0], v->len == 64 ? KIND_I64 : KIND_I32);
}

static const char *
inputs_text (struct printer *p, const struct value *v, unsigned count, enum kind kind)
{
  const char *text = "";

  for (unsigned i = 0; i < count && v->in[i]; i++)
    text = arena_printf ("%s, %s", text, input (p, v->in[i], kind));
  return text;
}

static const char *
condition_text (const struct value *v)
{
  return op_info[v->op].payload == PAYLOAD_CONDITION
             ? arena_printf ("TCG_COND_%s, ", op_info[v->condition].stem)
             : "";
}

static void
print_by_lane (struct printer *p, const struct value *v, const char *target)
{
  p->index_name = "lane";
  if (v->op == OP_GATHER)
    line (p, "H2T_GATHER(MO_%u, %s, MO_%u, %s, %s);%s", v->lane, target, v->len,
          v->index ? "i" : "0", expression (p, v->in[0]), field_comment (p, v));
  else
    line (p, "H2T_LANES(MO_%u, %s, i, %s);", v->lane, target, expression (p, v->in[0]));
  p->index_name = "i";
}

/* The runtime expands the ops that some hosts lack.  */
static void
print_vector_op (struct printer *p, const struct value *v, const char *target)
{
  const char *stem = v->op == OP_MOVCOND ? "cmpsel" : op_info[v->op].stem;
  const struct value *count = v->in[1];

  if (v->op == OP_GATHER || v->op == OP_LANES)
    print_by_lane (p, v, target);
  else if (v->op == OP_DUP)
    line (p, "tcg_gen_dup_%s_vec(MO_%u, %s, %s);", type_suffix (v->in[0]->kind), v->lane, target,
          input (p, v->in[0], v->in[0]->kind));
  else if (has (v->op, OP_SHIFT))
    {
      const bool is_number = count->kind == KIND_NUMBER;
      line (p, "%s_gen_%s%c_vec(MO_%u, %s, %s, %s);", is_number && v->op != OP_SAR ? "tcg" : "h2t",
            stem,
            is_number                    ? 'i'
            : count->kind == KIND_VECTOR ? 'v'
                                         : 's',
            v->lane, target, input (p, v->in[0], v->kind),
            is_number ? expression (p, count) : input (p, count, count->kind));
    }
  else
    line (p, "%s_gen_%s_vec(%sMO_%u, %s%s);",
          v->op == OP_MUL || v->op == OP_PERMUTE || v->op == OP_SSADD || v->op == OP_SSSUB ? "h2t"
                                                                                           : "tcg",
          stem, condition_text (v), v->lane, target, inputs_text (p, v, MAX_INPUTS, v->kind));
}

static void
print_scalar_op (struct printer *p, const struct value *v, const char *target)
{
  const char *stem = op_info[v->op].stem, *type = type_suffix (v->kind);
  const bool converts = has (v->op, OP_CONVERSION);
  const enum kind from = !converts ? v->kind : v->kind == KIND_I32 ? KIND_I64 : KIND_I32;
  const char *inputs = inputs_text (p, v, MAX_INPUTS, from), *first = inputs_text (p, v, 1, from);

  if (has (v->op, OP_TWO_RESULTS))
    line (p, "tcg_gen_%s_%s(%s, %s%s);", stem, type,
          temp_name (p->body, p->body->low_temps[v->slot]), target, inputs);
  else if (has (v->op, OP_FIELD))
    line (p, "tcg_gen_%s_%s(%s%s, %u, %u);", stem, type, target, inputs, v->pos, v->len);
  else if (v->op == OP_INSERT)
    line (p, "h2t_gen_deposit_%s(%s%s, %s, %s);", type, target,
          inputs_text (p, v, INSERT_SHIFT, from), expression (p, v->in[INSERT_SHIFT]),
          expression (p, v->in[INSERT_MASK]));
  else if (v->op == OP_EXTRACT2)
    line (p, "tcg_gen_extract2_%s(%s%s, %u);", type, target, inputs, v->pos);
  else if (v->op == OP_BSWAP)
    line (p, "tcg_gen_bswap%u_%s(%s%s%s);", v->len, type, target, inputs,
          v->len < (v->kind == KIND_I32 ? 32 : 64) ? ", TCG_BSWAP_OZ" : "");
  else if (v->op == OP_PACKED_ADD || v->op == OP_PACKED_SUB)
    line (p, "tcg_gen_vec_%s%u_%s(%s%s);", stem, v->lane, type, target, inputs);
  else if (v->op == OP_SUB && is_early (v->in[0]))
    line (p, "tcg_gen_subfi_%s(%s, %s, %s);", type, target, immediate (p, v->in[0], v->kind),
          input (p, v->in[1], v->kind));
  else if (has (v->op, OP_IMMEDIATE) && is_early (v->in[1]))
    line (p, "tcg_gen_%si_%s(%s%s%s, %s);", stem, type, condition_text (v), target, first,
          immediate (p, v->in[1], v->kind));
  else
    line (p, "tcg_gen_%s_%s(%s%s%s);", stem, type, condition_text (v), target, inputs);
}

void
print_op (struct printer *p, const struct value *v, const char *target)
{
  if (v->op == OP_CALL || v->op == OP_CALL_FOR)
    print_call (p, v, target);
  else if (v->op == OP_PASS)
    print_pass (p, v, input (p, v->in[0], v->len == 64 ? KIND_I64 : KIND_I32));
  else if (v->op == OP_BARRIER)
    line (p, "%s;",
          p->helper->policy.can_fall_back ? "h2t_forget_stores()" : "h2t_open_site(__func__)");
  else if (v->op == OP_GUARD)
    line (p, "h2t_gen_guard(%s, %s);", expression (p, v->in[0]), expression (p, v->in[1]));
  else if (v->op == OP_RESULT)
    print_result (p, v);
  else if (has (v->op, OP_EFFECT | OP_READS) && v->op != OP_GATHER)
    print_access (p, v, target);
  else if (v->op == OP_PARAMETER)
    line (p, "h2t_gen_half_i128(%s, %s, %s);", target, p->parameter_names[v->parameter.number],
          v->pos ? "true" : "false");
  else if (v->kind == KIND_VECTOR)
    print_vector_op (p, v, target);
  else
    print_scalar_op (p, v, target);
}
