/* Map each load and store to its space: a local, a table, host memory or the CPU state.

   An offset into the state is split by when it is known.  The part known at
   translation time is the base; the emitter resolves base + constant against
   the live TCG globals.  A run-time index selects among a few such places, or
   else is added to the pointer, and then may reach no global.  */

#include "gimple-passes/specialise/run.h"

#include <stdlib.h>
#include <sys/param.h>

const char outside_state[] = "follows a pointer that may lie outside the CPU state";

/* AREA + OFFSET + STRIDE * (INDEX - FIRST), for an INDEX among COUNT values from FIRST.  */
struct place
{
  struct area area;
  int64_t offset;
  struct value *index;
  int64_t first, stride;
  uint64_t count;
};

static bool
is_through_pointer (const struct state *state, const struct address *address)
{
  for (unsigned i = 0; i < address->term_count; i++)
    if (address->terms[i].value->op == OP_PARAMETER
        && (address->terms[i].value->needs & state->run->pointer_parameters))
      return true;
  return false;
}

/* An argument that picks a lane, or one of many registers, must be a constant.  */
static bool
belongs_to_base (const struct state *state, const struct address *address, const struct value *term)
{
  if (address->root->op != OP_ENV)
    return false;
  if (needs_only_arguments (state->run, term)
      && (is_through_pointer (state, address) || state->run->tactics.fixes_indexes
          || range_span (range_given (state->facts, term)) >= MAX_STATE_CHOICES))
    fix_parameters (term->needs);
  state->run->helper->selects_by_argument
      |= needs_only_arguments (state->run, term) && !is_early (term);
  /* Among a few places, each can be observed in its turn.  */
  return is_early (term)
         && !((term->needs & NEEDS_OBSERVED) && !state->run->tactics.keeps_loops
              && range_span (range_given (state->facts, term)) < MAX_STATE_CHOICES);
}

static struct place
find_place (const struct state *state, const struct address *address)
{
  struct address base = { 0 }, rest = { 0 };

  for (unsigned i = 0; i < address->term_count; i++)
    if (address->terms[i].scale != 0)
      {
        struct address *part
            = belongs_to_base (state, address, address->terms[i].value) ? &base : &rest;
        part->terms[part->term_count++] = address->terms[i];
      }

  struct place place
      = { .area.base = address->root->op == OP_ENV ? offset_from_root (&base) : address->root,
          .offset = address->offset,
          .count = 1 };
  if (llabs (place.offset) > INT32_MAX)
    refuse (REASON_UNKNOWN_POINTER, outside_state);
  if (rest.term_count == 0)
    return place;

  const bool is_simple
      = rest.term_count == 1 && rest.terms[0].scale > 0 && rest.terms[0].scale <= INT32_MAX;
  struct value *index = is_simple ? rest.terms[0].value : offset_from_root (&rest);
  const unsigned zeros = MIN (trailing_zeros (~index->range.zeros), 16);
  const struct range range = range_given (state->facts, index);

  place.index = with_constant (OP_SAR, index, zeros);
  place.stride = (is_simple ? rest.terms[0].scale : 1) << zeros;
  place.first = MAX (range.low >> zeros, -(INT64_C (1) << 32) / place.stride);
  place.count
      = MAX (MIN (range.high >> zeros, (INT64_C (1) << 32) / place.stride) - place.first, 0) + 1;
  place.offset += place.first * place.stride;
  return place;
}

/* Drops the values of the index that would leave an object of LIMIT bytes.  */
static bool
confine (struct place *place, unsigned size, int64_t limit)
{
  if (place->index && place->offset < 0)
    {
      const int64_t skipped = (place->stride - 1 - place->offset) / place->stride;
      if ((uint64_t)skipped >= place->count)
        return false;
      place->first += skipped;
      place->count -= skipped;
      place->offset += skipped * place->stride;
    }
  if (place->offset < 0 || place->offset + size > limit)
    return false;
  if (place->index)
    place->count
        = MIN (place->count, (uint64_t)((limit - size - place->offset) / place->stride + 1));
  return true;
}

/* The index in bytes.  If-conversion runs accesses that C would skip, so it is kept in range.  */
static struct value *
bounded_index (const struct place *place)
{
  struct value *from_zero = with_constant (OP_SUB, place->index, place->first);

  return with_constant (OP_MUL, with_constant (OP_UMIN, from_zero, (int64_t)place->count - 1),
                        place->stride);
}

static struct value *
offset_in_object (const struct place *place)
{
  return place->count == 1 ? constant (place->offset)
                           : with_constant (OP_ADD, bounded_index (place), place->offset);
}

static struct value *
read_table (struct state *state, const struct symbol *table, const struct place *place,
            unsigned size)
{
  const int64_t end = place->offset + (int64_t)(place->count - 1) * place->stride + size;

  EACH (relocation, table->relocations)
    if (place->count == 1 && relocation->offset == place->offset && size == 8)
      return with_constant (
          OP_ADD,
          intern (&(struct value){ .op = OP_SYMBOL, .symbol = definition_of (relocation->target) }),
          relocation->addend);
    else if (relocation->offset < end && relocation->offset + 8 > place->offset)
      {
        if (place->index && needs_only_arguments (state->run, place->index))
          ask_for_constant (state, place->index, REASON_INDIRECT_CALL, NULL);
        else
          give_up (state, REASON_UNKNOWN_POINTER, "picks a pointer from a table at run time");
        return constant (0);
      }

  if (place->count == 1 && table->bytes)
    {
      uint64_t number = 0;
      for (unsigned i = size; i-- > 0;)
        number = number << 8 | table->bytes[place->offset + i];
      return constant ((int64_t)number);
    }
  if (!table->bytes && !table->is_public)
    check_limit (LIMIT_TABLE_BYTES, table->size);
  if (!is_power_of_two (size) || (!table->bytes && !table->is_public))
    refuse (REASON_UNSUPPORTED, "a constant table that cannot be copied");

  return intern (&(struct value){
      .op = OP_TABLE, .symbol = table, .len = 8 * size, .in = { offset_in_object (place) } });
}

/* An emitter with no call cannot decline when two register numbers are equal, so it keeps C's order
   around each.  */
static bool
keeps_order (const struct state *state, struct area area)
{
  return !state->run->policy->can_fall_back && area.base->op != OP_LOCAL && !is_constant (area.base)
         && !(area.base->needs & state->run->pointer_parameters);
}

static void
finish_stores (struct state *state)
{
  if (!has_state_writes (&state->memory))
    return;
  commit_stores (state);
  add_barrier (state);
}

static struct value *
read_cell (struct state *state, struct area area, int64_t offset, unsigned size)
{
  if (keeps_order (state, area))
    finish_stores (state);
  else
    note_access (state, area, offset, size, false);
  state->run->has_read_state |= area.base->op != OP_LOCAL;
  return peeked (state, read_memory (&state->memory, area, offset, size));
}

/* A tree of selects, so that the delay grows with the logarithm of the count.  */
static struct value *
read_choice (struct state *state, const struct place *place, unsigned size, struct value *number,
             uint64_t first, unsigned bits)
{
  if (bits == 0)
    return read_cell (state, place->area, place->offset + (int64_t)first * place->stride, size);

  const uint64_t second = first + (UINT64_C (1) << (bits - 1));
  struct value *if_clear = read_choice (state, place, size, number, first, bits - 1);
  if (second >= place->count)
    return if_clear;

  struct value *if_set = read_choice (state, place, size, number, second, bits - 1);
  return choose (extract (number, bits - 1, 1, false), if_set, if_clear);
}

[[noreturn]] static void
refuse_index (const struct state *state, enum limit limit)
{
  state->run->helper->may_keep_loops |= state->run->loop_depth != 0;
  refuse (REASON_RUN_TIME_INDEX, arena_printf ("needs more than %s", limit_text (limit)));
}

static bool
has_few_targets (const struct state *state, const struct place *place, unsigned size, bool is_read)
{
  if (place->area.base->op == OP_LOCAL)
    {
      if (place->count > MAX_LOCAL_CHOICES)
        refuse_index (state, LIMIT_LOCAL_CHOICES);
      return true;
    }

  const int64_t end = place->offset + (int64_t)(place->count - 1) * place->stride + size;
  const bool is_written = has_writes (&state->memory, place->area.base, place->offset, end);
  /* What a pointer argument points to is plain memory, so one indexed load will do.  */
  if (is_read && !is_written && place->count > 2
      && (place->area.base->needs & state->run->pointer_parameters))
    return false;
  if (place->count > MAX_STATE_CHOICES && (is_written || end - place->offset > MAX_BLOCK_BYTES))
    refuse_index (state, LIMIT_STATE_CHOICES);
  return place->count <= MAX_STATE_CHOICES;
}

static struct area
indexed_area (const struct place *place)
{
  struct value *index = bounded_index (place);

  return (struct area){ place->area.base, index, (place->count - 1) * place->stride };
}

/* Why the emitter cannot access SYMBOL, or NULL.  */
static const char *
symbol_obstacle (const struct state *state, const struct symbol *symbol, bool is_read)
{
  if (!is_read)
    return arena_printf ("writes the variable '%s'", symbol->name);
  if (symbol->is_constant || (symbol->is_public && state->run->policy->can_fall_back))
    return NULL;
  return arena_printf ("reads the variable '%s', which is neither constant nor a plain public one",
                       symbol->name);
}

/* False if the access cannot be inlined, or is outside its object.  */
static bool
resolve (struct state *state, const struct address *address, unsigned size, bool is_read,
         struct place *place)
{
  const struct value *root = address->root;
  const char *obstacle
      = root->op == OP_SYMBOL ? symbol_obstacle (state, root->symbol, is_read) : NULL;

  if (obstacle)
    {
      give_up (state, REASON_MUTABLE_GLOBAL, obstacle);
      return false;
    }
  *place = find_place (state, address);
  if (place->index && state->run->tactics.keeps_loops
      && (state->run->loop ? root->op != OP_SYMBOL : place->area.base->needs & NEEDS_WINDOW))
    refuse (REASON_RUN_TIME_INDEX, "picks an element at run time in a loop or in guest memory");
  if (root->op == OP_ENV)
    return true;
  if (root->op == OP_LOCAL && place->count > MAX_LOCAL_CHOICES
      && needs_only_arguments (state->run, place->index))
    {
      ask_for_constant (state, place->index, REASON_RUN_TIME_INDEX,
                        arena_printf ("needs more than %s", limit_text (LIMIT_LOCAL_CHOICES)));
      return false;
    }

  state->run->helper->misses_definition
      |= root->op == OP_SYMBOL && root->symbol->is_constant && !root->symbol->bytes;

  const int64_t limit = root->op == OP_LOCAL ? root->local.bytes : root->symbol->size;
  if (root->op == OP_SYMBOL && limit == 0 && place->count > 1)
    give_up (state, REASON_UNSUPPORTED, "an index into a table of unknown size");
  else if (!confine (place, size, root->op == OP_SYMBOL && limit == 0 ? INT32_MAX : limit))
    {
      /* Then the version's size is none that the helper is meant for.  */
      if (state->run->effort->observed_operand)
        refuse (REASON_OUT_OF_BOUNDS, NULL);
      give_up (state, REASON_OUT_OF_BOUNDS, NULL);
    }
  return state->paths != no_path;
}

/* An argument or an operand may pick among lanes.  */
static void
observe_index (struct state *state, const struct address *address, struct value *index)
{
  if (!address->root || address->root->op == OP_SYMBOL || is_early (index))
    return;
  if (index->needs & NEEDS_RUN_TIME)
    observe_operand (state, index);
  else if (state->run->tactics.keeps_loops)
    observed_with_arguments (state, index);
}

static bool
split_or_give_up (struct state *state, struct value *pointer, bool may_be_host,
                  struct address *address)
{
  spend_statement (state->run);
  if (state->paths == no_path)
    return false;
  if (split_address (pointer, address)
      && (address->root ? address->root->op != OP_RETURN_ADDRESS : may_be_host))
    {
      for (unsigned i = 0; i < address->term_count; i++)
        observe_index (state, address, address->terms[i].value);
      return state->paths != no_path;
    }
  give_up (state, REASON_UNKNOWN_POINTER, outside_state);
  return false;
}

/* The address in arm ARM of a select of pointers, or NULL if these paths never take it.  */
static struct value *
selected_address (const struct state *state, const struct address *address, unsigned arm)
{
  struct path *taken = paths_where (state->run->diagram, address->root->in[0]);

  if ((arm == 1 ? paths_both (state->paths, taken) : paths_except (state->paths, taken)) == no_path)
    return NULL;
  return binary (OP_ADD, address->root->in[arm], offset_from_root (address));
}

/* Both arms of a select are read, so only IS_CERTAIN reads may trap.  */
static struct value *
read_word (struct state *state, struct value *pointer, unsigned size, bool is_certain)
{
  struct address address;
  struct place place;

  if (!split_or_give_up (state, pointer, is_certain, &address))
    return constant (0);
  if (!address.root)
    return read_host (state, address, size);
  if (address.root->op == OP_SELECT)
    {
      struct value *arms[3] = { NULL }, *outer = state->run->read_condition,
                   *test = address.root->in[0];
      for (unsigned arm = 1; arm <= 2; arm++)
        {
          struct value *chosen = selected_address (state, &address, arm);
          if (is_early (test) && !test->index)
            state->run->read_condition
                = binary (OP_AND, outer, arm == 1 ? test : logical_not (test));
          arms[arm] = chosen ? read_word (state, chosen, size, false) : NULL;
        }
      state->run->read_condition = outer;
      return merge_values (address.root->in[0], arms[1], arms[2]);
    }

  if (!resolve (state, &address, size, true, &place))
    return constant (0);
  if (address.root->op == OP_SYMBOL)
    return address.root->symbol->is_constant
               ? read_table (state, address.root->symbol, &place, size)
               : read_variable (state, address.root->symbol, offset_in_object (&place), size);
  if (place.count == 1)
    return read_cell (state, place.area, place.offset, size);
  if (has_few_targets (state, &place, size, true))
    return read_choice (state, &place, size, with_constant (OP_SUB, place.index, place.first), 0,
                        bit_length (place.count - 1));
  return read_cell (state, indexed_area (&place), place.offset, size);
}

struct value *
read_at (struct state *state, struct value *pointer, unsigned size)
{
  struct value *low = read_word (state, pointer, MIN (size, 8), true);

  return size > 8 ? pair (low, read_word (state, with_constant (OP_ADD, pointer, 8), 8, true))
                  : low;
}

/* The helper's call would do just the same after such a store.  */
static bool
is_opening_store (const struct state *state, struct area area, const struct value *v)
{
  const struct run *run = state->run;

  return is_constant (area.base) && !area.index && is_constant (v) && state->paths == all_paths
         && run->cold_paths == no_path && !run->has_read_state && !run->host_loads.count
         && !run->effects.count;
}

static void
write_cell (struct state *state, struct area area, int64_t offset, unsigned size, struct value *v,
            struct value *condition)
{
  if (!equals (condition, 1))
    v = choose (condition, wrap (v, 8 * size, false), read_cell (state, area, offset, size));
  if (keeps_order (state, area))
    finish_stores (state);
  else
    note_access (state, area, offset, size, true);
  write_memory (&state->memory, area, offset, size, v);
  if (is_opening_store (state, area, v))
    write_memory (&state->run->opening, area, offset, size, v);
  if (keeps_order (state, area))
    finish_stores (state);
}

static void
write_if (struct state *state, struct value *pointer, unsigned size, struct value *v,
          struct value *condition)
{
  struct address address;
  struct place place;

  if (!split_or_give_up (state, pointer, false, &address))
    return;
  if (address.root->op == OP_SELECT)
    {
      struct value *test = address.root->in[0];
      struct value *if_true = selected_address (state, &address, 1),
                   *if_false = selected_address (state, &address, 2);
      if (if_true)
        write_if (state, if_true, size, v, if_false ? binary (OP_AND, condition, test) : condition);
      if (if_false)
        write_if (state, if_false, size, v,
                  if_true ? binary (OP_AND, condition, logical_not (test)) : condition);
    }
  else if (!resolve (state, &address, size, false, &place))
    return;
  else if (place.count == 1)
    write_cell (state, place.area, place.offset, size, v, condition);
  else if (has_few_targets (state, &place, size, false))
    for (int64_t i = 0; i < (int64_t)place.count; i++)
      write_cell (state, place.area, place.offset + i * place.stride, size, v,
                  binary (OP_AND, condition, with_constant (OP_EQ, place.index, place.first + i)));
  else
    write_cell (state, indexed_area (&place), place.offset, size, v, condition);
}

void
write_at (struct state *state, struct value *pointer, unsigned size, struct value *v)
{
  if (size > 8)
    write_if (state, with_constant (OP_ADD, pointer, 8), 8, v->in[1], constant (1));
  write_if (state, pointer, MIN (size, 8), size > 8 ? v->in[0] : v, constant (1));
}

unsigned
piece_at (const struct state *state, struct value *pointer, int64_t limit)
{
  struct address address;

  if (!split_address (pointer, &address) || !address.root
      || (address.root->op != OP_LOCAL && address.root->op != OP_ENV))
    return 1U << (bit_length (MIN (limit, 8)) - 1);

  const struct place place = find_place (state, &address);
  return piece_size (&state->memory, place.area, place.offset,
                     MIN (limit, INT64_C (1) << MIN (trailing_zeros (place.offset), 3)));
}

void
check_bound (struct state *state, struct value *index, int64_t length)
{
  const struct range range = range_given (state->facts, index);

  /* An address may point one past the end.  */
  if (index->op == OP_PAIR || range.low == range.high || (range.low >= 0 && range.high <= length))
    return;
  if (state->run->tactics.keeps_loops && !(index->needs & NEEDS_RUN_TIME))
    observed_with_arguments (state, index);
  if (state->paths == no_path)
    return;
  state->run->helper->may_keep_loops
      |= state->run->loop_depth && needs_only_arguments (state->run, index);
  if (needs_only_arguments (state->run, index) && range_span (range) >= MAX_BLOCK_BYTES)
    fix_parameters (index->needs);
  if (needs_only_arguments (state->run, index) && !is_early (index))
    return;

  if (is_early (index) && !index->epoch && !index->index
      && paths_either (state->paths, state->run->cold_paths) == all_paths)
    PUSH (state->run->body->bounds, (struct bound){ index, length });

  go_cold_unless_below (state, index, length, REASON_RUN_TIME_INDEX,
                        "always indexes outside an array");
}
