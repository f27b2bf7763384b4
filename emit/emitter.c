/* Print one emit_* function: its signature, and a switch over its versions.  */

#include "emit/printer.h"

#include <string.h>

/* Versions beyond this many lines are left out, the first aside.  */
enum
{
  MAX_EMITTER_LINES = 400
};

/* How a value travels: see H2TEmitter.signature.  */
struct passing
{
  char letter;
  const char *type, *member;
};

static struct passing
passing_of (const struct parameter *parameter, bool is_fixed)
{
  const struct type type = parameter->input.type;

  if (parameter->kind == PARAMETER_ENV)
    return (struct passing){ 'e', "TCGv_env", "env" };
  if (parameter->kind == PARAMETER_POINTER)
    return (struct passing){ 'p', "intptr_t", "number" };
  if (type.bits > 64)
    {
      if (is_fixed)
        refuse (REASON_SIGNATURE, "a 128-bit parameter that must be a constant");
      return (struct passing){ 'q', "TCGv_i128", "i128" };
    }
  if (is_fixed)
    return (struct passing){ (char)(type.bits > 32                      ? 'l'
                                    : type.bits == 32 && type.is_signed ? 's'
                                                                        : 'u'),
                             "int64_t", "number" };
  if (type.bits > 32)
    return (struct passing){ 'd', "TCGv_i64", "i64" };
  return type.bits ? (struct passing){ 'w', "TCGv_i32", "i32" }
                   : (struct passing){ 'v', NULL, NULL };
}

/* The result is number 0.  */
static struct passing
passing_at (const struct function *function, unsigned i)
{
  return i ? passing_of (&function->parameters.items[i - 1], fixed_parameters >> (i - 1) & 1)
           : passing_of (&function->result, false);
}

const char *
signature_letters (const struct function *function)
{
  char *letters = NEW_ARRAY (char, function->parameters.count + 2);

  for (unsigned i = 0; i <= function->parameters.count; i++)
    letters[i] = passing_at (function, i).letter;
  return letters;
}

const char *
thunk_arguments (const struct function *function)
{
  const char *text = "";

  for (unsigned i = 0; i <= function->parameters.count; i++)
    if (passing_at (function, i).type)
      text = arena_printf ("%s%sargs[%u].%s", text, *text ? ", " : "", i,
                           passing_at (function, i).member);
  return text;
}

const char *
print_prototype (const struct printer *p)
{
  const struct function *function = p->helper->function;
  const char *text = "";

  for (unsigned i = 0; i <= function->parameters.count; i++)
    if (passing_at (function, i).type)
      text = arena_printf ("%s%s%s %s", text, *text ? ", " : "", passing_at (function, i).type,
                           i ? p->parameter_names[i - 1] : "ret");
  return arena_printf ("void emit_%s(%s)", p->helper->name, *text ? text : "void");
}

static bool
same_lines (text_list a, text_list b)
{
  bool same = a.count == b.count;

  for (unsigned i = 0; same && i < a.count; i++)
    same = strcmp (a.items[i], b.items[i]) == 0;
  return same;
}

static void print_version (struct printer *p, const struct version *version);

static text_list
print_choice (struct printer *p, const struct version *choice, const char *subject_name)
{
  struct printer inner = *p;

  inner.lines = (text_list){ 0 };
  inner.indent++;
  if (choice->value >= 8 && !p->size_name)
    {
      inner.size_name = subject_name;
      inner.size = choice->value;
    }
  print_version (&inner, choice);
  p->tables = inner.tables;
  return inner.lines;
}

/* Versions that differ only in a size print alike, and then stand once.  */
static void
print_version (struct printer *p, const struct version *version)
{
  if (version->body)
    {
      print_body (p, version->body);
      return;
    }

  const struct value *subject = version->subject;
  const char *name = expression (p, subject);
  if (subject->op != OP_PARAMETER)
    {
      const char *text = name;
      name = arena_printf (
          "%s_%u",
          is_plain_identifier (subject->name) && subject->name[0] != '_' ? subject->name : "c",
          p->local_count++);
      line (p, "const int64_t %s = %s;", name, text);
    }

  const unsigned count = version->choices.count;
  text_list *texts = NEW_ARRAY (text_list, count);
  bool *is_printed = NEW_ARRAY (bool, count);
  for (unsigned i = 0; i < count; i++)
    texts[i] = print_choice (p, version->choices.items[i], name);

  line (p, "switch (%s) {", name);
  for (unsigned i = 0; i < count; i++)
    {
      const char *labels = "";
      if (is_printed[i] || (i > 0 && p->lines.count + texts[i].count > MAX_EMITTER_LINES))
        continue;
      for (unsigned j = i; j < count; j++)
        if (same_lines (texts[i], texts[j]))
          {
            is_printed[j] = true;
            labels = arena_printf ("%scase %s: ", labels,
                                   number_text (version->choices.items[j]->value));
          }
      line (p, "%s{", labels);
      EACH (text, texts[i])
        PUSH (p->lines, *text);
      line (p, "    break;");
      line (p, "}");
    }
  line (p, "default:");
  line (p, "    h2t_decline(H2T_NO_VERSION);");
  line (p, "}");
}

text_list
print_emitter (struct printer *p)
{
  const struct function *function = p->helper->function;

  line (p, "/* %s:%d */", comment_text (function->file), function->line);
  line (p, "%s", print_prototype (p));
  line (p, "{");
  p->indent++;
  print_version (p, p->helper->root);
  p->indent--;
  line (p, "}");
  return p->lines;
}
