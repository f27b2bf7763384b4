/* Copying and filling blocks of memory.  */

#include "gimple-passes/specialise/run.h"

static int64_t
constant_size (struct state *state, struct value *size)
{
  if (!is_constant (size))
    {
      ask_for_constant (state, size, REASON_RUN_TIME_LENGTH, NULL);
      return 0;
    }
  check_limit (LIMIT_BLOCK_BYTES, size->number);
  return size->number;
}

static bool
is_in_state (struct value *pointer)
{
  struct address address;

  return split_address (pointer, &address) && address.root && address.root->op == OP_ENV;
}

/* As a kept loop over bytes, from FROM or else of BYTE.  False if that is not the tactic.  A loop
   is declined where it would read what it has written, so this serves for memmove too.  */
static bool
move_in_loop (struct state *state, struct value *to, struct value *from, struct value *byte,
              struct value *size)
{
  struct state body;

  if (!state->run->tactics.keeps_loops || is_constant (size) || state->run->loop)
    return false;
  size = observed_with_arguments (state, size);
  if (state->paths == no_path)
    return true;
  if (!is_early (size) || !is_in_state (to) || (from && !is_in_state (from)))
    give_up (state, REASON_RUN_TIME_LENGTH, NULL);
  else if (open_loop (state, size, &body))
    {
      struct value *turn = state->run->loop->turn;
      write_at (&body, binary (OP_ADD, to, turn), 1,
                from ? read_at (&body, binary (OP_ADD, from, turn), 1) : byte);
      close_loop (state, &body);
    }
  return true;
}

/* All is read before any is written, as memmove needs.  */
void
copy_block (struct state *state, struct value *to, struct value *from, struct value *size)
{
  struct piece
  {
    int64_t offset;
    unsigned size;
    struct value *value;
  };
  LIST (struct piece) pieces = { 0 };
  const int64_t total
      = move_in_loop (state, to, from, NULL, size) ? 0 : constant_size (state, size);

  for (int64_t offset = 0; offset < total;)
    {
      struct value *source = with_constant (OP_ADD, from, offset);
      const unsigned n = piece_at (state, source, total - offset);
      PUSH (pieces, (struct piece){ offset, n, read_at (state, source, n) });
      offset += n;
    }
  EACH (piece, pieces)
    write_at (state, with_constant (OP_ADD, to, piece->offset), piece->size, piece->value);
}

static bool
can_be_early (const struct run *run, const struct value *v)
{
  return run->tactics.keeps_loops ? is_early (v) && !v->index : needs_only_arguments (run, v);
}

/* Vector helpers end by clearing a tail, whose length need not be known until
   translation time.  hazards.c asks for it after all if any access follows.  */
static bool
leave_open (struct state *state, struct value *to, struct value *size)
{
  struct address address;

  if (is_constant (size) || !can_be_early (state->run, size) || state->run->has_kept_loops
      || state->run->open_clear || paths_either (state->paths, state->run->cold_paths) != all_paths
      || !split_address (to, &address) || !address.root || address.root->op != OP_ENV)
    return false;

  const int64_t from = address.offset;
  address.offset = 0;
  struct value *base = offset_from_root (&address);
  if (!can_be_early (state->run, base) || (base->needs & NEEDS_WINDOW))
    return false;
  fix_parameters (base->needs | size->needs);
  state->run->open_length = size;
  state->run->open_clear = new_effect ((struct value){
      .op = OP_CLEAR, .in = { base, constant (from), with_constant (OP_ADD, size, from) } });
  return true;
}

void
fill_block (struct state *state, struct value *to, struct value *byte, struct value *size)
{
  if (move_in_loop (state, to, NULL, byte, size)
      || (equals (byte, 0) && leave_open (state, to, size)))
    return;

  const int64_t total = constant_size (state, size);
  struct value *word
      = with_constant (OP_MUL, wrap (byte, 8, false), (int64_t)(UINT64_MAX / UINT8_MAX));
  for (int64_t offset = 0; offset < total;)
    {
      const unsigned n = total - offset >= 8 ? 8 : 1U << (bit_length (total - offset) - 1);
      write_at (state, with_constant (OP_ADD, to, offset), n, word);
      offset += n;
    }
}

void
clear_loop (struct state *state, struct value *to, struct value *first, struct value *bound,
            struct type type, int64_t step)
{
  struct value *size = binary (OP_SUB, bound, first);

  if (state->run->tactics.keeps_loops)
    observed_with_arguments (state, size);
  if (state->paths == no_path)
    return;
  if (~size->range.zeros & (step - 1))
    size = with_constant (OP_AND, with_constant (OP_ADD, size, step - 1), -step);
  /* CLEAR does nothing for a negative size, which is right while neither end can wrap.  */
  if (fits (first, 32, false) && fits (bound, 32, false) && leave_open (state, to, size))
    return;
  fill_block (state, to, constant (0),
              choose (binary (type.is_signed ? OP_LT : OP_LTU, first, bound), size, constant (0)));
}
