/* Pack the emitters of a generated source, so that they are small and quick to compile.

   Their lines have few shapes (shapes.h).  Each shape is compiled once, and an emitter becomes a
   block of numbers, which runtime/site/unpack.c runs:

     block    its size in bytes, and then lines
     line     a shape, its operands, and by the shape's kind:
                DO nothing; DEFINE the variable to set; IF two blocks; WHILE one block
     operand  twice a variable's number, or twice a number plus one

   This reads only what emit/ prints: one statement a line, and a switch only as the last.  */

#include "plugin/cc/shapes.h"
#include "plugin/cc/wrapper.h"

#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

/* The constant arrays of one element type, end to end.  */
struct pool
{
  const char *type;
  htab_t starts;
  unsigned count;
  FILE *stream;
  char *text;
  size_t size;
};

struct packer
{
  char *rest;        /* the source from the next line on */
  const char *thunk; /* that of the last emitter */
  struct shapes *shapes;
  struct pool short_numbers, long_numbers;
  variable_list scope;
  unsigned most_variables;
  htab_t starts; /* of the emitters, by their code as a string literal */
  unsigned code_size;
  FILE *code;
};

/* The part of TEXT after the first OPENER, and before the last CLOSER.  */
static char *
between (const char *text, const char *opener, char closer)
{
  const char *start = strstr (text, opener) + strlen (opener);

  return arena_printf ("%.*s", (int)(strrchr (start, closer) - start), start);
}

/* Without its indent and its comment.  */
static char *
next_line (struct packer *packer)
{
  char *line = strsep (&packer->rest, "\n"), *comment = strstr (line, " /*");

  if (comment)
    *comment = 0;
  return line + strspn (line, " ");
}

static void
add_block (byte_list *code, byte_list block)
{
  add_number (code, block.count);
  EACH (byte, block)
    PUSH (*code, *byte);
}

static void
set_variable (struct packer *packer, unsigned number, const char *value, byte_list *code)
{
  add_shape (packer->shapes, SHAPE_DEFINE, value, packer->scope, code);
  add_number (code, number);
}

/* DECLARATOR is a type and a name.  */
static void
declare (struct packer *packer, const char *declarator, const char *value, byte_list *code)
{
  const char *name = strrchr (declarator, ' ') + 1;

  name += *name == '*';
  set_variable (packer, packer->scope.count, value, code);
  PUSH (packer->scope,
        (struct variable){ name, arena_printf ("%.*s", (int)(name - declarator), declarator) });
  if (packer->scope.count > packer->most_variables)
    packer->most_variables = packer->scope.count;
}

/* static const TYPE NAME[] = { NUMBERS };  */
static void
pack_array (struct packer *packer, const char *text, byte_list *code)
{
  while (!strchr (text, '}'))
    text = arena_printf ("%s %s", text, next_line (packer));

  struct pool *pool
      = strstr (text, packer->short_numbers.type) ? &packer->short_numbers : &packer->long_numbers;
  const char *numbers = between (text, "{", '}');
  const unsigned start = number_for (pool->starts, numbers, pool->count);

  if (start == pool->count)
    {
      fprintf (pool->stream, "%s,\n", numbers);
      for (const char *comma = numbers; comma; comma = strchr (comma + 1, ','))
        pool->count++;
    }
  declare (packer, arena_printf ("const %s *%s", pool->type, between (text, "_t ", '[')),
           arena_printf ("h2t_pool_%s + %u", pool->type, start), code);
}

static byte_list pack_block (struct packer *packer, bool *has_else);

static void
pack_if (struct packer *packer, const char *line, byte_list *code)
{
  bool has_else;

  add_shape (packer->shapes, SHAPE_IF, between (line, "(", ')'), packer->scope, code);
  add_block (code, pack_block (packer, &has_else));
  add_block (code, has_else ? pack_block (packer, &has_else) : (byte_list){ 0 });
}

/* for (TYPE NAME = FIRST; CONDITION; NAME += STEP) {  */
static void
pack_for (struct packer *packer, const char *line, byte_list *code)
{
  char *rest = between (line, "(", ')');
  const char *start = strsep (&rest, ";"), *condition = strsep (&rest, ";");
  const unsigned index = packer->scope.count;
  bool has_else;

  declare (packer, arena_printf ("%.*s", (int)(strstr (start, " = ") - start), start),
           strchr (start, '=') + 1, code);
  add_shape (packer->shapes, SHAPE_WHILE, condition, packer->scope, code);

  byte_list body = pack_block (packer, &has_else);
  set_variable (packer, index,
                arena_printf ("%s +%s", packer->scope.items[index].name, strchr (rest, '=') + 1),
                &body);
  add_block (code, body);
  packer->scope.count = index;
}

/* The rest of a switch over SUBJECT, as a chain of tests.  */
static byte_list
pack_cases (struct packer *packer, const char *subject)
{
  const char *line = next_line (packer), *condition = "false";
  byte_list code = { 0 };
  bool has_else;

  if (!starts_with (line, "case "))
    return pack_block (packer, &has_else);
  for (const char *label = line; (label = strstr (label, "case "));)
    {
      label += strlen ("case ");
      condition
          = arena_printf ("%s || %s == %.*s", condition, subject, (int)strcspn (label, ":"), label);
    }
  add_shape (packer->shapes, SHAPE_IF, condition, packer->scope, &code);
  add_block (&code, pack_block (packer, &has_else));
  add_block (&code, pack_cases (packer, subject));
  return code;
}

static void
pack_statement (struct packer *packer, char *line, byte_list *code)
{
  char *equals = strstr (line, " = ");

  if (starts_with (line, "if ("))
    pack_if (packer, line, code);
  else if (starts_with (line, "for ("))
    pack_for (packer, line, code);
  else if (starts_with (line, "switch ("))
    {
      const byte_list cases = pack_cases (packer, between (line, "(", ')'));
      EACH (byte, cases)
        PUSH (*code, *byte);
    }
  else if (starts_with (line, "static "))
    pack_array (packer, line, code);
  else if (equals)
    {
      const char *value = between (equals, " = ", ';');
      *equals = 0;
      declare (packer, line, value, code);
    }
  else if (*line && strcmp (line, "break;") != 0)
    add_shape (packer->shapes, SHAPE_DO, between (line, "", ';'), packer->scope, code);
}

/* Up to the closing brace.  */
static byte_list
pack_block (struct packer *packer, bool *has_else)
{
  const unsigned outer_count = packer->scope.count;
  byte_list code = { 0 };
  char *line;

  while (*(line = next_line (packer)) != '}')
    pack_statement (packer, line, &code);
  packer->scope.count = outer_count;
  *has_else = strstr (line, "else");
  return code;
}

/* Each parameter is a variable, which gets what the emitter's thunk would pass.  */
static byte_list
pack_parameters (struct packer *packer, const char *head)
{
  byte_list code = { 0 };

  packer->thunk = strstr (packer->thunk + 1, "\nH2T_THUNK(");

  const char *list = strstr (packer->thunk, "\", (") + strlen ("\", (");
  char *parameters = between (head, "(", ')'),
       *arguments = arena_printf ("%.*s", (int)strcspn (list, ")"), list);
  while (arguments && *arguments)
    {
      const char *parameter = strsep (&parameters, ",");
      declare (packer, parameter + (*parameter == ' '), strsep (&arguments, ","), &code);
    }
  return code;
}

static const char *
string_literal (byte_list bytes)
{
  enum
  {
    ESCAPE_LENGTH = 4
  };
  char *text = NEW_ARRAY (char, ESCAPE_LENGTH *bytes.count + 1), *end = text;

  EACH (byte, bytes)
    end += snprintf (end, ESCAPE_LENGTH + 1, "\\%o", *byte);
  return text;
}

/* Equal emitters share their code.  */
static void
pack_emitter (struct packer *packer, const char *head, FILE *to)
{
  void *scope = arena_open_scope ();
  byte_list lines = pack_parameters (packer, head), code = { 0 };
  bool has_else;

  next_line (packer);

  const byte_list body = pack_block (packer, &has_else);
  EACH (byte, body)
    PUSH (lines, *byte);
  add_block (&code, lines);

  const char *literal = string_literal (code);
  const unsigned start = number_for (packer->starts, literal, packer->code_size);
  if (start == packer->code_size)
    {
      fprintf (packer->code, "    \"%s\"\n", literal);
      packer->code_size += code.count;
    }
  fprintf (to, "enum { h2t_start_%s = %u };\n", between (head, "void emit_", '('), start);
  packer->scope = (variable_list){ 0 };
  arena_close_scope (scope);
}

static void
open_pool (struct pool *pool, const char *type)
{
  *pool = (struct pool){ .type = type, .starts = new_numbering () };
  pool->stream = open_text (&pool->text, &pool->size);
}

static void
write_pool (struct pool *pool, FILE *to)
{
  fclose (pool->stream);
  fprintf (to, "static const %s h2t_pool_%s[] = {\n%s};\n\n", pool->type, pool->type, pool->text);
}

bool
can_pack (const char *source)
{
  return !strstr (source, "\n    H2T_ENTER(") && !strstr (source, "\n    h2t_open_site(");
}

const char *
pack_emitters (const char *source)
{
  struct packer packer = {
    .rest = xstrdup (source), .thunk = source, .shapes = new_shapes (), .starts = new_numbering ()
  };
  char *text, *code;
  size_t size, code_size;
  FILE *to = open_text (&text, &size);

  packer.code = open_text (&code, &code_size);
  open_pool (&packer.short_numbers, "int16_t");
  open_pool (&packer.long_numbers, "int64_t");
  for (const char *line; (line = strsep (&packer.rest, "\n"));)
    if (!starts_with (line, "void emit_") && !starts_with (line, "static G_GNUC_UNUSED void emit_"))
      fprintf (to, "%s\n", line);
    else if (starts_with (packer.rest, "{\n"))
      pack_emitter (&packer, line, to);

  fclose (packer.code);
  write_pool (&packer.short_numbers, to);
  write_pool (&packer.long_numbers, to);
  write_shapes (packer.shapes, to);
  fprintf (to,
           "static const uint8_t h2t_code[] = \"\"\n%s;\n\n"
           "static void h2t_emit_packed(const H2TArg *args)\n{\n"
           "    static const H2TPackedFile file = {h2t_code, h2t_shapes, h2t_run_shape, "
           "H2T_MOST_OPERANDS, %u};\n\n"
           "    h2t_run_packed(&file, args);\n}\n",
           code, packer.most_variables);
  fclose (to);
  return text;
}
