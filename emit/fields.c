/* Name the member of the CPU state that an access reaches, with each index as the emitter computes
   it.  */

#include "emit/printer.h"
#include "gimple-passes/ir/addresses.h"

#include <inttypes.h>
#include <string.h>

struct search
{
  struct printer *p;
  struct address address; /* the terms that no index has taken yet */
  int64_t size;
};

static const char *
sum_text (const char *sum, const char *term)
{
  return *sum ? arena_printf ("%s + %s", sum, term) : term;
}

/* Takes the terms that step by whole elements, and stay within ARRAY.  */
static const char *
take_index (struct search *search, const struct field *array, int64_t element)
{
  const int64_t stride = array->members.items[0].size;
  struct address *address = &search->address;
  const char *text = "";

  for (unsigned i = address->term_count; i-- > 0;)
    {
      const struct term term = address->terms[i];
      if (term.scale <= 0 || term.scale % stride || term.scale >= array->size)
        continue;
      text = sum_text (
          text, term.scale == stride && element == 0 && address->term_count == 1 && !*text
                    ? expression (search->p, term.value)
                : term.scale == stride ? operand_text (search->p, term.value)
                                       : arena_printf ("%" PRId64 " * %s", term.scale / stride,
                                                       operand_text (search->p, term.value)));
      address->terms[i] = address->terms[--address->term_count];
    }
  return element || !*text ? sum_text (text, arena_printf ("%" PRId64, element)) : text;
}

static const char *member_name (struct search *search, const struct field *field, int64_t offset);

/* Of a union's members, the first whose elements fit the access and its terms; or else the last. */
static const char *
best_member (struct search *search, const struct field *field, int64_t offset)
{
  const struct address before = search->address;
  const bool is_outermost = field == &search->p->helper->unit->state;
  const char *name = "";

  EACH (member, field->members)
    if (offset >= member->offset && offset < member->offset + member->size
        && (member->size >= search->size || is_outermost))
      {
        search->address = before;
        name = arena_printf ("%s%s%s", member->name ? "." : "", member->name ? member->name : "",
                             member_name (search, member, offset - member->offset));
        if (search->address.term_count == 0 && !strstr (name, "..."))
          break;
      }
  return name;
}

static const char *
member_name (struct search *search, const struct field *field, int64_t offset)
{
  const struct field *element = field->is_array ? &field->members.items[0] : NULL;

  if (element && element->size >= search->size)
    {
      const char *index = take_index (search, field, offset / element->size);
      return arena_printf ("[%s]%s", index, member_name (search, element, offset % element->size));
    }
  if (element && element->size && offset)
    return arena_printf ("[%s...]", take_index (search, field, offset / element->size));
  return element ? "" : best_member (search, field, offset);
}

/* Only the site knows where that points.  */
static bool
is_through_pointer (const struct function *function, const struct value *access)
{
  for (unsigned i = 0; i < function->parameters.count; i++)
    if (function->parameters.items[i].kind == PARAMETER_POINTER
        && (access->in[ACCESS_BASE]->needs >> i & 1))
      return true;
  return false;
}

const char *
field_comment (struct printer *p, const struct value *access)
{
  struct search search = { p, .size = access->len / 8 };
  struct address *address = &search.address;

  if (!split_address (access->in[ACCESS_BASE], address)
      || is_through_pointer (p->helper->function, access)
      || (access->in[ACCESS_BASE]->needs & NEEDS_WINDOW))
    return "";
  /* A loop or a run-time index is named by all that it goes over.  */
  for (unsigned i = address->term_count; i-- > 0;)
    if (address->terms[i].value->index)
      {
        search.size = address->terms[i].value->index->loop.bytes;
        address->terms[i] = address->terms[--address->term_count];
      }
  search.size += access->access.max_index;

  const char *name
      = member_name (&search, &p->helper->unit->state, address->offset + access->access.offset);
  return *name && address->term_count == 0 ? arena_printf (" /* %s */", comment_text (name + 1))
                                           : "";
}
