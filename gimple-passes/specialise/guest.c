/* QEMU's guest accessors, which become qemu_ld and qemu_st.  These are a core interface, known by
   name:

     cpu_{ld,st}[u|s]{b,w,l,q}[_le|_be]_data_ra (env, address, [value,] ra)
     cpu_{ld,st}[u|s]{b,w,l,q}[_le|_be]_mmuidx_ra (env, address, [value,] index, ra)
     cpu_{ld,st}{b,w,l,q}_mmu (env, address, [value,] memopidx, ra)  */

#include "gimple-passes/specialise/run.h"

#include <string.h>

enum
{
  CALL_ENV = 2,
  CALL_ADDRESS,
  CALL_VALUE
};

struct accessor
{
  bool is_store, is_signed, has_index, unwinds, has_order;
  unsigned bits;
  enum guest_order order;
};

static bool
skip (const char **text, const char *prefix)
{
  const size_t length = strlen (prefix);

  if (strncmp (*text, prefix, length) != 0)
    return false;
  *text += length;
  return true;
}

static bool
parse_accessor (const char *name, struct accessor *accessor)
{
  static const char sizes[] = "bwlq";

  accessor->is_store = skip (&name, "cpu_st");
  if (!accessor->is_store && !skip (&name, "cpu_ld"))
    return false;
  accessor->is_signed = !skip (&name, "u") && skip (&name, "s");

  const char *size = *name ? strchr (sizes, *name++) : NULL;
  if (!size)
    return false;
  accessor->bits = 8U << (size - sizes);

  const bool is_big = skip (&name, "_be");
  accessor->has_order
      = is_big || skip (&name, "_le") || accessor->bits == 8 || strcmp (name, "_mmu") == 0;
  accessor->order = strcmp (name, "_mmu") == 0 ? GUEST_FROM_MEMOPIDX
                    : is_big                   ? GUEST_BIG
                                               : GUEST_LITTLE;
  accessor->has_index = accessor->order == GUEST_FROM_MEMOPIDX || strcmp (name, "_mmuidx_ra") == 0;
  accessor->unwinds = accessor->has_index || strcmp (name, "_data_ra") == 0;
  return accessor->unwinds || strcmp (name, "_data") == 0;
}

static const char *
find_obstacle (const struct state *state, const struct accessor *accessor,
               const struct value *index, const struct value *return_address)
{
  if (!state->run->policy->trusts_guest_accesses
      && (!accessor->unwinds || return_address->op != OP_RETURN_ADDRESS
          || return_address->frames_between != 0))
    return "without GETPC (), so that a fault would unwind differently";
  if (state->run->helper->unit->strips_address_tags)
    return "through addresses whose tags the accessor strips";
  return needs_only_arguments (state->run, index) ? NULL : "with an MMU index chosen at run time";
}

/* Where the accesses of a loop lie in one page of plain memory, none of them can fault.  */
static struct value *
access_window (struct state *state, const struct accessor *accessor, struct value *index,
               struct value **inputs)
{
  const unsigned size = accessor->bits / 8;

  if (accessor->order == GUEST_FROM_MEMOPIDX || (accessor->order == GUEST_BIG && size > 1)
      || !state->run->loop)
    {
      give_up (state, REASON_GUEST_ACCESS, "other than as consecutive little-endian elements");
      return NULL;
    }

  struct value *pointer = guest_pointer (state, inputs[CALL_ADDRESS], index, constant (size),
                                         accessor->is_store, true);
  if (!accessor->is_store)
    return wrap (read_at (state, pointer, size), accessor->bits, accessor->is_signed);
  write_at (state, pointer, size, inputs[CALL_VALUE]);
  return NULL;
}

bool
access_guest (struct state *state, const char *name, const struct statement *call,
              struct value **inputs, struct value **result)
{
  struct accessor accessor;

  if (!parse_accessor (name, &accessor)
      || !(accessor.has_order || state->run->policy->trusts_guest_accesses)
      || call->operand_count
             != CALL_VALUE + (unsigned)(accessor.is_store + accessor.has_index + accessor.unwinds))
    return false;

  struct value *index
      = accessor.has_index ? inputs[CALL_VALUE + accessor.is_store] : constant (DATA_MMU_INDEX);
  if (state->run->tactics.keeps_loops)
    {
      *result = access_window (state, &accessor, index, inputs);
      return true;
    }
  state->run->helper->may_keep_loops |= state->run->loop_depth != 0;

  const char *obstacle = find_obstacle (state, &accessor, index, inputs[call->operand_count - 1]);
  if (obstacle)
    {
      give_up (state, REASON_GUEST_ACCESS, obstacle);
      return true;
    }
  fix_parameters (index->needs);

  /* A fault shows the guest all that was written before it.  */
  struct value *predicate = commit_stores (state);
  struct value *access = new_effect ((struct value){
      .op = accessor.is_store ? OP_GUEST_STORE : OP_GUEST_LOAD,
      .len = accessor.bits,
      .guest = { accessor.order, call->operands[CALL_ADDRESS].type.bits > 32 ? 64 : 32 },
      .in = { inputs[CALL_ADDRESS], index, accessor.is_store ? inputs[CALL_VALUE] : NULL } });
  PUSH (state->run->effects, only_if (predicate, perform (access)));
  if (!state->run->policy->can_fall_back)
    add_barrier (state);
  *result = accessor.is_store ? NULL : wrap (access, accessor.bits, accessor.is_signed);
  return true;
}

/* In system mode an access may reach a device that changes the CPU state.  The emitter would have
   read that too early, or would write an old value back.  */
void
add_device_exit (const struct run *run, sequence *regions)
{
  const value_list effects = roots_of (run->effects);
  bool has_access = false, is_exposed = run->reads_after_guest;

  EACH (effect, effects)
    {
      is_exposed |= has_access && (*effect)->op == OP_STORE;
      has_access |= has ((*effect)->op, OP_IN_GUEST);
    }
  if (has_access && is_exposed && run->policy->can_fall_back)
    PUSH (*regions, new_exit (EXIT_SYSTEM_MODE,
                              logical_not (intern (&(struct value){ .op = OP_IS_USER_MODE })),
                              current_location));
}
