/* Order a function's blocks for the specialiser's walk.

   Needs:  the function as read.
   Gives:  an order in which each loop is contiguous and only back edges go
           backward; the blocks that cannot return; the registers that are
           read after their loop.
   Spoils: nothing.  */

#include "gimple-passes/source/source.h"

struct node
{
  LIST (unsigned) predecessors;
  LIST (unsigned) members; /* of a loop, in reverse postorder; inner loops by their header */
  unsigned rank;           /* in postorder, from 1 */
  unsigned next_edge;
  bool visited, is_header;
  int loop; /* the innermost header around it, itself aside; or -1 */
};

struct graph
{
  struct function *function;
  struct node *nodes;
  LIST (unsigned) postorder;
};

static void
search (struct graph *g)
{
  unsigned *stack = NEW_ARRAY (unsigned, g->function->blocks.count), depth = 1;

  g->nodes[0].visited = true;
  while (depth)
    {
      const unsigned from = stack[depth - 1];
      const struct block *block = &g->function->blocks.items[from];
      struct node *node = &g->nodes[from];

      if (node->next_edge == block->edges.count)
        {
          PUSH (g->postorder, from);
          node->rank = g->postorder.count;
          node->loop = -1;
          depth--;
          continue;
        }
      const unsigned to = block->edges.items[node->next_edge++].target;
      PUSH (g->nodes[to].predecessors, from);
      if (!g->nodes[to].visited)
        stack[depth++] = to;
      g->nodes[to].visited = true;
    }
}

/* Walks back from the latches of HEADER.  Inner loops have been found already.  */
static void
find_loop (struct graph *g, unsigned header)
{
  struct node *head = &g->nodes[header];
  LIST (unsigned) work = { 0 };

  EACH (from, head->predecessors)
    if (g->nodes[*from].rank <= head->rank)
      PUSH (work, *from);
  head->is_header = work.count != 0;

  for (unsigned i = 0; i < work.count; i++)
    {
      unsigned member = work.items[i];
      while (g->nodes[member].loop >= 0)
        member = g->nodes[member].loop;
      if (member == header)
        continue;
      if (g->nodes[member].rank > head->rank)
        {
          g->function->irreducible = true;
          return;
        }
      g->nodes[member].loop = (int)header;
      EACH (from, g->nodes[member].predecessors)
        PUSH (work, *from);
    }
}

static void
place (struct graph *g, unsigned index, struct block *loop)
{
  struct function *function = g->function;
  struct block *block = &function->blocks.items[index];

  block->position = function->order.count;
  block->loop = g->nodes[index].is_header ? block : loop;
  PUSH (function->order, block);
  EACH (member, g->nodes[index].members)
    place (g, *member, block->loop);
  if (g->nodes[index].is_header)
    block->loop_end = function->order.count;
}

static void
find_doomed (struct graph *g)
{
  struct block *blocks = g->function->blocks.items;
  LIST (unsigned) work = { 0 };

  EACH (index, g->postorder)
    {
      blocks[*index].doomed = !blocks[*index].returns;
      if (blocks[*index].returns)
        PUSH (work, *index);
    }
  for (unsigned i = 0; i < work.count; i++)
    EACH (from, g->nodes[work.items[i]].predecessors)
      if (blocks[*from].doomed)
        {
          blocks[*from].doomed = false;
          PUSH (work, *from);
        }
}

static void
note_use (struct function *function, const struct block *const *home, const struct block *user,
          const struct operand *operand)
{
  if (operand->kind != OPERAND_REGISTER || !home[operand->index])
    return;

  const struct block *loop = home[operand->index];
  struct reg *reg = &function->registers.items[operand->index];
  if (reg->carried < 0 && (user->position < loop->position || user->position >= loop->loop_end))
    reg->carried = (int)function->carried_count++;
}

/* Paths leave a loop on different turns, each with its own value of such a register.  */
static void
find_carried_registers (struct function *function)
{
  const struct block **home = NEW_ARRAY (const struct block *, function->registers.count);

  EACH (block, function->order)
    {
      EACH (phi, (*block)->phi_results)
        home[*phi] = (*block)->loop;
      EACH (statement, (*block)->statements)
        {
          for (unsigned i = 0; i < statement->operand_count; i++)
            note_use (function, home, *block, &statement->operands[i]);
          if (statement->result.kind == OPERAND_REGISTER)
            home[statement->result.index] = (*block)->loop;
        }
      note_use (function, home, *block, &(*block)->test);
      EACH (edge, (*block)->edges)
        for (unsigned i = 0; i < function->blocks.items[edge->target].phi_results.count; i++)
          note_use (function, home, *block, &edge->phi_inputs[i]);
    }
}

void
order_blocks (struct function *function)
{
  struct graph g
      = { .function = function, .nodes = NEW_ARRAY (struct node, function->blocks.count) };

  search (&g);
  EACH (index, g.postorder)
    if (!function->irreducible)
      find_loop (&g, *index);
  if (function->irreducible)
    return;

  /* The entry has no predecessor, so it can stand for the function as a whole.  */
  for (unsigned i = g.postorder.count - 1; i-- > 0;)
    {
      const unsigned index = g.postorder.items[i];
      const int loop = g.nodes[index].loop;
      PUSH (g.nodes[loop < 0 ? 0 : loop].members, index);
    }
  place (&g, 0, NULL);
  find_doomed (&g);
  find_carried_registers (function);
}
