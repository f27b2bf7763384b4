/* Name a member of the CPU state by its TCG global, where a mapping table gives one.  */

#include "emit/printer.h"
#include "gimple-passes/ir/addresses.h"

#include <inttypes.h>
#include <string.h>

static bool
is_below (const struct body *body, const struct value *index, int64_t count)
{
  EACH (bound, body->bounds)
    if (bound->index == index && bound->length <= count)
      return true;
  return index->range.low >= 0 && index->range.high < count;
}

/* Removes the pointer parameter from ADDRESS, and returns the type that it points to.  */
static const char *
take_pointer (const struct function *function, struct address *address)
{
  for (unsigned i = 0; i < address->term_count; i++)
    {
      const struct value *v = address->terms[i].value;
      if (v->op == OP_PARAMETER && address->terms[i].scale == 1
          && function->parameters.items[v->parameter.number].pointee)
        {
          address->terms[i] = address->terms[--address->term_count];
          return role_of (function, v->parameter.number) == ROLE_POINTER
                     ? function->parameters.items[v->parameter.number].pointee
                     : "";
        }
    }
  return state_type_name;
}

bool
find_global (struct printer *p, const struct value *access, struct global *global)
{
  struct address address;

  if (p->helper->unit->mappings.count == 0 || access->in[ACCESS_INDEX]
      || !split_address (access->in[ACCESS_BASE], &address))
    return false;

  const char *type = take_pointer (p->helper->function, &address);
  EACH (mapping, p->helper->unit->mappings)
    {
      const int64_t element
          = find_element (mapping, address.offset + access->access.offset, &global->within);
      if (element < 0 || strcmp (mapping->type, type) != 0
          || global->within + access->len / 8 > mapping->size || address.term_count > 1)
        continue;
      if (address.term_count
          && (address.terms[0].scale != mapping->stride
              || !is_below (p->body, address.terms[0].value, mapping->count - element)))
        continue;
      global->bits = 8 * mapping->size;
      global->name
          = mapping->count == 1
                ? mapping->variable
                : arena_printf (
                      "%s[%s]", mapping->variable,
                      offset_text (p, address.term_count ? address.terms[0].value : constant (0),
                                   element));
      return true;
    }
  return false;
}

void
write_globals (const struct unit *unit, FILE *to)
{
  EACH (mapping, unit->mappings)
    fprintf (to, "extern TCGv_i%d %s%s;\n", mapping->size == 8 ? 64 : 32, mapping->variable,
             mapping->count == 1 ? "" : arena_printf ("[%" PRId64 "]", mapping->count));
  if (unit->mappings.count)
    fputc ('\n', to);
}
