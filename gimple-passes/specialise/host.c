/* Read host memory outside the CPU state: the program's variables, and what pointers lead to.

   Nothing is written there, so a helper that is started again reads the same.  */

#include "gimple-passes/specialise/run.h"

enum
{
  NESTED_SELECTS = 6
};

struct value *
read_variable (struct state *state, const struct symbol *variable, struct value *offset,
               unsigned size)
{
  if (!is_power_of_two (size))
    {
      give_up (state, REASON_UNSUPPORTED, "an odd-sized part of a variable");
      return constant (0);
    }
  state->run->reads_after_guest |= state->run->effects.count != 0;
  return intern (
      &(struct value){ .op = OP_VARIABLE, .symbol = variable, .len = 8 * size, .in = { offset } });
}

/* A number that C only cast to a pointer may be a guest address, whose fault must not be ours.  */
static bool
is_loaded_pointer (const struct value *v, unsigned selects)
{
  if (v->op != OP_SELECT || selects == 0 || v->is_pointer)
    return v->is_pointer;
  for (unsigned arm = 1; arm <= 2; arm++)
    if (!equals (v->in[arm], 0) && !is_loaded_pointer (v->in[arm], selects - 1))
      return false;
  return true;
}

static const char *
find_obstacle (const struct state *state, const struct address *address, unsigned size)
{
  bool has_pointer = false;

  for (unsigned i = 0; i < address->term_count; i++)
    has_pointer |= address->terms[i].scale == 1
                   && is_loaded_pointer (address->terms[i].value, NESTED_SELECTS);
  if (!has_pointer || !is_power_of_two (size) || address->offset != (int32_t)address->offset
      || !state->run->policy->can_fall_back || state->run->helper->avoids_pointers)
    return outside_state;
  /* The pointer may lead back to the state, whose stores are made only after the last exit.  */
  sequence unmade = { 0 };
  add_stores (&unmade, &state->run->opening, &state->memory);
  if (unmade.count || state->run->effects.count || state->run->open_clear)
    return "follows a pointer after it has written the CPU state or accessed the guest";
  return NULL;
}

/* What a test on all of STATE's paths has shown LOAD to equal, if that is known sooner; else LOAD.
 */
static struct value *
known_equal (const struct state *state, struct value *load)
{
  const struct run *run = state->run;
  struct path *hot = paths_except (state->paths, run->cold_paths);
  const value_list tests = path_tests (hot);

  EACH (test, tests)
    for (unsigned i = 0; i < 2 && (*test)->op == OP_EQ; i++)
      if ((*test)->in[i] == load && !(*test)->in[!i]->epoch
          && paths_except (hot, paths_where (run->diagram, *test)) == no_path)
        return wrap ((*test)->in[!i], load->len, false);
  return load;
}

struct value *
read_host (struct state *state, struct address address, unsigned size)
{
  const char *obstacle = find_obstacle (state, &address, size);
  const int64_t offset = address.offset;

  if (obstacle)
    {
      give_up (state, REASON_UNKNOWN_POINTER, obstacle);
      return constant (0);
    }
  state->run->helper->follows_pointers = true;
  address.offset = 0;

  struct value *base = offset_from_root (&address);
  EACH (earlier, state->run->host_loads)
    if (earlier->load->in[ACCESS_BASE] == base && earlier->load->access.offset == offset
        && earlier->load->len == 8 * size
        && paths_except (state->paths, paths_either (earlier->paths, state->run->cold_paths))
               == no_path)
      return known_equal (state, earlier->load);

  struct value *load = new_effect ((struct value){
      .op = OP_HOST_LOAD, .access.offset = offset, .len = 8 * size, .in = { base } });
  check_limit (LIMIT_BODY_STEPS, state->run->host_loads.count + 1);
  state->run->committed = fork_memory (&state->run->opening);
  PUSH (state->run->host_loads, (struct host_load){ load, state->paths });
  return load;
}

/* A static function's address is known only to its table, so the test reads it from there.  */
struct value *
guess_hook (struct state *state, struct value *pointer, int64_t offset)
{
  const struct symbol *hooks = likely_hooks (state->run->helper->unit);

  if (pointer->op != OP_HOST_LOAD)
    return pointer;
  state->run->helper->misses_definition |= !hooks && !are_marked_rare (state->paths);
  for (unsigned n = 0; hooks && n < hooks->relocations.count; n++)
    {
      const struct relocation *hook = &hooks->relocations.items[n];
      if (hook->offset != offset || hook->addend != 0)
        continue;

      struct value *expected = intern (&(struct value){
          .op = OP_TABLE, .symbol = hooks, .len = 64, .in = { constant (offset) } });
      struct value *is_expected = binary (OP_EQ, pointer, expected);
      expect_condition (is_expected);
      go_cold_if (state, logical_not (is_expected), REASON_INDIRECT_CALL, NULL);
      return intern (&(struct value){ .op = OP_SYMBOL, .symbol = definition_of (hook->target) });
    }
  return pointer;
}
