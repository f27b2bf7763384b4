/* What starting QEMU takes in both modes. */
#include "qemu/osdep.h"
#include "emulator.h"
#include "qemu-interfaces.h"

#include "host/cpuinfo.h"

EmulatorOptions emulator_options = {.seed = 1};
CPUState *the_cpu;

void *host_address(vaddr address)
{
    return (uint8_t *)guest_base + address;
}

/* The same in each run, since a fault's address can depend on it. */
void reserve_guest_memory(void)
{
    guest_base = (uintptr_t)mmap((void *)(uintptr_t)GUARD_BYTES, 2 * GUARD_BYTES, PROT_NONE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) +
                 GUARD_BYTES;
    if (mprotect(host_address(GUEST_DATA_START), GUEST_DATA_BYTES, PROT_READ | PROT_WRITE) ||
        mprotect(host_address(GUEST_CODE_START), GUEST_CODE_BYTES, PROT_READ | PROT_WRITE)) {
        perror("guest memory");
        exit(EXIT_FAILURE);
    }
}

void run_work(int (*work)(void))
{
    prepare_context();
    tcg_ctx->addr_type = TARGET_LONG_BITS == 32 ? TCG_TYPE_I32 : TCG_TYPE_I64;
    seed_random("");
    exit(work());
}

/* A guest can read the number of the host CPU, which would change from run to run. */
int __wrap_getcpu(unsigned *cpu, unsigned *node);
int __wrap_getcpu(unsigned *cpu, unsigned *node)
{
    *cpu = *node = 0;
    return 0;
}

/* TCG asks this word what the host has. */
static bool mask_host(const char *host)
{
#ifdef CPUINFO_AVX2
    const unsigned avx512 = CPUINFO_AVX512F | CPUINFO_AVX512VL | CPUINFO_AVX512BW |
                            CPUINFO_AVX512DQ | CPUINFO_AVX512VBMI2;
    const unsigned masked = g_str_equal(host, "avx2")  ? avx512
                            : g_str_equal(host, "avx") ? avx512 | CPUINFO_AVX2
                                                       : avx512 | CPUINFO_AVX2 | CPUINFO_AVX1;

    cpuinfo &= ~masked;
    return g_strv_contains((const char *[]){"avx2", "avx", "scalar", NULL}, host);
#else
    return g_str_equal(host, "scalar");
#endif
}

/* This keeps TCG's own expanders off vectors on any host. */
typeof(tcg_can_emit_vecop_list) __real_tcg_can_emit_vecop_list, __wrap_tcg_can_emit_vecop_list;
bool __wrap_tcg_can_emit_vecop_list(const TCGOpcode *list, TCGType type, unsigned vece)
{
    return g_strcmp0(emulator_options.host, "scalar") != 0 &&
           __real_tcg_can_emit_vecop_list(list, type, vece);
}

void parse_options(int argc, char **argv, const char *summary, const GOptionEntry *entries)
{
    const GOptionEntry common[] = {
        {"seed", 0, 0, G_OPTION_ARG_INT64, &emulator_options.seed, "Seed for all random choices",
         "N"},
        {"cpu", 0, 0, G_OPTION_ARG_STRING, &emulator_options.cpu, "Guest CPU model", "MODEL"},
        {"host", 0, 0, G_OPTION_ARG_STRING, &emulator_options.host,
         "Hide an x86 host's vector ops beyond these", "avx2|avx|scalar"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;

    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, common, NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error) ||
        (emulator_options.host && !mask_host(emulator_options.host))) {
        fprintf(stderr, "%s: %s; try --help\n", argv[0], error ? error->message : "unknown host");
        exit(EXIT_FAILURE);
    }
}
