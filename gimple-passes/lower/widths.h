/* The choice between TCG's two integer types.  */

#ifndef H2T_WIDTHS_H
#define H2T_WIDTHS_H

#include "gimple-passes/ir/value.h"

struct width
{
  enum kind kind;
  bool is_used;
  bool is_exact; /* else only its low 32 bits are right */
  bool has_narrow_user, has_wide_user, leans_wide;
};

/* Whether one 32-bit type, signed or not as asked, holds both inputs of V.  */
bool inputs_fit_32 (const struct value *v, bool is_signed);
/* The type that an effect, a load or a vector op wants for input I; KIND_NUMBER for either.  */
enum kind wanted_by_access (const struct value *v, unsigned i);
bool is_run_time_comparison (const struct value *condition);

#endif
