/* Turn a loop that only zeroes memory into one statement, so that its length
   can stay open until translation time.  Vector helpers clear their tails so:

     for (i = first; i < bound; i += sizeof *p) *p++ = 0;

   Needs:  order_blocks.
   Gives:  CODE_CLEAR_LOOP in the header, which then always leaves the loop.
   Spoils: nothing.  */

#include "gimple-passes/source/source.h"

static bool
is_register (const struct operand *operand, unsigned index)
{
  return operand->kind == OPERAND_REGISTER && operand->index == index;
}

static const struct statement *
definition (const struct block *block, const struct operand *operand)
{
  if (operand->kind == OPERAND_REGISTER)
    EACH (statement, block->statements)
      if (is_register (&statement->result, operand->index))
        return statement;
  return NULL;
}

/* The header's PHI that OPERAND copies, if each turn of BODY adds STEP to it.  */
static const unsigned *
find_counter (const struct block *header, const struct block *body, const struct operand *operand,
              int64_t step)
{
  const struct statement *copy = definition (body, operand);

  if (operand->type.bits != 64)
    return NULL;
  if (copy && copy->code == CODE_CONVERT)
    return find_counter (header, body, &copy->operands[0], step);
  EACH (phi, header->phi_results)
    if (is_register (operand, *phi))
      {
        const struct statement *next
            = definition (body, &body->edges.items[0].phi_inputs[phi - header->phi_results.items]);
        if (next && next->code == CODE_ADD && next->operands[1].kind == OPERAND_CONSTANT
            && next->operands[1].constant[0] == step)
          {
            const struct statement *old = definition (body, &next->operands[0]);
            const struct operand *from
                = old && old->code == CODE_CONVERT ? &old->operands[0] : &next->operands[0];
            return is_register (from, *phi) && next->operands[0].type.bits == 64 ? phi : NULL;
          }
      }
  return NULL;
}

static const struct statement *
only_store (const struct block *body)
{
  const struct statement *store = NULL;

  EACH (statement, body->statements)
    if (statement->code == CODE_STORE && !store)
      store = statement;
    else if (statement->code != CODE_ADD && statement->code != CODE_CONVERT)
      return NULL;
  return store;
}

static bool
is_invariant (const struct function *function, const struct block *header,
              const struct operand *operand)
{
  EACH (phi, header->phi_results)
    if (function->registers.items[*phi].carried >= 0 || is_register (operand, *phi))
      return false;
  return true;
}

static void
replace (const struct function *function, struct block *header, const struct block *body)
{
  if (header->statements.count == 0 || header->edges.count != 2 || body->edges.count != 1
      || body->phi_results.count != 0
      || &function->blocks.items[header->edges.items[0].target] != body)
    return;

  struct statement *test = &header->statements.items[header->statements.count - 1];
  for (const struct statement *before = header->statements.items; before < test; before++)
    if (before->code != CODE_CONVERT || !is_invariant (function, header, &before->operands[0]))
      return;

  const struct statement *store = only_store (body);
  if (test->code != CODE_LT || !is_register (&header->test, test->result.index) || !store
      || store->operands[2].kind != OPERAND_CONSTANT || store->operands[2].constant[0]
      || store->operands[2].constant[1])
    return;

  const int64_t step = store->operands[1].constant[0];
  const unsigned *pointer = find_counter (header, body, &store->operands[0], step);
  const struct edge *out = &header->edges.items[1];
  if (!pointer || !find_counter (header, body, &test->operands[0], step)
      || !is_invariant (function, header, &test->operands[1]))
    return;
  for (unsigned i = 0; i < function->blocks.items[out->target].phi_results.count; i++)
    if (!is_invariant (function, header, &out->phi_inputs[i]))
      return;

  const struct operand to
      = { .kind = OPERAND_REGISTER, .type = store->operands[0].type, .index = *pointer };
  const struct operand operands[]
      = { to, test->operands[0], test->operands[1], store->operands[1] };
  *test = (struct statement){ .code = CODE_CLEAR_LOOP,
                              .operand_count = 4,
                              .operands = arena_copy (operands, sizeof operands),
                              .location = store->location };
  header->edges.items++;
  header->edges.count = 1;
}

void
replace_clear_loops (struct function *function)
{
  EACH (block, function->order)
    if ((*block)->loop_end == (*block)->position + 2)
      replace (function, block[0], block[1]);
}
