/* Sets of texts and of pointers.  They do not copy their keys.  */

#ifndef H2T_SETS_H
#define H2T_SETS_H

#include <stddef.h>

#include <hashtab.h>

htab_t new_text_set (void);
htab_t new_pointer_set (void);
bool add_if_new (htab_t set, const void *key);

#endif
