/* Addresses as root + constant + scaled terms.  */

#ifndef H2T_ADDRESSES_H
#define H2T_ADDRESSES_H

#include "gimple-passes/ir/value.h"

enum
{
  MAX_TERMS = 8
};
struct address
{
  struct value *root; /* ENV, a LOCAL, a SYMBOL, a SELECT of such, or NULL for a plain number */
  int64_t offset;
  unsigned term_count;
  struct term
  {
    struct value *value;
    int64_t scale;
  } terms[MAX_TERMS];
};
bool split_address (struct value *v, struct address *address);
struct value *offset_from_root (const struct address *address);
/* A op B, for a comparison or a difference of pointers; NULL if that needs their real values.  */
struct value *relate_addresses (enum op op, struct value *a, struct value *b);

#endif
