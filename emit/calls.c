/* Print the calls that stay in an emitter.  */

#include "emit/printer.h"

static const char *
env_name (const struct printer *p)
{
  EACH (slot, p->slots)
    if (slot->letter == 'e')
      return slot->name;
  return "tcg_env";
}

/* A copy, since the callee may place a label or write to its argument.  */
void
print_pass (struct printer *p, const struct value *v, const char *temporary)
{
  const struct value *given = v->in[0];
  const char *text = temporary;

  if (v->passing == PASS_NULL)
    text = "tcg_constant_ptr(NULL)";
  else if (v->passing == PASS_POINTER)
    text = equals (given, 0) ? env_name (p)
                             : arena_printf ("h2t_pointer(%s)", expression (p, given));
  else if (v->passing == PASS_NUMBER)
    text = expression (p, given);
  else if (!is_early (given))
    {
      text = arena_printf ("passed_%u", p->local_count++);
      line (p, "TCGv_i%u %s = tcg_temp_new_i%u();", v->len, text, v->len);
      line (p, "tcg_gen_mov_i%u(%s, %s);", v->len, text, temporary);
    }
  p->passed = with_comma (p->passed ? p->passed : "", text);
}

const char *
returned_name (unsigned serial)
{
  return arena_printf ("returned_%u", serial);
}

void
print_call (struct printer *p, const struct value *v, const char *target)
{
  const char *first = v->call.kind == CALLEE_HELPER ? target
                      : settings.forwards_context   ? "ctx"
                                                    : NULL;
  const char *arguments = p->passed ? with_comma (first ? first : "", p->passed)
                          : first   ? first
                                    : "";
  const char *call = arena_printf ("%s(%s)", v->call.name, arguments);

  p->passed = NULL;
  if (v->call.kind == CALLEE_HELPER)
    line (p, "gen_%s;", call);
  else if (v->call.kind == CALLEE_GIVES_NUMBER)
    line (p, "%s = %s;", returned_name (v->serial), call);
  else if (target)
    line (p, "tcg_gen_mov_i%u(%s, %s);", v->len, target, call);
  else
    line (p, "%s;", call);
}

void
declare_returned (struct printer *p)
{
  EACH (effect, p->body->values)
    if ((*effect)->op == OP_CALL && (*effect)->call.kind == CALLEE_GIVES_NUMBER)
      line (p, "int64_t %s G_GNUC_UNUSED = 0;", returned_name ((*effect)->serial));
}
