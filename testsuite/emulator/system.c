/* Start a system emulator with one CPU and no devices, and work on that CPU's thread. */
#include "qemu/osdep.h"
#include "emulator.h"
#include "qemu-interfaces.h"

#ifndef CONFIG_USER_ONLY

#include "exec/cputlb.h"
#include "qemu/main-loop.h"
#include "system/system.h"

uintptr_t guest_base;

static void add_memory(const char *name, vaddr start, size_t size)
{
    MemoryRegion *region = g_new0(MemoryRegion, 1);

    memory_region_init_ram_ptr(region, NULL, name, size, host_address(start));
    memory_region_add_subregion_overlap(get_system_memory(), start, region, 1);
    /* QEMU keeps guest memory from child processes. */
    madvise(host_address(start), size, MADV_DOFORK);
}

/* With the data's pages in the TLB, no random state's page tables are asked for them. */
void settle_cpu(void)
{
    static CPUTLB settled;

    if (bql_locked()) {
        bql_unlock();
    }
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): its padding is copied too. */
    if (memcmp(&settled, &the_cpu->neg.tlb, sizeof(settled)) == 0) {
        return;
    }
    /* A helper may have written over the lock, from a random state. */
    qemu_spin_init(&the_cpu->neg.tlb.c.lock);
    tlb_flush(the_cpu);
    for (int mmu_index = 0; mmu_index < NB_MMU_MODES; mmu_index++) {
        for (vaddr page = GUEST_DATA_START; page < GUEST_DATA_START + GUEST_DATA_BYTES;
             page += TARGET_PAGE_SIZE) {
            tlb_set_page(the_cpu, page, page, PAGE_READ | PAGE_WRITE, mmu_index, TARGET_PAGE_SIZE);
        }
    }
    memcpy(&settled, &the_cpu->neg.tlb, sizeof(settled));
}

static void work_on_cpu(CPUState *cpu, run_on_cpu_data work)
{
    sigset_t none;

    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    the_cpu = current_cpu = cpu;
    cpu->neg.can_do_io = true;
    settle_cpu();
    run_work(work.host_ptr);
}

int run_emulator(char *program, int (*work)(void))
{
    const char *words[] = {program,    "-cpu", emulator_options.cpu, "-machine", "none", "-S",
                           "-display", "none", "-nodefaults",        "-seed",    "1",    NULL};

    if (!emulator_options.cpu) {
        fprintf(stderr, "%s: a system emulator has no default CPU; name one with --cpu\n", program);
        return EXIT_FAILURE;
    }
    qemu_init(ARRAY_SIZE(words) - 1, (char **)words);
    reserve_guest_memory();
    add_memory("data", GUEST_DATA_START, GUEST_DATA_BYTES);
    add_memory("code", GUEST_CODE_START, GUEST_CODE_BYTES);
    run_on_cpu(first_cpu, work_on_cpu, RUN_ON_CPU_HOST_PTR(work));
    g_assert_not_reached();
}

#endif
