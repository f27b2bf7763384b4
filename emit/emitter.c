/* Print one emit_* function: a switch over its versions.  */

#include "emit/printer.h"

static void
print_version (struct printer *p, const struct version *version)
{
  if (version->body)
    {
      print_body (p, version->body);
      return;
    }

  const char *name = expression (p, version->subject);
  if (version->subject->op != OP_PARAMETER)
    {
      const char *text = name;
      name = new_local_name (p, version->subject);
      line (p, "const int64_t %s = %s;", name, text);
    }
  PUSH (p->subjects, (struct subject_name){ version->subject, name });
  line (p, "switch (%s) {", name);
  EACH (choice, version->choices)
    {
      const unsigned local_count = p->local_count;
      const char *labels = "";
      EACH (number, (*choice)->numbers)
        labels = arena_printf ("%scase %s: ", labels, number_text (*number));
      line (p, "%s{", labels);
      p->indent++;
      print_version (p, *choice);
      line (p, "break;");
      p->indent--;
      line (p, "}");
      p->local_count = local_count;
    }
  line (p, "default:");
  line (p, "    h2t_decline(H2T_NO_VERSION);");
  line (p, "}");
  p->subjects.count--;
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
  if (p->helper->observes)
    print_observations (p);
  line (p, "/* %s:%d */", comment_text (function->file), function->line);
  line (p, "%s", print_prototype (p));
  line (p, "{");
  p->indent = 1;
  if (p->helper->policy.has_fixed_signature)
    print_entry (p, body, row);
  EACH (text, body)
    PUSH (p->lines, *text);
  p->indent = 0;
  line (p, "}");
  return p->lines;
}
