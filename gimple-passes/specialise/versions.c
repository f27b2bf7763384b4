/* Specialise a helper, once for each value of whatever its loops and switches depend on.

   A run that meets such a value stops and asks for it; it is then repeated with
   the value taken as each of a few constants.  Nothing is assumed about the
   others: the emitter declines them.

   Gives: a tree of versions.  Each body has its exits and host loads first,
   then stores, guest accesses and calls, and the result last.  */

#include "gimple-passes/specialise/run.h"

enum
{
  MAX_COLD_CALLS = 4,
  MAX_COLD_LOOPS = 8,
  FEW_VALUES = 800,
  MAX_RUNS_OF_HELPER = 2 * MAX_VERSIONS
};

static void
check_effects (const struct body *body)
{
  const event_list events = flatten (body->regions);

  EACH (event, events)
    {
      const struct region *region = event->region;
      if (region->value->needs & NEEDS_ADDRESS)
        refuse (REASON_ESCAPING_POINTER, NULL);
      if (region->kind == REGION_EXIT
          && ((region->exit.kind != EXIT_SIDE && region->value->epoch)
              || (region->value->needs & NEEDS_WINDOW)))
        refuse (REASON_LATE_COLD_PATH, NULL);
    }
}

static void
run_once (void *data)
{
  struct run *run = data;
  struct body *body = run->body;
  struct state state = { .run = run, .paths = all_paths, .memory = run->committed };
  struct value *result = run_helper (&state);

  if (run->tactics.keeps_loops && state.paths != no_path)
    assume_no_restart (&state);
  if (is_stopped (run))
    return;

  const bool returns = state.paths != no_path;
  if (!returns && (run->policy->can_fall_back || run->effects.count == 0))
    refuse_again (&run->cold.items[run->cold.count - 1].cause);
  if (run->tactics.keeps_loops && !run->effects.count && !run->windows.count
      && !run->effort->observed_operand)
    refuse (REASON_UNBOUNDED_LOOP, NULL);
  if (returns)
    add_stores (&run->effects, &run->committed, &state.memory);
  current_location = run->helper->function->location;
  EACH (condition, run->effort->ruled_out)
    PUSH (body->regions, new_exit (EXIT_COLD_ARGUMENTS, *condition, current_location));
  add_overlap_exits (run, &body->regions);
  add_device_exit (run, &body->regions);
  add_cold_exits (run, &body->regions);
  add_loop_overlap_exits (run, &body->regions);
  add_probes (run, &body->regions);
  append_regions (&body->regions, run->effects);
  if (run->open_clear)
    PUSH (body->regions, perform (run->open_clear));
  if (returns)
    add_results (&body->regions, &state, result);
  add_fallthrough (run, &body->regions);
  body->observations = run->tactics.observes ? &run->helper->observations : NULL;
  body->keeps_loops = run->tactics.keeps_loops;
  if (run->tactics.observes && !run->tactics.keeps_loops)
    spread_observed (run, body->regions);
  body->has_lasting_temps = body->has_barriers || !run->policy->can_fall_back;
  current_location = run->helper->function->location;
  check_effects (body);
}

/* A loop that stores two words at a time was not written for the size of one.  */
static bool
overshoots (const struct version *choice)
{
  int64_t bytes_beyond = 0;

  if (!choice->body || choice->numbers.items[0] != SMALLEST_VECTOR)
    return false;
  EACH (region, choice->body->regions)
    {
      const struct value *store = (*region)->value;
      if (is_effect_step (*region, OP_STORE) && store->in[ACCESS_BASE]->op == OP_PARAMETER
          && store->access.offset >= SMALLEST_VECTOR && !is_constant (store->in[STORE_VALUE]))
        bytes_beyond += store->len / 8;
    }
  return bytes_beyond == SMALLEST_VECTOR;
}

/* An offset that is no multiple of the lanes' size is not one that a front end passes.  */
static bool
is_misaligned (const struct version *choice)
{
  return choice->body && choice->body->has_unaligned_access;
}

/* Whether the helper was never meant to get the value for which it was refused.  */
static bool
is_invalid_argument (enum reason reason)
{
  return reason == REASON_NEVER_RETURNS || reason == REASON_OUT_OF_BOUNDS
         || reason == REASON_SHIFT_COUNT;
}

struct search
{
  struct helper *helper;
  struct tactics tactics;
  struct effort effort;
};

static bool specialise_version (struct search *search, struct version *version, unsigned nesting,
                                struct refusal *refusal);

static bool
specialise_for_stored (struct search *search, struct version *version, unsigned nesting,
                       struct value *load)
{
  struct value stored = *load;
  struct refusal ignored;

  stored.op = OP_STORED;
  load->assumed = intern (&stored);

  const bool helps = specialise_version (search, version, nesting + 1, &ignored);
  load->assumed = NULL;
  return helps;
}

static bool
specialise_choices (struct search *search, struct version *version, unsigned nesting,
                    const struct request *request, struct refusal *refusal)
{
  struct value *subject = version->subject = request->subject;
  const bool is_size = is_size_in_bytes (subject);
  bool is_simple = false;

  fix_parameters (subject->needs);
  EACH (number, request->numbers)
    {
      /* Few guests have longer vectors, and those take long to unroll.  */
      if (is_size && *number > LARGEST_USUAL_SIZE && !search->tactics.keeps_loops
          && (!is_simple || search->helper->policy.has_fixed_signature))
        continue;

      const unsigned first_value = newest_value_id ();
      struct version *choice = NEW (struct version);
      struct refusal cause = { REASON_TOO_LARGE, limit_text (LIMIT_VERSIONS), current_location };
      const bool is_tried = search->effort.runs <= MAX_RUNS_OF_HELPER;

      PUSH (choice->numbers, *number);
      /* So that the guard compares what chose the version.  */
      const unsigned place = search->effort.ruled_out.count;
      if (search->tactics.observes)
        PUSH (search->effort.ruled_out, with_constant (OP_NE, subject, *number));
      subject->assumed = constant (*number);
      search->effort.moving_pointers.count = 0;
      search->effort.vector_bytes = is_size ? *number : search->effort.vector_bytes;
      const bool succeeded = is_tried && specialise_version (search, choice, nesting + 1, &cause);
      subject->assumed = NULL;
      if (search->tactics.observes)
        search->effort.ruled_out.items[place]
            = search->effort.ruled_out.items[--search->effort.ruled_out.count];
      if (*number == LARGEST_USUAL_SIZE)
        is_simple = succeeded && choice->body && newest_value_id () - first_value < FEW_VALUES;
      if (succeeded
          && !(is_size ? overshoots (choice)
                       : request->kind == WANTS_COUNT && is_misaligned (choice)))
        PUSH (version->choices, choice);
      if (succeeded)
        continue;

      if (!is_invalid_argument (cause.reason))
        drop_version (search->helper, subject, *number, &cause);
      if (is_tried && (number == request->numbers.items || cause.reason != REASON_NEVER_RETURNS))
        *refusal = cause;
      /* If a loop's body is refused, the counts that skip the loop are no translation.  */
      if (request->kind == WANTS_COUNT && cause.reason != REASON_TOO_LARGE
          && !(search->tactics.keeps_loops && version->choices.count)
          && !is_invalid_argument (cause.reason))
        return false;
      if (is_size && version->choices.count == 0)
        break;
    }
  return version->choices.count != 0;
}

static bool
specialise_version (struct search *search, struct version *version, unsigned nesting,
                    struct refusal *refusal)
{
  struct run *run = NEW (struct run);

  *run = (struct run){ .helper = search->helper,
                       .policy = &search->helper->policy,
                       .tactics = search->tactics,
                       .body = NEW (struct body),
                       .diagram = new_diagram (),
                       .cold_paths = no_path,
                       .read_condition = constant (1),
                       .committed = new_memory (),
                       .effort = &search->effort };
  run->opening = (struct memory){ .history = run->committed.history };
  search->effort.runs++;

  const bool finished = attempt (run_once, run, refusal);

  if (!finished && run->avoidable_call && search->effort.cold_calls.count < MAX_COLD_CALLS)
    {
      PUSH (search->effort.cold_calls, run->avoidable_call);
      search->effort.foreign_blocks = 0;
      return specialise_version (search, version, nesting, refusal);
    }
  if (!finished && run->unrollable_loop)
    {
      PUSH (search->effort.unrolled_loops, run->unrollable_loop);
      run->request.kind = WANTS_RERUN;
    }
  else if (!finished && run->avoidable_loop && search->effort.cold_loops.count < MAX_COLD_LOOPS)
    {
      PUSH (search->effort.cold_loops, run->avoidable_loop);
      run->request.kind = WANTS_RERUN;
    }
  if (!is_stopped (run))
    {
      version->body = finished ? run->body : NULL;
      return finished;
    }

  if (run->request.kind == WANTS_RERUN)
    {
      search->effort.foreign_blocks = 0;
      return specialise_version (search, version, nesting, refusal);
    }

  *refusal = run->request.otherwise;
  if (search->tactics.observes && !search->tactics.keeps_loops)
    return false;
  if (nesting == MAX_NESTED_VERSIONS)
    {
      *refusal = (struct refusal){ REASON_TOO_LARGE, limit_text (LIMIT_NESTED_VERSIONS),
                                   refusal->location };
      return false;
    }
  return run->request.kind == WANTS_STORED
             ? specialise_for_stored (search, version, nesting, run->request.subject)
             : specialise_choices (search, version, nesting, &run->request, refusal);
}

void
specialise (struct helper *helper, struct tactics tactics)
{
  struct search search = { .helper = helper, .tactics = tactics };
  struct refusal refusal;

  current_location = helper->function->location;
  check_signature (helper);
  helper->root = NEW (struct version);
  helper->dropped.count = 0;
  helper->observations = (struct observations){ 0 };
  if (!specialise_version (&search, helper->root, 0, &refusal))
    refuse_again (&refusal);
}
