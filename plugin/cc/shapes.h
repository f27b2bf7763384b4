/* A shape is a line of an emitter with a hole for each variable and number.  Its operands fill
   the holes.  */

#ifndef H2T_SHAPES_H
#define H2T_SHAPES_H

#include "gimple-passes/base/arena.h"
#include "gimple-passes/base/sets.h"

typedef LIST (uint8_t) byte_list;

/* As H2TShape.kind.  */
enum shape_kind
{
  SHAPE_DO,
  SHAPE_DEFINE,
  SHAPE_IF,
  SHAPE_WHILE
};

struct variable
{
  const char *name, *type;
};

/* Those in scope.  A variable's number is its place here.  */
typedef LIST (struct variable) variable_list;

struct shapes;

struct shapes *new_shapes (void);
void add_number (byte_list *code, uint64_t number);
/* Adds to CODE the shape of the C expression TEXT, and its operands.  */
void add_shape (struct shapes *shapes, enum shape_kind kind, const char *text, variable_list scope,
                byte_list *code);
/* Defines h2t_shapes, h2t_run_shape and H2T_MOST_OPERANDS.  */
void write_shapes (struct shapes *shapes, FILE *to);

/* Texts, each with a number.  The map keeps its keys for good.  */
struct numbered
{
  const char *text;
  unsigned number;
};

htab_t new_numbering (void);
/* The number that TEXT has, after giving it NEXT if it had none.  */
unsigned number_for (htab_t numbering, const char *text, unsigned next);

#endif
