/* Records are what we keep in an object's own section, or in a unit file.  Each is a line that
   gives its version, kind, size and checksum, and then its bytes.  A partial link joins sections,
   so they must say where they end.  */

#ifndef H2T_RECORDS_H
#define H2T_RECORDS_H

#include "gimple-passes/base/arena.h"

/* A link leaves it out.  */
#define RECORD_SECTION ".helper2tcg"

#define RECORD_START "helper2tcg "

enum record_kind
{
  /* The plugin writes these.  The first three are the side files, in the order of enum output.  */
  RECORD_SOURCE,
  RECORD_HEADER,
  RECORD_LOG,
  RECORD_UNIT,
  /* The wrapper adds these after a unit with helpers.  */
  RECORD_FLAGS,       /* its compile's folder and flags, each ended by a NUL */
  RECORD_EMITTERS,    /* empty: the object has emitters */
  RECORD_UNSUPPORTED, /* why it cannot have */
  RECORD_KIND_COUNT
};

/* The bytes are followed by a NUL.  */
struct record
{
  enum record_kind kind;
  const char *bytes;
  size_t size;
};
typedef LIST (struct record) record_list;

enum record_fault
{
  RECORDS_WHOLE,
  RECORDS_DAMAGED,
  RECORDS_OF_OTHER_VERSION
};

void write_record (struct record record, FILE *to);
/* The records keep pointers into BYTES.  */
enum record_fault read_records (const char *bytes, size_t size, record_list *records);
/* The first of that kind, or NULL.  */
const struct record *find_record (record_list records, enum record_kind kind);
/* All of the file PATH, or NULL with errno set.  */
const char *map_file (const char *path, size_t *size);

#endif
