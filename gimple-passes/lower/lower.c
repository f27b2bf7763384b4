/* Select TCG's ops.  Numbers known at translation time stay as they are, as immediates.

   Needs:  widths.
   Gives:  every run-time value in one of TCG's types, and each op total:
           shift counts masked and divisors made safe.
   Spoils: ranges and bits, which lowered values do not have.  */

#include "gimple-passes/lower/lower.h"
#include "gimple-passes/lower/widths.h"

#include <sys/param.h>

struct test
{
  enum op condition;
  struct value *a, *b;
};

struct lowering
{
  const struct width *widths;
  const unsigned *uses;
  struct value **lowered;
  struct value **high_half; /* of a value that is the low result of a two-result op */
};

static struct value *natural (const struct lowering *l, struct value *v);

static unsigned
bits_in (enum kind kind)
{
  return kind == KIND_I32 ? 32 : 64;
}

static enum kind
kind_of (const struct lowering *l, const struct value *v)
{
  return l->widths[v->slot].kind;
}

static struct value *
op2 (enum op op, enum kind kind, struct value *a, struct value *b)
{
  const bool swap = has (op, OP_COMMUTATIVE) && is_early (a);

  return intern (&(struct value){ .op = op, .kind = kind, .in = { swap ? b : a, swap ? a : b } });
}

static struct value *
field_op (enum op op, enum kind kind, struct value *a, struct value *b, unsigned pos, unsigned len)
{
  return intern (&(struct value){ .op = op, .kind = kind, .pos = pos, .len = len, .in = { a, b } });
}

static bool
is_field (const struct value *v)
{
  return v->op == OP_EXTRACT || v->op == OP_SEXTRACT;
}

static bool
is_all_ones (const struct value *v, enum kind kind)
{
  return is_constant (v) && !(~v->number & low_mask (bits_in (kind)));
}

/* V in the type KIND.  */
static struct value *
as (const struct lowering *l, struct value *v, enum kind kind)
{
  /* An immediate is cut to the op's type anyway.  */
  if (is_early (v))
    return kind == KIND_I32 && is_field (v) && v->pos == 0 && v->len >= 32 ? v->in[0] : v;
  if (kind_of (l, v) == kind)
    return natural (l, v);
  if (kind == KIND_I64)
    return op2 (fits (v, 32, true) && v->range.low < 0 ? OP_EXTEND : OP_EXTEND_ZERO, kind,
                natural (l, v), NULL);
  if (is_field (v) && v->len >= 32 && v->pos == 32)
    return op2 (OP_HIGH_HALF, kind, as (l, v->in[0], KIND_I64), NULL);
  return is_field (v) && v->len >= 32 && v->pos == 0
             ? as (l, v->in[0], kind)
             : op2 (OP_LOW_HALF, kind, natural (l, v), NULL);
}

/* The op for V's inputs in KIND: in 32 bits, large unsigned numbers look negative.  */
static enum op
op_for (const struct value *v, enum kind kind)
{
  if (kind == KIND_I64 || (v->op == OP_SAR ? fits (v->in[0], 32, true) : inputs_fit_32 (v, true)))
    return v->op;
  switch (v->op)
    {
    case OP_LT:
      return OP_LTU;
    case OP_GE:
      return OP_GEU;
    case OP_SMIN:
      return OP_UMIN;
    case OP_SMAX:
      return OP_UMAX;
    case OP_DIV:
      return OP_DIVU;
    case OP_REM:
      return OP_REMU;
    case OP_SAR:
      return OP_SHR;
    default:
      return v->op;
    }
}

static bool
is_used_once (const struct lowering *l, const struct value *v)
{
  return !is_early (v) && l->uses[v->slot] == 1;
}

/* Whether V is computed in KIND, so that an op of that type may take it in.  */
static bool
can_absorb (const struct lowering *l, const struct value *v, enum op op, enum kind kind)
{
  return v->op == op && is_used_once (l, v) && l->widths[v->slot].is_used && kind_of (l, v) == kind;
}

static struct test
test_of (const struct lowering *l, struct value *condition, enum kind kind)
{
  struct value *a = condition->in[0], *b = condition->in[1];

  if (can_absorb (l, condition, OP_EXTRACT, kind) && condition->len == 1)
    return (struct test){ OP_TSTNE, as (l, a, kind),
                          constant ((int64_t)(UINT64_C (1) << condition->pos)) };
  if (!is_run_time_comparison (condition))
    return (struct test){ OP_NE, as (l, condition, kind), constant (0) };

  const enum op op = op_for (condition, kind);
  if ((op == OP_EQ || op == OP_NE) && equals (b, 0) && can_absorb (l, a, OP_AND, kind))
    return (struct test){ op == OP_EQ ? OP_TSTEQ : OP_TSTNE, as (l, a->in[0], kind),
                          as (l, a->in[1], kind) };
  return (struct test){ op, as (l, a, kind), as (l, b, kind) };
}

static struct value *
conditional (enum op op, enum kind kind, struct test test, struct value *if_true,
             struct value *if_false)
{
  return intern (&(struct value){ .op = op,
                                  .kind = kind,
                                  .condition = test.condition,
                                  .in = { test.a, test.b, if_true, if_false } });
}

/* 0 or -1.  */
static struct value *
mask_of (const struct lowering *l, struct value *condition, enum kind kind)
{
  if (can_absorb (l, condition, condition->op, kind) && is_run_time_comparison (condition))
    return conditional (OP_NEGSETCOND, kind, test_of (l, condition, kind), NULL, NULL);
  return op2 (OP_NEG, kind, as (l, condition, kind), NULL);
}

static struct value *
lower_select (const struct lowering *l, struct value *v, enum kind kind)
{
  struct value *c = v->in[0], *t = as (l, v->in[1], kind), *f = as (l, v->in[2], kind);

  if (is_early (c))
    return intern (&(struct value){ .op = OP_SELECT, .kind = kind, .in = { c, t, f } });

  struct test test = test_of (l, c, kind);
  if (v->is_branch)
    return intern (
        &(struct value){ .op = OP_SELECT,
                         .kind = kind,
                         .is_branch = true,
                         .in = { conditional (OP_BRCOND, kind, test, NULL, NULL), t, f } });
  if (is_all_ones (f, kind) && equals (t, 0))
    test.condition = inverse_comparison (test.condition);
  else if (!is_all_ones (t, kind) || !equals (f, 0))
    return conditional (OP_MOVCOND, kind, test, t, f);
  return conditional (OP_NEGSETCOND, kind, test, NULL, NULL);
}

static struct value *
lower_field (const struct lowering *l, struct value *v, enum kind kind)
{
  struct value *a = v->in[0];
  const unsigned top = bits_in (kind), len = MIN (v->len, top - v->pos);
  const bool is_signed = v->op == OP_SEXTRACT;

  if (len == top)
    return as (l, a, kind);
  if (is_signed && len == 1 && v->pos == 0 && is_boolean (a) && has (a->op, OP_COMPARISON))
    return mask_of (l, a, kind);
  if (kind == KIND_I64 && v->pos == 0 && len == 32 && kind_of (l, a) == KIND_I32)
    return op2 (is_signed ? OP_EXTEND : OP_EXTEND_ZERO, kind, natural (l, a), NULL);

  const bool is_clean
      = (kind == KIND_I32 || l->widths[a->slot].is_exact) && fits (a, v->pos + len, is_signed);
  if (v->pos && (v->pos + len == top || is_clean))
    return op2 (is_signed ? OP_SAR : OP_SHR, kind, as (l, a, kind), constant (v->pos));
  return field_op (v->op, kind, as (l, a, kind), NULL, v->pos, len);
}

static struct value *
lower_deposit (const struct lowering *l, struct value *v, enum kind kind)
{
  struct value *into = v->in[0], *field = v->in[1];

  if (v->pos + v->len == bits_in (kind) && into->op == OP_EXTRACT && !is_early (into)
      && kind_of (l, into) == kind && into->pos == v->len && into->len >= v->pos)
    return field_op (OP_EXTRACT2, kind, as (l, into->in[0], kind), as (l, field, kind), v->len, 0);
  return field_op (OP_DEPOSIT, kind, as (l, into, kind), as (l, field, kind), v->pos, v->len);
}

static struct value *
lower_shift (const struct lowering *l, struct value *v, enum kind kind)
{
  struct value *a = v->in[0], *count = v->in[1];
  const unsigned top = bits_in (kind);

  /* What is shifted out needs no mask.  */
  if (v->op == OP_SHL && is_constant (count) && is_field (a) && !is_early (a) && a->pos == 0
      && a->len + count->number >= top && kind_of (l, a) == kind)
    a = a->in[0];

  struct value *safe = is_early (count) ? count : as (l, count, kind);
  if (!fits (count, bit_length (top - 1), false))
    safe = is_early (count) ? with_constant (OP_AND, count, top - 1)
                            : op2 (OP_AND, kind, safe, constant (top - 1));
  return op2 (v->op == OP_SAR ? op_for (v, kind) : v->op, kind, as (l, a, kind), safe);
}

static bool
may_be (const struct value *v, int64_t number)
{
  return v->range.low <= number && number <= v->range.high && !(v->range.zeros & number)
         && !(v->range.ones & ~number);
}

/* The host traps on a zero divisor and on INT64_MIN / -1; dividing by 1 gives what evaluate ()
   does.  */
static struct value *
lower_division (const struct lowering *l, struct value *v, enum kind kind)
{
  struct value *a = as (l, v->in[0], kind), *b = as (l, v->in[1], kind), *divisor = b;
  const enum op op = op_for (v, kind);

  if (may_be (v->in[1], 0))
    divisor
        = conditional (OP_MOVCOND, kind, (struct test){ OP_EQ, b, constant (0) }, constant (1), b);
  if ((op == OP_DIV || op == OP_REM) && may_be (v->in[0], INT64_MIN) && may_be (v->in[1], -1))
    {
      struct value *differs = op2 (OP_OR, kind, op2 (OP_XOR, kind, a, constant (INT64_MIN)),
                                   op2 (OP_NOT, kind, b, NULL));
      divisor = conditional (OP_MOVCOND, kind, (struct test){ OP_EQ, differs, constant (0) },
                             constant (1), divisor);
    }
  return op2 (op, kind, a, divisor);
}

static struct value *
lower_logic (const struct lowering *l, struct value *v, enum kind kind)
{
  if (v->op == OP_XOR && is_all_ones (v->in[1], kind))
    return op2 (OP_NOT, kind, as (l, v->in[0], kind), NULL);
  for (unsigned i = 0; i < 2 && v->op != OP_XOR; i++)
    if (can_absorb (l, v->in[i], OP_XOR, kind) && is_all_ones (v->in[i]->in[1], kind)
        && !is_early (v->in[!i]))
      return op2 (v->op == OP_AND ? OP_ANDC : OP_ORC, kind, as (l, v->in[!i], kind),
                  as (l, v->in[i]->in[0], kind));
  return op2 (v->op, kind, as (l, v->in[0], kind), as (l, v->in[1], kind));
}

/* Fills IN with the four halves, if V is the high half of a 128-bit sum or difference.  */
static bool
match_carry (const struct lowering *l, const struct value *v, struct value *in[MAX_INPUTS])
{
  const struct value *carry = v->in[1];
  struct value *highs = v->in[0];

  if ((v->op != OP_ADD && v->op != OP_SUB) || kind_of (l, v) != KIND_I64
      || !can_absorb (l, carry, OP_LTU, KIND_I64))
    return false;

  const struct value *low = v->op == OP_ADD ? carry->in[0] : carry;
  if (v->op == OP_ADD
      && (low->op != OP_ADD || is_early (low) || kind_of (l, low) != KIND_I64
          || (low->in[0] != carry->in[1] && low->in[1] != carry->in[1])))
    return false;

  const bool has_both = can_absorb (l, highs, v->op, KIND_I64);
  in[0] = low->in[0], in[1] = has_both ? highs->in[0] : highs;
  in[2] = low->in[1], in[3] = has_both ? highs->in[1] : constant (0);
  return true;
}

static struct value *
lower_sum (const struct lowering *l, struct value *v, enum kind kind)
{
  struct value model = { .op = v->op == OP_ADD ? OP_ADD2 : OP_SUB2, .kind = kind };

  if (v->op == OP_SUB && equals (v->in[0], 0))
    return mask_of (l, v->in[1], kind);
  if (!match_carry (l, v, model.in))
    return op2 (v->op, kind, as (l, v->in[0], kind), as (l, v->in[1], kind));
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    model.in[i] = as (l, model.in[i], kind);
  return intern (&model);
}

/* An effect, a load or a vector op.  */
static struct value *
lower_access (const struct lowering *l, struct value *v)
{
  struct value model = *v;

  if (v->kind == KIND_NUMBER)
    model.kind = kind_of (l, v);
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    {
      struct value *input = v->in[i];
      if (!input || is_immediate (input))
        continue;

      const enum kind wanted = input->kind == KIND_VECTOR ? KIND_NUMBER : wanted_by_access (v, i);
      if (v->op == OP_TEST)
        model.in[i] = conditional (OP_BRCOND, kind_of (l, input),
                                   test_of (l, input, kind_of (l, input)), NULL, NULL);
      else
        model.in[i] = wanted == KIND_NUMBER ? natural (l, input) : as (l, input, wanted);
    }
  return intern (&model);
}

static struct value *
lower_value (const struct lowering *l, struct value *v)
{
  const enum kind kind = kind_of (l, v);

  if (v->kind != KIND_NUMBER || !has (v->op, OP_PURE))
    return lower_access (l, v);
  if (l->high_half[v->slot] && has (natural (l, l->high_half[v->slot])->op, OP_TWO_RESULTS))
    return op2 (OP_LOW_RESULT, kind, natural (l, l->high_half[v->slot]), NULL);
  if (has (v->op, OP_COMPARISON))
    return conditional (OP_SETCOND, kind, test_of (l, v, kind), NULL, NULL);

  switch (v->op)
    {
    case OP_SELECT:
      return lower_select (l, v, kind);
    case OP_EXTRACT:
    case OP_SEXTRACT:
      return lower_field (l, v, kind);
    case OP_DEPOSIT:
      return lower_deposit (l, v, kind);
    case OP_SHL:
    case OP_SHR:
    case OP_SAR:
    case OP_ROTL:
      return lower_shift (l, v, kind);
    case OP_DIV:
    case OP_DIVU:
    case OP_REM:
    case OP_REMU:
      return lower_division (l, v, kind);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
      return lower_logic (l, v, kind);
    case OP_ADD:
    case OP_SUB:
      return lower_sum (l, v, kind);
    case OP_SMIN:
    case OP_SMAX:
      return op2 (op_for (v, kind), kind, as (l, v->in[0], kind), as (l, v->in[1], kind));
    case OP_MUL:
      return op2 (v->op, kind, as (l, v->in[0], kind), as (l, v->in[1], kind));
    default:
      {
        struct value model = { .op = v->op, .kind = kind, .lane = v->lane, .len = v->len };
        for (unsigned i = 0; i < MAX_INPUTS && v->in[i]; i++)
          model.in[i] = as (l, v->in[i], kind);
        return intern (&model);
      }
    }
}

static struct value *
natural (const struct lowering *l, struct value *v)
{
  if (!l->lowered[v->slot])
    l->lowered[v->slot] = lower_value (l, v);
  return l->lowered[v->slot];
}

/* LOW may be taken from HIGH's op only if that op does not need LOW first.  */
static void
find_low_half (const struct lowering *l, value_list all, struct value *high)
{
  struct value *in[MAX_INPUTS] = { high->in[0], NULL, high->in[1], NULL };
  const enum op op = high->op == OP_MULH || high->op == OP_MULHU ? OP_MUL : high->op;

  if (high->kind != KIND_NUMBER || !l->widths[high->slot].is_used || is_early (high)
      || (op == high->op && !match_carry (l, high, in)))
    return;
  EACH (v, all)
    {
      const struct value *low = *v;
      const bool matches = (low->in[0] == in[0] && low->in[1] == in[2])
                           || (op != OP_SUB && low->in[1] == in[0] && low->in[0] == in[2]);
      if (low->op == op && matches && kind_of (l, low) == KIND_I64
          && (!in[1] || MAX (in[1]->depth, in[3]->depth) <= low->depth))
        l->high_half[low->slot] = high;
    }
}

void
lower (struct body *body)
{
  const value_list roots = roots_of (body->regions), all = collect (roots);
  const struct lowering lowering
      = { body->widths, count_uses (all), NEW_ARRAY (struct value *, all.count),
          NEW_ARRAY (struct value *, all.count) };

  EACH (v, all)
    find_low_half (&lowering, all, *v);
  EACH (root, roots)
    if (!is_immediate (*root))
      *root = natural (&lowering, *root);
  replace_roots (body->regions, roots);
}
