/* What both the reader and the passes need to know of the source.  */

#include "gimple-passes/source/source.h"

#include <string.h>

#include <safe-ctype.h>

static const char helper_prefix[] = "helper_";
const char state_type_name[] = "CPUArchState";

const char *
helper_name (const char *name)
{
  return strncmp (name, helper_prefix, strlen (helper_prefix)) == 0 && name[strlen (helper_prefix)]
             ? name + strlen (helper_prefix)
             : NULL;
}

bool
is_plain_identifier (const char *name)
{
  for (const char *c = name; c && *c; c++)
    if (!ISIDNUM (*c))
      return false;
  return name && ISIDST (*name);
}

void
merge_annotations (struct annotations *into, const struct annotations *more)
{
  into->is_present |= more->is_present;
  into->returns_immediate |= more->returns_immediate;
  into->immediates |= more->immediates;
  into->offsets |= more->offsets;
  into->outs |= more->outs;
}

struct type
integer_type (const struct parameter *parameter)
{
  if (parameter->kind == PARAMETER_INTEGER)
    return parameter->input.type;
  return parameter->members.count == 1 ? parameter->members.items[0].type : (struct type){ 0 };
}

bool
is_wrapped_integer (const struct parameter *parameter)
{
  return parameter->kind == PARAMETER_OTHER && parameter->members.count == 1;
}

enum role
role_of (const struct function *function, unsigned number)
{
  const struct parameter *parameter = &function->parameters.items[number];
  const struct annotations *annotations = &function->annotations;
  const uint32_t bit = number < 32 ? UINT32_C (1) << number : 0;

  if (parameter->kind == PARAMETER_INTEGER || is_wrapped_integer (parameter))
    return annotations->immediates & bit ? ROLE_IMMEDIATE : ROLE_INTEGER;
  if (parameter->kind == PARAMETER_OTHER)
    return ROLE_NONE;
  if (annotations->offsets & bit)
    return ROLE_OFFSET;
  return annotations->outs & bit && parameter->kind == PARAMETER_POINTER
                 && parameter->members.count == 1
             ? ROLE_OUT
             : ROLE_POINTER;
}

bool
stands_for_op (const struct function *function)
{
  return function->is_core_helper && function->result.kind != PARAMETER_POINTER;
}

bool
can_be_called (const struct function *function)
{
  enum
  {
    MAX_ARGUMENTS = 7
  };
  bool can = function->is_public && helper_name (function->name)
             && function->result.kind != PARAMETER_OTHER
             && function->parameters.count <= MAX_ARGUMENTS;

  for (unsigned i = 0; can && i < function->parameters.count; i++)
    can = function->parameters.items[i].kind != PARAMETER_OTHER
          && role_of (function, i) != ROLE_OUT;
  return can;
}

int64_t
find_element (const struct mapping *mapping, int64_t offset, unsigned *within)
{
  const int64_t from_first = offset - mapping->offset;
  const int64_t element = mapping->count > 1 ? from_first / mapping->stride : 0;

  *within = from_first - element * mapping->stride;
  return from_first >= 0 && element < mapping->count
                 && from_first - element * mapping->stride < mapping->size
             ? element
             : -1;
}

static bool
is_among (const struct operand *wanted, const struct operand *operands, size_t count)
{
  for (size_t i = 0; i < count; i++)
    if (operands[i].kind == wanted->kind && operands[i].index == wanted->index)
      return true;
  return false;
}

bool
reads_operand (const struct function *function, const struct operand *operand)
{
  bool reads = false;

  EACH (block, function->blocks)
    {
      reads |= is_among (operand, &block->test, 1);
      EACH (statement, block->statements)
        reads |= is_among (operand, statement->operands, statement->operand_count);
      EACH (edge, block->edges)
        reads |= is_among (operand, edge->phi_inputs,
                           function->blocks.items[edge->target].phi_results.count);
    }
  return reads;
}
