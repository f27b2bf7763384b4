/* Print a body's steps as calls of tcg_gen_* and of the runtime.  */

#include "emit/printer.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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
suffix (enum kind kind)
{
  return kind == KIND_I32 ? "i32" : kind == KIND_I64 ? "i64" : "vec";
}

static const char *
temp_name (const struct body *body, struct temp temp)
{
  if (temp.class == TEMP_RESULT)
    return "ret";

  const enum temp_class plain
      = temp.class >= TEMP_I32_ACROSS_LABELS ? temp.class - TEMP_I32_ACROSS_LABELS : temp.class;
  return arena_printf ("%c%u", "wdv"[plain],
                       temp.number - 1 + (plain == temp.class ? 0 : body->temp_counts[plain]));
}

/* As a TCGv.  A number becomes a constant of the type KIND.  */
static const char *
input (struct printer *p, const struct value *v, enum kind kind)
{
  if (v->op == OP_DUP && is_immediate (v))
    return arena_printf ("h2t_constant_vec(MO_%u, %s)", v->lane, expression (p, v->in[0]));
  if (is_constant (v))
    return arena_printf ("tcg_constant_%s(%s)", suffix (kind),
                         number_text (kind == KIND_I32 ? sign_extend (v->imm, 32) : v->imm));
  if (is_early (v))
    return arena_printf ("tcg_constant_%s(%s)", suffix (kind), expression (p, v));

  const struct temp temp
      = v->op == OP_LOW_RESULT ? p->body->low_temps[v->in[0]->slot] : p->body->temps[v->slot];
  return temp.number ? temp_name (p->body, temp) : p->parameter_names[v->imm];
}

static const char *
immediate (struct printer *p, const struct value *v, enum kind kind)
{
  return is_constant (v) && kind == KIND_I32 ? number_text (sign_extend (v->imm, 32))
                                             : expression (p, v);
}

static void
print_copy (struct printer *p, const char *to, const struct value *v, enum kind kind)
{
  if (is_early (v))
    line (p, "tcg_gen_movi_%s(%s, %s);", suffix (kind), to, immediate (p, v, kind));
  else if (strcmp (to, input (p, v, kind)) != 0)
    line (p, "tcg_gen_mov_%s(%s, %s);", suffix (kind), to, input (p, v, kind));
}

static const char *
test_text (struct printer *p, const struct value *test, bool holds)
{
  if (test->op != OP_BRANCH_TEST)
    return arena_printf ("i64(TCG_COND_%s, %s, tcg_constant_i64(0)", holds ? "NE" : "EQ",
                         input (p, test, KIND_I64));

  const char *a = input (p, test->in[0], test->kind);
  return arena_printf ("%s(TCG_COND_%s, %s, %s", suffix (test->kind),
                       op_info[holds ? test->condition : inverse_comparison (test->condition)].stem,
                       a, input (p, test->in[1], test->kind));
}

static const char *
memop (const struct value *v)
{
  return arena_printf ("MO_%c%c", v->is_signed ? 'S' : 'U', "BWLQ"[trailing_zeros (v->len / 8)]);
}

static const char *
field_comment (const struct printer *p, const struct value *access)
{
  const struct function *function = p->helper->function;
  const struct value *base = access->in[ACCESS_BASE];

  for (unsigned i = 0; i < function->parameters.count; i++)
    if (function->parameters.items[i].kind == PARAMETER_POINTER && (base->needs >> i & 1))
      return "";

  const char *name = field_name (
      &p->helper->unit->state, access->imm + (is_constant (base) ? base->imm : 0), access->len / 8);
  return name ? arena_printf (" /* %s%s */",
                              is_constant (base) && !access->in[ACCESS_INDEX] ? "" : "from ", name)
              : "";
}

static enum kind
stored_kind (const struct value *store, const struct value *stored)
{
  return stored->kind != KIND_NUMBER ? stored->kind : store->len == 64 ? KIND_I64 : KIND_I32;
}

static void
print_state_access (struct printer *p, const struct value *v, const char *target)
{
  const struct value *index = v->in[ACCESS_INDEX];
  const enum kind kind = target ? v->kind : stored_kind (v, v->in[STORE_VALUE]);
  const char *verb = target ? "ld" : "st",
             *data = target ? target : input (p, v->in[STORE_VALUE], kind);
  const char *offset = offset_text (p, v->in[ACCESS_BASE], v->imm);

  struct global global;
  const bool is_named = kind != KIND_VECTOR && find_global (p, v, &global);

  if (is_named && v->len == global.bits && v->len == (kind == KIND_I32 ? 32 : 64))
    line (p, "tcg_gen_mov_%s(%s, %s);", suffix (kind), target ? data : global.name,
          target ? global.name : data);
  else if (is_named)
    line (p, "h2t_gen_%s_%s(%s, H2T_OFFSET(%s)%s, %s);", verb, suffix (kind), data, global.name,
          global.within ? arena_printf (" + %u", global.within) : "", memop (v));
  else if (kind == KIND_VECTOR)
    line (p, "h2t_gen_%s_vec(%s, %s);", verb, data, offset);
  else if (index)
    line (p, "h2t_gen_%s_indexed_%s(%s, %s, %s, %u, %s);%s", verb, suffix (kind), data, offset,
          input (p, index, KIND_I64), v->span, memop (v), field_comment (p, v));
  else
    line (p, "h2t_gen_%s_%s(%s, %s, %s);%s", verb, suffix (kind), data, offset, memop (v),
          field_comment (p, v));
}

static const char *
data_index (const struct printer *p)
{
  if (p->helper->is_direct && settings.forwards_context)
    return "ctx->mem_idx";
  return p->helper->is_direct && settings.mmu_index_function
             ? arena_printf ("%s(tcg_ctx->gen_tb->flags)", settings.mmu_index_function)
             : "H2T_DATA_MMU";
}

static void
print_guest_access (struct printer *p, const struct value *v, const char *target)
{
  const enum kind kind = target ? v->kind : stored_kind (v, v->in[GUEST_VALUE]);
  const char *address = input (p, v->in[GUEST_ADDRESS], v->span == 64 ? KIND_I64 : KIND_I32);
  const char *mmu
      = equals (v->in[GUEST_MMU], INT64_MIN) ? data_index (p) : expression (p, v->in[GUEST_MMU]);
  const char *how = v->pos == GUEST_FROM_MEMOPIDX
                        ? arena_printf ("h2t_memopidx(%s, %s)", mmu, memop (v))
                        : arena_printf ("h2t_access(%s | MO_%cE, %s)", memop (v),
                                        v->pos == GUEST_BIG ? 'B' : 'L', mmu);

  line (p, "h2t_gen_qemu_%s_%s(%s, tcgv_i%u_temp(%s), %s);", target ? "ld" : "st", suffix (kind),
        target ? target : input (p, v->in[GUEST_VALUE], kind), v->span, address, how);
}

static void
print_guard (struct printer *p, const struct value *v)
{
  if (v->imm == DECLINE_OVERLAP)
    {
      /* Rounded out to the size, the bounds are the same for all sizes.  */
      const int64_t size = p->size_name ? p->size : 0, from = v->in[1]->imm, to = v->in[2]->imm;
      line (p, "H2T_REQUIRE(H2T_OVERLAP, h2t_outside(%s, %s, %s));", expression (p, v->in[0]),
            size_text (p, from < 0 && from > -size ? -size : from),
            size_text (p, to > 0 && to < size ? size : to));
    }
  else if (v->imm == DECLINE_SYSTEM_MODE)
    line (p, "H2T_REQUIRE(H2T_GUEST_ACCESS, h2t_is_user_mode());");
  else
    line (p, "H2T_REQUIRE(H2T_COLD, !(%s));", expression (p, v->in[0]));
}

static void
print_effect (struct printer *p, const struct value *v)
{
  switch (v->op)
    {
    case OP_GUARD:
      print_guard (p, v);
      break;
    case OP_COLD:
      line (p, "tcg_gen_brcond_%s, h2t_cold_label(%d));", test_text (p, v->in[0], true),
            (int)v->imm);
      break;
    case OP_STORE:
      print_state_access (p, v, NULL);
      break;
    case OP_CLEAR:
      {
        const char *base = expression (p, v->in[0]);
        line (p, "h2t_gen_clear(%s, %s, %s);", base, size_text (p, v->imm),
              expression (p, v->in[1]));
        break;
      }
    case OP_STORE_IF_ANY:
      line (p, "h2t_gen_st_if_any(%s, %s, %s, %s, %s);%s", input (p, v->in[1], KIND_VECTOR),
            offset_text (p, v->in[ACCESS_BASE], v->imm), memop (v),
            expression (p, v->in[STORE_VALUE]), v->pos ? "H2T_OR" : "H2T_SET",
            field_comment (p, v));
      break;
    case OP_GUEST_STORE:
      print_guest_access (p, v, NULL);
      break;
    case OP_PASS:
      print_pass (p, v, input (p, v->in[0], v->len == 64 ? KIND_I64 : KIND_I32));
      break;
    case OP_BARRIER:
      line (p, "%s;", p->helper->is_standalone ? "h2t_open_site(__func__)" : "h2t_forget_stores()");
      break;
    default:
      if (v->in[1])
        line (p, "tcg_gen_concat_i64_i128(ret, %s, %s);", input (p, v->in[0], KIND_I64),
              input (p, v->in[1], KIND_I64));
      else
        print_copy (p, result_name (p, v->imm), v->in[0], v->len == 64 ? KIND_I64 : KIND_I32);
    }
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
  return has (v->op, OP_CONDITIONAL) ? arena_printf ("TCG_COND_%s, ", op_info[v->condition].stem)
                                     : "";
}

static void
print_by_lane (struct printer *p, const struct value *v, const char *target)
{
  p->index_name = "lane";
  if (v->op == OP_GATHER)
    line (p, "H2T_GATHER(MO_%u, %s, MO_%u, %s, %s);", v->lane, target, v->len, v->index ? "i" : "0",
          expression (p, v->in[0]));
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
    line (p, "tcg_gen_dup_%s_vec(MO_%u, %s, %s);", suffix (v->in[0]->kind), v->lane, target,
          input (p, v->in[0], v->in[0]->kind));
  else if (v->op == OP_SHL || v->op == OP_SHR || v->op == OP_SAR)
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
  const char *stem = op_info[v->op].stem, *type = suffix (v->kind);
  const bool converts = v->op >= OP_EXTEND && v->op <= OP_HIGH_HALF;
  const enum kind from = !converts ? v->kind : v->kind == KIND_I32 ? KIND_I64 : KIND_I32;
  const char *inputs = inputs_text (p, v, MAX_INPUTS, from), *first = inputs_text (p, v, 1, from);

  if (has (v->op, OP_TWO_RESULTS))
    line (p, "tcg_gen_%s_%s(%s, %s%s);", stem, type,
          temp_name (p->body, p->body->low_temps[v->slot]), target, inputs);
  else if (has (v->op, OP_FIELD))
    line (p, "tcg_gen_%s_%s(%s%s, %u, %u);", stem, type, target, inputs, v->pos, v->len);
  else if (v->op == OP_EXTRACT2)
    line (p, "tcg_gen_extract2_%s(%s%s, %u);", type, target, inputs, v->pos);
  else if (v->op == OP_BSWAP)
    line (p, "tcg_gen_bswap%u_%s(%s%s%s);", v->len, type, target, inputs,
          v->len < (v->kind == KIND_I32 ? 32 : 64) ? ", TCG_BSWAP_OZ" : "");
  else if (v->op == OP_PACKED_ADD || v->op == OP_PACKED_SUB)
    line (p, "tcg_gen_vec_%s%u_%s(%s%s);", stem, v->pos, type, target, inputs);
  else if (v->op == OP_SUB && is_early (v->in[0]))
    line (p, "tcg_gen_subfi_%s(%s, %s, %s);", type, target, immediate (p, v->in[0], v->kind),
          input (p, v->in[1], v->kind));
  else if (has (v->op, OP_IMMEDIATE) && is_early (v->in[1]))
    line (p, "tcg_gen_%si_%s(%s%s%s, %s);", stem, type, condition_text (v), target, first,
          immediate (p, v->in[1], v->kind));
  else
    line (p, "tcg_gen_%s_%s(%s%s%s);", stem, type, condition_text (v), target, inputs);
}

static void
print_op (struct printer *p, const struct value *v, const char *target)
{
  if (v->op == OP_CALL || v->op == OP_CALL_FOR)
    print_call (p, v, target);
  else if (!target)
    print_effect (p, v);
  else if (v->op == OP_LOAD)
    print_state_access (p, v, target);
  else if (v->op == OP_GUEST_LOAD)
    print_guest_access (p, v, target);
  else if (v->op == OP_TABLE)
    line (p, "h2t_gen_ld_table_%s(%s, %s, %s, %s);", suffix (v->kind), target,
          table_name (p, v->symbol), input (p, v->in[0], KIND_I64), memop (v));
  else if (v->op == OP_PARAMETER)
    line (p, "h2t_gen_half_i128(%s, %s, %s);", target, p->parameter_names[v->imm],
          v->pos ? "true" : "false");
  else if (v->kind == KIND_VECTOR)
    print_vector_op (p, v, target);
  else
    print_scalar_op (p, v, target);
}

static void
print_step (struct printer *p, const struct step *step)
{
  const struct value *v = step->value;
  const char *target
      = step->target ? temp_name (p->body, p->body->temps[step->target->slot]) : NULL;

  p->indent -= step->kind == STEP_ELSE || step->kind == STEP_END;
  switch (step->kind)
    {
    case STEP_OP:
      print_op (p, v, target);
      return;
    case STEP_COPY:
      if (v == step->target)
        line (p, "tcg_gen_mov_%s(%s, %s);", suffix (v->kind), target, p->parameter_names[v->imm]);
      else
        print_copy (p, target, v, step->target->kind);
      return;
    case STEP_IF:
      line (p, "if (%s) {", expression (p, v));
      break;
    case STEP_ELSE:
      line (p, "} else {");
      break;
    case STEP_FOR:
      line (p, "for (int64_t i = 0; i < %s; i += %s) {", size_text (p, v->imm),
            v->len ? number_text (v->len / 8) : "step");
      break;
    case STEP_SKIP_UNLESS:
      line (p, "{");
      line (p, "    TCGLabel *skip = h2t_new_label();");
      line (p, "    tcg_gen_brcond_%s, skip);", test_text (p, v, false));
      break;
    case STEP_END:
      if (v->op == OP_BRANCH_TEST)
        line (p, "    gen_set_label(skip);");
      line (p, "}");
      return;
    }
  p->indent++;
}

static void
declare_temps (struct printer *p)
{
  static const char *const types[TEMP_CLASS_COUNT] = { "i32", "i64", "vec", "i32", "i64" };

  for (enum temp_class class = 0; class < TEMP_CLASS_COUNT; class ++)
    for (unsigned n = 1; n <= p->body->temp_counts[class]; n++)
      line (p, "TCGv_%s %s = %s_%s();", types[class],
            temp_name (p->body, (struct temp){ class, n }),
            class >= TEMP_I32_ACROSS_LABELS
                    || (class != TEMP_VECTOR && (p->helper->is_standalone || p->body->has_barriers))
                ? "tcg_temp_new"
                : "h2t_temp",
            types[class]);
}

void
print_body (struct printer *p, const struct body *body)
{
  const unsigned first_line = p->lines.count;
  const struct step *step = body->steps.items, *end = step + body->steps.count;

  /* Slots belong to the latest collect, and versions share values.  */
  collect (body->effects);
  p->body = body;
  p->index_name = "i";
  declare_locals (p);
  for (; step < end && step->value->op == OP_GUARD; step++)
    print_step (p, step);
  if (body->vector_bytes)
    {
      line (p, "const int step = h2t_choose_vectors(%s, %u);", size_text (p, body->vector_bytes),
            body->lane_ops);
      line (p, "H2T_REQUIRE(H2T_NO_HOST_VECTORS, step);");
    }
  declare_returned (p);
  declare_temps (p);
  if (p->lines.count > first_line && step < end)
    line (p, "%s", "");
  for (; step < end; step++)
    print_step (p, step);
  p->locals = NULL;
}
