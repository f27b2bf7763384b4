/* Find the one expression, over a symbolic index, that all columns compute.

   Walk the columns' graphs together.  Where they agree, so does the result;
   where only numbers differ (offsets, positions, masks), those become a
   function of the index; where the ops differ, a select by the index.  Loops
   and hand-unrolled code look the same here.  */

#include "gimple-passes/ir/addresses.h"
#include "gimple-passes/vector/columns.h"

#include <string.h>
#include <sys/param.h>

enum
{
  MAX_TUPLES = 400,
  MAX_SELECTS = 12
};

struct tuple
{
  struct value **values, *general;
};

struct search
{
  const struct columns *columns;
  LIST (struct tuple) seen;
  unsigned selects;
};

static struct value *general_form (struct search *search, struct value **values);

static bool
repeats (const int64_t *numbers, unsigned count, unsigned period)
{
  for (unsigned k = period; k < count; k++)
    if ((uint64_t)numbers[k] - numbers[k - period] != (uint64_t)numbers[period] - numbers[0])
      return false;
  return true;
}

static struct value *
pattern (const struct columns *columns, const int64_t *numbers, unsigned period)
{
  struct pattern *list = NEW (struct pattern);
  int64_t *entries = NEW_ARRAY (int64_t, period);
  bool all_same = true;

  for (unsigned k = 0; k < period; k++)
    {
      entries[k] = numbers[MIN (k, columns->count - 1)];
      all_same &= entries[k] == numbers[0];
    }
  if (all_same)
    return constant (numbers[0]);
  *list = (struct pattern){ entries, period };

  struct value *entry
      = extract (columns->index, trailing_zeros (columns->bytes), trailing_zeros (period), false);
  return intern (&(struct value){ .op = OP_PATTERN, .pattern = list, .in = { entry } });
}

/* NUMBERS as a short pattern that repeats with a constant step.  */
static struct value *
by_index (const struct columns *columns, const int64_t *numbers, bool may_step)
{
  unsigned period = 1;

  while (period < columns->count
         && !(repeats (numbers, columns->count, period)
              && (may_step || numbers[period] == numbers[0])))
    period *= 2;

  const int64_t step
      = period < columns->count ? (int64_t)((uint64_t)numbers[period] - numbers[0]) : 0;
  struct value *turn
      = with_constant (OP_SAR, columns->index, trailing_zeros ((uint64_t)period * columns->bytes));
  struct value *linear = period == 1 && step % columns->bytes == 0
                             ? with_constant (OP_MUL, columns->index, step / columns->bytes)
                             : with_constant (OP_MUL, turn, step);
  return binary (OP_ADD, linear, pattern (columns, numbers, period));
}

static struct value *
general_input (struct search *search, struct value **values, unsigned i)
{
  struct value **inputs = NEW_ARRAY (struct value *, search->columns->count);

  for (unsigned k = 0; k < search->columns->count; k++)
    {
      /* Equal values share one node, whichever order their inputs first came in.  */
      const struct value *v = values[k], *first = values[0];
      const bool is_swapped = has (v->op, OP_COMMUTATIVE) && v->in[0]->op != first->in[0]->op
                              && v->in[1]->op == first->in[0]->op;
      inputs[k] = v->in[is_swapped ? !i : i];
    }
  return general_form (search, inputs);
}

/* A pointer argument is taken as aligned here; the emitter checks.  */
static unsigned
alignment_of_base (struct value *base)
{
  struct address address;
  uint64_t bits = 8;

  if (!split_address (base, &address))
    return 1;
  for (unsigned i = 0; i < address.term_count; i++)
    if ((address.terms[i].value->op != OP_PARAMETER && address.terms[i].value->op != OP_WINDOW)
        || address.terms[i].scale != 1)
      bits |= (uint64_t)address.terms[i].scale
              << MIN (trailing_zeros (~address.terms[i].value->range.zeros), 3);
  return 1U << trailing_zeros (bits);
}

/* How many different SIZE-byte words the columns in the first BYTES load from.  */
static unsigned
count_sources (const struct columns *columns, struct value **loads, unsigned size, unsigned bytes)
{
  unsigned distinct = 0;

  for (unsigned k = 0; k < columns->count && k * columns->bytes < bytes; k++)
    {
      bool is_new = true;
      for (unsigned j = 0; j < k; j++)
        is_new &= loads[j]->in[ACCESS_BASE] != loads[k]->in[ACCESS_BASE]
                  || (loads[j]->access.offset ^ loads[k]->access.offset) & -(int64_t)size;
      distinct += is_new;
    }
  return distinct;
}

/* About what the runtime needs to gather SIZE bytes of each load: it blends repeated elements, or
   else repeated words whose bytes it then shifts into place.  */
static unsigned
gather_ops (const struct columns *columns, struct value **loads, unsigned size)
{
  enum
  {
    WORD = 8,
    BLEND_OPS = 4
  };
  bool is_in_place = true;

  for (unsigned k = 0; k < columns->count; k++)
    is_in_place
        &= ((loads[k]->access.offset & -(int64_t)size) - (int64_t)k * columns->bytes) % WORD == 0;

  const unsigned by_elements = count_sources (columns, loads, size, WIDEST_VECTOR);
  const unsigned shifts = is_in_place ? 0
                                      : count_sources (columns, loads, WORD, WORD)
                                            * trailing_zeros (WORD / columns->bytes);
  return BLEND_OPS
             * (MIN (by_elements, count_sources (columns, loads, WORD, WIDEST_VECTOR) + shifts) - 1)
         + 1;
}

/* For vectors, neighbours in memory should share one load, so take the widest that fits a
   column.  */
static struct value *
general_load (struct search *search, struct value **values)
{
  const struct columns *columns = search->columns;
  const struct value *first = values[0];
  int64_t *offsets = NEW_ARRAY (int64_t, columns->count);
  unsigned size = columns->index->len || first->in[ACCESS_INDEX] ? 1 : columns->bytes;

  for (unsigned k = 0; k < columns->count; k++)
    {
      size = MIN (size, alignment_of_base (values[k]->in[ACCESS_BASE]));
      size = MIN (size,
                  1U << trailing_zeros ((values[k]->access.offset - first->access.offset) | 8));
    }

  unsigned within = first->access.offset & (size - 1);
  if (8 * within + first->len > 8 * size)
    within = 0, size = first->len / 8U;
  for (unsigned k = 0; k < columns->count; k++)
    offsets[k] = values[k]->access.offset - within;

  struct value *base = binary (OP_ADD, general_input (search, values, ACCESS_BASE),
                               by_index (columns, offsets, true));
  struct value *index
      = first->in[ACCESS_INDEX] ? general_input (search, values, ACCESS_INDEX) : NULL;
  struct value *whole = intern (&(struct value){
      .op = OP_LOAD,
      .len = 8 * size,
      .access = { 0, first->access.max_index, index ? 0 : gather_ops (columns, values, size) },
      .in = { base, index } });
  return extract (whole, 8 * within, first->len, false);
}

/* Fields of neighbouring bytes, such as a predicate's bits, share a load as wide as a column.  */
static struct value *
from_wider_load (const struct columns *columns, struct value *field)
{
  const struct value *narrow = field->in[0];
  struct value wide = *narrow, moved = *field;

  if (columns->index->len || narrow->op != OP_LOAD || narrow->in[ACCESS_INDEX] || field->len >= 8
      || alignment_of_base (narrow->in[ACCESS_BASE]) < columns->bytes)
    return field;

  const unsigned within = narrow->access.offset & (columns->bytes - 1);
  if (8 * within + narrow->len > 8 * columns->bytes)
    return field;
  wide.access.offset -= within;
  wide.len = 8 * columns->bytes;
  moved.pos += 8 * within;
  moved.in[0] = intern (&wide);
  return intern (&moved);
}

static struct value *
general_field (struct search *search, struct value **fields)
{
  struct value **values = NEW_ARRAY (struct value *, search->columns->count);
  for (unsigned k = 0; k < search->columns->count; k++)
    values[k] = from_wider_load (search->columns, fields[k]);

  const struct value *first = values[0];
  const bool is_signed = first->op == OP_SEXTRACT;
  int64_t *numbers = NEW_ARRAY (int64_t, search->columns->count);
  struct value *source = general_input (search, values, 0);

  for (unsigned k = 0; k < search->columns->count; k++)
    numbers[k] = first->len == 1 ? (int64_t)(UINT64_C (1) << values[k]->pos) : values[k]->pos;

  struct value *varying = by_index (search->columns, numbers, false);
  if (is_constant (varying))
    return extract (source, first->pos, first->len, is_signed);
  if (first->len == 1)
    return wrap (binary (OP_EQ, binary (OP_AND, source, varying), varying), 1, is_signed);
  return wrap (binary (fits (source, 63, true) ? OP_SAR : OP_SHR, source, varying), first->len,
               is_signed);
}

static bool
are_alike (const struct value *a, const struct value *b)
{
  struct value like_a = *b;

  if (a->op != b->op || !a->in[1] != !b->in[1])
    return false;
  if (has (a->op, OP_LEAF))
    return a == b || is_constant (a);
  if (a->op == OP_LOAD)
    like_a.access.offset = a->access.offset;
  else if (a->op == OP_EXTRACT || a->op == OP_SEXTRACT)
    like_a.pos = a->pos;
  return is_same_op (a, &like_a);
}

/* Each side sees its own columns, and in place of the others its nearest one before.  */
static struct value *
general_select (struct search *search, struct value **values, unsigned first_unlike)
{
  const unsigned count = search->columns->count;
  struct value **sides[2], *latest[2] = { values[first_unlike], values[0] };
  int64_t *is_like = NEW_ARRAY (int64_t, count);

  if (++search->selects > MAX_SELECTS)
    refuse (REASON_TOO_LARGE, "kinds of lane");
  for (unsigned side = 0; side < 2; side++)
    sides[side] = NEW_ARRAY (struct value *, count);
  for (unsigned k = 0; k < count; k++)
    {
      is_like[k] = are_alike (values[0], values[k]);
      latest[is_like[k]] = values[k];
      sides[0][k] = latest[0], sides[1][k] = latest[1];
    }

  struct value *condition = by_index (search->columns, is_like, false),
               *like = general_form (search, sides[1]);
  return choose (condition, like, general_form (search, sides[0]));
}

static struct value *
general_op (struct search *search, struct value **values)
{
  const unsigned count = search->columns->count;
  struct value model = *values[0];

  for (unsigned k = 1; k < count; k++)
    if (!are_alike (values[0], values[k]))
      return general_select (search, values, k);
  if (model.op == OP_LOAD)
    return general_load (search, values);
  if (model.op == OP_EXTRACT || model.op == OP_SEXTRACT)
    return general_field (search, values);
  if (model.op == OP_CONSTANT)
    {
      int64_t *numbers = NEW_ARRAY (int64_t, count);
      for (unsigned k = 0; k < count; k++)
        numbers[k] = values[k]->number;
      return by_index (search->columns, numbers, false);
    }

  for (unsigned i = 0; i < MAX_INPUTS && model.in[i]; i++)
    model.in[i] = general_input (search, values, i);
  /* Ranges can be wider for the general form, but a condition stays 0 or 1.  */
  if (model.op == OP_SELECT)
    model.in[0] = wrap (model.in[0], 1, false);
  return build (model);
}

static struct value *
general_form (struct search *search, struct value **values)
{
  const unsigned count = search->columns->count;
  unsigned k = 1;

  while (k < count && values[k] == values[0])
    k++;
  if (k == count)
    return values[0];
  EACH (tuple, search->seen)
    if (tuple->values[0] == values[0]
        && memcmp (tuple->values, values, count * sizeof (struct value *)) == 0)
      return tuple->general;
  if (search->seen.count >= MAX_TUPLES)
    refuse (REASON_TOO_LARGE, "ops in a lane");

  struct value *general = general_op (search, values);
  PUSH (search->seen, (struct tuple){ values, general });
  return general;
}

struct value *
generalise (const struct columns *columns, struct value **values)
{
  return general_form (&(struct search){ .columns = columns }, values);
}
