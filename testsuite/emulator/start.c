/* Start QEMU as usual, but stand in for its program loader and for its main loop. */
#include "qemu/osdep.h"
#include "emulator.h"
#include "qemu-interfaces.h"

#include "elf.h"
#include "host/cpuinfo.h"
#include "qemu.h"

EmulatorOptions emulator_options = {.seed = 1};
CPUState *the_cpu;

static int (*guest_stand_in)(void);

int __real_main(int argc, char **argv, char **envp);
int __wrap_load_elf_binary(void *program, struct image_info *info);
void __wrap_cpu_loop(void);

void *host_address(vaddr address)
{
    return (uint8_t *)guest_base + address;
}

static void map_guest_pages(vaddr start, size_t size, int flags)
{
    if (mprotect(host_address(start), size, PROT_READ | PROT_WRITE)) {
        perror("guest memory");
        exit(EXIT_FAILURE);
    }
    set_page_flags(start, size, flags);
}

/* What a real program's header, or its first instructions, would bring about. */
static void prepare_for_guest(struct image_info *info)
{
    CPUArchState *env G_GNUC_UNUSED = cpu_env(the_cpu);

#ifdef TARGET_MIPS
    /* QEMU refuses a program whose kind of NaN is not the CPU's. */
    info->elf_flags = env->active_fpu.fcr31 & (1 << FCR31_NAN2008) ? EF_MIPS_NAN2008 : 0;
#elif defined(TARGET_LOONGARCH64) && H2T_QEMU_VERSION < 1101
    /* Its main loop enables the vector units on their first use. */
    env->CSR_EUEN |= R_CSR_EUEN_SXE_MASK | R_CSR_EUEN_ASXE_MASK;
#elif defined(TARGET_LOONGARCH64)
    env_sys(env)->CSR_EUEN |= R_CSR_EUEN_SXE_MASK | R_CSR_EUEN_ASXE_MASK;
#endif
}

int __wrap_load_elf_binary(void *program, struct image_info *info)
{
    the_cpu = current_cpu = first_cpu;
    /* The same in each run, since a fault's address can depend on it. */
    guest_base = (uintptr_t)mmap((void *)(uintptr_t)GUARD_BYTES, 2 * GUARD_BYTES, PROT_NONE,
                                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) +
                 GUARD_BYTES;
    map_guest_pages(GUEST_DATA_START, GUEST_DATA_BYTES, PAGE_READ | PAGE_WRITE);
    map_guest_pages(GUEST_CODE_START, GUEST_CODE_BYTES, PAGE_READ | PAGE_EXEC);
    info->entry = GUEST_CODE_START;
    info->start_stack = info->brk = GUEST_DATA_START + GUEST_DATA_BYTES / 2;
    prepare_for_guest(info);
    /* The prologue, which comes next, adds a global of its own. */
    if (test_globals) {
        tcg_ctx->nb_globals = tcg_ctx->nb_temps = (int)temp_idx(tcgv_ptr_temp(tcg_env)) + 1;
        test_globals();
    }
    return 0;
}

void __wrap_cpu_loop(void)
{
    prepare_context();
    tcg_ctx->addr_type = TARGET_LONG_BITS == 32 ? TCG_TYPE_I32 : TCG_TYPE_I64;
    seed_random("");
    exit(guest_stand_in());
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

int run_emulator(char *program, int (*work)(void))
{
    /* Any ELF file leads to the loader. */
    char guest[] = "/proc/self/exe", cpu_option[] = "-cpu";
    char *with_cpu[] = {program, cpu_option, emulator_options.cpu, guest, NULL},
         *plain[] = {program, guest, NULL};
    char **words = emulator_options.cpu ? with_cpu : plain;

    guest_stand_in = work;
    /* Keys that the guest is given must be the same in each run. */
    g_setenv("QEMU_RAND_SEED", "1", true);
    return __real_main((int)g_strv_length(words), words, environ);
}
