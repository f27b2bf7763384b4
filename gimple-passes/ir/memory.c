/* Memory as copy-on-write pages, so that a branch costs little and a merge visits only what
   differs.  */

#include "gimple-passes/ir/memory.h"

#include <sys/param.h>

enum
{
  PAGE_SHIFT = 4,
  PAGE_BYTES = 1 << PAGE_SHIFT
};

/* Byte I is byte BYTE[I] of VALUE[I], or unwritten.  */
struct page
{
  struct area area;
  int64_t number;
  unsigned owner;
  uint8_t byte[PAGE_BYTES];
  struct value *value[PAGE_BYTES];
};

static const struct page blank;

struct memory
new_memory (void)
{
  return (struct memory){ .history = NEW (struct history) };
}

static int64_t
compare (const struct page *page, struct area area, int64_t number)
{
  if (page->area.base != area.base)
    return (int64_t)page->area.base->id - area.base->id;
  if (page->area.index != area.index)
    return (int64_t)(page->area.index ? page->area.index->id : 0)
           - (area.index ? area.index->id : 0);
  return page->number - number;
}

static unsigned
lower_bound (const struct memory *memory, struct area area, int64_t number)
{
  unsigned low = 0, high = memory->count;

  while (low < high)
    if (compare (memory->pages[(low + high) / 2], area, number) < 0)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low;
}

static const struct page *
find_page (const struct memory *memory, struct area area, int64_t offset)
{
  const unsigned i = lower_bound (memory, area, offset >> PAGE_SHIFT);

  return i < memory->count && compare (memory->pages[i], area, offset >> PAGE_SHIFT) == 0
             ? memory->pages[i]
             : &blank;
}

static struct page *
writable_page (struct memory *memory, struct area area, int64_t offset)
{
  const int64_t number = offset >> PAGE_SHIFT;
  const unsigned i = lower_bound (memory, area, number);

  if (i == memory->count || compare (memory->pages[i], area, number) != 0)
    {
      check_limit (LIMIT_WRITTEN_BYTES, (memory->count + 1) * PAGE_BYTES);

      struct page **pages = NEW_ARRAY (struct page *, memory->count + 1);
      for (unsigned j = 0; j < memory->count; j++)
        pages[j + (j >= i)] = memory->pages[j];
      pages[i] = NEW (struct page);
      *pages[i] = (struct page){ .area = area, .number = number, .owner = memory->owner };
      memory->pages = pages;
      memory->count++;
    }
  else if (memory->pages[i]->owner != memory->owner)
    {
      memory->pages[i] = arena_copy (memory->pages[i], sizeof (struct page));
      memory->pages[i]->owner = memory->owner;
    }
  return memory->pages[i];
}

static struct memory
copy_of (const struct memory *from)
{
  return (struct memory){ from->history,
                          arena_copy (from->pages, from->count * sizeof (struct page *)),
                          from->count, ++from->history->owner_count };
}

struct memory
fork_memory (struct memory *from)
{
  from->owner = ++from->history->owner_count;
  return copy_of (from);
}

/* How many bytes from I on are unwritten, or consecutive in one value.  */
static unsigned
run_length (const struct page *page, unsigned i, int64_t limit)
{
  unsigned n = 1;

  while (n < MIN (limit, 8) && i + n < PAGE_BYTES && page->value[i + n] == page->value[i]
         && (!page->value[i] || page->byte[i + n] == page->byte[i] + n))
    n++;
  return n;
}

static unsigned
floor_power_of_two (unsigned n)
{
  return 1U << (bit_length (n) - 1);
}

static bool
is_loaded_or_constant (const struct value *v)
{
  return v->op == OP_LOAD || is_constant (v);
}

/* C copies an operand to a local only in some cases, and then reads its lanes.  */
static struct value *
part_of (struct value *v, unsigned pos, unsigned len)
{
  if (v->op != OP_SELECT || (v->in[0]->needs & NEEDS_RUN_TIME) || !is_loaded_or_constant (v->in[1])
      || !is_loaded_or_constant (v->in[2]))
    return extract (v, pos, len, false);

  struct value *if_true = extract (v->in[1], pos, len, false);
  return choose (v->in[0], if_true, extract (v->in[2], pos, len, false));
}

/* An unset local reads as 0, as it does under -ftrivial-auto-var-init=zero.  */
static struct value *
read_piece (const struct history *history, const struct page *page, struct area area,
            int64_t offset, unsigned size)
{
  const unsigned i = offset & (PAGE_BYTES - 1);

  if (page->value[i])
    return part_of (page->value[i], 8 * page->byte[i], 8 * size);
  if (area.base->op == OP_LOCAL)
    return constant (0);
  return intern (&(struct value){ .op = OP_LOAD,
                                  .access = { offset, area.max_index },
                                  .len = 8 * size,
                                  .serial = history->epoch,
                                  .in = { area.base, area.index } });
}

unsigned
piece_size (const struct memory *memory, struct area area, int64_t offset, int64_t limit)
{
  return floor_power_of_two (
      run_length (find_page (memory, area, offset), offset & (PAGE_BYTES - 1), limit));
}

struct value *
read_memory (const struct memory *memory, struct area area, int64_t offset, unsigned size)
{
  struct value *result = constant (0);

  for (unsigned done = 0, n; done < size; done += n)
    {
      n = piece_size (memory, area, offset + done, size - done);
      struct value *piece = read_piece (memory->history, find_page (memory, area, offset + done),
                                        area, offset + done, n);
      result
          = done ? binary (OP_OR, result, with_constant (OP_SHL, piece, 8 * (int64_t)done)) : piece;
    }
  return result;
}

void
write_memory (struct memory *memory, struct area area, int64_t offset, unsigned size,
              struct value *v)
{
  const bool is_zero_local = area.base->op == OP_LOCAL && equals (v, 0);

  for (unsigned done = 0; done < size; done++)
    {
      const unsigned i = (offset + done) & (PAGE_BYTES - 1);
      if (is_zero_local && find_page (memory, area, offset + done) == &blank)
        continue;

      struct page *page = writable_page (memory, area, offset + done);
      page->value[i] = v;
      page->byte[i] = done;
    }
}

bool
has_writes (const struct memory *memory, const struct value *base, int64_t from, int64_t to)
{
  for (unsigned n = 0; n < memory->count; n++)
    if (memory->pages[n]->area.base == base && !memory->pages[n]->area.index)
      for (unsigned i = 0; i < PAGE_BYTES; i++)
        {
          const int64_t offset = memory->pages[n]->number * PAGE_BYTES + i;
          if (memory->pages[n]->value[i] && offset >= from && offset < to)
            return true;
        }
  return false;
}

typedef void piece_visitor (struct area area, int64_t offset, unsigned size, struct value *first,
                            struct value *second, void *data);

/* Visits each piece of the page WHERE that A and B hold differently.  */
static void
visit_differences (const struct history *history, const struct page *where, const struct page *a,
                   const struct page *b, piece_visitor *visit, void *data)
{
  for (unsigned i = 0, n; a != b && i < PAGE_BYTES; i += n)
    {
      n = floor_power_of_two (run_length (a, i, run_length (b, i, PAGE_BYTES)));
      if (a->value[i] == b->value[i] && (!a->value[i] || a->byte[i] == b->byte[i]))
        continue;

      const int64_t offset = where->number * PAGE_BYTES + i;
      struct value *first = read_piece (history, a, where->area, offset, n),
                   *second = read_piece (history, b, where->area, offset, n);
      if (first != second)
        visit (where->area, offset, n, first, second, data);
    }
}

static void
compare_memory (const struct memory *a, const struct memory *b, piece_visitor *visit, void *data)
{
  for (unsigned i = 0, j = 0; i < a->count || j < b->count;)
    {
      const int64_t order = i == a->count ? 1
                            : j == b->count
                                ? -1
                                : compare (a->pages[i], b->pages[j]->area, b->pages[j]->number);
      const struct page *first = order <= 0 ? a->pages[i++] : &blank,
                        *second = order >= 0 ? b->pages[j++] : &blank;
      visit_differences (a->history, order <= 0 ? first : second, first, second, visit, data);
    }
}

struct merge
{
  struct value *condition;
  struct memory result;
};

static void
merge_piece (struct area area, int64_t offset, unsigned size, struct value *first,
             struct value *second, void *data)
{
  struct merge *merge = data;

  write_memory (&merge->result, area, offset, size, choose (merge->condition, first, second));
}

struct memory
merge_memory (struct value *condition, const struct memory *if_true, const struct memory *if_false)
{
  struct merge merge = { condition, copy_of (if_false) };

  compare_memory (if_true, if_false, merge_piece, &merge);
  return merge.result;
}

static void
forget_pages (struct memory *memory, int64_t first_local, bool keeps_state)
{
  unsigned kept = 0;

  for (unsigned i = 0; i < memory->count; i++)
    if (memory->pages[i]->area.base->op == OP_LOCAL
            ? memory->pages[i]->area.base->local.number < first_local
            : keeps_state)
      memory->pages[kept++] = memory->pages[i];
  memory->count = kept;
}

void
forget_locals (struct memory *memory, int64_t first)
{
  forget_pages (memory, first, true);
}

void
forget_state (struct memory *memory, unsigned new_epoch)
{
  forget_pages (memory, INT64_MAX, false);
  memory->history->epoch = new_epoch;
}

bool
has_state_writes (const struct memory *memory)
{
  for (unsigned i = 0; i < memory->count; i++)
    if (memory->pages[i]->area.base->op != OP_LOCAL)
      return true;
  return false;
}

static void
add_store (struct area area, int64_t offset, unsigned size, struct value *before,
           struct value *after, void *data)
{
  sequence *effects = data;

  (void)before;
  if (area.base->op != OP_LOCAL)
    PUSH (*effects,
          perform (new_effect ((struct value){ .op = OP_STORE,
                                               .access = { offset, area.max_index },
                                               .len = 8 * size,
                                               .in = { area.base, area.index, after } })));
}

void
add_stores (sequence *effects, const struct memory *before, const struct memory *after)
{
  compare_memory (before, after, add_store, effects);
}

bool
has_other_indexed_writes (const struct memory *memory, const struct value *base)
{
  for (unsigned i = 0; i < memory->count; i++)
    {
      const struct value *other = memory->pages[i]->area.base;
      if (other->index && other != base && !((other->needs ^ base->needs) & NEEDS_WINDOW))
        return true;
    }
  return false;
}

static void
add_local_change (struct area area, int64_t offset, unsigned size, struct value *before,
                  struct value *after, void *data)
{
  change_list *changes = data;

  if (area.base->op == OP_LOCAL)
    PUSH (*changes, (struct change){ area.base, offset, size, before, after });
}

change_list
changed_locals (const struct memory *before, const struct memory *after)
{
  change_list changes = { 0 };

  compare_memory (before, after, add_local_change, &changes);
  return changes;
}
