/* Ranges that hold only under a condition.  */

#ifndef H2T_FACTS_H
#define H2T_FACTS_H

#include "gimple-passes/ir/value.h"

/* A list that shares its tail with those of earlier paths.  NULL is the empty list.  */
struct fact
{
  const struct value *value;
  struct range range;
  const struct fact *next;
  unsigned length;
};

const struct fact *assume_range (const struct fact *facts, const struct value *v,
                                 struct range range);
const struct fact *assume_condition (const struct fact *facts, const struct value *condition,
                                     bool holds);
const struct fact *common_facts (const struct fact *a, const struct fact *b);
struct range range_given (const struct fact *facts, const struct value *v);

#endif
