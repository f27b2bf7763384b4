/* QEMU's own main makes the CPU; we take over where it would load a guest program. */
#include "qemu/osdep.h"
#include "harness.h"

#include "host/cpuinfo.h"

#include <dlfcn.h>
#include <fnmatch.h>

static const char summary[] =
    "  verify    compare each translated helper with its inline code\n"
    "  bench     time the two, as TSV\n"
    "  sites     show which helpers the front end's own calls inline, as TSV\n"
    "  ops       count the ops of the encodings on standard input\n"
    "  scenario  run the test's own test_scenario()";

Options options = {.seed = 1, .shapes = 24, .trials = 24, .encodings = -1};
CPUState *the_cpu;
GPtrArray *helpers;

GHashTable *all_helpers;
static char **words;

int __real_main(int argc, char **argv, char **envp);
int __wrap_main(int argc, char **argv, char **envp);
int __wrap_loader_exec(void);

Helper *helper_for(const H2TEmitter *emitter)
{
    return g_hash_table_lookup(all_helpers, emitter);
}

/* The target's own description of the helper has its true flags.  A test's helper may have none. */
static TCGHelperInfo *find_info(const H2TEmitter *emitter)
{
    g_autofree char *symbol = g_strconcat("helper_info_", emitter->name, NULL);
    TCGHelperInfo *info = dlsym(RTLD_DEFAULT, symbol);

    if (!info) {
        info = g_new0(TCGHelperInfo, 1);
        info->func = emitter->helper;
        info->name = emitter->name;
        for (int i = 0; emitter->signature[i]; i++) {
            const char letter = emitter->signature[i];
            const TCGType type = h2t_type_of_letter(letter);

            info->typemask |= (letter == 'v'          ? dh_typecode_void
                               : type == TCG_TYPE_I32 ? dh_typecode_i32
                               : type == TCG_TYPE_I64 ? dh_typecode_i64
                                                      : dh_typecode_i128)
                              << 3 * i;
        }
    }
    return info;
}

static bool is_wanted(const char *name)
{
    bool wanted = !words[1];

    for (char **glob = words + 1; *glob; glob++) {
        wanted |= fnmatch(*glob, name, 0) == 0;
    }
    return wanted;
}

static void find_helpers(void)
{
    helpers = g_ptr_array_new();
    all_helpers = g_hash_table_new(NULL, NULL);
    for (const H2TUnit *unit = h2t_units; unit; unit = unit->next) {
        for (const H2TEmitter *emitter = unit->emitters; emitter < unit->emitters + unit->count;
             emitter++) {
            Helper *helper = g_new0(Helper, 1);

            *helper = (Helper){.emitter = emitter,
                               .unit = unit,
                               .info = find_info(emitter),
                               .slot_count = (int)strlen(emitter->signature)};
            g_hash_table_insert(all_helpers, (gpointer)emitter, helper);
            if (is_wanted(emitter->name) && helper->slot_count <= MAX_SLOTS) {
                g_ptr_array_add(helpers, helper);
            }
        }
    }
}

static void print_nothing(const char *text)
{
}

int isolated(int (*work)(Helper *), Helper *helper)
{
    int status;

    fflush(NULL);

    const pid_t child = fork();
    if (child == 0) {
        /* Random states trip asserts, which is expected. */
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        g_set_print_handler(print_nothing);
        status = work(helper);
        fflush(NULL);
        _exit(status);
    }
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status)
               ? WEXITSTATUS(status)
               : -1;
}

static int list_sites(void)
{
    for (guint i = 0; i < helpers->len; i++) {
        const Helper *helper = helpers->pdata[i];

        printf("%s\t%s\t%u\t%u\t", helper->emitter->name,
               strchr(helper->emitter->signature, 'p') ? "vector" : "scalar", helper->sites,
               helper->accepted);
        for (int byte = 0; byte < INSN_BYTES; byte++) {
            printf("%02x", helper->encoding[byte]);
        }
        printf("\t%s\n", helper->sites ? h2t_outcome_text(helper->decline) : "not reached");
    }
    return 0;
}

int __wrap_loader_exec(void)
{
    enum { USUAL_ENCODINGS = 1000000 };
    const char *mode = words[0];

    the_cpu = first_cpu;
    options.own_state = test_globals != NULL;
    options.encodings = options.own_state       ? 0
                        : options.encodings < 0 ? USUAL_ENCODINGS
                                                : options.encodings;
    start_jit();
    find_helpers();
    seed_random("");
    if (g_str_equal(mode, "ops")) {
        exit(count_ops());
    }
    if (g_str_equal(mode, "scenario")) {
        exit(!test_scenario || !test_scenario());
    }
    explore_front_end();
    exit(g_str_equal(mode, "verify")  ? verify_all()
         : g_str_equal(mode, "bench") ? bench_all()
                                      : list_sites());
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
    return false;
#endif
}

int __wrap_main(int argc, char **argv, char **envp)
{
    const GOptionEntry entries[] = {
        {"seed", 0, 0, G_OPTION_ARG_INT64, &options.seed, "Seed for all random choices", "N"},
        {"shapes", 0, 0, G_OPTION_ARG_INT, &options.shapes, "Call sites for each helper", "N"},
        {"trials", 0, 0, G_OPTION_ARG_INT, &options.trials, "Inputs for each call site", "N"},
        {"encodings", 0, 0, G_OPTION_ARG_INT, &options.encodings,
         "Instructions to give the front end first", "N"},
        {"cpu", 0, 0, G_OPTION_ARG_STRING, &options.cpu, "Guest CPU model", "MODEL"},
        {"host", 0, 0, G_OPTION_ARG_STRING, &options.host,
         "Hide an x86 host's vector ops beyond these", "avx2|avx|scalar"},
        {"unmixed", 0, 0, G_OPTION_ARG_NONE, &options.unmixed,
         "Time vector helpers with no vector op between them", NULL},
        {"verbose", 0, 0, G_OPTION_ARG_NONE, &options.verbose, "List the helpers that pass too",
         NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_STRING_ARRAY, &words, NULL, "MODE [GLOB...]"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;

    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, &error) || !words ||
        !g_strv_contains((const char *[]){"verify", "bench", "sites", "ops", "scenario", NULL},
                         words[0]) ||
        (options.host && !mask_host(options.host))) {
        fprintf(stderr, "%s: %s; try --help\n", argv[0],
                error ? error->message : "unknown mode or host");
        return EXIT_FAILURE;
    }
    options.command = g_strdup_printf(
        "%s --seed=%" G_GINT64_FORMAT " --shapes=%d --trials=%d --encodings=%d%s%s%s%s %s",
        g_shell_quote(argv[0]), options.seed, options.shapes, options.trials, options.encodings,
        options.cpu ? " --cpu=" : "", options.cpu ? options.cpu : "",
        options.host ? " --host=" : "", options.host ? options.host : "", words[0]);

    char *with_cpu[] = {argv[0], (char *)"-cpu", options.cpu, (char *)"/dev/null", NULL},
         *plain[] = {argv[0], (char *)"/dev/null", NULL};
    return options.cpu ? __real_main(4, with_cpu, envp) : __real_main(2, plain, envp);
}
