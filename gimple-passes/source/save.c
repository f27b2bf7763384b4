/* One set of functions both writes a unit and reads it, so the two cannot disagree.  The format
   belongs to one version of the tool: saved units are rebuilt.  */

#include "gimple-passes/source/save.h"

#include <string.h>

enum
{
  MORE_BYTES = 0x80
};

static struct
{
  bool is_reading, has_declarations;
  FILE *to;
  const uint8_t *from;
  struct symbol *symbols; /* while reading */
  source_location_id location;
  struct source_line line;
} stream;

static int64_t
number (int64_t given)
{
  uint64_t rest = given, value = 0;

  for (unsigned shift = 0, byte = MORE_BYTES; byte & MORE_BYTES; shift += 7, rest >>= 7)
    {
      byte = stream.is_reading
                 ? *stream.from++
                 : putc_unlocked ((int)(rest % MORE_BYTES | (rest >= MORE_BYTES ? MORE_BYTES : 0)),
                                  stream.to);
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
    return fwrite (given, 1, size, stream.to) == size ? given : NULL;
  stream.from += count - 1;
  return stream.from - (count - 1);
}

static void
text (const char **field)
{
  *field = bytes (*field, *field ? strlen (*field) + 1 : 0);
}

static void
location (source_location_id *field)
{
  enum
  {
    SAME_LINE,
    NEW_LINE,
    NEW_FILE
  };
  struct source_line line
      = stream.is_reading || *field == stream.location ? stream.line : line_of (*field);
  const bool is_same_file
      = stream.line.file
        && (line.file == stream.line.file || strcmp (line.file, stream.line.file) == 0);
  const int64_t change = number (!is_same_file                   ? NEW_FILE
                                 : line.line != stream.line.line ? NEW_LINE
                                                                 : SAME_LINE);

  if (change == NEW_FILE)
    text (&line.file);
  if (change != SAME_LINE)
    NUMBER (line.line);
  stream.line = line;
  stream.location = !stream.is_reading    ? *field
                    : change == SAME_LINE ? stream.location
                                          : saved_location (line);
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
  const int64_t packed = number (field->bits << 2 | field->is_pointer << 1 | field->is_signed);

  *field = (struct type){ packed >> 2, packed & 1, packed & 2 };
}

static void
operand (struct operand *field)
{
  if (NUMBER (field->kind) == OPERAND_NONE && !number (field->type.bits != 0))
    return;
  type (&field->type);
  if (field->kind == OPERAND_REGISTER || field->kind == OPERAND_LOCAL)
    NUMBER (field->index);
  else if (field->kind == OPERAND_SYMBOL)
    symbol_reference (&field->symbol);
  else if (field->kind == OPERAND_CONSTANT)
    NUMBER (field->constant[0]), NUMBER (field->constant[1]);
}

static void
statement (struct statement *field)
{
  if (NUMBER (field->code) == CODE_UNSUPPORTED)
    NUMBER (field->reason), text (&field->detail);
  NUMBER (field->operand_count);
  operand (&field->result);
  ARRAY (field->operands, field->operand_count, operand);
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
  NUMBER (own->is_inline), NUMBER (own->is_always_inlined), NUMBER (own->waits_for_link);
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
  text (&field->name), text (&field->type);
  NUMBER (field->offset), NUMBER (field->size);
  NUMBER (field->is_array), NUMBER (field->is_bool), NUMBER (field->is_in_cpu_header);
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

  NUMBER (stream.has_declarations);
  text (&own->file);
  stream.symbols = stream.is_reading ? NEW_ARRAY (struct symbol, count) : NULL;
  for (unsigned i = 0; i < count; i++)
    {
      if (stream.is_reading)
        PUSH (own->symbols, &stream.symbols[i]);

      struct symbol *symbol = own->symbols.items[i];
      symbol->unit = own;
      text (&symbol->name), text (&symbol->link_name);
      NUMBER (symbol->is_constant), NUMBER (symbol->is_public), NUMBER (symbol->holds_hooks);
      NUMBER (symbol->size);
      symbol->bytes = bytes (symbol->bytes, symbol->size);
      ITEMS (symbol->relocations, relocation);
      function (&symbol->function);
      if (symbol->function)
        symbol->function->unit = own;
      if (stream.has_declarations)
        function (&symbol->declaration);
    }
  ITEMS (own->helpers, function);
  ITEMS (own->mappings, mapping);
  layout (&own->state);
  NUMBER (own->cpu_from), NUMBER (own->cpu_to), NUMBER (own->strips_address_tags);
}

static void
exported (struct exported *field)
{
  text (&field->link_name);
  NUMBER (field->symbol), NUMBER (field->is_weak), NUMBER (field->holds_hooks);
}

static void
transfer_summary (struct summary *summary)
{
  ITEMS (summary->exports, exported);
  NUMBER (summary->waiting_count);
}

struct summary
summarise_unit (const struct unit *unit)
{
  struct summary summary = { 0 };

  EACH (item, unit->symbols)
    {
      const struct symbol *symbol = *item;
      const struct function *body = symbol->function;
      if (symbol->link_name && (body ? body->is_public : symbol->bytes || symbol->holds_hooks))
        PUSH (summary.exports, (struct exported){ symbol->link_name, item - unit->symbols.items,
                                                  body && body->is_weak, symbol->holds_hooks });
      summary.waiting_count += body && body->waits_for_link;
    }
  return summary;
}

void
save_unit (struct unit *unit, bool with_declarations, FILE *to)
{
  struct summary summary = summarise_unit (unit);

  stream = (typeof (stream)){ .to = to,
                              .has_declarations = with_declarations,
                              .location = UINT64_MAX };
  transfer_summary (&summary);
  transfer_unit (unit);
}

struct summary
load_summary (const char *saved)
{
  struct summary summary = { 0 };

  stream = (typeof (stream)){ .is_reading = true, .from = (const uint8_t *)saved };
  transfer_summary (&summary);
  return summary;
}

struct unit *
load_unit (const char *saved)
{
  struct unit *unit = NEW (struct unit);

  load_summary (saved);
  transfer_unit (unit);
  return unit;
}
