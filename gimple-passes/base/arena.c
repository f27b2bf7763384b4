/* One obstack holds the unit's functions, and above them the current helper's graph.  */

#include "gimple-passes/base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <libiberty.h>
#include <obstack.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

enum
{
  CHUNK_BYTES = 120 * 1024,
  RED_ZONE_BYTES = 32,
  FIRST_CAPACITY = 4
};

static struct obstack scoped, lasting, *arena = &scoped;

static void *
reserve (size_t size)
{
  if (!arena->chunk)
    obstack_specify_allocation (arena, CHUNK_BYTES, 0, xmalloc, free);
#ifdef __SANITIZE_ADDRESS__
  char *bytes = obstack_alloc (arena, size + RED_ZONE_BYTES);
  ASAN_UNPOISON_MEMORY_REGION (bytes, size);
  ASAN_POISON_MEMORY_REGION (bytes + size, RED_ZONE_BYTES);
  return bytes;
#else
  return obstack_alloc (arena, size);
#endif
}

void *
arena_alloc (size_t size)
{
  return memset (reserve (size), 0, size);
}

void *
arena_copy (const void *data, size_t size)
{
  return size ? memcpy (reserve (size), data, size) : NULL;
}

char *
arena_printf (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  char *text = xvasprintf (format, arguments);
  va_end (arguments);

  char *copy = arena_copy (text, strlen (text) + 1);
  free (text);
  return copy;
}

FILE *
open_text (char **text, size_t *size)
{
  FILE *stream = open_memstream (text, size);

  if (!stream)
    xmalloc_failed (BUFSIZ);
  return stream;
}

void *
arena_open_scope (void)
{
  return reserve (1);
}

void
arena_close_scope (void *scope)
{
  obstack_free (arena, scope);
}

void
arena_set_lasting (bool is_lasting)
{
  arena = is_lasting ? &lasting : &scoped;
}

/* The capacity is implied: the count, rounded up to a power of two.  */
void *
list_make_room (void *items, unsigned count, size_t item_size)
{
  if (count == 0)
    return reserve (FIRST_CAPACITY * item_size);
  if (count < FIRST_CAPACITY || (count & (count - 1)))
    return items;
  return memcpy (reserve (2 * item_size * count), items, item_size * count);
}
