/* What a target's emitters need and no reviewer need read: a check of the CPU state's layout, and
   the runtime.  */

#include "emit/files.h"
#include "emit/target/target.h"

#include <inttypes.h>

/* The Makefile joins the runtime's files into this one.  */
static const char whole_runtime[] = {
#embed "whole-runtime.c" suffix(, 0)
};

static const char layout_macros[]
    = "#define H2T_CHECK_LAYOUT(CONDITION, WHAT) _Static_assert(CONDITION, \\\n"
      "    \"helper2tcg: these emitters are for another layout of the CPU state, in which \" WHAT "
      "\\\n"
      "    \" differs; generate them for each configuration\");\n"
      "#define H2T_CHECK_MEMBER(MEMBER, OFFSET, SIZE) \\\n"
      "    H2T_CHECK_LAYOUT(offsetof(CPUArchState, MEMBER) == (OFFSET) && \\\n"
      "                     sizeof_field(CPUArchState, MEMBER) == (SIZE), #MEMBER)\n\n";

/* PATH names FIELD, which is OFFSET bytes into the state.  Returns the number of checks.  */
static unsigned
check_members (const struct field *field, const char *path, int64_t offset, FILE *to)
{
  unsigned count = 0;

  if (field->is_array)
    return check_members (&field->members.items[0], arena_printf ("%s[0]", path), offset, to);
  EACH (member, field->members)
    if (member->is_in_cpu_header && member->size)
      {
        const bool has_name = is_plain_identifier (member->name);
        const char *name
            = has_name ? arena_printf ("%s%s%s", path, *path ? "." : "", member->name) : path;

        if (has_name)
          fprintf (to, "H2T_CHECK_MEMBER(%s, %" PRId64 ", %" PRId64 ")\n", name,
                   offset + member->offset, member->size);
        count += has_name + check_members (member, name, offset + member->offset, to);
      }
  return count;
}

void
write_target_runtime (struct emitted *emitted, FILE *to)
{
  const struct field *state = &emitted->unit->state;

  write_preamble (emitted, to);
  fputs (layout_macros, to);
  /* A source may instead have a state of its own, which its mapping table ties to the target's.  */
  if (check_members (state, "", 0, to))
    fprintf (to, "H2T_CHECK_LAYOUT(sizeof(CPUArchState) == %" PRId64 ", \"the size\")\n",
             state->size);
  fprintf (to, "\n#define H2T_IS_CALLED_BY_TARGET\n%s", whole_runtime);
}
