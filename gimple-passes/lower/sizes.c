/* Write a version's size by the name of what chose it, so that the versions for several sizes
   come out alike and can be merged.

   Needs:  loops.
   Gives:  SUBJECT for the size where it bounds a loop, a cleared tail or an overlap.
   Spoils: nothing.  */

#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/lower/lower.h"

static struct value *
by_name (const struct size *size, struct value *v)
{
  struct value *subject = intern (&(struct value){ .op = OP_SUBJECT, .subject = size->subject });

  if (v && equals (v, -size->bytes))
    return negate (subject);
  return v && equals (v, size->bytes) ? subject : v;
}

/* Rounded out to the size, an overlap's bounds are the same for all sizes.  */
static struct value *
rounded_out (const struct size *size, struct value *bound, int64_t sign)
{
  const int64_t distance = sign * bound->number;

  return by_name (size,
                  distance > 0 && distance < size->bytes ? constant (sign * size->bytes) : bound);
}

static struct value *
name_size (const struct value *old, const struct value *model, void *size)
{
  struct value named = *model;

  if (old->op == OP_CLEAR)
    named.in[CLEAR_FROM] = by_name (size, named.in[CLEAR_FROM]);
  else if (old->op == OP_INDEX)
    named.in[INDEX_BOUND] = by_name (size, named.in[INDEX_BOUND]);
  else if (old->op == OP_IS_BETWEEN && is_constant (named.in[1]) && is_constant (named.in[2]))
    {
      named.in[1] = rounded_out (size, named.in[1], -1);
      named.in[2] = rounded_out (size, named.in[2], 1);
    }
  else
    return NULL;
  return intern (&named);
}

void
name_sizes (struct body *body)
{
  if (!body->size.subject)
    return;
  rewrite (body->regions, values_in (body->regions), name_size, &body->size);
  body->vector_bytes = by_name (&body->size, body->vector_bytes);
}
