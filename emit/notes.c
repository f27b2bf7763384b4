/* Notes on the CPU state for make verify, which has no types: they let it make up valid states, and
   compare only what C defines.  */

#include "emit/files.h"

#include <inttypes.h>
#include <string.h>

static const int64_t not_found = -1;

/* Also marks the bytes that are no padding.  In a union, those of any member are none.  */
static void
write_booleans (const struct field *field, int64_t offset, bool *is_data, FILE *to)
{
  const struct field *first = field->members.count ? &field->members.items[0] : NULL;

  if (field->is_bool)
    fprintf (to, "    {H2T_BOOLEAN, %" PRId64 "},\n", offset);
  if (!first || (field->is_array && !first->is_bool && !first->members.count))
    memset (is_data + offset, true, field->size);
  else if (field->is_array)
    for (int64_t at = 0; first->size && at < field->size; at += first->size)
      write_booleans (first, offset + at, is_data, to);
  else
    EACH (member, field->members)
      write_booleans (member, offset + member->offset, is_data, to);
}

void
write_state_notes (const struct field *state, FILE *to)
{
  /* A bit-field's word may reach past the end.  */
  bool *is_data = NEW_ARRAY (bool, state->size + sizeof (int64_t));

  write_booleans (state, 0, is_data, to);
  for (int64_t from = 0, end = 0; from < state->size; from = ++end)
    {
      while (end < state->size && !is_data[end])
        end++;
      if (from < end)
        fprintf (to, "    {H2T_PADDING, %" PRId64 ", %" PRId64 "},\n", from, end - from);
    }
}

static bool
holds_bool (const struct field *field)
{
  EACH (member, field->members)
    if (holds_bool (member))
      return true;
  return field->is_bool;
}

/* The offset of a structure of that type within FIELD, if it has bool members.  */
static int64_t
find_structure (const struct field *field, const char *type)
{
  if (field->type && strcmp (field->type, type) == 0)
    return holds_bool (field) ? 0 : not_found;
  EACH (member, field->members)
    {
      const int64_t within = find_structure (member, type);
      if (within != not_found)
        return member->offset + within;
    }
  return not_found;
}

void
write_pointer_notes (const struct helper *helper, unsigned row, FILE *to)
{
  unsigned slot = 0;

  EACH (parameter, helper->function->parameters)
    {
      const int64_t offset = parameter->kind == PARAMETER_POINTER && *parameter->pointee
                                 ? find_structure (&helper->unit->state, parameter->pointee)
                                 : not_found;
      slot++;
      if (offset != not_found)
        fprintf (to, "    {H2T_POINTEE, %" PRId64 ", .row = %u, .slot = %u},\n", offset, row, slot);
    }
}
