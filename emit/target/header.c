/* The header that a target includes in place of exec/helper-gen.h, with its gen_helper_* functions.
 */

#include "emit/files.h"
#include "emit/target/target.h"

#include <stdlib.h>
#include <string.h>

static int
compare_names (const void *first, const void *second)
{
  const struct function *const *a = first, *const *b = second;

  return strcmp ((*a)->name, (*b)->name);
}

static void
write_wrapper (const struct function *function, bool has_emitter, FILE *to)
{
  const char *name = helper_name (function->name);
  slot_list slots = { 0 };

  PUSH (slots, call_slot (&function->result, "ret"));
  EACH (parameter, function->parameters)
    PUSH (slots, call_slot (parameter, arena_printf ("arg%u", slots.count)));
  fprintf (to, "\nextern TCGHelperInfo helper_info_%s;\nstatic inline void gen_helper_%s(%s)\n{\n",
           name, name, parameter_list ("", slots));
  if (has_emitter)
    fprintf (to, "    h2t_gen_call(&helper_info_%s, %u, (TCGTemp *[]){ %s });\n}\n", name,
             slots.count - 1, temporary_list (slots));
  else
    fprintf (to, "    tcg_gen_call%u(helper_info_%s.func, &helper_info_%s, %s);\n}\n",
             slots.count - 1, name, name, temporary_list (slots));
}

static void
write_wrappers (const struct unit *unit, htab_t dispatched, FILE *to)
{
  const struct function *previous = NULL;

  if (unit->helpers.count)
    qsort (unit->helpers.items, unit->helpers.count, sizeof (struct function *), compare_names);
  fputs ("\n#ifndef H2T_GEN_CALL\n#define H2T_GEN_CALL\nvoid h2t_gen_call(TCGHelperInfo *info, int "
         "count, TCGTemp *const *temps);\n#endif\n",
         to);
  EACH (helper, unit->helpers)
    if (can_be_called (*helper) && (!previous || compare_names (&previous, helper) != 0))
      {
        previous = *helper;
        write_wrapper (*helper, htab_find (dispatched, (*helper)->name), to);
      }
}

void
write_target_header (struct emitted *emitted, FILE *to)
{
  write_header (emitted, to);
  fputs ("\n#include \"tcg/helper-info.h\"\n#include \"exec/helper-head.h.inc\"\n#include "
         "\"exec/helper-gen-common.h\"\n",
         to);
  write_wrappers (emitted->unit, emitted->dispatched, to);
}
