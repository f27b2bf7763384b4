/* Memory that is freed all at once, and growing lists in it.  */

#ifndef H2T_ARENA_H
#define H2T_ARENA_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Zeroed memory.  It lasts to the end of the innermost open scope.  */
void *arena_alloc (size_t size);
void *arena_copy (const void *data, size_t size);
[[gnu::format (printf, 1, 2)]] char *arena_printf (const char *format, ...);
/* As open_memstream, for text that must outlive a scope.  */
FILE *open_text (char **text, size_t *size);
void *arena_open_scope (void);
void arena_close_scope (void *scope);
/* While this is set, memory lasts for good, whatever scopes are open.  */
void arena_set_lasting (bool is_lasting);

#define NEW(TYPE) ((TYPE *)arena_alloc (sizeof (TYPE)))
#define NEW_ARRAY(TYPE, COUNT) ((TYPE *)arena_alloc (sizeof (TYPE) * (COUNT)))

#define LIST(TYPE)                                                                                 \
  struct                                                                                           \
  {                                                                                                \
    TYPE *items;                                                                                   \
    unsigned count;                                                                                \
  }

typedef LIST (const char *) text_list;

/* Returns ITEMS, moved if need be so that one more fits.  */
void *list_make_room (void *items, unsigned count, size_t item_size);

#define PUSH(LIST_, ...)                                                                           \
  do                                                                                               \
    {                                                                                              \
      const typeof (*(LIST_).items) pushed_ = __VA_ARGS__;                                         \
      (LIST_).items                                                                                \
          = (typeof ((LIST_).items))list_make_room ((LIST_).items, (LIST_).count, sizeof pushed_); \
      (LIST_).items[(LIST_).count++] = (typeof (*(LIST_).items))pushed_;                           \
    }                                                                                              \
  while (0)

/* ITEM points to each element in turn.  */
#define EACH(ITEM, LIST_)                                                                          \
  for (typeof (&*(LIST_).items) ITEM = (LIST_).items;                                              \
       (LIST_).count && ITEM < (LIST_).items + (LIST_).count; ITEM++)

#endif
