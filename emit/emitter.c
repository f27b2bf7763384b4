/* Print one emit_* function: a switch over its versions.  */

#include "emit/printer.h"

#include <string.h>

/* Versions beyond this many lines are left out, the first aside.  */
enum
{
  MAX_EMITTER_LINES = 400
};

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
      if (is_printed[i]
          || (i > 0 && !p->helper->is_standalone
              && p->lines.count + texts[i].count > MAX_EMITTER_LINES))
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
print_emitter (struct printer *p, unsigned row)
{
  const struct function *function = p->helper->function;

  choose_slots (p);
  p->indent = 1;
  print_version (p, p->helper->root);

  const text_list body = p->lines;
  p->lines = (text_list){ 0 };
  p->indent = 0;
  line (p, "/* %s:%d */", comment_text (function->file), function->line);
  line (p, "%s", print_prototype (p));
  line (p, "{");
  p->indent = 1;
  if (p->helper->is_direct)
    print_entry (p, body, row);
  EACH (text, body)
    PUSH (p->lines, *text);
  p->indent = 0;
  line (p, "}");
  return p->lines;
}
