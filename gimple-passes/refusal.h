/* Giving up on a function, which is a normal outcome.  */

#ifndef H2T_REFUSAL_H
#define H2T_REFUSAL_H

#include <stdbool.h>
#include <stdint.h>

enum reason
{
#define DEF_REASON(NAME, TAG, TEXT) REASON_##NAME,
#include "gimple-passes/reasons.def"
#undef DEF_REASON
};

/* A location_t, which only the plugin's C++ side can expand.  */
typedef uint64_t source_location_id;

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
void refuse (enum reason reason, const char *detail) __attribute__ ((noreturn));
void refuse_again (const struct refusal *refusal) __attribute__ ((noreturn));

const char *refusal_tag (const struct refusal *refusal);
const char *refusal_text (const struct refusal *refusal);

#endif
