/* The passes, in the order that they run.  */

#ifndef H2T_PASSES_H
#define H2T_PASSES_H

#include "gimple-passes/helper.h"

/* What a user can turn off or dump, by these names.  */
/* clang-format off */
#define FOR_EACH_PASS(X) \
  X (SPECIALISE, "specialise") X (BITS, "bits") X (COUNTS, "counts") X (COLUMNS, "columns") \
  X (PACKED, "packed") X (FIELDS, "fields") X (DEMAND, "demand") X (LOADS, "loads") X (WIDTHS, "widths") \
  X (LOWER, "lower") X (RECOMPUTE, "recompute") X (SCHEDULE, "schedule") X (TEMPS, "temps") \
  X (LOCALS, "locals")
/* clang-format on */

enum pass
{
#define PASS_ENUMERATOR(NAME, TEXT) PASS_##NAME,
  FOR_EACH_PASS (PASS_ENUMERATOR)
#undef PASS_ENUMERATOR
      PASS_COUNT
};

/* Without these there would be no emitter.  */
enum
{
  ESSENTIAL_PASSES = 1 << PASS_SPECIALISE | 1 << PASS_LOWER | 1 << PASS_SCHEDULE
};

extern const char *const pass_names[PASS_COUNT];
extern unsigned disabled_passes, dumped_passes;

static inline bool
is_enabled (enum pass pass)
{
  return !(disabled_passes >> pass & 1);
}

void specialise (struct helper *helper);
void find_counts (struct body *body);
void form_columns (struct body *body);
void pack_lanes (struct body *body);
void rebuild_fields (struct body *body);
void drop_undemanded (struct body *body);
void fold_loads (struct body *body);
void lower (struct body *body);
void recompute_after_labels (struct body *body);
void schedule (struct body *body);
void assign_temps (struct body *body);

/* pipeline.c: runs them all, or refuses.  */
void translate (struct helper *helper);
/* dump.c */
void dump_body (enum pass pass, const struct helper *helper, const struct body *body);

#endif
