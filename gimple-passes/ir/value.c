/* Hash-consing, and walks over the graph.  */

#include "gimple-passes/ir/value.h"
#include "gimple-passes/ir/bits.h"

#include <stdlib.h>
#include <sys/param.h>

#include <hashtab.h>
#include <libiberty.h>

const struct op_info op_info[OP_COUNT] = {
#define DEF_OP(NAME, STEM, INPUTS, PAYLOAD, PROPERTIES)                                            \
  { #NAME, STEM, INPUTS, PAYLOAD_##PAYLOAD, PROPERTIES },
#include "gimple-passes/ir/ops.def"
#undef DEF_OP
};

enum
{
  SMALL_CONSTANTS = 2048
};

static struct
{
  htab_t table;
  value_list by_id;
  struct value **small_constants;
  unsigned effect_count, fixed_parameters;
  bool tracks_bits;
} graph;
static unsigned visit_count;

/* A payload as plain numbers, for comparing and hashing.  */
struct key
{
  uint64_t first, second;
};

static inline struct key
key_of (const struct value *v)
{
  switch (op_info[v->op].payload)
    {
    case PAYLOAD_NONE:
      break;
    case PAYLOAD_NUMBER:
      return (struct key){ v->number, 0 };
    case PAYLOAD_PARAMETER:
      return (struct key){ v->parameter.number, v->parameter.is_half };
    case PAYLOAD_LOOP:
      return (struct key){ v->loop.bytes, v->loop.c_ops };
    case PAYLOAD_WINDOW:
      return (struct key){ v->window.number, v->window.is_read | v->window.is_written << 1
                                                 | v->window.is_ordered << 2 };
    case PAYLOAD_COMBINER:
      return (struct key){ v->combiner, 0 };
    case PAYLOAD_SUBJECT:
      return (struct key){ v->subject->id, 0 };
    case PAYLOAD_LOCAL:
      return (struct key){ v->local.number, v->local.bytes };
    case PAYLOAD_SYMBOL:
      return (struct key){ (uintptr_t)v->symbol, 0 };
    case PAYLOAD_FRAME:
      return (struct key){ v->frames_between, 0 };
    case PAYLOAD_PATTERN:
      return (struct key){ (uintptr_t)v->pattern, 0 };
    case PAYLOAD_ACCESS:
      return (struct key){ v->access.offset,
                           (uint64_t)v->access.max_index << 32 | v->access.gather_ops };
    case PAYLOAD_GUEST:
      return (struct key){ v->guest.order, v->guest.address_bits };
    case PAYLOAD_CHOICE:
      return (struct key){ v->is_branch, 0 };
    case PAYLOAD_CONDITION:
      return (struct key){ v->condition, 0 };
    case PAYLOAD_PASSING:
      return (struct key){ v->passing, 0 };
    case PAYLOAD_CALL:
      return (struct key){ (uintptr_t)v->call.name, v->call.kind };
    case PAYLOAD_RESULT:
      return (struct key){ v->result.number, v->result.is_one_of_several };
    }
  return (struct key){ 0 };
}

static hashval_t
hash_value (const void *entry)
{
  const struct value *v = entry;
  const uint64_t odd = UINT64_C (0x9e3779b97f4a7c15);
  uint64_t hash
      = v->op + (v->kind << 8) + (v->pos << 12) + (v->len << 20) + ((uint64_t)v->serial << 32);

  hash = (hash * odd + key_of (v).first) * odd;
  /* A sum, so that commutative inputs meet in either order.  */
  for (unsigned i = 0; i < MAX_INPUTS; i++)
    if (v->in[i])
      hash += (uint64_t)v->in[i]->id * (v->in[i]->id + odd) * (i < 2 ? 1 : 2 * i + 1);
  return (hashval_t)(hash * odd >> 32);
}

bool
is_same_op (const struct value *a, const struct value *b)
{
  if (a->op != b->op || a->kind != b->kind || a->lane != b->lane || a->pos != b->pos
      || a->len != b->len || a->is_signed != b->is_signed)
    return false;

  const struct key x = key_of (a), y = key_of (b);
  return x.first == y.first && x.second == y.second;
}

static int
same_value (const void *first, const void *second)
{
  const struct value *a = first, *b = second;

  return ((a->in[0] == b->in[0] && a->in[1] == b->in[1])
          || (has (a->op, OP_COMMUTATIVE) && a->in[0] == b->in[1] && a->in[1] == b->in[0]))
         && a->in[2] == b->in[2] && a->in[3] == b->in[3] && a->serial == b->serial
         && is_same_op (a, b);
}

void
start_graph (bool tracks_bits)
{
  if (graph.table)
    htab_delete (graph.table);
  graph = (typeof (graph)){ .table = htab_create_alloc (SMALL_CONSTANTS / 4, hash_value, same_value,
                                                        NULL, xcalloc, free),
                            .small_constants = NEW_ARRAY (struct value *, SMALL_CONSTANTS),
                            .fixed_parameters = NEEDS_OBSERVED | NEEDS_WINDOW,
                            .tracks_bits = tracks_bits };
  PUSH (graph.by_id, NULL);
  start_bits ();
}

bool
graph_tracks_bits (void)
{
  return graph.tracks_bits;
}

unsigned
fixed_parameters (void)
{
  return graph.fixed_parameters;
}

void
fix_parameters (unsigned needs)
{
  graph.fixed_parameters |= needs;
}

struct value *
value_with_id (unsigned id)
{
  return graph.by_id.items[id];
}

unsigned
newest_value_id (void)
{
  return graph.by_id.count - 1;
}

static unsigned
own_needs (const struct value *v)
{
  if (v->op == OP_PARAMETER)
    return 1U << v->parameter.number;
  if (v->op == OP_OBSERVED || v->op == OP_PEEKED)
    return NEEDS_OBSERVED;
  if (v->op == OP_WINDOW)
    return NEEDS_WINDOW;
  if (has (v->op, OP_ADDRESS))
    return NEEDS_ADDRESS;
  const bool reads_at_run_time = has (v->op, OP_READS) && !has (v->op, OP_IN_CONSTANT);
  return reads_at_run_time || v->kind != KIND_NUMBER ? NEEDS_RUN_TIME : 0;
}

static struct value *
add_value (const struct value *model)
{
  struct value *v = arena_copy (model, sizeof *model);
  struct range inputs[MAX_INPUTS] = { { 0 } };

  v->id = graph.by_id.count;
  v->depth = v->memory_number = v->visit = 0;
  v->needs = own_needs (v);
  v->index = v->op == OP_INDEX ? v : NULL;
  v->epoch = has (v->op, OP_READS) || v->op == OP_RETURNED || v->op == OP_STORED ? v->serial : 0;
  v->assumed = NULL;
  v->is_pointer = false;
  v->mark = UNMARKED;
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
  PUSH (graph.by_id, v);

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
  void **slot = htab_find_slot (graph.table, model, INSERT);

  if (!*slot)
    *slot = add_value (model);

  struct value *v = *slot;
  check_limit (LIMIT_VALUES, v->id);
  check_limit (LIMIT_VALUE_DEPTH, v->depth);
  while (v->assumed)
    v = v->assumed;
  return v;
}

struct value *
constant (int64_t number)
{
  const bool is_small = (uint64_t)number < SMALL_CONSTANTS;

  if (is_small && graph.small_constants[number])
    return graph.small_constants[number];

  struct value *v = intern (&(struct value){ .op = OP_CONSTANT, .number = number });
  if (is_small)
    graph.small_constants[number] = v;
  return v;
}

struct value *
new_effect (struct value model)
{
  model.serial = ++graph.effect_count;
  return intern (&model);
}

bool
is_early (const struct value *v)
{
  return !(v->needs & ~graph.fixed_parameters);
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
