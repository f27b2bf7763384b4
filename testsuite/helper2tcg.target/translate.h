/* What the generated source finds in the front end.  */
#pragma once

#include "tcg/tcg-op.h"

typedef struct DisasContext
{
  int mem_idx;
  bool has_feature;
  int jumps, conditional_jumps, fallthroughs;
} DisasContext;

extern TCGv_i32 cpu_regs[32], cpu_pc;

static inline int
test_mmu_index (uint32_t flags)
{
  return 0;
}
