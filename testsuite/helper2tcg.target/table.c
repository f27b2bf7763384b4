/* The mapping table, in a file of its own, with a constant that the helpers read.  */
#include "state.h"
#include "tcg/tcg-global-mappings.h"

extern void *cpu_regs[32], *cpu_pc, *cpu_mode, *log_address[2], *log_data[2];

static const cpu_tcg_mapping mappings[] __attribute__ ((unused)) = {
  CPU_TCG_MAP_ARRAY (CPUArchState, cpu_regs, regs, NULL),
  CPU_TCG_MAP (CPUArchState, cpu_pc, pc),
  CPU_TCG_MAP (CPUArchState, cpu_mode, mode),
  CPU_TCG_MAP_ARRAY_OF_STRUCTS (CPUArchState, log_address, log, address, NULL),
  CPU_TCG_MAP_ARRAY_OF_STRUCTS (CPUArchState, log_data, log, data, NULL),
  CPU_TCG_MAP (Overlay, cpu_pc, where),
};

const uint8_t field_widths[4] = { 3, 5, 8, 13 };

uint32_t
low_bits (uint32_t value, int count)
{
  return value & ((1U << count) - 1);
}
