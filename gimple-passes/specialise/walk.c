/* Run a function's blocks in order, forking at branches that are not decided and merging where
   paths meet.

   Registers are shared by all paths: in SSA form each is set before any path
   reads it.  Only those that outlive a loop travel with their path.  */

#include "gimple-passes/specialise/walk.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum
{
  LOCALS_PER_DEPTH = 1 << 20,
  REGISTERS_PER_STATEMENT = 32,
  LARGE_SWITCH = 9,
  FEW_OPERANDS = 8
};

/* The user cannot change QEMU's headers or the system's, so a reason points at the call instead. */
static bool
is_library (const struct run *run, const struct function *function)
{
  return function->file && run->depth > 1
         && strcmp (function->file, run->helper->function->file) != 0
         && (strncmp (function->file, "include/", strlen ("include/")) == 0
             || strstr (function->file, "/include/"));
}

static void
move_to (const struct frame *frame, source_location_id location)
{
  current_location = frame->is_library ? frame->call_site : location;
}

static struct value **
register_home (const struct frame *frame, const struct state *state, unsigned index)
{
  const int carried = frame->function->registers.items[index].carried;

  return carried < 0 ? &frame->registers[index] : &state->carried[carried];
}

static void
set_register (const struct frame *frame, const struct state *state, unsigned index, struct value *v)
{
  *register_home (frame, state, index) = v;
  if (v && !is_constant (v) && (!v->name || state->run->depth == 1) && v->op != OP_PARAMETER
      && frame->function->registers.items[index].name)
    v->name = frame->function->registers.items[index].name;
}

struct value *
value_of (const struct frame *frame, const struct state *state, const struct operand *operand)
{
  switch (operand->kind)
    {
    case OPERAND_REGISTER:
      {
        struct value *v = *register_home (frame, state, operand->index);
        return v ? v : convert (constant (0), (struct type){ .bits = 1 }, operand->type);
      }
    case OPERAND_CONSTANT:
      {
        struct value *low = constant (operand->constant[0]);
        return operand->type.bits > 64 ? pair (low, constant (operand->constant[1])) : low;
      }
    case OPERAND_LOCAL:
      {
        const int64_t size = frame->function->local_sizes.items[operand->index];
        check_limit (LIMIT_LOCAL_BYTES, size);
        return intern (&(struct value){ .op = OP_LOCAL,
                                        .local = { frame->first_local + operand->index, size } });
      }
    case OPERAND_SYMBOL:
      return intern (&(struct value){ .op = OP_SYMBOL, .symbol = definition_of (operand->symbol) });
    default:
      return NULL;
    }
}

static struct state *
fork_state (const struct frame *frame, struct state *from)
{
  struct state *copy = arena_copy (from, sizeof *from);

  copy->memory = fork_memory (&from->memory);
  copy->carried
      = arena_copy (from->carried, frame->function->carried_count * sizeof (struct value *));
  return copy;
}

static int
compare_age (const void *first, const void *second)
{
  const struct state *const *a = first, *const *b = second;
  const unsigned x = path_age ((*a)->paths), y = path_age ((*b)->paths);

  return x != y ? (x > y) - (x < y)
                : ((*a)->memory.owner > (*b)->memory.owner)
                      - ((*a)->memory.owner < (*b)->memory.owner);
}

/* The two states that split last merge first, which keeps each condition to one test.  */
static struct state *
merge_states (const struct frame *frame, state_list states, unsigned input_count)
{
  while (states.count > 1)
    {
      qsort (states.items, states.count, sizeof (struct state *), compare_age);
      const struct state *other = states.items[--states.count];
      struct state *into = states.items[states.count - 1];
      struct path *hot = paths_except (all_paths, frame->run->cold_paths),
                  *either = paths_either (into->paths, other->paths);
      struct value *condition
          = path_condition (paths_within (other->paths, paths_both (either, hot)));

      for (unsigned i = 0; i < input_count; i++)
        into->inputs[i] = merge_values (condition, other->inputs[i], into->inputs[i]);
      for (unsigned i = 0; i < frame->function->carried_count; i++)
        into->carried[i] = merge_values (condition, other->carried[i], into->carried[i]);
      into->memory = merge_memory (condition, &other->memory, &into->memory);
      into->facts = common_facts (into->facts, other->facts);
      into->paths = paths_within (either, hot);
    }
  return states.items[0];
}

void
follow (struct frame *frame, struct state *state, const struct edge *edge,
        const struct value *last_test)
{
  const struct block *target = &frame->function->blocks.items[edge->target];

  if (target->doomed && state->run->policy->can_fall_back)
    {
      move_to (frame, target->location);
      go_cold (state->run, state->paths, last_test, true, REASON_NEVER_RETURNS, NULL);
      return;
    }
  state->inputs
      = target->phi_results.count ? NEW_ARRAY (struct value *, target->phi_results.count) : NULL;
  for (unsigned i = 0; i < target->phi_results.count; i++)
    state->inputs[i] = value_of (frame, state, &edge->phi_inputs[i]);
  PUSH (frame->waiting[target->position], state);
}

/* A loop that may or may not end here is unrolled under a condition, up to a limit.
   One over a vector is instead specialised for each size.  False if STATE goes no further.  */
static bool
check_loop_exit (struct frame *frame, struct state *state, const struct block *block,
                 struct value *condition)
{
  bool may_leave = false;

  EACH (edge, block->edges)
    {
      const struct block *target = &frame->function->blocks.items[edge->target];
      may_leave |= !target->doomed && !is_in_loop (target, block->loop);
    }
  if (!may_leave)
    return true;

  state->run->helper->may_keep_loops = true;

  const unsigned turns = ++frame->undecided[block->loop->position];
  if (state->run->policy->has_fixed_signature && !state->run->pointer_parameters
      && is_early (condition) && turns > state->run->tactics.loop_turns + 1)
    {
      go_cold (state->run, state->paths, condition, true, REASON_UNBOUNDED_LOOP, NULL);
      return false;
    }
  if (state->run->tactics.keeps_loops && !is_early (condition) && ask_for_full_masks (state))
    return false;
  if (turns > MAX_UNDECIDED_TURNS + 1 || state->run->tactics.keeps_loops
      || (state->run->pointer_parameters && needs_only_arguments (state->run, condition)))
    ask_for_constant (state, condition, REASON_UNBOUNDED_LOOP, NULL);
  return state->paths != no_path;
}

/* An argument that selects among many arms, or among formats, should be a constant.  */
static void
check_switch (const struct frame *frame, struct state *state, const struct block *block,
              struct value *test)
{
  const struct edge *last = &block->edges.items[block->edges.count - 1];
  number_list values = { 0 };

  if (block->edges.count <= 2 || !state->run->policy->can_fall_back
      || state->run->tactics.keeps_loops || unwrapped (test)->op != OP_PARAMETER
      || range_span (test->range) < block->edges.count
      || !(block->edges.count >= LARGE_SWITCH
           || frame->function->blocks.items[last->target].doomed))
    return;
  for (const struct edge *edge = block->edges.items; edge < last; edge++)
    for (uint64_t i = 0; i <= (uint64_t)edge->high - (uint64_t)edge->low; i++)
      {
        if (values.count == MAX_VERSIONS)
          return;
        PUSH (values, edge->low + (int64_t)i);
      }
  ask_for_one_of (state, test, values);
}

struct value *
edge_condition (const struct edge *edge, struct value *test)
{
  if (edge->low == edge->high)
    return is_boolean (test) && edge->low == 1 ? test : with_constant (OP_EQ, test, edge->low);
  return binary (OP_GEU, with_constant (OP_SUB, constant (edge->high), edge->low),
                 with_constant (OP_SUB, test, edge->low));
}

static void
branch (struct frame *frame, struct state *state, const struct block *block)
{
  struct value *test = value_of (frame, state, &block->test), *condition = NULL;
  const struct edge *edge = block->edges.items, *last = edge + block->edges.count - 1;

  if (edge < last && !is_constant (test))
    check_switch (frame, state, block, test);
  for (; edge < last && !is_stopped (frame->run); edge++)
    {
      condition
          = observed_with_arguments (state, usual_condition (state, edge_condition (edge, test)));
      if (state->paths == no_path)
        return;

      const struct range known = range_given (state->facts, condition);
      if (known.high == 0)
        continue;
      if (known.low == 1)
        break;

      struct path *where = paths_where (state->run->diagram, condition);
      struct path *taken = paths_both (state->paths, where),
                  *not_taken = paths_except (state->paths, where);
      if (paths_except (taken, state->run->cold_paths) == no_path)
        continue;
      if (paths_except (not_taken, state->run->cold_paths) == no_path)
        break;
      if (block->loop && !check_loop_exit (frame, state, block, condition))
        return;
      if (state->run->pointer_parameters && needs_only_arguments (state->run, condition)
          && state->run->policy->can_fall_back && !state->run->tactics.keeps_loops)
        note_argument_test (state, condition);

      count_ops (state, 1);

      struct state *forked = fork_state (frame, state);
      forked->paths = taken;
      forked->facts = assume_condition (state->facts, condition, true);
      follow (frame, forked, edge, condition);
      state->paths = not_taken;
      state->facts = assume_condition (state->facts, condition, false);
    }
  follow (frame, state, edge, condition);
}

struct state *
merge_waiting (struct frame *frame, const struct block *block)
{
  state_list *waiting = &frame->waiting[block->position];

  merge_states (frame, *waiting, block->phi_results.count);
  waiting->count = 1;
  return waiting->items[0];
}

bool
run_statements (const struct frame *frame, struct state *state, const struct block *block)
{
  /* A link is on everyone's way, and so much code would not beat a call.  */
  if (frame->function->unit != frame->run->helper->unit)
    check_limit (LIMIT_FOREIGN_BLOCKS, ++frame->run->effort->foreign_blocks);
  for (unsigned i = 0; i < block->phi_results.count; i++)
    set_register (frame, state, block->phi_results.items[i], state->inputs[i]);

  EACH (statement, block->statements)
    {
      struct value *few[FEW_OPERANDS] = { NULL };
      struct value **inputs = statement->operand_count <= FEW_OPERANDS
                                  ? few
                                  : NEW_ARRAY (struct value *, statement->operand_count);
      move_to (frame, statement->location);
      spend_statement (state->run);
      for (unsigned i = 0; i < statement->operand_count; i++)
        inputs[i] = value_of (frame, state, &statement->operands[i]);

      struct value *result = execute (state, statement, inputs);
      if (state->paths == no_path)
        return false;
      if (statement->result.kind == OPERAND_REGISTER)
        set_register (frame, state, statement->result.index, result);
    }
  move_to (frame, block->location);
  return true;
}

static void
run_block (struct frame *frame, const struct block *block)
{
  struct state *state = merge_waiting (frame, block);

  frame->waiting[block->position].count = 0;
  if (frame->run->tactics.keeps_loops
      && paths_except (state->paths, frame->run->cold_paths) == no_path)
    return;
  if (!run_statements (frame, state, block))
    return;
  spend_statement (state->run);
  if (block->returns)
    {
      state->inputs = NEW (struct value *);
      state->inputs[0] = value_of (frame, state, &block->test);
      PUSH (frame->returned, state);
    }
  else if (block->edges.count == 0)
    end_paths (state);
  else
    branch (frame, state, block);
}

/* An emitter that has kept one loop is of use without a later one that it cannot keep.  */
static void
enter_loop (struct frame *frame, const struct block *header)
{
  struct run *run = frame->run;
  state_list *waiting = &frame->waiting[header->position];

  if (run->has_kept_loops && !run->loop && !run->avoidable_loop)
    run->avoidable_loop = header;
  EACH (cold, run->effort->cold_loops)
    for (; *cold == header && waiting->count; waiting->count--)
      go_cold (run, waiting->items[waiting->count - 1]->paths, NULL, false, REASON_UNBOUNDED_LOOP,
               NULL);
}

/* Paths that go round again wait at the header until all of this turn has run.  */
void
run_blocks (struct frame *frame, unsigned from, unsigned to)
{
  for (unsigned position = from; position < to;)
    {
      const struct block *block = frame->function->order.items[position];
      frame->undecided[position] = 0;
      frame->run->loop_depth += block->loop_end != 0;

      const struct block *outer = frame->run->avoidable_loop;
      const bool may_keep
          = frame->run->tactics.keeps_loops && block->loop_end && !is_stopped (frame->run);
      if (may_keep)
        enter_loop (frame, block);

      const bool is_kept = may_keep && frame->waiting[position].count && keep_loop (frame, block);
      while (!is_kept && frame->waiting[position].count && !is_stopped (frame->run))
        {
          run_block (frame, block);
          run_blocks (frame, position + 1, block->loop_end);
        }
      frame->run->avoidable_loop = outer;
      frame->run->loop_depth -= block->loop_end != 0;
      position = block->loop_end ? block->loop_end : position + 1;
    }
}

struct value *
run_function (struct function *function, struct state *state, struct value **arguments,
              unsigned count, struct value *result_address)
{
  if (function->irreducible)
    refuse (REASON_UNSUPPORTED, "a jump into the middle of a loop");
  if (function->order.items[0]->doomed && state->run->policy->can_fall_back)
    {
      end_paths (state);
      return NULL;
    }
  if (++state->run->depth > MAX_CALL_DEPTH)
    refuse (REASON_TOO_DEEP, limit_text (LIMIT_CALL_DEPTH));

  /* A frame takes memory by the size of its function, however little of that runs.  */
  state->run->effort->statements
      += (function->registers.count + function->order.count) / REGISTERS_PER_STATEMENT;
  spend_statement (state->run);

  struct frame frame = { .run = state->run,
                         .function = function,
                         .registers = NEW_ARRAY (struct value *, function->registers.count),
                         .waiting = NEW_ARRAY (state_list, function->order.count),
                         .undecided = NEW_ARRAY (unsigned, function->order.count),
                         .first_local = (int64_t)state->run->depth * LOCALS_PER_DEPTH,
                         .is_library = is_library (state->run, function),
                         .call_site = current_location };
  struct state *entry = arena_copy (state, sizeof *state);
  entry->carried = NEW_ARRAY (struct value *, function->carried_count);
  for (unsigned i = 0; i < count; i++)
    set_register (&frame, entry, function->parameters.items[i].input.index, arguments[i]);
  if (function->result.input.kind == OPERAND_REGISTER)
    frame.registers[function->result.input.index]
        = result_address
              ? result_address
              : intern (&(struct value){
                    .op = OP_LOCAL,
                    .local = { frame.first_local + LOCALS_PER_DEPTH - 1, MAX_BLOCK_BYTES } });

  PUSH (frame.waiting[0], entry);
  const bool is_real = state->run->depth == 1 || !function->is_always_inlined;
  state->run->real_frames += is_real;
  struct path *outer_paths = state->run->entry_paths;
  state->run->entry_paths = state->paths;
  run_blocks (&frame, 0, function->order.count);
  state->run->entry_paths = outer_paths;
  state->run->real_frames -= is_real;
  state->run->depth--;
  if (frame.returned.count == 0 || is_stopped (state->run))
    {
      state->paths = no_path;
      return NULL;
    }

  EACH (exit, frame.returned)
    forget_locals (&(*exit)->memory, frame.first_local);
  const struct state *last = merge_states (&frame, frame.returned, 1);
  state->memory = last->memory;
  state->facts = last->facts;
  return last->inputs[0];
}
