/* Sets, on libiberty's hash tables.  */

#include "gimple-passes/base/sets.h"

#include <stdlib.h>
#include <string.h>

#include <libiberty.h>

static int
same_text (const void *a, const void *b)
{
  return strcmp (a, b) == 0;
}

htab_t
new_text_set (void)
{
  return htab_create_alloc (1, htab_hash_string, same_text, NULL, xcalloc, free);
}

htab_t
new_pointer_set (void)
{
  return htab_create_alloc (1, htab_hash_pointer, htab_eq_pointer, NULL, xcalloc, free);
}

bool
add_if_new (htab_t set, const void *key)
{
  void **slot = htab_find_slot (set, key, INSERT);
  const bool is_new = !*slot;

  *slot = (void *)key;
  return is_new;
}
