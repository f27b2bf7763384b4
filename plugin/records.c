/* Writing records, and reading them back only if they are whole.  */

#include "plugin/records.h"
#include "emit/runtime/site/release.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <md5.h>

/* H2T_FORMAT is a checksum of the sources that decide what a saved unit means.  */
static const char start[] = RECORD_START H2T_VERSION " " H2T_FORMAT " ";

static const char *
heading_of (struct record record)
{
  uint64_t digest[2];

  md5_buffer (record.bytes, record.size, digest);
  return arena_printf ("%s%u %zu %016" PRIx64 "\n", start, record.kind, record.size,
                       digest[0] + record.kind);
}

void
write_record (struct record record, FILE *to)
{
  fputs (heading_of (record), to);
  fwrite (record.bytes, 1, record.size, to);
  fputc (0, to);
}

static bool
starts_with (const char *bytes, size_t size, const char *prefix)
{
  return size >= strlen (prefix) && memcmp (bytes, prefix, strlen (prefix)) == 0;
}

enum record_fault
read_records (const char *bytes, size_t size, record_list *records)
{
  for (const char *end = bytes + size; bytes < end;)
    {
      const char *newline = memchr (bytes, '\n', end - bytes);
      struct record record = { 0 };
      unsigned kind;

      if (!starts_with (bytes, end - bytes, start))
        return starts_with (bytes, end - bytes, RECORD_START) ? RECORDS_OF_OTHER_VERSION
                                                              : RECORDS_DAMAGED;
      /* NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): it is compared below.  */
      if (!newline
          || sscanf (arena_printf ("%.*s", (int)(newline - bytes), bytes) + strlen (start),
                     "%u %zu", &kind, &record.size)
                 != 2
          || kind >= RECORD_KIND_COUNT || record.size >= (size_t)(end - newline - 1))
        return RECORDS_DAMAGED;
      /* NOLINTEND(bugprone-unchecked-string-to-number-conversion) */
      record.kind = kind;
      record.bytes = newline + 1;
      if (!starts_with (bytes, end - bytes, heading_of (record)) || record.bytes[record.size])
        return RECORDS_DAMAGED;
      PUSH (*records, record);
      bytes = record.bytes + record.size + 1;
    }
  return RECORDS_WHOLE;
}

const struct record *
find_record (record_list records, enum record_kind kind)
{
  EACH (record, records)
    if (record->kind == kind)
      return record;
  return NULL;
}

const char *
map_file (const char *path, size_t *size)
{
  const int file = open (path, O_RDONLY);
  struct stat status;
  const char *bytes = MAP_FAILED;

  if (file < 0)
    return NULL;
  if (fstat (file, &status) == 0)
    bytes = (*size = status.st_size) ? mmap (NULL, *size, PROT_READ, MAP_PRIVATE, file, 0) : "";

  const int cause = errno;
  close (file);
  errno = cause;
  return bytes == MAP_FAILED ? NULL : bytes;
}
