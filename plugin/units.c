/* Save a source file as it was read, for the compile of another to take in.

   One set of functions both writes and reads, so the two cannot disagree.  The
   format belongs to one version of the plugin: these files are rebuilt.  */

#include "plugin/driver.h"
#include "plugin/outputs.h"
#include "plugin/version.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <hashtab.h>
#include <libiberty.h>
#include <md5.h>

static const char magic[] = "helper2tcg " H2T_VERSION " unit\n";

enum
{
  DIGEST_BYTES = 16,
  MORE_BYTES = 0x80
};

static struct
{
  FILE *file;
  bool is_reading;
  struct symbol *symbols; /* while reading */
  source_location_id location;
} stream;

static int64_t
number (int64_t given)
{
  uint64_t rest = given, value = 0;

  for (unsigned shift = 0, byte = MORE_BYTES; byte & MORE_BYTES; shift += 7, rest >>= 7)
    {
      byte = stream.is_reading
                 ? getc (stream.file)
                 : putc ((int)(rest % MORE_BYTES | (rest >= MORE_BYTES ? MORE_BYTES : 0)),
                         stream.file);
      value |= (uint64_t)(byte % MORE_BYTES) << shift;
    }
  return (int64_t)value;
}

#define NUMBER(FIELD) ((FIELD) = number (FIELD))

/* Each of COUNT ITEMS goes through TRANSFER.  */
#define ARRAY(ITEMS, COUNT, TRANSFER)                                                              \
  do                                                                                               \
    {                                                                                              \
      if (stream.is_reading)                                                                       \
        (ITEMS) = arena_alloc ((COUNT) * sizeof *(ITEMS));                                         \
      for (unsigned n_ = 0; n_ < (COUNT); n_++)                                                    \
        TRANSFER (&(ITEMS)[n_]);                                                                   \
    }                                                                                              \
  while (0)
#define ITEMS(LIST_, TRANSFER)                                                                     \
  do                                                                                               \
    {                                                                                              \
      NUMBER ((LIST_).count);                                                                      \
      ARRAY ((LIST_).items, (LIST_).count, TRANSFER);                                              \
    }                                                                                              \
  while (0)
#define PLAIN(ITEM) NUMBER (*(ITEM))

static const void *
bytes (const void *given, size_t size)
{
  const size_t count = number (given ? (int64_t)size + 1 : 0);

  if (count == 0)
    return NULL;
  if (!stream.is_reading)
    return fwrite (given, 1, size, stream.file) == size ? given : NULL;

  void *data = arena_alloc (count - 1);
  return fread (data, 1, count - 1, stream.file) == count - 1 ? data : NULL;
}

static void
text (const char **field)
{
  *field = bytes (*field, *field ? strlen (*field) + 1 : 0);
}

static void
location (source_location_id *field)
{
  if (number (*field != stream.location))
    {
      const char *place = stream.is_reading ? NULL : describe_location (*field);
      text (&place);
      stream.location = stream.is_reading ? FOREIGN_LOCATION | (uintptr_t)place : *field;
    }
  *field = stream.location;
}

static void
symbol_reference (struct symbol **field)
{
  const int64_t id = number (stream.is_reading ? 0 : (*field)->id);

  *field = stream.is_reading ? &stream.symbols[id] : *field;
}

static void
type (struct type *field)
{
  NUMBER (field->bits), NUMBER (field->is_signed);
}

static void
operand (struct operand *field)
{
  NUMBER (field->kind), NUMBER (field->index);
  type (&field->type);
  if (field->kind == OPERAND_SYMBOL)
    symbol_reference (&field->symbol);
  else if (field->kind == OPERAND_CONSTANT)
    NUMBER (field->constant[0]), NUMBER (field->constant[1]);
}

static void
statement (struct statement *field)
{
  NUMBER (field->code), NUMBER (field->reason), NUMBER (field->operand_count);
  operand (&field->result);
  ARRAY (field->operands, field->operand_count, operand);
  text (&field->detail);
  location (&field->location);
}

static void
edge (struct edge *field)
{
  NUMBER (field->target), NUMBER (field->low), NUMBER (field->high);
}

static void
block (struct block *field)
{
  ITEMS (field->phi_results, PLAIN);
  ITEMS (field->statements, statement);
  ITEMS (field->edges, edge);
  operand (&field->test);
  NUMBER (field->returns);
  location (&field->location);
}

static void
member (struct member *field)
{
  text (&field->name);
  NUMBER (field->offset), NUMBER (field->size);
  type (&field->type);
}

static void
parameter (struct parameter *field)
{
  text (&field->name), text (&field->pointee);
  NUMBER (field->kind), NUMBER (field->size);
  operand (&field->input);
  ITEMS (field->members, member);
}

static void
reg (struct reg *field)
{
  text (&field->name);
  field->carried = -1;
}

static void
function (struct function **field)
{
  if (!number (*field != NULL))
    return;

  struct function *own = *field = stream.is_reading ? NEW (struct function) : *field;
  struct annotations *notes = &own->annotations;
  text (&own->name), text (&own->link_name), text (&own->file);
  location (&own->location);
  NUMBER (own->line), NUMBER (own->is_public), NUMBER (own->is_weak), NUMBER (own->is_core_helper);
  NUMBER (own->is_inline), NUMBER (own->is_always_inlined);
  NUMBER (notes->is_present), NUMBER (notes->is_root), NUMBER (notes->returns_immediate);
  NUMBER (notes->immediates), NUMBER (notes->offsets), NUMBER (notes->outs);
  ITEMS (own->parameters, parameter);
  parameter (&own->result);
  ITEMS (own->registers, reg);
  ITEMS (own->local_sizes, PLAIN);
  ITEMS (own->blocks, block);
  EACH (from, own->blocks)
    EACH (way, from->edges)
      ARRAY (way->phi_inputs, own->blocks.items[way->target].phi_results.count, operand);
  if (stream.is_reading && own->blocks.count)
    order_blocks (own);
}

static void
relocation (struct relocation *field)
{
  NUMBER (field->offset), NUMBER (field->addend);
  symbol_reference (&field->target);
}

static void
layout (struct field *field)
{
  text (&field->name);
  NUMBER (field->offset), NUMBER (field->size), NUMBER (field->is_array), NUMBER (field->is_bool);
  ITEMS (field->members, layout);
}

static void
mapping (struct mapping *field)
{
  text (&field->variable), text (&field->type);
  NUMBER (field->offset), NUMBER (field->size), NUMBER (field->stride), NUMBER (field->count);
}

static void
transfer_unit (struct unit *own)
{
  const unsigned count = number (own->symbols.count);

  stream.location = 0;
  stream.symbols = NEW_ARRAY (struct symbol, count);
  for (unsigned i = 0; i < count; i++)
    {
      if (stream.is_reading)
        PUSH (own->symbols, &stream.symbols[i]);

      struct symbol *symbol = own->symbols.items[i];
      text (&symbol->name), text (&symbol->link_name);
      NUMBER (symbol->is_constant), NUMBER (symbol->is_public), NUMBER (symbol->size);
      symbol->bytes = bytes (symbol->bytes, symbol->size);
      ITEMS (symbol->relocations, relocation);
      function (&symbol->function), function (&symbol->declaration);
    }
  ITEMS (own->helpers, function);
  ITEMS (own->mappings, mapping);
  layout (&own->state);
  NUMBER (own->cpu_from), NUMBER (own->cpu_to), NUMBER (own->strips_address_tags);
}

void
write_unit (enum output which, FILE *to, void *data)
{
  char *payload, digest[DIGEST_BYTES];
  size_t size;

  (void)which;
  stream.is_reading = false;
  stream.file = open_text (&payload, &size);
  transfer_unit (data);
  fclose (stream.file);
  fputs (magic, to);
  fwrite (md5_buffer (payload, size, digest), 1, sizeof digest, to);
  fwrite (payload, 1, size, to);
  free (payload);
}

static const char *
read_unit (struct unit *other)
{
  char start[sizeof magic] = "", stored[DIGEST_BYTES], digest[DIGEST_BYTES];

  if (!fgets (start, sizeof start, stream.file) || strcmp (start, magic) != 0)
    return "it was not written by output-unit in this version of helper2tcg";
  if (fread (stored, sizeof stored, 1, stream.file) != 1 || md5_stream (stream.file, digest) != 0
      || memcmp (stored, digest, sizeof digest) != 0
      || fseek (stream.file, (long)strlen (magic) + DIGEST_BYTES, SEEK_SET) != 0)
    return "it is damaged";
  stream.is_reading = true;
  transfer_unit (other);
  return NULL;
}

const char *
take_in_unit (struct unit *unit, const char *path)
{
  struct unit other = { 0 };

  if (!(stream.file = fopen (path, "rb")))
    return xstrerror (errno);

  const char *problem = read_unit (&other);
  fclose (stream.file);
  EACH (symbol, other.symbols)
    {
      (*symbol)->id = unit->symbols.count;
      PUSH (unit->symbols, *symbol);
    }
  EACH (helper, other.helpers)
    PUSH (unit->helpers, *helper);
  if (unit->mappings.count == 0)
    unit->mappings = other.mappings;
  if (other.cpu_to - other.cpu_from > unit->cpu_to - unit->cpu_from)
    unit->state = other.state, unit->cpu_from = other.cpu_from, unit->cpu_to = other.cpu_to;
  unit->strips_address_tags |= other.strips_address_tags;
  return problem;
}

static hashval_t
hash_symbol (const void *entry)
{
  return htab_hash_string (((const struct symbol *)entry)->link_name);
}

static int
same_symbol (const void *a, const void *b)
{
  return strcmp (((const struct symbol *)a)->link_name, ((const struct symbol *)b)->link_name) == 0;
}

void
link_units (struct unit *unit)
{
  htab_t definitions
      = htab_create_alloc (unit->symbols.count, hash_symbol, same_symbol, NULL, xcalloc, free);

  EACH (symbol, unit->symbols)
    if ((*symbol)->link_name && ((*symbol)->function || (*symbol)->bytes))
      {
        struct symbol **slot = (struct symbol **)htab_find_slot (definitions, *symbol, INSERT);
        *slot = *slot && !((*slot)->function && (*slot)->function->is_weak) ? *slot : *symbol;
      }
  EACH (symbol, unit->symbols)
    {
      const struct symbol *definition
          = (*symbol)->link_name ? htab_find (definitions, *symbol) : NULL;
      if (definition && definition->function && (*symbol)->declaration)
        merge_annotations (&definition->function->annotations,
                           &(*symbol)->declaration->annotations);
      if (definition)
        {
          const unsigned id = (*symbol)->id;
          **symbol = *definition;
          (*symbol)->id = id;
        }
    }
  htab_delete (definitions);
}
