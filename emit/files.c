/* The generated source and header of a unit.  */

#include "emit/printer.h"
#include "plugin/outputs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

/* All of the runtime as one text, so that a target's build needs no other file.  */
__asm__(".section .rodata\nwhole_runtime: .incbin \"whole-runtime.c\"\n.byte 0\n.previous");
extern const char whole_runtime[] __attribute__ ((visibility ("hidden")));

/* Parts of the files, kept outside the arena since each helper's part of that is freed.  */
enum part
{
  PART_NAMES,
  PART_PROTOTYPES,
  PART_TABLES,
  PART_EMITTERS,
  PART_THUNKS,
  PART_ROWS,
  PART_COUNT
};

struct emitted
{
  const struct unit *unit;
  struct
  {
    FILE *stream;
    char *text;
    size_t size;
  } parts[PART_COUNT];
  htab_t tables, dispatched; /* by symbol, and by the function's name */
  unsigned emitter_count, row_count;
};

struct emitted *
start_emitting (const struct unit *unit)
{
  struct emitted *emitted = NEW (struct emitted);

  emitted->unit = unit;
  emitted->tables = new_pointer_set ();
  emitted->dispatched = new_text_set ();
  for (enum part part = 0; part < PART_COUNT; part++)
    emitted->parts[part].stream
        = open_text (&emitted->parts[part].text, &emitted->parts[part].size);
  return emitted;
}

static void
declare_table (struct emitted *emitted, struct printer *p, const struct symbol *table)
{
  FILE *to = emitted->parts[PART_TABLES].stream;

  if (!add_if_new (emitted->tables, table))
    return;
  /* A standalone emitter's source may not be linked at all.  */
  if (table->is_public && !(table->bytes && settings.output_source))
    {
      fprintf (to, "extern const uint8_t %s[] asm(\"%s\");\n\n", table_name (p, table),
               table->name);
      return;
    }
  fprintf (to, "static const uint8_t %s[] QEMU_ALIGNED(8) G_GNUC_UNUSED = {",
           table_name (p, table));
  for (int64_t i = 0; i < table->size; i++)
    fprintf (to, "%s0x%02x,", i % 16 ? " " : "\n    ", table->bytes[i]);
  fputs ("\n};\n\n", to);
}

void
emit_helper (struct emitted *emitted, const struct helper *helper)
{
  struct printer p = { .helper = helper };
  const text_list lines = print_emitter (&p, emitted->row_count);
  const char *name = helper->name;

  EACH (table, p.tables)
    declare_table (emitted, &p, *table);
  EACH (text, lines)
    fputs (*text, emitted->parts[PART_EMITTERS].stream);
  fputc ('\n', emitted->parts[PART_EMITTERS].stream);
  fprintf (emitted->parts[PART_PROTOTYPES].stream, "%s;\n", print_prototype (&p));
  fprintf (emitted->parts[PART_NAMES].stream, "%s\n", name);
  emitted->emitter_count++;
  if (helper->is_standalone)
    return;
  emitted->row_count++;
  add_if_new (emitted->dispatched, helper->function->name);
  fprintf (emitted->parts[PART_THUNKS].stream, "H2T_THUNK(%s, \"%s\", (%s))\n", name,
           helper->function->link_name, thunk_arguments (&p));
  fprintf (emitted->parts[PART_ROWS].stream, "    H2T_EMITTER(%s, \"%s\"),\n", name,
           signature_letters (&p));
}

static void
write_part (struct emitted *emitted, enum part part, FILE *to)
{
  fflush (emitted->parts[part].stream);
  fwrite (emitted->parts[part].text, 1, emitted->parts[part].size, to);
}

static void
write_preamble (const struct emitted *emitted, FILE *to)
{
  fprintf (to, "%s%s.  Do not edit. */\n\n", generated_mark, comment_text (emitted->unit->file));
}

static void
write_booleans (const struct field *field, int64_t offset, FILE *to)
{
  if (field->is_bool)
    fprintf (to, " %" PRId64 ",", offset);
  EACH (member, field->members)
    if (member->is_bool || member->members.count)
      for (int64_t at = 0; at < (field->is_array ? field->size : 1);
           at += member->size ? member->size : field->size)
        write_booleans (member, offset + member->offset + at, to);
}

static void
write_emitters (struct emitted *emitted, FILE *to)
{
  fprintf (to, "static const H2TEmitter h2t_emitters[%u];\n\n", emitted->row_count);
  write_part (emitted, PART_TABLES, to);
  write_part (emitted, PART_EMITTERS, to);
  write_part (emitted, PART_THUNKS, to);
  fprintf (to, "\nstatic const H2TEmitter h2t_emitters[%u] = {\n", emitted->row_count);
  write_part (emitted, PART_ROWS, to);
  fputs ("};\n\n/* The offsets of the state's bool members, for testing with valid states. "
         "*/\nstatic const int h2t_booleans[] = {",
         to);
  write_booleans (&emitted->unit->state, 0, to);
  fprintf (to, " -1 };\n\nH2T_REGISTER(h2t_emitters, %" PRId64 ", %" PRId64 ", h2t_booleans)\n",
           emitted->unit->cpu_from, emitted->unit->cpu_to);
}

static void
write_context_type (FILE *to)
{
  if (settings.forwards_context)
    fputs ("typedef struct DisasContext DisasContext;\n\n", to);
}

static void
write_source_for_target (struct emitted *emitted, FILE *to)
{
  static const char *const headers[]
      = { "qemu/osdep.h", "qemu/log.h",        "cpu.h",    "translate.h",
          "tcg/tcg-op.h", "tcg/tcg-op-gvec.h", "tcg/tcg.h" };

  for (size_t i = 0; i < ARRAY_SIZE (headers); i++)
    if (!settings.is_static || strcmp (headers[i], "translate.h") != 0)
      fprintf (to, "#include \"%s\"\n", headers[i]);
    else
      fputs ("#if __has_include(\"translate.h\")\n#include \"translate.h\"\n#endif\n", to);
  if (!settings.is_static && emitted->unit->mappings.count)
    fputs ("#include \"tcg/tcg-global-mappings.h\"\n", to);
  if (settings.mmu_index_function)
    fputs ("#include \"exec/translation-block.h\"\n", to);
  if (!settings.is_static)
    fprintf (to, "#include \"%s\"\n", lbasename (settings.output_header));
  /* The front end may declare its globals too, and an offset is unused if a global's name stands
     for it.  */
  fputs ("\n#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wredundant-decls\"\n"
         "#pragma GCC diagnostic ignored \"-Wunused-variable\"\n#pragma GCC diagnostic ignored "
         "\"-Wshadow\"\n\n",
         to);
  if (!settings.is_static)
    write_globals (emitted->unit, to);
  fprintf (to, "#define H2T_IS_CALLED_BY_TARGET\n%s\n", whole_runtime);
  write_emitters (emitted, to);
  fputs ("\n#pragma GCC diagnostic pop\n", to);
}

void
write_source (struct emitted *emitted, FILE *to)
{
  write_preamble (emitted, to);
  if (settings.output_source)
    write_source_for_target (emitted, to);
  if (settings.output_source || emitted->emitter_count == 0)
    return;

  fputs ("#include \"qemu/osdep.h\"\n#include \"helper2tcg.h\"\n\n#ifndef H2T_UNSUPPORTED\n\n", to);
  write_context_type (to);
  write_globals (emitted->unit, to);
  write_part (emitted, PART_PROTOTYPES, to);
  fputc ('\n', to);
  write_emitters (emitted, to);
  fputs ("\n#endif\n", to);
}

void
write_header (struct emitted *emitted, FILE *to)
{
  write_preamble (emitted, to);
  fputs ("#pragma once\n\n#include \"tcg/tcg.h\"\n\n", to);
  write_context_type (to);
  write_part (emitted, PART_PROTOTYPES, to);
  if (!settings.output_source)
    return;
  fputs ("\n#include \"tcg/helper-info.h\"\n#include \"exec/helper-head.h.inc\"\n#include "
         "\"exec/helper-gen-common.h\"\n",
         to);
  write_wrappers (emitted->unit, emitted->dispatched, to);
}

void
write_names (struct emitted *emitted, FILE *to)
{
  write_part (emitted, PART_NAMES, to);
}
