/* Choose the functions to translate, and name their emitters.  */

#include "gimple-passes/base/sets.h"
#include "plugin/driver.h"
#include "plugin/results.h"

#include <stdlib.h>
#include <string.h>

bool
is_root (const char *name, bool is_public, const struct annotations *annotations)
{
  return annotations->is_root
         || (is_public && helper_name (name)
             && (!settings.output_source || settings.translates_all_helpers));
}

static int
compare_lines (const void *first, const void *second)
{
  const struct function *a = ((const struct helper *)first)->function,
                        *b = ((const struct helper *)second)->function;

  if (strcmp (a->file, b->file) != 0)
    return strcmp (a->file, b->file);
  return a->line != b->line ? a->line - b->line : strcmp (a->link_name, b->link_name);
}

/* Breadth first, so that a deep call chain needs no deep stack.  */
static void
add_callees (helper_list *helpers, htab_t seen)
{
  LIST (const struct function *) callers = { 0 };

  EACH (root, *helpers)
    PUSH (callers, root->function);
  for (unsigned n = 0; n < callers.count; n++)
    EACH (block, callers.items[n]->blocks)
      EACH (statement, block->statements)
        {
          struct function *callee
              = statement->code == CODE_CALL && statement->operands[0].kind == OPERAND_SYMBOL
                    ? statement->operands[0].symbol->function
                    : NULL;
          if (!callee || !add_if_new (seen, callee))
            continue;
          PUSH (callers, callee);
          if (!callee->is_inline || callee->annotations.is_present)
            PUSH (*helpers, (struct helper){ .function = callee, .is_callee = true });
        }
}

/* Overloads, operators and the static functions of two files cannot all have their plain names.  */
static const char *
unique_name (htab_t names, const struct function *function)
{
  const char *name = helper_name (function->name) ? helper_name (function->name) : function->name;

  if (strpbrk (name, " ~<>=!+-*/%&|^[](),") || !add_if_new (names, name))
    for (name = function->link_name; !add_if_new (names, name);)
      name = arena_printf ("%s_", name);
  return name;
}

static struct policy
choose_policy (const struct function *function)
{
  const bool is_called_directly = settings.output_source || function->annotations.is_present;
  /* A source that calls the front end's functions is not linked into QEMU.  */
  const bool is_linked = !settings.allows_declared_calls && !settings.jump;
  const bool has_call = !is_called_directly || (can_be_called (function) && is_linked);

  return (struct policy){ .can_fall_back = has_call,
                          .has_fixed_signature = is_called_directly,
                          .trusts_guest_accesses = !has_call || function->annotations.is_present,
                          .keeps_helper_calls = settings.output_source,
                          .calls_front_end = settings.allows_declared_calls,
                          .jump = settings.jump,
                          .conditional_jump = settings.conditional_jump,
                          .fallthrough = settings.fallthrough };
}

helper_list
choose_helpers (const struct unit *unit)
{
  htab_t seen = new_pointer_set (), names = new_text_set ();
  helper_list helpers = { 0 };

  EACH (symbol, unit->symbols)
    {
      struct function *function = (*symbol)->function;
      if (function && is_root (function->name, function->is_public, &function->annotations)
          && add_if_new (seen, function))
        PUSH (helpers, (struct helper){ .function = function });
    }
  if (helpers.count)
    qsort (helpers.items, helpers.count, sizeof (struct helper), compare_lines);
  if (settings.output_source)
    add_callees (&helpers, seen);
  EACH (helper, helpers)
    {
      const struct function *function = helper->function;
      helper->unit = unit;
      helper->name = unique_name (names, function);
      helper->policy = choose_policy (function);
    }
  htab_delete (seen);
  htab_delete (names);
  return helpers;
}
