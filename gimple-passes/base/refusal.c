/* Refusals unwind with longjmp: all that a helper allocates is in the arena.  */

#include "gimple-passes/base/refusal.h"
#include "gimple-passes/base/arena.h"

#include <setjmp.h>
#include <string.h>

static const struct
{
  const char *tag, *text;
} reasons[] = {
#define DEF_REASON(NAME, TAG, TEXT) { TAG, TEXT },
#include "gimple-passes/base/reasons.def"
#undef DEF_REASON
};

struct handler
{
  jmp_buf resume;
  struct refusal *refusal;
  struct handler *outer;
};

source_location_id current_location;
static struct handler *innermost;

bool
attempt (void (*work) (void *), void *data, struct refusal *refusal)
{
  struct handler handler = { .refusal = refusal, .outer = innermost };

  innermost = &handler;
  if (setjmp (handler.resume))
    {
      innermost = handler.outer;
      return false;
    }
  work (data);
  innermost = handler.outer;
  return true;
}

void
refuse_again (const struct refusal *refusal)
{
  *innermost->refusal = *refusal;
  longjmp (innermost->resume, 1);
}

void
refuse (enum reason reason, const char *detail)
{
  refuse_again (&(struct refusal){ reason, detail, current_location });
}

const char *
limit_text (enum limit limit)
{
  static const char *const texts[] = {
#define DEF_LIMIT(NAME, NUMBER, WHAT) #NUMBER " " WHAT,
#include "gimple-passes/base/limits.def"
#undef DEF_LIMIT
  };

  return texts[limit];
}

const char *
refusal_tag (const struct refusal *refusal)
{
  return reasons[refusal->reason].tag;
}

const char *
refusal_text (const struct refusal *refusal)
{
  const char *text = reasons[refusal->reason].text, *hole = strstr (text, "%s");

  return hole ? arena_printf ("%.*s%s%s", (int)(hole - text), text, refusal->detail, hole + 2)
              : text;
}
