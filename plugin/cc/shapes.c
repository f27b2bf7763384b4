/* Split the lines of emitters into shapes and operands, and write each shape once.  */

#include "plugin/cc/shapes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <libiberty.h>
#include <safe-ctype.h>

struct shapes
{
  htab_t numbers;
  unsigned count, most_operands;
  struct
  {
    FILE *stream;
    char *text;
    size_t size;
  } cases, rows, current;
};

static hashval_t
hash_numbered (const void *entry)
{
  return htab_hash_string (((const struct numbered *)entry)->text);
}

static int
same_numbered (const void *a, const void *b)
{
  return strcmp (((const struct numbered *)a)->text, ((const struct numbered *)b)->text) == 0;
}

htab_t
new_numbering (void)
{
  return htab_create_alloc (1, hash_numbered, same_numbered, NULL, xcalloc, free);
}

unsigned
number_for (htab_t numbering, const char *text, unsigned next)
{
  struct numbered **slot
      = (struct numbered **)htab_find_slot (numbering, &(struct numbered){ .text = text }, INSERT);

  if (!*slot)
    *slot = XDUP (struct numbered, (&(struct numbered){ xstrdup (text), next }));
  return (*slot)->number;
}

struct shapes *
new_shapes (void)
{
  struct shapes *shapes = NEW (struct shapes);

  shapes->numbers = new_numbering ();
  shapes->cases.stream = open_text (&shapes->cases.text, &shapes->cases.size);
  shapes->rows.stream = open_text (&shapes->rows.text, &shapes->rows.size);
  shapes->current.stream = open_text (&shapes->current.text, &shapes->current.size);
  return shapes;
}

/* As LEB128.  */
void
add_number (byte_list *code, uint64_t number)
{
  enum
  {
    MORE = 128
  };

  for (; number >= MORE; number /= MORE)
    PUSH (*code, (uint8_t)(number % MORE + MORE));
  PUSH (*code, (uint8_t)number);
}

static size_t
word_length (const char *text)
{
  size_t length = 0;

  while (ISIDNUM (text[length]))
    length++;
  return length;
}

static const struct variable *
find_variable (variable_list scope, const char *word, size_t length)
{
  for (unsigned i = scope.count; i-- > 0;)
    if (strncmp (scope.items[i].name, word, length) == 0 && !scope.items[i].name[length])
      return &scope.items[i];
  return NULL;
}

/* Writes TEXT with its holes, and returns their count.  Generated C gives a number the same
   meaning as an int64_t, and spells its sign as an operator.  */
static unsigned
cut_out_operands (const char *text, variable_list scope, byte_list *operands, FILE *to)
{
  unsigned count = 0;

  for (const char *word = text; *word;)
    {
      const size_t length = word_length (word);
      const bool is_member = word > text && word[-1] == '.';
      const struct variable *variable
          = length && !is_member ? find_variable (scope, word, length) : NULL;

      if (variable)
        {
          add_number (operands, 2 * (uint64_t)(variable - scope.items));
          fprintf (to, "((%s)h2t_in[%u])", variable->type, count++);
        }
      else if (ISDIGIT (*word))
        {
          add_number (operands, 2 * strtoull (word, NULL, 0) + 1);
          fprintf (to, "h2t_in[%u]", count++);
        }
      else
        fwrite (word, 1, length ? length : 1, to);
      word += length ? length : 1;
    }
  return count;
}

void
add_shape (struct shapes *shapes, enum shape_kind kind, const char *text, variable_list scope,
           byte_list *code)
{
  static const char *const kinds[] = { "H2T_DO", "H2T_DEFINE", "H2T_IF", "H2T_WHILE" };
  FILE *current = shapes->current.stream;
  byte_list operands = { 0 };

  fseek (current, 0, SEEK_SET);
  fprintf (current, "/* %s */ %s", kinds[kind],
           kind == SHAPE_DO ? "" : "h2t_line->value = (int64_t)(");

  const unsigned count = cut_out_operands (text, scope, &operands, current);
  fprintf (current, "%s%c", kind == SHAPE_DO ? "" : ")", 0);
  fflush (current);

  const unsigned number = number_for (shapes->numbers, shapes->current.text, shapes->count);
  if (number == shapes->count)
    {
      fprintf (shapes->cases.stream, "    case %u: %s; break;\n", shapes->count++,
               shapes->current.text);
      fprintf (shapes->rows.stream, "    {%s, %u},\n", kinds[kind], count);
      shapes->most_operands = count > shapes->most_operands ? count : shapes->most_operands;
    }
  add_number (code, number);
  EACH (byte, operands)
    PUSH (*code, *byte);
}

void
write_shapes (struct shapes *shapes, FILE *to)
{
  fflush (shapes->cases.stream);
  fflush (shapes->rows.stream);
  fprintf (to,
           "enum { H2T_MOST_OPERANDS = %u };\n"
           "static const H2TShape h2t_shapes[] = {\n%s};\n\n"
           "static void h2t_run_shape(uint64_t h2t_shape, H2TLine *h2t_line)\n{\n"
           "    register const int64_t *h2t_in = h2t_line->operands;\n"
           "    const H2TArg *args = h2t_line->args;\n\n"
           "    switch (h2t_shape) {\n%s    }\n"
           "    h2t_line->is_done = true;\n}\n\n",
           shapes->most_operands, shapes->rows.text, shapes->cases.text);
}
