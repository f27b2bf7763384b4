/* Keep a loop whose count is known only at translation time, instead of unrolling it.

   It must leave only from its header, by comparing a counter with a bound.  Its body is run once,
   with each counter written in terms of the turn's number.  */

#include "gimple-passes/ir/turns.h"
#include "gimple-passes/specialise/walk.h"

enum
{
  FEWEST_CONSTANT_TURNS = 32,
  POINTER_BYTES = 8,
  MOST_MOVING_POINTERS = 4
};

/* What one of the header's PHIs stands for: a counter, or else a total.  */
struct variable
{
  struct type type;
  bool is_counter;
  int64_t step;
  struct value *start;
};

struct source_loop
{
  struct frame *frame;
  const struct block *header;
  const struct edge *into, *out, *back;
  struct variable *variables;
};

static const struct block *
target_of (const struct source_loop *loop, const struct edge *edge)
{
  return &loop->frame->function->blocks.items[edge->target];
}

static bool
find_edges (struct source_loop *loop)
{
  const struct block *header = loop->header;

  if (header->edges.count != 2)
    return false;

  const bool stays_first = is_in_loop (target_of (loop, header->edges.items), header);
  loop->into = &header->edges.items[!stays_first];
  loop->out = &header->edges.items[stays_first];
  for (unsigned position = header->position + 1; position < header->loop_end; position++)
    EACH (edge, loop->frame->function->order.items[position]->edges)
      if (target_of (loop, edge) == header && !loop->back)
        loop->back = edge;
      else if (target_of (loop, edge) == header
               || !(is_in_loop (target_of (loop, edge), header) || target_of (loop, edge)->doomed))
        return false;
  return loop->back && !is_in_loop (target_of (loop, loop->out), header);
}

/* It is run several times.  */
static bool
has_no_effects (const struct block *block)
{
  EACH (statement, block->statements)
    if (statement->result.kind != OPERAND_REGISTER || statement->code == CODE_CALL)
      return false;
  return true;
}

/* OPERAND, or what it is a plain copy of.  *DEFINITION is its statement if that is in the loop, and
 *IS_INSIDE says whether a PHI or a statement there sets it.  */
static const struct operand *
trace (const struct source_loop *loop, const struct operand *operand,
       const struct statement **definition, bool *is_inside)
{
  *definition = NULL;
  *is_inside = false;
  for (unsigned position = loop->header->position;
       operand->kind == OPERAND_REGISTER && position < loop->header->loop_end; position++)
    {
      const struct block *block = loop->frame->function->order.items[position];
      EACH (phi, block->phi_results)
        *is_inside |= *phi == operand->index;
      EACH (statement, block->statements)
        if (statement->result.kind == OPERAND_REGISTER && statement->result.index == operand->index)
          *definition = statement;
    }
  *is_inside |= *definition != NULL;
  if (*definition && (*definition)->code == CODE_CONVERT
      && (*definition)->operands[0].type.bits == operand->type.bits)
    return trace (loop, &(*definition)->operands[0], definition, is_inside);
  return operand;
}

/* What OPERAND is in every turn, or NULL.  */
static struct value *
invariant (const struct source_loop *loop, const struct state *entry, const struct operand *operand)
{
  const struct statement *definition;
  bool is_inside;
  const struct operand *source = trace (loop, operand, &definition, &is_inside);

  if (!is_inside)
    return value_of (loop->frame, entry, source);

  struct value *narrow = definition && definition->code == CODE_CONVERT
                             ? invariant (loop, entry, &definition->operands[0])
                             : NULL;
  return narrow ? convert (convert (narrow, source->type, definition->operands[0].type),
                           definition->operands[0].type, source->type)
                : NULL;
}

static struct variable
study_variable (const struct source_loop *loop, const struct state *entry, unsigned n)
{
  const struct operand *next = &loop->back->phi_inputs[n];
  struct variable variable = { .type = next->type, .start = entry->inputs[n] };
  const struct statement *sum, *ignored;
  bool is_inside;

  trace (loop, next, &sum, &is_inside);
  if (!sum || sum->code != CODE_ADD)
    return variable;

  const struct operand *old = trace (loop, &sum->operands[0], &ignored, &is_inside);
  struct value *step = invariant (loop, entry, &sum->operands[1]);
  variable.is_counter = old->kind == OPERAND_REGISTER
                        && old->index == loop->header->phi_results.items[n] && step
                        && is_constant (step);
  variable.step = variable.is_counter ? sign_extend (step->number, variable.type.bits) : 0;
  return variable;
}

static struct value *
value_in_turn (const struct variable *counter, struct value *turn)
{
  return wrap (binary (OP_ADD, counter->start, with_constant (OP_MUL, turn, counter->step)),
               counter->type.bits, counter->type.is_signed);
}

/* Runs the header, with each total as STATE's inputs have it.  Returns whether the loop goes on, or
   NULL if STATE does not.  */
static struct value *
run_header (const struct source_loop *loop, struct state *state, struct value *turn)
{
  const struct block *header = loop->header;

  state->inputs = arena_copy (state->inputs, header->phi_results.count * sizeof *state->inputs);
  for (unsigned n = 0; n < header->phi_results.count; n++)
    if (loop->variables[n].is_counter)
      state->inputs[n] = value_in_turn (&loop->variables[n], turn);
  if (!run_statements (loop->frame, state, header))
    return NULL;

  struct value *first
      = edge_condition (header->edges.items, value_of (loop->frame, state, &header->test));
  return loop->into == header->edges.items ? first : logical_not (first);
}

/* The first turn in which GOES_ON fails, or NULL.  */
static struct value *
count_turns (struct value *goes_on)
{
  int64_t step;

  if ((goes_on->op != OP_LT && goes_on->op != OP_LTU) || !is_early (goes_on)
      || goes_on->in[1]->index || goes_on->in[0]->range.low < 0
      || !is_linear (goes_on->in[0], &step) || step <= 0)
    return NULL;

  struct value *way = binary (OP_SUB, goes_on->in[1], in_first_turn (goes_on->in[0]));
  return choose (
      in_first_turn (goes_on),
      with_constant (OP_ADD, with_constant (OP_DIVU, with_constant (OP_ADD, way, -1), step), 1),
      constant (0));
}

/* A loop over groups of elements, as a cipher's is, divides its fields by the size of a group.  It
   cannot be kept, so it is taken to go from the first group to the second.  */
static void
assume_group (struct state *entry, const struct value *v, int64_t group)
{
  const unsigned shift = v->op == OP_EXTRACT                         ? v->pos
                         : v->op == OP_SHR && is_constant (v->in[1]) ? v->in[1]->number
                                                                     : 0;

  if (shift && v->in[0]->op == OP_OBSERVED && v->in[0]->subject->op == OP_LOAD
      && !is_stopped (entry->run))
    narrow_observed (entry, v->in[0], constant (group << shift));
}

/* A small start keeps a counter from wrapping.  For one that is a field, see assume_no_restart.  */
static void
limit_start (struct state *entry, struct variable *counter)
{
  struct value *source = unwrapped (counter->start);

  assume_group (entry, counter->start, 0);
  if (is_stopped (entry->run))
    return;
  if (source->op == OP_OBSERVED && source->subject->op == OP_LOAD && !entry->run->has_kept_loops)
    narrow_observed (entry, source, constant (0));
  else if (is_early (counter->start) && !is_constant (counter->start))
    counter->start = small_number (entry, counter->start);
}

/* NULL if the loop cannot be kept, or ENTRY goes no further.  */
static struct value *
find_turns (const struct source_loop *loop, struct state *entry)
{
  struct value *goes_on = run_header (loop, entry, constant (0));

  if (!goes_on || equals (goes_on, 0))
    return NULL;
  observed_with_arguments (entry, goes_on);
  for (unsigned n = 0; n < loop->header->phi_results.count && entry->paths != no_path; n++)
    if (loop->variables[n].is_counter && is_early (goes_on))
      limit_start (entry, &loop->variables[n]);

  struct state trial = *entry;
  struct value *any_turn = new_effect ((struct value){ .op = OP_INDEX, .in = { constant (1) } });
  goes_on
      = entry->paths == no_path || !is_early (goes_on) ? NULL : run_header (loop, &trial, any_turn);
  if (goes_on)
    observed_with_arguments (entry, goes_on);

  struct value *turns = goes_on && entry->paths != no_path ? count_turns (goes_on) : NULL;
  struct value *bound = turns ? goes_on->in[1] : NULL;
  if (bound)
    assume_group (entry, bound, 1);
  if (is_stopped (entry->run))
    return NULL;
  /* That saves many tests.  */
  if (bound && unwrapped (bound)->op == OP_OBSERVED && !fits (bound, TURN_COUNT_BITS, false))
    {
      narrow_observed (entry, unwrapped (bound), wrap (bound, TURN_COUNT_BITS, false));
      return NULL;
    }
  return turns && !(is_constant (turns) && turns->number < FEWEST_CONSTANT_TURNS) ? turns : NULL;
}

/* A pointer whose address is taken is no register, so an earlier run has had to find its step.  */
static void
move_pointers (const struct source_loop *loop, struct state *state, struct value *turns)
{
  EACH (pointer, state->run->effort->moving_pointers)
    if (pointer->header == loop->header)
      {
        const struct area area = { .base = pointer->local };
        struct value *start = read_memory (&state->memory, area, pointer->offset, POINTER_BYTES);
        write_memory (&state->memory, area, pointer->offset, POINTER_BYTES,
                      binary (OP_ADD, start, with_constant (OP_MUL, turns, pointer->step)));
      }
}

/* A turn that went from START to END may have changed no local but those pointers.  */
static void
check_locals (const struct source_loop *loop, struct state *start, const struct state *end)
{
  struct effort *effort = start->run->effort;

  move_pointers (loop, start, constant (1));

  const change_list changes = changed_locals (&start->memory, &end->memory);
  EACH (change, changes)
    {
      struct value *step = change->size == POINTER_BYTES && (change->after->needs & NEEDS_ADDRESS)
                               ? relate_addresses (OP_SUB, change->after, change->before)
                               : NULL;
      step = step ? difference_of (step, constant (0)) : NULL;
      if (!step || effort->moving_pointers.count == MOST_MOVING_POINTERS)
        refuse (REASON_UNSUPPORTED, "a loop that changes a local array");
      if (equals (step, 0))
        continue;
      PUSH (effort->moving_pointers,
            (struct moving_pointer){ change->local, change->offset, step->number, loop->header });
      ask_for_rerun (start);
    }
}

/* Leaves each total's result among ENTRY's inputs.  */
static void
run_one_turn (const struct source_loop *loop, struct state *entry, struct state *body)
{
  struct frame *frame = loop->frame;
  const struct block *header = loop->header;
  const unsigned count = header->phi_results.count;
  struct value **before = NEW_ARRAY (struct value *, count);

  for (unsigned n = 0; n < count; n++)
    before[n] = new_effect ((struct value){ .op = OP_TOTAL,
                                            .len = loop->variables[n].type.bits,
                                            .is_signed = loop->variables[n].type.is_signed });
  body->inputs = before;
  body->carried
      = arena_copy (entry->carried, frame->function->carried_count * sizeof *entry->carried);
  move_pointers (loop, body, entry->run->loop->turn);

  struct state start = *body;
  start.memory = fork_memory (&body->memory);
  if (run_header (loop, body, entry->run->loop->turn))
    follow (frame, body, loop->into, NULL);
  run_blocks (frame, header->position + 1, header->loop_end);

  const struct state *end = frame->waiting[header->position].count
                                ? merge_waiting (frame, header)
                                : &(struct state){ .paths = no_path };
  frame->waiting[header->position].count = 0;
  if (end->paths != no_path && !is_stopped (entry->run))
    check_locals (loop, &start, end);
  for (unsigned n = 0; n < count && end->paths != no_path && !is_stopped (entry->run); n++)
    if (!loop->variables[n].is_counter)
      entry->inputs[n] = accumulate (entry, entry->inputs[n], before[n], end->inputs[n],
                                     loop->variables[n].type);
  close_loop (entry, end);
}

bool
keep_loop (struct frame *frame, const struct block *header)
{
  struct source_loop loop
      = { frame, header, .variables = NEW_ARRAY (struct variable, header->phi_results.count) };

  EACH (unrolled, frame->run->effort->unrolled_loops)
    if (*unrolled == header)
      return false;
  if (frame->run->loop || !find_edges (&loop) || !has_no_effects (header))
    return false;

  struct state *entry = merge_waiting (frame, header), *body = NEW (struct state);
  for (unsigned n = 0; n < header->phi_results.count; n++)
    if (loop.back->phi_inputs[n].type.bits > 64 || !loop.back->phi_inputs[n].type.bits
        || !entry->inputs[n])
      return false;
    else
      loop.variables[n] = study_variable (&loop, entry, n);

  struct value *turns = find_turns (&loop, entry);
  if (!turns && entry->paths != no_path)
    return false;
  frame->waiting[header->position].count = 0;
  if (!turns || !open_loop (entry, turns, body))
    return true;
  turns = frame->run->loop->turn->in[INDEX_BOUND];
  frame->run->unrollable_loop
      = is_constant (turns) || is_size_in_bytes (find_subject (turns)) ? header : NULL;
  run_one_turn (&loop, entry, body);
  frame->run->unrollable_loop = NULL;
  move_pointers (&loop, entry, turns);
  if (entry->paths != no_path && run_header (&loop, entry, turns))
    follow (frame, entry, loop.out, NULL);
  return true;
}
