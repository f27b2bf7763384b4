/* A number's bits as a list of fields of other values.  */

#ifndef H2T_RUNS_H
#define H2T_RUNS_H

#include "gimple-passes/ir/bits.h"

enum
{
  MAX_RUNS = 8
};

struct runs
{
  uint64_t ones;
  unsigned count;
  /* Bits FIRST to FIRST + LEN are the low bits of VALUE.  */
  struct bit_run
  {
    unsigned first, len;
    struct value *value;
  } at[MAX_RUNS];
};

/* False if the low WIDTH bits of V are not a few fields of other values.  */
bool split_runs (const struct value *v, unsigned width, struct runs *runs);
/* The runs put together again, by shifts and ORs.  */
struct value *join_runs (const struct runs *runs);

/* Whether V only moves or masks its inputs' bits.  */
bool is_copy (const struct value *v);
/* By slot, given ALL = collect (): whether a value has a user that does more than that.  */
bool *find_outermost_copies (value_list all);

#endif
