/* What a kept loop does, found from one turn with a symbolic number.

   A turn may store elements, or a bit, after the last turn's.  It may also combine a value into
   a total, set a flag, or store what only its number decides.  */

#include "gimple-passes/ir/bits.h"
#include "gimple-passes/ir/rewrite.h"
#include "gimple-passes/ir/turns.h"
#include "gimple-passes/specialise/run.h"

enum
{
  USUAL_TURNS = 8,
  TURN_OPS = 3, /* to count, to test and to jump */
  WORD_BITS = 64
};

[[noreturn]] static void
cannot_keep (const char *what)
{
  refuse (REASON_UNSUPPORTED, arena_printf ("a loop that %s", what));
}

bool
open_loop (struct state *entry, struct value *turns, struct state *body)
{
  struct run *run = entry->run;
  struct value *is_reached = settle_paths (entry);

  if (entry->paths != no_path)
    go_cold_unless_below (entry, turns, 1 << TURN_COUNT_BITS, REASON_UNBOUNDED_LOOP, NULL);
  if (entry->paths == no_path)
    return false;
  turns = choose (is_reached, wrap (turns, TURN_COUNT_BITS, false), constant (0));
  *body = *entry;
  body->memory = fork_memory (&entry->memory);
  body->paths
      = paths_both (entry->paths, paths_where (run->diagram, with_constant (OP_NE, turns, 0)));
  run->loop = NEW (struct kept_loop);
  *run->loop = (struct kept_loop){
    .turn = new_effect (
        (struct value){ .op = OP_INDEX, .len = 8, .loop.bytes = USUAL_TURNS, .in = { turns } }),
    .paths = body->paths,
    .ops_before = run->ops
  };
  run->has_kept_loops = true;
  return true;
}

static bool
depends_on (struct value *v, const struct value *part)
{
  const value_list all = collect ((value_list){ &v, 1 });

  return part->slot < all.count && all.items[part->slot] == part;
}

/* AFTER is BEFORE, with something joined to it by COMBINER or not at all.  */
struct chain
{
  const struct value *before;
  struct type type;
  enum op combiner;
};

static bool
is_combiner (const struct chain *chain, struct value *v, const struct value *other)
{
  if (v->op >= OP_SMIN && v->op <= OP_UMAX)
    return fits (other, chain->type.bits, chain->type.is_signed)
           && (chain->type.is_signed == (v->op == OP_SMIN || v->op == OP_SMAX)
               || (!chain->type.is_signed && chain->type.bits < 64));
  return v->op == OP_ADD || v->op == OP_AND || v->op == OP_OR || v->op == OP_XOR;
}

/* What V joins to the chain, NULL for nothing.  */
static struct value *
joined_by (struct chain *chain, struct value *v)
{
  if (v == chain->before)
    return NULL;
  if ((v->op == OP_EXTRACT || v->op == OP_SEXTRACT) && v->pos == 0 && v->len >= chain->type.bits)
    return joined_by (chain, v->in[0]);
  if (v->op == OP_SELECT && !depends_on (v->in[0], chain->before))
    {
      struct value *if_true = joined_by (chain, v->in[1]), *if_false = joined_by (chain, v->in[2]);
      struct value *neutral = neutral_for (chain->combiner, chain->type.bits);
      return if_true || if_false
                 ? choose (v->in[0], if_true ? if_true : neutral, if_false ? if_false : neutral)
                 : NULL;
    }
  for (unsigned i = 0; i < 2 && v->in[1]; i++)
    if (v->in[i] == chain->before && is_combiner (chain, v, v->in[!i])
        && !depends_on (v->in[!i], chain->before))
      {
        const enum op op = chain->type.is_signed ? v->op
                           : v->op == OP_SMIN    ? OP_UMIN
                           : v->op == OP_SMAX    ? OP_UMAX
                                                 : v->op;
        if (chain->combiner != OP_COUNT && chain->combiner != op)
          break;
        chain->combiner = op;
        return v->in[!i];
      }
  cannot_keep ("carries a value from turn to turn");
}

/* Of ADDED over all turns.  It has a meaning only if there are any.  */
static struct value *
total_of (struct kept_loop *loop, struct value *added, enum op combiner, struct type type)
{
  if (loop->total)
    cannot_keep ("has two totals");
  PUSH (loop->effects,
        perform (new_effect ((struct value){
            .op = OP_ACCUMULATE, .combiner = combiner, .len = type.bits, .in = { added } })));
  loop->total = new_effect ((struct value){ .op = OP_TOTAL, .combiner = combiner, .len = 64 });
  return wrap (loop->total, type.bits, type.is_signed);
}

struct value *
accumulate (struct state *entry, struct value *start, struct value *before, struct value *after,
            struct type type)
{
  struct kept_loop *loop = entry->run->loop;
  struct chain chain = { before, type, OP_COUNT };
  struct value *added = joined_by (&chain, after);

  if (!added)
    return start;

  struct value *all = binary (chain.combiner, start, total_of (loop, added, chain.combiner, type));
  return choose (has_turns (loop), wrap (all, type.bits, type.is_signed), start);
}

/* Whether V is *SET, a constant, and not OLD.  */
static struct value *
sets_flag (struct value *v, const struct value *old, struct value **set)
{
  if (v == old)
    return constant (0);
  if (is_constant (v) && (!*set || *set == v))
    {
      *set = v;
      return constant (1);
    }
  if (v->op != OP_SELECT)
    cannot_keep ("keeps changing a field");

  struct value *if_true = sets_flag (v->in[1], old, set);
  return choose (v->in[0], if_true, sets_flag (v->in[2], old, set));
}

/* A store to the same place in each turn becomes one after the loop.  */
static void
store_once (struct state *entry, const struct value *store)
{
  struct kept_loop *loop = entry->run->loop;
  const struct area area = { .base = store->in[ACCESS_BASE] };
  const unsigned size = store->len / 8;
  struct value *old = read_memory (&entry->memory, area, store->access.offset, size),
               *last = store->in[STORE_VALUE], *is_stored = has_turns (loop);

  if (area.base->needs & NEEDS_WINDOW)
    cannot_keep ("keeps changing one place in guest memory");
  if (is_early (last))
    last = in_last_turn (last);
  else
    {
      struct value *set = NULL, *sets = sets_flag (last, old, &set);
      is_stored
          = binary (OP_AND, is_stored, total_of (loop, sets, OP_OR, (struct type){ .bits = 1 }));
      last = set;
    }
  write_memory (&entry->memory, area, store->access.offset, size, choose (is_stored, last, old));
}

struct bit_choice
{
  const struct value *position;
  unsigned number;
};

static struct value *
choose_position (const struct value *old, const struct value *, void *data)
{
  const struct bit_choice *choice = data;

  return old == choice->position ? constant (choice->number) : NULL;
}

/* The bit at POSITION of WORD, which must otherwise be OLD.  Each position is tried, so that it
   does not matter how C spells this.  */
static struct value *
changed_bit (struct value *word, struct value *old, struct value *position)
{
  struct value *changed = NULL;

  if (word == old)
    return wrap (binary (OP_SHR, old, position), 1, false);
  if (word->op == OP_SELECT)
    {
      struct value *if_true = changed_bit (word->in[1], old, position);
      return choose (word->in[0], if_true, changed_bit (word->in[2], old, position));
    }
  for (unsigned number = 0; number < WORD_BITS; number++)
    {
      struct value *made
          = rewrite_one (word, choose_position, &(struct bit_choice){ position, number });
      struct value *own = extract (made, number, 1, false);
      const int64_t others = (int64_t)~(UINT64_C (1) << number);
      if ((changed && own != changed)
          || !equal_low_bits (with_constant (OP_AND, made, others),
                              with_constant (OP_AND, old, others), WORD_BITS))
        cannot_keep ("stores other than one element after another");
      changed = own;
    }
  return changed;
}

static struct value *
store_each_turn (struct value *store)
{
  struct value *offset = with_constant (OP_ADD, store->in[ACCESS_BASE], store->access.offset);
  struct bit_place place;
  int64_t step;

  if ((is_linear (offset, &step) && step == store->len / 8) || (offset->needs & NEEDS_WINDOW))
    return store;
  if (store->len != WORD_BITS || !find_bit_place (offset, &place))
    cannot_keep ("stores other than one element after another");

  struct value *old = load (store->in[ACCESS_BASE], store->access.offset, WORD_BITS);
  struct value *changed = changed_bit (store->in[STORE_VALUE], old,
                                       with_constant (OP_AND, place.number, WORD_BITS - 1));
  return new_effect ((struct value){
      .op = OP_STORE_BIT, .len = WORD_BITS, .in = { place.base, place.number, changed } });
}

void
close_loop (struct state *entry, const struct state *body)
{
  struct run *run = entry->run;
  struct kept_loop *loop = run->loop;
  sequence stores = { 0 };
  value_list each_turn = { 0 };

  if (is_stopped (run))
    {
      entry->paths = no_path;
      return;
    }
  if (paths_except (body->paths, run->cold_paths) == no_path)
    cannot_keep ("may leave for the call in any turn");
  add_stores (&stores, &entry->memory, &body->memory);
  EACH (region, stores)
    {
      struct value *store = (*region)->value;
      if (!store->in[ACCESS_BASE]->index)
        store_once (entry, store);
      else
        {
          PUSH (each_turn, store);
          PUSH (loop->effects, perform (store_each_turn (store)));
        }
    }
  check_loop (entry, each_turn);

  /* The index notes what a turn costs in C.  */
  struct value index = *loop->turn;
  index.loop.c_ops = run->ops - loop->ops_before + TURN_OPS;
  value_list roots = roots_of (loop->effects);
  EACH (root, roots)
    *root = at_index (*root, intern (&index));
  replace_roots (loop->effects, roots);
  if (loop->effects.count)
    PUSH (run->effects, new_loop (intern (&index), loop->effects));
  if (loop->total)
    PUSH (run->effects, perform (loop->total));
  run->loop = NULL;
}
