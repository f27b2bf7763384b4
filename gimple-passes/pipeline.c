/* The order of the passes.  The verifier checks what each one leaves.  */

#include "gimple-passes/pipeline.h"
#include "gimple-passes/ir/dump.h"
#include "gimple-passes/ir/verify.h"
#include "gimple-passes/lower/lower.h"
#include "gimple-passes/scalar/scalar.h"
#include "gimple-passes/specialise/specialise.h"
#include "gimple-passes/vector/vector.h"

#include <libiberty.h>

/* These two come first and work as one: bits are tracked as each value is built.  */
enum
{
  PASS_SPECIALISE,
  PASS_BITS
};

static const struct pass
{
  const char *name;
  enum stage leaves;
  void (*run) (struct body *);
  void (*run_if_disabled) (struct body *);
  bool is_essential;
} passes[] = {
  { "specialise", STAGE_NUMBERS, .is_essential = true },
  { "bits", STAGE_NUMBERS, .run = NULL },
  { "counts", STAGE_NUMBERS, .run = find_counts },
  { "turns", STAGE_NUMBERS, .run = vectorise_kept_loops, .is_essential = true },
  { "columns", STAGE_NUMBERS, .run = form_columns },
  { "packed", STAGE_NUMBERS, .run = pack_lanes },
  { "fields", STAGE_NUMBERS, .run = rebuild_fields },
  { "demand", STAGE_NUMBERS, .run = drop_undemanded },
  { "loads", STAGE_NUMBERS, .run = fold_loads },
  { "branches", STAGE_NUMBERS, .run = choose_branches },
  { "sizes", STAGE_NUMBERS, .run = name_sizes },
  { "guard", STAGE_NUMBERS, .run = add_guard, .is_essential = true },
  { "widths", STAGE_NUMBERS, .run = choose_widths, .run_if_disabled = choose_wide_types },
  { "lower", STAGE_LOWERED, .run = lower, .is_essential = true },
  { "recompute", STAGE_LOWERED, .run = recompute_after_labels },
  { "schedule", STAGE_SCHEDULED, .run = schedule, .is_essential = true },
  { "temps", STAGE_ALLOCATED, .run = share_temps, .run_if_disabled = assign_separate_temps },
  { "locals", STAGE_ALLOCATED, .run = name_shared_values, .run_if_disabled = name_all_values },
};

unsigned
pass_count (void)
{
  return ARRAY_SIZE (passes);
}

const char *
pass_name (unsigned pass)
{
  return passes[pass].name;
}

bool
is_optional_pass (unsigned pass)
{
  return !passes[pass].is_essential;
}

struct job
{
  struct helper *helper;
  struct pass_options options;
  struct tactics tactics;
  struct body *body;
};

static void
run_passes (void *data)
{
  const struct job *job = data;

  for (unsigned n = 0; n < ARRAY_SIZE (passes); n++)
    {
      const struct pass *pass = &passes[n];
      void (*run) (struct body *)
          = job->options.disabled >> n & 1 ? pass->run_if_disabled : pass->run;

      if (run)
        run (job->body);
      if (job->options.dumped >> n & 1)
        dump_body (job->helper->name, pass->name, job->body, pass->leaves, n == PASS_BITS);
      if (run || n == PASS_SPECIALISE)
        verify_body (job->body, pass->leaves, pass->name);
    }
  if (stands_for_op (job->helper->function) && !uses_expanded_vector_op (job->body))
    refuse (REASON_CORE_HELPER, NULL);
}

static struct version *
version_for (int64_t number, struct body *body)
{
  struct version *version = NEW (struct version);

  PUSH (version->numbers, number);
  version->body = body;
  return version;
}

/* An emitter with no call must work on a host with no vectors too.  */
static void
add_scalar_version (struct job job, struct version *version, struct body *scalar)
{
  struct value *has_vectors
      = intern (&(struct value){ .op = OP_HAS_VECTORS, .in = { version->body->vector_bytes } });
  struct refusal cause;

  job.body = scalar;
  scalar->keeps_scalar = true;
  if (!attempt (run_passes, &job, &cause))
    {
      drop_version (job.helper, has_vectors, false, &cause);
      return;
    }
  PUSH (version->choices, version_for (true, version->body));
  PUSH (version->choices, version_for (false, scalar));
  version->subject = has_vectors;
  version->body = NULL;
}

/* Drops the versions that are refused; false if none is left.  SIZE is the outermost choice above
   that may be a size.  */
static bool
finish_version (struct job job, struct version *version, struct size size, struct refusal *refusal)
{
  if (version->body)
    {
      job.body = version->body;
      job.body->is_one_of_several = version != job.helper->root;
      job.body->size = size;

      struct body *scalar = arena_copy (job.body, sizeof *scalar);
      scalar->regions = copy_regions (job.body->regions);
      if (!attempt (run_passes, &job, refusal))
        return false;
      if (!job.helper->policy.can_fall_back && job.body->vector_bytes)
        add_scalar_version (job, version, scalar);
      return true;
    }

  unsigned kept = 0;
  EACH (choice, version->choices)
    {
      const int64_t number = (*choice)->numbers.items[0];
      const bool is_size = !size.subject && number >= SMALLEST_VECTOR;
      if (finish_version (job, *choice, is_size ? (struct size){ version->subject, number } : size,
                          refusal))
        version->choices.items[kept++] = *choice;
      else
        drop_version (job.helper, version->subject, number, refusal);
    }
  version->choices.count = kept;
  return kept != 0;
}

static void
translate_once (void *data)
{
  const struct job *job = data;
  struct helper *helper = job->helper;
  struct refusal refusal;

  start_graph (!(job->options.disabled >> PASS_BITS & 1));
  specialise (helper, job->tactics);
  current_location = helper->function->location;
  if (!finish_version (*job, helper->root, (struct size){ 0 }, &refusal))
    refuse_again (&refusal);
  merge_versions (helper, helper->root);
  check_constant_parameters (helper);
}

/* Makes TACTICS ask for less, after a refusal as too large; false if they cannot.  */
static bool
retreat (const struct helper *helper, struct tactics *tactics)
{
  enum
  {
    FEWEST_TURNS = 8
  };

  if (helper->function->annotations.immediates && tactics->loop_turns > FEWEST_TURNS)
    tactics->loop_turns /= 2;
  else if (helper->selects_by_argument && !tactics->fixes_indexes && !tactics->keeps_loops)
    tactics->fixes_indexes = true;
  else
    return false;
  return true;
}

void
translate (struct helper *helper, struct pass_options options)
{
  struct job job = { helper,
                     options,
                     { .loop_turns = MAX_UNDECIDED_TURNS,
                       .observes = helper->observes,
                       .keeps_loops = helper->keeps_loops },
                     NULL };
  struct refusal refusal;

  while (!attempt (translate_once, &job, &refusal))
    if (refusal.reason != REASON_TOO_LARGE || !retreat (helper, &job.tactics))
      refuse_again (&refusal);
}
