/* Giving up on a function, which is a normal outcome.  */

#ifndef H2T_REFUSAL_H
#define H2T_REFUSAL_H

#include "gimple-passes/base/limits.h"
#include "gimple-passes/base/places.h"

#include <stdint.h>

enum reason
{
#define DEF_REASON(NAME, TAG, TEXT) REASON_##NAME,
#include "gimple-passes/base/reasons.def"
#undef DEF_REASON
};

struct refusal
{
  enum reason reason;
  const char *detail;
  source_location_id location;
};

/* The statement that a refusal blames.  */
extern source_location_id current_location;

/* Runs WORK.  If it is refused, fills *REFUSAL and returns false.  */
bool attempt (void (*work) (void *), void *data, struct refusal *refusal);
[[noreturn]] void refuse (enum reason reason, const char *detail);
[[noreturn]] void refuse_again (const struct refusal *refusal);

/* "N things", as the detail of a reason.  */
const char *limit_text (enum limit limit);

static inline int64_t
limit_number (enum limit limit)
{
  static const int64_t numbers[] = {
#define DEF_LIMIT(NAME, NUMBER, WHAT) NUMBER,
#include "gimple-passes/base/limits.def"
#undef DEF_LIMIT
  };

  return numbers[limit];
}

/* Refuses as too large if NEEDED is past LIMIT.  */
static inline void
check_limit (enum limit limit, uint64_t needed)
{
  if (needed > (uint64_t)limit_number (limit))
    refuse (REASON_TOO_LARGE, limit_text (limit));
}

const char *refusal_tag (const struct refusal *refusal);
const char *refusal_text (const struct refusal *refusal);

#endif
