/* Take what steers a helper as it was observed at the site, so that it is known at translation
   time.  lower/guard.c then makes the code check that it is still so.

   That is right for any choice of what to observe; the choice decides only the
   speed.  We take the state and the variables that a branch or a shift count
   depends on, unless a run-time argument or a pointer has a say too.  */

#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/specialise/run.h"

enum
{
  MAX_INDEX_DEPTH = 16,
  FEWEST_STEADY_OPS = 7 /* on whole words, so that flags and their tests do not count */
};

static bool
is_field (const struct value *v)
{
  return (v->op == OP_LOAD || v->op == OP_VARIABLE) && is_constant (v->in[ACCESS_BASE])
         && !v->in[ACCESS_INDEX] && !v->epoch;
}

static bool
is_argument_bit (const struct value *v)
{
  return v->op == OP_EXTRACT && v->len == 1 && v->in[0]->op == OP_PARAMETER
         && !v->in[0]->parameter.is_half && !is_early (v);
}

static struct value *
as_observed (const struct value *v)
{
  return intern (
      &(struct value){ .op = OP_OBSERVED, .subject = v, .len = v->len, .name = v->name });
}

/* What a value would need observed.  One bit of an argument is allowed, as when the half of the
   address space picks among control bits.  */
struct sources
{
  bool is_possible, has_field;
  const struct value *argument_bit;
};

static struct sources
find_sources (struct value *root)
{
  const value_list all = collect ((value_list){ &root, 1 });
  bool *is_reached = NEW_ARRAY (bool, all.count);
  struct sources sources = { .is_possible = true };

  is_reached[root->slot] = true;
  for (unsigned n = all.count; n-- > 0 && sources.is_possible;)
    {
      const struct value *v = all.items[n];
      if (!is_reached[n] || is_early (v))
        sources.has_field |= is_reached[n] && (v->needs & NEEDS_OBSERVED);
      else if (is_field (v))
        sources.has_field = true;
      else if (is_argument_bit (v) && !sources.argument_bit)
        sources.argument_bit = v;
      else if (has (v->op, OP_PURE) || v->op == OP_TABLE)
        for (unsigned i = 0; i < MAX_INPUTS && v->in[i]; i++)
          is_reached[v->in[i]->slot] = true;
      else
        sources.is_possible = false;
    }
  return sources;
}

static struct value *
observe_source (const struct value *old, const struct value *model, void *data)
{
  const struct sources *sources = data;

  (void)model;
  return is_field (old) || old == sources->argument_bit ? as_observed (old) : NULL;
}

static void
add_once (value_list *list, struct value *v)
{
  EACH (known, *list)
    if (*known == v)
      return;
  PUSH (*list, v);
}

/* An emitter that keeps loops knows what it observes wherever that is used, so its run starts
   again. An address changes from call to call.  */
static struct value *
observe_everywhere (struct state *state, struct value *v, bool takes_arguments)
{
  struct run *run = state->run;
  value_list sources = { 0 };
  unsigned addresses = 0;

  if (is_early (v) || v->epoch || (v->needs & (NEEDS_ADDRESS | NEEDS_WINDOW))
      || v->depth > MAX_OBSERVED_DEPTH)
    return v;
  EACH (window, run->windows)
    addresses |= window->address->needs;

  const value_list all = collect ((value_list){ &v, 1 });
  EACH (part, all)
    if (is_field (*part)
        || ((*part)->op == OP_PARAMETER && takes_arguments && !is_early (*part)
            && !(*part)->parameter.is_half && !((*part)->needs & addresses)))
      PUSH (sources, *part);
    else if (!is_early (*part) && !has ((*part)->op, OP_PURE) && (*part)->op != OP_TABLE)
      return v;
  EACH (source, sources)
    (*source)->assumed = (*source)->assumed ? (*source)->assumed : as_observed (*source);
  ask_for_rerun (state);
  return v;
}

/* The pointer argument that LOADED goes through, or NULL.  */
static const struct value *
operand_of (const struct run *run, const struct value *loaded)
{
  struct address address;

  if (loaded->op != OP_LOAD || loaded->in[ACCESS_INDEX]
      || !split_address (loaded->in[ACCESS_BASE], &address))
    return NULL;

  const struct value *pointer = NULL;
  for (const struct term *term = address.terms; term < address.terms + address.term_count; term++)
    if (term->value->op == OP_PARAMETER && (term->value->needs & run->pointer_parameters)
        && term->scale == 1 && !pointer)
      pointer = term->value;
    else if (!term->value->index)
      return NULL;
  return pointer;
}

void
observe_operand (struct state *state, struct value *index)
{
  struct run *run = state->run;
  const struct value *pointer = NULL;

  if (index->depth > MAX_INDEX_DEPTH + (index->index ? index->index->depth : 0)
      || run->effort->observed_operand
      || (run->helper->is_indexed_by_operand && !run->tactics.keeps_loops))
    return;

  const value_list all = collect ((value_list){ &index, 1 });
  EACH (part, all)
    if (has ((*part)->op, OP_READS) && !is_early (*part))
      {
        if (!operand_of (run, *part) || (pointer && pointer != operand_of (run, *part)))
          return;
        pointer = operand_of (run, *part);
      }
  run->helper->is_indexed_by_operand |= pointer != NULL;
  if (pointer && run->tactics.keeps_loops)
    {
      run->effort->observed_operand = pointer;
      ask_for_rerun (state);
    }
}

struct value *
peeked (const struct state *state, struct value *loaded)
{
  const struct value *pointer = state->run->effort->observed_operand;
  struct address address;

  if (!pointer || operand_of (state->run, loaded) != pointer)
    return loaded;
  split_address (binary (OP_SUB, loaded->in[ACCESS_BASE], value_with_id (pointer->id)), &address);
  address.offset += loaded->access.offset;
  return intern (&(struct value){ .op = OP_PEEKED,
                                  .subject = pointer,
                                  .len = loaded->len,
                                  .in = { offset_from_root (&address) } });
}

void
narrow_observed (struct state *state, struct value *whole, struct value *narrow)
{
  PUSH (state->run->effort->ruled_out, binary (OP_NE, whole, narrow));
  value_with_id (whole->subject->id)->assumed = narrow;
  ask_for_rerun (state);
}

struct value *
observed_with_arguments (struct state *state, struct value *v)
{
  return state->run->tactics.keeps_loops ? observe_everywhere (state, v, true)
                                         : observed (state, v);
}

struct value *
observed (struct state *state, struct value *v)
{
  struct run *run = state->run;
  const bool is_of_interest = run->tactics.observes || !run->helper->is_steered_by_state;

  if (run->tactics.keeps_loops)
    return observe_everywhere (state, v, false);
  if (!is_of_interest || is_early (v) || v->epoch || (v->needs & NEEDS_ADDRESS)
      || !(v->needs & (NEEDS_RUN_TIME | NEEDS_OBSERVED)) || run->pointer_parameters
      || v->depth > MAX_OBSERVED_DEPTH)
    return v;

  struct sources sources = find_sources (v);
  if (!sources.is_possible || !sources.has_field)
    return v;
  run->helper->is_steered_by_state = true;
  if (!run->tactics.observes)
    return v;

  struct value *known = rewrite_one (v, observe_source, &sources);
  const value_list all = collect ((value_list){ &known, 1 });
  EACH (part, all)
    if ((*part)->op == OP_OBSERVED)
      add_once (&run->observed, value_with_id ((*part)->subject->id));
  return known;
}

static struct value *
reuse_observed (const struct value *old, const struct value *model, void *data)
{
  const value_list *sources = data;

  (void)model;
  EACH (source, *sources)
    if (*source == old)
      return as_observed (old);
    else if (old->op == OP_SEXTRACT && old->len == 1 && is_argument_bit (*source)
             && (*source)->in[0] == old->in[0] && (*source)->pos == old->pos)
      return binary (OP_SUB, constant (0), as_observed (*source));
  return NULL;
}

/* The field of the state on which V alone depends at run time, or NULL.  SOLE has it for earlier
   values.  */
static struct value *
sole_field (struct value *v, struct value *const *sole)
{
  struct value *field = NULL;

  if (v->op == OP_LOAD && is_field (v))
    return v;
  for (unsigned i = 0; i < MAX_INPUTS && v->in[i] && has (v->op, OP_PURE); i++)
    if (!is_early (v->in[i]))
      {
        if (!sole[v->in[i]->slot] || (field && field != sole[v->in[i]->slot]))
          return NULL;
        field = sole[v->in[i]->slot];
      }
  return field;
}

static struct value *
observe_if_steady (const struct value *old, const struct value *model, void *data)
{
  const value_list *fields = data;

  EACH (field, *fields)
    if (*field == old)
      return choose (intern (&(struct value){ .op = OP_IS_STEADY }), as_observed (old),
                     intern (model));
  return NULL;
}

/* Data such as a key is worth comparing if much is worked out from it alone, and if it stays the
   same.  Only the runtime can find that out.  */
static void
observe_steady_data (sequence regions)
{
  const value_list all = values_in (regions);
  struct value **sole = NEW_ARRAY (struct value *, all.count);
  unsigned *ops = NEW_ARRAY (unsigned, all.count);
  value_list fields = { 0 };

  EACH (v, all)
    {
      struct value *field = sole[(*v)->slot] = sole_field (*v, sole);
      if (field && range_span ((*v)->range) >= UINT32_MAX
          && ++ops[field->slot] == FEWEST_STEADY_OPS)
        PUSH (fields, field);
    }
  rewrite (regions, all, observe_if_steady, &fields);
}

/* A field that is observed anyway may as well be known where it is only compared, unless it is
   data that goes on into an address or a result.  An argument's bit is known everywhere.  */
void
spread_observed (const struct run *run, sequence regions)
{
  const event_list events = flatten (regions);
  value_list data_roots = { 0 }, compared = { 0 };

  EACH (event, events)
    if (event->region->kind == REGION_STEP)
      PUSH (data_roots, event->region->value);

  const value_list data = collect (data_roots);
  EACH (source, run->observed)
    if (!is_field (*source) || (*source)->slot >= data.count
        || data.items[(*source)->slot] != *source)
      PUSH (compared, *source);
  rewrite (regions, values_in (regions), reuse_observed, &compared);
  observe_steady_data (regions);
}
