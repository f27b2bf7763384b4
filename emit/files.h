/* The generated files as they grow, for the two forms in which they are written.  */

#ifndef H2T_FILES_H
#define H2T_FILES_H

#include "emit/printer.h"

/* Parts of the files, kept outside the arena since each helper's part of that is freed.  */
enum part_of_file
{
  PART_NAMES,
  PART_PROTOTYPES,
  PART_TABLES,
  PART_EMITTERS,
  PART_THUNKS,
  PART_ROWS,
  PART_NOTES,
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
  bool is_for_link;
  unsigned emitter_count, row_count;
};

void write_part (struct emitted *emitted, enum part_of_file part, FILE *to);
void write_preamble (const struct emitted *emitted, FILE *to);
/* With their tables, and what makes them known to the dispatcher.  */
void write_emitters (struct emitted *emitted, FILE *to);

/* notes.c: elements of an array of H2TNote.  */
void write_state_notes (const struct field *state, FILE *to);
void write_pointer_notes (const struct helper *helper, unsigned row, FILE *to);

#endif
