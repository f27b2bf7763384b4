/* Choose i32 or i64 for each run-time number.

   A number can be an i32 if only its low half is read, or if its range lets
   an extension restore it.  Among those that can, the choice keeps
   conversions few: a value stays as wide as its inputs.

   Needs:  nothing.
   Gives:  a type for each value that lowering will reach.
   Spoils: nothing.  */

#include "gimple-passes/lower/widths.h"
#include "gimple-passes/lower/lower.h"

static bool
fits_32 (const struct value *v)
{
  return fits (v, 32, true) || fits (v, 32, false);
}

bool
inputs_fit_32 (const struct value *v, bool is_signed)
{
  return fits (v->in[0], 32, is_signed) && fits (v->in[1], 32, is_signed);
}

bool
is_run_time_comparison (const struct value *condition)
{
  return has (condition->op, OP_COMPARISON) && !is_early (condition);
}

static bool
has_fixed_width (const struct value *v)
{
  switch (v->op)
    {
    case OP_PARAMETER:
    case OP_CALL_FOR:
    case OP_INSERT:
    case OP_CLZ:
    case OP_CTZ:
    case OP_CLRSB:
    case OP_CTPOP:
    case OP_ROTL:
    case OP_PACKED_ADD:
    case OP_PACKED_SUB:
      return true;
    default:
      return false;
    }
}

static bool
can_be_narrow (const struct value *v, bool is_exact)
{
  const bool result_fits = !is_exact || fits_32 (v);

  if (has_fixed_width (v) || has (v->op, OP_READS) || v->op == OP_BSWAP)
    return v->len <= 32;
  if (has (v->op, OP_MODULAR))
    return result_fits;
  switch (v->op)
    {
    case OP_SELECT:
      return result_fits && (!is_run_time_comparison (v->in[0]) || can_be_narrow (v->in[0], false));
    case OP_SHL:
      return result_fits && fits (v->in[1], 5, false);
    case OP_SAR:
      return fits_32 (v->in[0]) && fits (v->in[1], 5, false);
    case OP_EXTRACT:
    case OP_SEXTRACT:
      return v->pos + v->len <= 32 || (!is_exact && v->pos == 0);
    case OP_DEPOSIT:
      return result_fits && v->pos + v->len <= 32;
    case OP_ABS:
      return fits (v->in[0], 32, true);
    case OP_DIV:
    case OP_REM:
      return inputs_fit_32 (v, false)
             || (inputs_fit_32 (v, true)
                 && (v->in[0]->range.low > INT32_MIN || v->in[1]->range.low >= 0
                     || v->in[1]->range.high < -1));
    case OP_SHR:
    case OP_DIVU:
    case OP_REMU:
    case OP_MULH:
    case OP_MULHU:
      return false;
    default:
      return inputs_fit_32 (v, true) || inputs_fit_32 (v, false);
    }
}

/* Either type costs the same for these.  */
static bool
is_neutral (const struct value *v)
{
  const bool is_half
      = (v->op == OP_EXTRACT || v->op == OP_SEXTRACT) && v->len == 32 && v->pos % 32 == 0;

  return is_early (v) || is_half || (has (v->op, OP_READS) && v->len <= 32 && v->op != OP_CALL_FOR);
}

static bool
needs_exact_input (const struct value *v, unsigned i, bool is_exact)
{
  if (has (v->op, OP_MODULAR))
    return is_exact;
  switch (v->op)
    {
    case OP_SELECT:
      return i == 0 || is_exact;
    case OP_SHL:
      return i == 1 || is_exact;
    case OP_DEPOSIT:
      return is_exact && (i == 0 || v->len > 32);
    case OP_EXTRACT:
    case OP_SEXTRACT:
      return v->pos + v->len > 32 && (is_exact || v->pos != 0);
    default:
      return true;
    }
}

static void
use (struct width *widths, const struct value *input, enum kind kind, bool is_exact)
{
  struct width *width = &widths[input->slot];

  width->is_used = true;
  width->is_exact |= kind == KIND_I64 && is_exact;
  width->has_narrow_user |= kind == KIND_I32;
  width->has_wide_user |= kind == KIND_I64;
}

enum kind
wanted_by_access (const struct value *v, unsigned i)
{
  const bool is_guest = has (v->op, OP_IN_GUEST);

  if (v->op == OP_TEST)
    return KIND_NUMBER;
  if (v->op == OP_DUP)
    return v->lane == 64 ? KIND_I64 : KIND_NUMBER;
  if (v->kind == KIND_VECTOR && !has (v->op, OP_EFFECT))
    return KIND_I32;
  if (v->op == OP_RESULT || v->op == OP_PASS || v->op == OP_INSERT
      || (is_guest && i == GUEST_ADDRESS))
    return (is_guest ? v->guest.address_bits : v->len) == 64 ? KIND_I64 : KIND_I32;
  if (i == (is_guest ? (unsigned)GUEST_VALUE : (unsigned)STORE_VALUE))
    return v->len == 64 ? KIND_I64 : KIND_NUMBER;
  return KIND_I64;
}

static void
use_inputs (struct width *widths, const struct value *v)
{
  const struct width *own = &widths[v->slot];

  for (unsigned i = 0; i < MAX_INPUTS; i++)
    if (!v->in[i])
      continue;
    else if (!has (v->op, OP_PURE) || v->kind != KIND_NUMBER)
      use (widths, v->in[i], wanted_by_access (v, i), true);
    else if (v->op == OP_SELECT && i == 0 && is_run_time_comparison (v->in[0]))
      for (unsigned j = 0; j < 2; j++)
        use (widths, v->in[0]->in[j], own->kind, true);
    else
      use (widths, v->in[i], own->kind, needs_exact_input (v, i, own->is_exact));
}

/* Counts the inputs of V that are not neutral, by which way they lean.  */
static void
count_leanings (const struct width *widths, const struct value *v, unsigned counts[2])
{
  for (unsigned i = 0; has (v->op, OP_PURE) && i < MAX_INPUTS && v->in[i]; i++)
    if (v->op == OP_SELECT && i == 0 && is_run_time_comparison (v->in[0]))
      count_leanings (widths, v->in[0], counts);
    else if (!is_neutral (v->in[i]))
      counts[widths[v->in[i]->slot].leans_wide]++;
}

static bool
should_be_narrow (const struct width *widths, const struct value *v)
{
  const struct width *own = &widths[v->slot];
  unsigned counts[2] = { 0 };

  if (is_neutral (v))
    return !own->has_wide_user || own->has_narrow_user;
  count_leanings (widths, v, counts);
  if (own->has_wide_user && !own->has_narrow_user)
    return counts[0] > counts[1] + (v->op == OP_SELECT ? 0 : 1)
           || (counts[0] && !counts[1] && has (v->op, OP_FIELD));
  return counts[1] == 0 || (!own->has_wide_user && counts[1] == 1 && counts[0] > 0);
}

enum preference
{
  PREFER_NARROW,
  PREFER_FEW_CONVERSIONS,
  PREFER_WIDE
};

static bool
prefers_narrow (const struct width *widths, const struct value *v, enum preference preference)
{
  return preference == PREFER_NARROW || has_fixed_width (v)
         || (preference == PREFER_FEW_CONVERSIONS && should_be_narrow (widths, v));
}

static void
decide (struct width *widths, value_list all, enum preference preference)
{
  for (unsigned n = all.count; n-- > 0;)
    {
      const struct value *v = all.items[n];
      struct width *own = &widths[n];
      if (!(own->is_used || has (v->op, OP_EFFECT)) || is_immediate (v))
        continue;
      if (v->kind == KIND_NUMBER && (!has (v->op, OP_EFFECT) || has (v->op, OP_READS)))
        own->kind = can_be_narrow (v, own->is_exact) && prefers_narrow (widths, v, preference)
                        ? KIND_I32
                        : KIND_I64;
      use_inputs (widths, v);
    }
}

static const struct width *
find_widths (const struct body *body, enum preference preference)
{
  const value_list all = values_in (body->regions);

  if (all.count > MOST_VALUES_TO_LOWER)
    check_limit (LIMIT_BODY_STEPS, all.count);

  struct width *narrowest = NEW_ARRAY (struct width, all.count),
               *widths = NEW_ARRAY (struct width, all.count);

  decide (narrowest, all, PREFER_NARROW);
  EACH (v, all)
    {
      unsigned counts[2] = { 0 };
      count_leanings (widths, *v, counts);
      widths[(*v)->slot].leans_wide
          = narrowest[(*v)->slot].kind == KIND_I64 || (counts[1] && !has_fixed_width (*v));
    }
  decide (widths, all, preference);
  return widths;
}

void
choose_widths (struct body *body)
{
  body->widths = find_widths (body, PREFER_FEW_CONVERSIONS);
}

void
choose_wide_types (struct body *body)
{
  body->widths = find_widths (body, PREFER_WIDE);
}
