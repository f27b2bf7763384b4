/* Choose definitions as the linker does.  Where that is in doubt there is none, and a call stays a
   call.  */

#include "gimple-passes/source/program.h"

#include <stdlib.h>
#include <string.h>

#include <hashtab.h>
#include <libiberty.h>

struct definition
{
  struct exported exported;
  struct part *part;
  bool has_rival;
};

struct program
{
  struct link_rules rules;
  htab_t definitions;
  const struct definition *first_hooks;
  unsigned symbol_count;
};

static hashval_t
hash_definition (const void *entry)
{
  return htab_hash_string (((const struct definition *)entry)->exported.link_name);
}

static int
same_name (const void *first, const void *second)
{
  const struct definition *a = first, *b = second;

  return strcmp (a->exported.link_name, b->exported.link_name) == 0;
}

struct program *
new_program (struct link_rules rules)
{
  struct program *program = NEW (struct program);

  program->rules = rules;
  program->definitions = htab_create_alloc (1, hash_definition, same_name, NULL, xcalloc, free);
  return program;
}

void
add_part (struct program *program, struct part *part, struct summary summary)
{
  EACH (exported, summary.exports)
    {
      const struct definition added = { *exported, part, false };
      struct definition **known
          = (struct definition **)htab_find_slot (program->definitions, &added, INSERT);

      if (!*known || ((*known)->exported.is_weak && !exported->is_weak))
        *known = arena_copy (&added, sizeof added);
      else
        (*known)->has_rival |= !exported->is_weak;
      if (exported->holds_hooks && !program->first_hooks)
        program->first_hooks = *known;
    }
}

struct unit *
unit_of (struct program *program, struct part *part)
{
  if (part->unit)
    return part->unit;

  /* It must outlast the helper that happens to reach it first.  */
  arena_set_lasting (true);
  part->unit = load_unit (part->bytes);
  arena_set_lasting (false);
  part->unit->program = program;
  part->unit->object = part->object;
  EACH (symbol, part->unit->symbols)
    (*symbol)->id = program->symbol_count++;
  return part->unit;
}

static struct definition *
find_definition (const struct program *program, const char *name)
{
  return htab_find (program->definitions, &(struct definition){ .exported.link_name = name });
}

static bool
is_among (text_list names, const char *name)
{
  EACH (known, names)
    if (strcmp (*known, name) == 0)
      return true;
  return false;
}

/* The name that a reference from USER to NAME ends up with, or NULL.  */
static const char *
final_name (const struct program *program, const struct unit *user, const char *name)
{
  static const char real[] = "__real_";

  if (is_among (program->rules.redefined, name))
    return NULL;
  if (strncmp (name, real, strlen (real)) == 0
      && is_among (program->rules.wrapped, name + strlen (real)))
    return name + strlen (real);
  if (!is_among (program->rules.wrapped, name))
    return name;

  /* Linkers disagree about wrapping within one file.  */
  const struct definition *original = find_definition (program, name);
  return original && original->part->object == user->object ? NULL
                                                            : arena_printf ("__wrap_%s", name);
}

const struct symbol *
definition_of (const struct symbol *symbol)
{
  struct program *program = symbol->unit->program;
  const bool is_own = symbol->bytes || (symbol->function && !symbol->function->is_weak);

  if (!program || !symbol->link_name || is_own)
    return symbol;

  const char *name = final_name (program, symbol->unit, symbol->link_name);
  const struct definition *found = name ? find_definition (program, name) : NULL;
  if (!found || found->has_rival || (found->exported.is_weak && program->rules.has_other_code))
    return symbol;

  const struct symbol *definition
      = unit_of (program, found->part)->symbols.items[found->exported.symbol];
  /* The link has settled that nothing replaces it.  */
  if (definition->function)
    definition->function->is_weak = false;
  return definition;
}

const struct symbol *
likely_hooks (const struct unit *unit)
{
  const struct definition *found = unit->program ? unit->program->first_hooks : NULL;

  return found && !found->has_rival
             ? unit_of (unit->program, found->part)->symbols.items[found->exported.symbol]
             : NULL;
}

void
join_units (struct unit *unit, unit_list others)
{
  struct program *program = new_program ((struct link_rules){ .has_other_code = true });

  EACH (other, others)
    {
      EACH (symbol, (*other)->symbols)
        {
          (*symbol)->id = unit->symbols.count;
          (*symbol)->unit = unit;
          if ((*symbol)->function)
            (*symbol)->function->unit = unit;
          PUSH (unit->symbols, *symbol);
        }
      EACH (helper, (*other)->helpers)
        PUSH (unit->helpers, *helper);
      if (unit->mappings.count == 0)
        unit->mappings = (*other)->mappings;
      if ((*other)->cpu_to - (*other)->cpu_from > unit->cpu_to - unit->cpu_from)
        {
          unit->state = (*other)->state;
          unit->cpu_from = (*other)->cpu_from, unit->cpu_to = (*other)->cpu_to;
        }
      unit->strips_address_tags |= (*other)->strips_address_tags;
    }
  add_part (program, &(struct part){ .unit = unit }, summarise_unit (unit));
  EACH (item, unit->symbols)
    {
      struct symbol *symbol = *item;
      const struct definition *found
          = symbol->link_name ? find_definition (program, symbol->link_name) : NULL;
      if (!found)
        continue;

      const struct symbol *definition = unit->symbols.items[found->exported.symbol];
      const unsigned id = symbol->id;
      if (definition->function && symbol->declaration)
        merge_annotations (&definition->function->annotations, &symbol->declaration->annotations);
      *symbol = *definition;
      symbol->id = id;
    }
  htab_delete (program->definitions);
}
