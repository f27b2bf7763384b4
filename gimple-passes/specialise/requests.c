/* Choose what a run asks to have as a constant, and for which numbers.  */

#include "gimple-passes/specialise/run.h"

#include <sys/param.h>

#include <libiberty.h>

enum
{
  FEW_NUMBERS = 33, /* a range this short gets a version for each */
  MAX_STORED_COUNT = 16,
  MAX_SUBJECT_SPAN = 4096,
  MAX_SUBJECT_DEPTH = 16,
  LARGEST_LOOKUP = 64,
  MANY_TESTS = 8
};

static void
stop (struct state *state, struct request request)
{
  if (!is_stopped (state->run))
    state->run->request = request;
  state->paths = no_path;
}

void
ask_for_rerun (struct state *state)
{
  stop (state, (struct request){ .kind = WANTS_RERUN });
}

void
ask_for_one_of (struct state *state, struct value *v, number_list numbers)
{
  stop (state,
        (struct request){ WANTS_FORMAT,
                          v,
                          numbers,
                          { REASON_TOO_LARGE, limit_text (LIMIT_VERSIONS), current_location } });
}

static struct value *
only_variable_input (const struct value *v)
{
  struct value *found = NULL;

  for (unsigned i = 0; has (v->op, OP_PURE) && i < MAX_INPUTS && v->in[i]; i++)
    if (!is_constant (v->in[i]) && v->in[i] != found)
      {
        if (found)
          return NULL;
        found = v->in[i];
      }
  return found;
}

bool
is_size_in_bytes (const struct value *v)
{
  const bool counts_words = trailing_zeros (~v->range.zeros) >= 3;

  return v->range.low >= 0 && range_span (v->range) > FEW_NUMBERS
         && range_span (v->range) <= MAX_SUBJECT_SPAN && counts_words;
}

static bool
is_upper_field (const struct value *v)
{
  return has (v->op, OP_FIELD) && v->pos && v->in[0]->op == OP_PARAMETER;
}

/* What V is computed from, as far back as few values remain, so that one assumption settles the
   most.  */
struct value *
find_subject (struct value *v)
{
  if (has (v->op, OP_COMPARISON))
    v = v->in[is_constant (v->in[0]) || (!is_constant (v->in[1]) && v->in[1]->id > v->in[0]->id)];

  struct value *best = v;
  /* A field of a descriptor is a number by itself.  */
  for (struct value *next = v; next;
       next = is_upper_field (next) ? NULL : only_variable_input (next))
    if (range_span (next->range) <= FEW_NUMBERS || is_size_in_bytes (next)
        || range_span (best->range) > MAX_SUBJECT_SPAN)
      best = next;

  /* A size capped by a constant still depends on the size.  */
  if (best->op == OP_SELECT || best->op == OP_SMIN || best->op == OP_SMAX)
    for (unsigned i = 0; i < MAX_INPUTS && best->in[i] && !is_size_in_bytes (best); i++)
      if (is_size_in_bytes (best->in[i]))
        return best->in[i];
  return best;
}

/* An operand that settles a count may be a constant which the front end has just stored.  */
static struct value *
find_stored_operand (const struct run *run, struct value *v)
{
  const value_list all = collect ((value_list){ &v, 1 });
  struct value *load = NULL;
  unsigned count = 0;

  EACH (input, all)
    if (has ((*input)->op, OP_READS) && (*input)->op != OP_TABLE)
      load = *input, count++;
  if (count != 1 || !run->policy->can_fall_back || v->epoch || load->op != OP_LOAD)
    return NULL;

  const bool is_operand
      = load->in[ACCESS_BASE]->op == OP_PARAMETER && (load->needs & run->pointer_parameters);
  return is_operand && load->len >= 32 && !load->in[ACCESS_INDEX] ? load : NULL;
}

void
note_argument_test (struct state *state, struct value *condition)
{
  struct run *run = state->run;
  struct value *subject = find_subject (condition);
  const struct range range = range_given (state->facts, subject);
  number_list numbers = { 0 };

  if (subject != run->tested)
    run->tested = subject, run->test_count = 0;
  run->test_count += condition->id > run->newest_test;
  run->newest_test = MAX (run->newest_test, condition->id);
  if (run->test_count < MANY_TESTS || range_span (range) > FEW_NUMBERS
      || subject->depth > MAX_SUBJECT_DEPTH)
    return;
  for (uint64_t i = 0; i <= range_span (range); i++)
    PUSH (numbers, range.low + (int64_t)i);
  ask_for_one_of (state, subject, numbers);
}

static number_list
usual_numbers (const struct value *v)
{
  /* The usual size comes first: if it is refused, so is the helper.  */
  static const int64_t sizes[] = { 16, LARGEST_USUAL_SIZE, 8, 32, 128, 256 },
                       counts[] = { 2, 0, 1, 4, 8, 16, 32, 3, 5, 6, 7 };
  const struct range range = v->op == OP_STORED ? range_between (0, MAX_STORED_COUNT) : v->range;
  const bool is_few = range_span (range) <= FEW_NUMBERS, is_size = is_size_in_bytes (v);
  const size_t count = is_few    ? range_span (range) + 1
                       : is_size ? ARRAY_SIZE (sizes)
                                 : ARRAY_SIZE (counts);
  number_list numbers = { 0 };

  for (size_t i = 0; i < count; i++)
    {
      const int64_t number = is_few ? range.low + (int64_t)i : is_size ? sizes[i] : counts[i];
      const struct range both = intersect (v->range, range_between (number, number));
      if (both.low == both.high && !(both.zeros & both.ones))
        PUSH (numbers, number);
    }
  return numbers;
}

/* A loop that cannot be kept goes over a whole vector, or over the fields of an element.  */
static void
ask_beside_kept_loops (struct state *state, struct value *v, const struct refusal *refusal)
{
  static const int64_t sizes[] = { 16, 64, 32, 8, 128, 256 }, field_counts[] = { 1, 2, 3, 4, 8 };
  number_list numbers = { 0 };

  v = observed_with_arguments (state, v);
  if (is_stopped (state->run)
      || (!is_early (v) && state->run->windows.count && ask_for_full_masks (state)))
    return;
  if (!is_early (v) || v->index || !(v->needs & NEEDS_OBSERVED))
    refuse_again (refusal);

  struct value *subject = find_subject (v);
  for (size_t i = 0; i < ARRAY_SIZE (sizes) && is_size_in_bytes (subject); i++)
    /* Guest memory is not probed for so little, and a table is not looked up for so much.  */
    if (state->run->effort->observed_operand ? sizes[i] <= LARGEST_LOOKUP
                                             : sizes[i] > SMALLEST_VECTOR)
      PUSH (numbers, sizes[i]);
  for (size_t i = 0;
       i < ARRAY_SIZE (field_counts) && subject->range.low <= 1 && subject->range.high >= 8
       && range_span (subject->range) <= FEW_NUMBERS && !(subject->range.zeros & 1);
       i++)
    PUSH (numbers, field_counts[i]);
  if (!numbers.count)
    refuse_again (refusal);
  stop (state, (struct request){ WANTS_COUNT, subject, numbers, *refusal });
}

void
ask_for_constant (struct state *state, struct value *v, enum reason otherwise, const char *detail)
{
  const struct refusal refusal = { otherwise, detail, current_location };

  if (state->run->tactics.keeps_loops)
    {
      ask_beside_kept_loops (state, v, &refusal);
      return;
    }

  const bool is_argument = needs_only_arguments (state->run, v);
  struct value *subject = is_argument ? find_subject (v) : find_stored_operand (state->run, v);

  state->run->helper->may_keep_loops = true;
  if (!subject || (is_argument && subject->depth > MAX_SUBJECT_DEPTH))
    refuse_again (&refusal);
  stop (state, is_argument
                   ? (struct request){ WANTS_COUNT, subject, usual_numbers (subject), refusal }
                   : (struct request){ WANTS_STORED, subject, .otherwise = refusal });
}
