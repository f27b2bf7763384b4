/* Guest memory that a helper reaches through a host pointer.

   QEMU's probes are a core interface, known by name.  Where a page is plain memory that the guest
   may access, they have no effect and give a pointer.  The emitter makes that test itself, before
   any effect, and leaves for the helper's call if it fails.  The bytes behind the pointer are a
   window: they get an offset from env of their own, so the passes treat them as a vector operand.
 */

#include "gimple-passes/ir/turns.h"
#include "gimple-passes/specialise/run.h"

#include <string.h>

#include <libiberty.h>

enum
{
  MOST_WINDOWS = 4,
  FIRST_ARGUMENT = 2,
  TLB_ENTRY_BYTES = 64,
  TLB_ENTRY_LOCAL = MAX_PARAMETERS + 1
};

enum access_type
{
  DATA_LOAD,
  DATA_STORE
};

/* The numbers of its arguments.  The first is env, so 0 stands for none.  */
static const struct probe
{
  const char *name;
  unsigned count, address, size, type, mmu_index, host, entry;
} probes[] = {
  { "probe_access", 6, 1, 2, 3, 4, 0, 0 },
  { "probe_access_flags", 8, 1, 2, 3, 4, 6, 0 },
  { "probe_access_full", 9, 1, 2, 3, 4, 6, 7 },
  { "tlb_vaddr_to_host", 4, 1, 0, 2, 3, 0, 0 },
};

static struct value *
window_offset (unsigned number)
{
  return intern (&(struct value){ .op = OP_WINDOW, .window.number = number });
}

struct window *
window_of (const struct run *run, struct value *offset)
{
  struct address sum;

  if (!(offset->needs & NEEDS_WINDOW))
    return NULL;
  if (split_address (offset, &sum))
    for (struct term *term = sum.terms; term < sum.terms + sum.term_count; term++)
      if (term->value->op == OP_WINDOW && term->scale == 1)
        {
          term->scale = 0;
          if (offset_from_root (&sum)->needs & NEEDS_WINDOW)
            break;
          return &run->windows.items[term->value->window.number];
        }
  refuse (REASON_GUEST_ACCESS, "through a pointer that it picks among several");
}

struct value *
guest_address_of (const struct run *run, struct value *offset)
{
  const struct window *window = window_of (run, offset);
  struct address sum;

  split_address (binary (OP_SUB, offset, window_offset (window - run->windows.items)), &sum);
  return binary (OP_ADD, window->address, offset_from_root (&sum));
}

static struct value *
without_wrapping (struct value *address)
{
  return address->op == OP_EXTRACT && address->pos == 0 && address->len == 32 ? address->in[0]
                                                                              : address;
}

/* How far ADDRESS lies beyond ORIGIN, if that is known at translation time; else NULL.  An address
   does not wrap within a page.  */
static struct value *
distance_from (struct value *origin, struct value *address)
{
  struct address sum;

  if (fits (origin, 32, false) && fits (address, 32, false))
    origin = without_wrapping (origin), address = without_wrapping (address);
  if (!split_address (binary (OP_SUB, address, origin), &sum))
    return NULL;

  struct value *distance = offset_from_root (&sum);
  return is_early (distance) && distance->range.low >= 0 && is_rising (distance) ? distance : NULL;
}

static struct window *
find_window (struct run *run, struct value *address, struct value *mmu_index)
{
  EACH (window, run->windows)
    if (window->mmu_index == mmu_index && distance_from (window->address, address))
      return window;

  struct value *origin = in_first_turn (address);
  if (run->windows.count == MOST_WINDOWS || !distance_from (origin, address))
    refuse (REASON_GUEST_ACCESS, "at scattered places");
  if (is_early (origin) || ((origin->needs | mmu_index->needs) & NEEDS_WINDOW) || origin->epoch
      || mmu_index->epoch || mmu_index->index)
    refuse (REASON_GUEST_ACCESS, "at an address that it tests, or has just loaded");
  PUSH (run->windows,
        (struct window){ .address = origin, .mmu_index = mmu_index, .bytes = constant (0) });
  return &run->windows.items[run->windows.count - 1];
}

struct value *
guest_pointer (struct state *state, struct value *address, struct value *mmu_index,
               struct value *size, bool is_write, bool is_ordered)
{
  struct run *run = state->run;
  struct address sum;

  /* A stride.  */
  for (unsigned i = 0;
       address->index && split_address (without_wrapping (address), &sum) && i < sum.term_count;
       i++)
    if (sum.terms[i].value->index)
      observed_with_arguments (state, sum.terms[i].value);
  if (is_stopped (run))
    return address;

  struct window *window = find_window (run, address, mmu_index);
  struct value *distance = distance_from (window->address, address);

  /* Even a probe of no bytes is for a page.  */
  struct value *end = binary (OP_ADD, in_last_turn (distance), with_constant (OP_SMAX, size, 1));
  window->bytes = binary (OP_SMAX, window->bytes,
                          choose (early_condition (state, all_paths), end, constant (0)));
  window->is_read |= !is_write;
  window->is_written |= is_write;
  window->is_ordered |= is_ordered;
  return binary (OP_ADD, intern (&(struct value){ .op = OP_ENV }),
                 binary (OP_ADD, window_offset (window - run->windows.items), distance));
}

/* The emitter cannot read the page's attributes, so whatever depends on them is refused as an
   address would be.  */
static struct value *
unknown_entry (struct state *state)
{
  struct value *entry
      = intern (&(struct value){ .op = OP_LOCAL, .local = { TLB_ENTRY_LOCAL, TLB_ENTRY_BYTES } });

  for (int64_t at = 0; at < TLB_ENTRY_BYTES; at += 8)
    write_at (state, with_constant (OP_ADD, entry, at), 8,
              intern (&(struct value){ .op = OP_RETURN_ADDRESS }));
  return entry;
}

static struct value *
run_probe (struct state *state, const struct probe *probe, struct value **arguments)
{
  struct value *type = arguments[probe->type],
               *size = probe->size ? arguments[probe->size] : constant (1);

  size = observed_with_arguments (state, size);
  if (is_stopped (state->run))
    return NULL;
  if (!is_early (size) || size->index || !(equals (type, DATA_LOAD) || equals (type, DATA_STORE)))
    {
      if (!ask_for_full_masks (state))
        give_up (state, REASON_GUEST_ACCESS, "with a size or a kind that is chosen at run time");
      return NULL;
    }

  struct value *pointer
      = guest_pointer (state, arguments[probe->address], arguments[probe->mmu_index], size,
                       equals (type, DATA_STORE), false);
  if (!probe->host)
    return choose (with_constant (OP_NE, size, 0), pointer, constant (0));
  write_at (state, arguments[probe->host], 8, pointer);
  if (probe->entry)
    write_at (state, arguments[probe->entry], 8, unknown_entry (state));
  return constant (0);
}

bool
probe_guest (struct state *state, const char *name, const struct statement *call,
             struct value **inputs, struct value **result)
{
  struct run *run = state->run;

  /* A fault in generated code needs no help to find its block.  */
  if (strcmp (name, "set_helper_retaddr") == 0 || strcmp (name, "clear_helper_retaddr") == 0)
    return run->tactics.keeps_loops;
  for (const struct probe *probe = probes; probe < probes + ARRAY_SIZE (probes); probe++)
    if (strcmp (name, probe->name) == 0 && call->operand_count == FIRST_ARGUMENT + probe->count)
      {
        run->helper->may_keep_loops = run->helper->meets_probe = true;
        if (run->helper->stops_at_probe)
          refuse (REASON_GUEST_ACCESS, "through a probe");
        if (!run->tactics.keeps_loops || inputs[FIRST_ARGUMENT]->op != OP_ENV)
          return false;
        *result = run_probe (state, probe, inputs + FIRST_ARGUMENT);
        return true;
      }
  return false;
}

void
add_probes (const struct run *run, sequence *regions)
{
  bool has_written = false, has_flat = false;

  EACH (window, run->windows)
    {
      has_written |= window->is_written;
      has_flat |= window->is_used_outside_loops;
      PUSH (*regions, perform (new_effect ((struct value){
                          .op = OP_PROBE,
                          .len = 64,
                          .window = { window - run->windows.items, window->is_read,
                                      window->is_written, window->is_ordered },
                          .in = { window->address, window->mmu_index, window->bytes } })));
    }
  /* Only a loop's accesses keep their order, in case two windows are the same memory.  */
  if (run->windows.count > 1 && has_written && has_flat)
    refuse (REASON_GUEST_ACCESS, "at several places that may overlap");
}
