/* The TCG globals of Hexagon's front end, for helper2tcg to print by name. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "translate.h"
#include "tcg/tcg-global-mappings.h"

static const cpu_tcg_mapping tcg_global_mappings[] G_GNUC_UNUSED = {
    CPU_TCG_MAP_ARRAY(CPUHexagonState, hex_gpr, gpr, NULL),
    CPU_TCG_MAP_ARRAY(CPUHexagonState, hex_pred, pred, NULL),
    CPU_TCG_MAP(CPUHexagonState, hex_slot_cancelled, slot_cancelled),
    CPU_TCG_MAP(CPUHexagonState, hex_new_value_usr, new_value_usr),
    CPU_TCG_MAP_ARRAY_OF_STRUCTS(CPUHexagonState, hex_store_addr, mem_log_stores, va, NULL),
    CPU_TCG_MAP_ARRAY_OF_STRUCTS(CPUHexagonState, hex_store_width, mem_log_stores, width, NULL),
    CPU_TCG_MAP_ARRAY_OF_STRUCTS(CPUHexagonState, hex_store_val32, mem_log_stores, data32, NULL),
    CPU_TCG_MAP_ARRAY_OF_STRUCTS(CPUHexagonState, hex_store_val64, mem_log_stores, data64, NULL),
};
