/* Check one value against its row in ops.def, and its inputs' types.  */

#include "gimple-passes/ir/verify.h"

#include <string.h>

static const char *
check_inputs (const struct value *v)
{
  const char *letters = op_info[v->op].inputs;

  for (unsigned i = 0, count = strlen (letters); i < MAX_INPUTS; i++)
    if (v->in[i] ? i >= count : i < count && letters[i] == 'r')
      return v->in[i] ? "has an input too many" : "lacks an input";
    else if (v->in[i] && has (v->in[i]->op, OP_EFFECT) && !has (v->in[i]->op, OP_READS))
      return "uses an effect that gives no value";
  return NULL;
}

static bool
is_size (unsigned bits)
{
  return bits >= 8 && bits <= 64 && is_power_of_two (bits);
}

static const char *
check_bits (const struct value *v)
{
  const bool is_access
      = has (v->op, OP_IN_STATE | OP_IN_VARIABLE | OP_MAY_TRAP) || v->op == OP_TABLE;
  const bool is_whole_vector = v->kind == KIND_VECTOR && v->op != OP_GATHER;

  if (has (v->op, OP_FIELD) && (v->len == 0 || v->pos + v->len > (v->kind == KIND_I32 ? 32 : 64)))
    return "has a field that is empty or outside its word";
  if (is_access && v->op != OP_CLEAR && !is_whole_vector
      && (!is_size (v->len) || (v->kind == KIND_I32 && v->len > 32)))
    return "has a size that TCG cannot access";
  if (v->kind == KIND_VECTOR && !has (v->op, OP_EFFECT) && !is_size (v->lane))
    return "has lanes that TCG lacks";
  return NULL;
}

/* The type that input I of an op must have if it is not an immediate; KIND_NUMBER for any.  */
static enum kind
input_kind (const struct value *v, unsigned i)
{
  if (has (v->op, OP_CONVERSION))
    return v->kind == KIND_I32 ? KIND_I64 : KIND_I32;
  if (v->op == OP_RESULT || v->op == OP_PASS)
    return v->len == 64 ? KIND_I64 : KIND_I32;
  if (has (v->op, OP_IN_GUEST) && i == GUEST_ADDRESS)
    return v->guest.address_bits == 64 ? KIND_I64 : KIND_I32;
  if (has (v->op, OP_READS) || (v->op == OP_STORE && i == ACCESS_INDEX))
    return KIND_I64;
  if (has (v->op, OP_EFFECT) || v->op == OP_DUP || (v->op == OP_SELECT && i == 0)
      || (v->kind == KIND_VECTOR && has (v->op, OP_SHIFT) && i == 1))
    return KIND_NUMBER;
  return v->kind;
}

static const char *
check_types (const struct value *v, enum stage stage)
{
  if (has (v->op, OP_VECTOR) && v->kind != KIND_VECTOR)
    return "is not on vectors";
  if (stage == STAGE_NUMBERS && v->kind != KIND_VECTOR)
    {
      for (unsigned i = 0; i < MAX_INPUTS && !has (v->op, OP_EFFECT); i++)
        if (v->in[i] && v->in[i]->kind == KIND_VECTOR)
          return "takes a vector for a number";
      return v->kind != KIND_NUMBER || has (v->op, OP_LOWERED) ? "is lowered too soon" : NULL;
    }
  if (stage == STAGE_NUMBERS)
    return NULL;
  if ((v->op == OP_STORE_BIT || v->op == OP_ACCUMULATE) && v->kind != KIND_VECTOR)
    return "is not on vectors";
  if (v->kind == KIND_NUMBER && !is_early (v) && !has (v->op, OP_EFFECT))
    return "has none of TCG's types";
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    if (v->in[i] && !is_immediate (v->in[i]) && input_kind (v, i) != KIND_NUMBER
        && v->in[i]->kind != input_kind (v, i))
      return "has an input of the wrong type";
  return NULL;
}

static const char *
check_times (const struct value *v)
{
  if (v->needs & NEEDS_ADDRESS)
    return "holds a host address";
  if (has (v->op, OP_IN_STATE) && !is_early (v->in[ACCESS_BASE]))
    return "has a base that is not known at translation time";
  if (has (v->op, OP_IN_GUEST) && !is_early (v->in[GUEST_MMU]))
    return "has an MMU index that is not known at translation time";
  return NULL;
}

const char *
check_value (const struct value *v, enum stage stage)
{
  const char *fault = check_inputs (v);

  fault = fault ? fault : check_bits (v);
  fault = fault ? fault : check_times (v);
  return fault ? fault : check_types (v, stage);
}
