/* The order of the passes.  */

#include "gimple-passes/graph/bits.h"
#include "gimple-passes/passes.h"

#define PASS_TEXT(NAME, TEXT) TEXT,
const char *const pass_names[PASS_COUNT] = { FOR_EACH_PASS (PASS_TEXT) };
unsigned disabled_passes, dumped_passes;

/* Bit tracking is part of building any value, widths of lowering, and locals of printing.  */
static const struct
{
  enum pass pass;
  void (*run) (struct body *);
} pipeline[] = {
  { PASS_COUNTS, find_counts },
  { PASS_COLUMNS, form_columns },
  { PASS_PACKED, pack_lanes },
  { PASS_FIELDS, rebuild_fields },
  { PASS_DEMAND, drop_undemanded },
  { PASS_LOADS, fold_loads },
  { PASS_LOWER, lower },
  { PASS_RECOMPUTE, recompute_after_labels },
  { PASS_SCHEDULE, schedule },
};

struct job
{
  const struct helper *helper;
  struct body *body;
};

/* TCG calls its own vector helpers only for an op that the host lacks.  The runtime can build
   these.  */
static void
check_core_helper (const struct body *body)
{
  const value_list all = collect (body->effects);

  EACH (v, all)
    if ((*v)->kind == KIND_VECTOR
        && ((*v)->op == OP_SSADD || (*v)->op == OP_SSSUB
            || (((*v)->op == OP_SHL || (*v)->op == OP_SHR || (*v)->op == OP_SAR)
                && (*v)->in[1]->kind == KIND_VECTOR)))
      return;
  refuse (REASON_CORE_HELPER, NULL);
}

static void
run_passes (void *data)
{
  const struct job *job = data;

  dump_body (PASS_SPECIALISE, job->helper, job->body);
  dump_body (PASS_BITS, job->helper, job->body);
  for (size_t i = 0; i < sizeof pipeline / sizeof *pipeline; i++)
    if (is_enabled (pipeline[i].pass))
      {
        pipeline[i].run (job->body);
        dump_body (pipeline[i].pass, job->helper, job->body);
        if (pipeline[i].pass == PASS_LOWER)
          dump_body (PASS_WIDTHS, job->helper, job->body);
      }
  if (job->helper->function->is_core_helper)
    check_core_helper (job->body);
  assign_temps (job->body);
  dump_body (PASS_TEMPS, job->helper, job->body);
  dump_body (PASS_LOCALS, job->helper, job->body);
}

/* A standalone emitter must work on a host with no vectors too.  */
static void
add_scalar_version (const struct helper *helper, struct version *version, struct body *scalar)
{
  struct refusal ignored;

  scalar->keeps_scalar = true;
  if (!attempt (run_passes, &(struct job){ helper, scalar }, &ignored))
    return;
  for (int64_t has_vectors = 1; has_vectors >= 0; has_vectors--)
    PUSH (version->choices,
          arena_copy (&(struct version){ .value = has_vectors,
                                         .body = has_vectors ? version->body : scalar },
                      sizeof *version));
  version->subject = intern (&(struct value){ .op = OP_HAS_VECTORS });
  version->body = NULL;
}

/* Drops the versions that are refused; false if none is left.  */
static bool
finish_version (const struct helper *helper, struct version *version, struct refusal *refusal)
{
  if (version->body)
    {
      version->body->is_sized = version != helper->root;

      struct body *scalar = arena_copy (version->body, sizeof *scalar);
      scalar->effects = (value_list){ 0 };
      EACH (effect, version->body->effects)
        PUSH (scalar->effects, *effect);
      if (!attempt (run_passes, &(struct job){ helper, version->body }, refusal))
        return false;
      if (helper->is_standalone && version->body->vector_bytes)
        add_scalar_version (helper, version, scalar);
      return true;
    }

  unsigned kept = 0;
  EACH (choice, version->choices)
    if (finish_version (helper, *choice, refusal))
      version->choices.items[kept++] = *choice;
  version->choices.count = kept;
  return kept != 0;
}

static void
translate_once (void *data)
{
  struct helper *helper = data;
  struct refusal refusal;

  specialise (helper);
  current_location = helper->function->location;
  if (!finish_version (helper, helper->root, &refusal))
    refuse_again (&refusal);
}

void
translate (struct helper *helper)
{
  enum
  {
    FEWEST_TURNS = 8
  };
  struct refusal refusal;

  track_bits = is_enabled (PASS_BITS);
  for (helper->loop_limit = MAX_UNDECIDED_TURNS; !attempt (translate_once, helper, &refusal);
       helper->loop_limit /= 2)
    if (refusal.reason != REASON_TOO_LARGE || !helper->function->annotations.immediates
        || helper->loop_limit == FEWEST_TURNS)
      refuse_again (&refusal);
}
