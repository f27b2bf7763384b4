/*
 * In user mode, the pages for which QEMU's probe has succeeded.  The host's own protections would
 * not do: they let a guest read QEMU's memory, and a page that it may only execute or write.
 *
 * The tables change only under QEMU's lock for mappings, and a page is forgotten when its
 * mapping does.  Generated code reads them with no lock, just as a helper uses a pointer after its
 * probe.
 */
#include "qemu/osdep.h"
#include "state/state.h"

#include "exec/mmu-access-type.h"
#include "exec/target_page.h"

enum { H2T_KNOWN_PAGES = 1024 };

/* QEMU's own, by other names, since their headers depend on the target. */
int h2t_probe_flags(CPUArchState *env, uint64_t address, int size, MMUAccessType type,
                    int mmu_index, bool never_faults, void **host,
                    uintptr_t return_address) asm("probe_access_flags") __attribute__((weak));
extern uintptr_t h2t_qemu_guest_base asm("guest_base") __attribute__((weak));

/* The count of its parameters depends on QEMU's version, and we only pass them on. */
typedef void H2TSetFlags(uint64_t first, uint64_t last, uint64_t set, uint64_t clear);
extern H2TSetFlags __real_page_set_flags H2T_SHARED, __wrap_page_set_flags;

/* For loads and for stores.  An entry is its page's last byte, so that 0 matches none. */
static uint64_t h2t_known_pages[2][H2T_KNOWN_PAGES];
static bool h2t_has_known_pages;

/* For a 32-bit guest the upper halves of the addresses may hold anything, which only forgets more.
 */
H2T_SHARED void __wrap_page_set_flags(uint64_t first, uint64_t last, uint64_t set, uint64_t clear)
{
    if (h2t_has_known_pages) {
        const int bits = qemu_target_page_bits();
        const uint64_t count = MIN((last >> bits) - (first >> bits), H2T_KNOWN_PAGES - 1) + 1;

        for (uint64_t page = first >> bits; page < (first >> bits) + count; page++) {
            qatomic_set(&h2t_known_pages[MMU_DATA_LOAD][page % H2T_KNOWN_PAGES], 0);
            qatomic_set(&h2t_known_pages[MMU_DATA_STORE][page % H2T_KNOWN_PAGES], 0);
        }
    }
    __real_page_set_flags(first, last, set, clear);
}

H2T_SHARED bool h2t_knows_pages(void)
{
    H2TSetFlags *const real = __real_page_set_flags;

    return real && h2t_probe_flags && &h2t_qemu_guest_base && h2t_mmap_lock;
}

H2T_SHARED uintptr_t h2t_guest_base(void)
{
    return h2t_qemu_guest_base;
}

H2T_SHARED void h2t_gen_known_page(TCGv_i64 known, TCGv_i64 address, int use)
{
    const uint64_t *table = h2t_known_pages[use == H2T_READS ? MMU_DATA_LOAD : MMU_DATA_STORE];

    tcg_gen_shri_i64(known, address, qemu_target_page_bits() - MO_64);
    tcg_gen_andi_i64(known, known, (H2T_KNOWN_PAGES - 1) << MO_64);
    tcg_gen_addi_i64(known, known, (intptr_t)table);
    tcg_gen_ld_i64(known, temp_tcgv_ptr(tcgv_i64_temp(known)), 0);
}

static void h2t_learn_page(CPUArchState *env, uint64_t address)
{
    const uint64_t last = address | ~(int64_t)qemu_target_page_mask(),
                   place = (address >> qemu_target_page_bits()) % H2T_KNOWN_PAGES;

    /* The access only crossed into the next page. */
    if (qatomic_read(&h2t_known_pages[MMU_DATA_LOAD][place]) == last) {
        return;
    }
    h2t_mmap_lock();
    for (MMUAccessType type = MMU_DATA_LOAD; type <= MMU_DATA_STORE; type++) {
        void *host;

        /* A tagged address leads elsewhere. */
        if (h2t_probe_flags(env, address, 0, type, 0, true, &host, 0) == 0 &&
            (uintptr_t)host == address + h2t_qemu_guest_base) {
            qatomic_set(&h2t_known_pages[type][place], last);
            h2t_has_known_pages = true;
        }
    }
    h2t_mmap_unlock();
}

H2T_SHARED void h2t_gen_learn_page(TCGv_i64 address)
{
    static TCGHelperInfo info = {.func = h2t_learn_page,
                                 .name = "h2t_learn_page",
                                 .flags = TCG_CALL_NO_RWG,
                                 .typemask = dh_typemask(ptr, 1) | dh_typemask(i64, 2)};

    tcg_gen_call2(info.func, &info, NULL, tcgv_ptr_temp(tcg_env), tcgv_i64_temp(address));
}
