/* Hash-consing, and walks over the graph.  */

#include "gimple-passes/graph/value.h"
#include "gimple-passes/graph/bits.h"

#include <stdlib.h>
#include <sys/param.h>

#include <hashtab.h>
#include <libiberty.h>

const struct op_info op_info[OP_COUNT] = {
#define DEF_OP(NAME, STEM, PROPERTIES) { #NAME, STEM, PROPERTIES },
#include "gimple-passes/graph/ops.def"
#undef DEF_OP
};

enum
{
  SMALL_CONSTANTS = 2048
};

unsigned fixed_parameters;
static htab_t table;
static value_list by_id;
static struct value **small_constants;
static unsigned effect_count, visit_count;

static hashval_t
hash_value (const void *entry)
{
  const struct value *v = entry;
  const uint64_t odd = UINT64_C (0x9e3779b97f4a7c15);
  uint64_t hash
      = v->op + (v->kind << 8) + (v->pos << 12) + (v->len << 20) + ((uint64_t)v->serial << 32);

  hash = (hash * odd + (uint64_t)v->imm) * odd + (v->symbol ? v->symbol->id : 0);
  /* A sum, so that commutative inputs meet in either order.  */
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    if (v->in[i])
      hash += (uint64_t)v->in[i]->id * (v->in[i]->id + odd) * (i < 2 ? 1 : 2 * i + 1);
  return (hashval_t)(hash * odd >> 32);
}

static int
same_value (const void *first, const void *second)
{
  const struct value *a = first, *b = second;

  return a->op == b->op && a->imm == b->imm && a->kind == b->kind && a->condition == b->condition
         && a->lane == b->lane && a->pos == b->pos && a->len == b->len
         && a->is_signed == b->is_signed && a->span == b->span && a->serial == b->serial
         && a->symbol == b->symbol && a->in[2] == b->in[2] && a->in[3] == b->in[3]
         && ((a->in[0] == b->in[0] && a->in[1] == b->in[1])
             || (has (a->op, OP_COMMUTATIVE) && a->in[0] == b->in[1] && a->in[1] == b->in[0]));
}

void
start_graph (void)
{
  if (table)
    htab_delete (table);
  table = htab_create_alloc (SMALL_CONSTANTS / 4, hash_value, same_value, NULL, xcalloc, free);
  by_id = (value_list){ 0 };
  PUSH (by_id, NULL);
  small_constants = NEW_ARRAY (struct value *, SMALL_CONSTANTS);
  fixed_parameters = effect_count = 0;
  start_bits ();
}

struct value *
value_with_id (unsigned id)
{
  return by_id.items[id];
}

static unsigned
own_needs (const struct value *v)
{
  if (v->op == OP_PARAMETER)
    return 1U << v->imm;
  if (has (v->op, OP_ADDRESS))
    return NEEDS_ADDRESS;
  return v->op == OP_LOAD || v->op == OP_GUEST_LOAD || v->op == OP_CALL_FOR
                 || v->kind != KIND_NUMBER
             ? NEEDS_RUN_TIME
             : 0;
}

static struct value *
add_value (const struct value *model)
{
  struct value *v = arena_copy (model, sizeof *model);
  struct range inputs[MAX_INPUTS] = { { 0 } };

  v->id = by_id.count;
  v->depth = v->memory_number = v->visit = 0;
  v->needs = own_needs (v);
  v->index = v->op == OP_INDEX ? v : NULL;
  v->epoch = has (v->op, OP_READS) || v->op == OP_RETURNED || v->op == OP_STORED ? v->serial : 0;
  v->assumed = NULL;
  v->bits = NULL;
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    if (v->in[i])
      {
        inputs[i] = v->in[i]->range;
        v->needs |= v->in[i]->needs;
        v->epoch = MAX (v->epoch, v->in[i]->epoch);
        v->index = v->index ? v->index : v->in[i]->index;
        v->depth = v->depth > v->in[i]->depth ? v->depth : v->in[i]->depth + 1;
      }
  PUSH (by_id, v);

  if (v->kind == KIND_NUMBER)
    {
      v->range = transfer_range (v, inputs);
      record_bits (v);
    }
  return v;
}

struct value *
intern (const struct value *model)
{
  void **slot = htab_find_slot (table, model, INSERT);

  if (!*slot)
    *slot = add_value (model);

  struct value *v = *slot;
  if (v->id > MAX_VALUES || v->depth > MAX_VALUE_DEPTH)
    refuse (REASON_TOO_LARGE, "intermediate values");
  while (v->assumed)
    v = v->assumed;
  return v;
}

struct value *
constant (int64_t number)
{
  const bool is_small = (uint64_t)number < SMALL_CONSTANTS;

  if (is_small && small_constants[number])
    return small_constants[number];

  struct value *v = intern (&(struct value){ .op = OP_CONSTANT, .imm = number });
  if (is_small)
    small_constants[number] = v;
  return v;
}

struct value *
new_effect (struct value model)
{
  model.serial = ++effect_count;
  return intern (&model);
}

bool
is_early (const struct value *v)
{
  return !(v->needs & ~fixed_parameters);
}

static void
visit (struct value *v, value_list *all)
{
  if (!v || v->visit == visit_count)
    return;
  v->visit = visit_count;
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    visit (v->in[i], all);
  v->slot = all->count;
  PUSH (*all, v);
}

value_list
collect (value_list roots)
{
  value_list all = { 0 };

  visit_count++;
  EACH (root, roots)
    visit (*root, &all);
  return all;
}

unsigned *
count_uses (value_list all)
{
  unsigned *uses = NEW_ARRAY (unsigned, all.count);

  EACH (v, all)
    for (unsigned i = 0; i < MAX_INPUTS; i++)
      if ((*v)->in[i])
        uses[(*v)->in[i]->slot]++;
  return uses;
}
