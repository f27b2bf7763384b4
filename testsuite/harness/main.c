/* The harness's options and modes. */
#include "qemu/osdep.h"
#include "harness.h"

#include <fnmatch.h>

static const char summary[] =
    "  verify    compare each translated helper with its inline code\n"
    "  bench     time the two, as TSV\n"
    "  sites     show which helpers the front end's own calls inline, as TSV\n"
    "  ops       count the ops of the encodings on standard input\n"
    "  scenario  run the test's own test_scenario()";

Options options = {.shapes = 24, .trials = 24, .encodings = -1};
GPtrArray *helpers;

static GHashTable *all_helpers; /* by emitter */
static char **words;

Helper *helper_for(const H2TEmitter *emitter)
{
    return g_hash_table_lookup(all_helpers, emitter);
}

/* A static program has no dlsym(), so scripts/build-harness lists its symbols beside it. */
static GHashTable *read_symbols(void)
{
    enum { MAX_NAME = 256 };
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL),
                    *path = g_strconcat(program, ".symbols", NULL);
    GHashTable *symbols = g_hash_table_new(g_str_hash, g_str_equal);
    FILE *list = fopen(path, "r");
    char name[MAX_NAME];
    void *address;

    while (list && fscanf(list, "%255s %*c %p%*[^\n]", name, &address) == 2) {
        g_hash_table_insert(symbols, g_strdup(name), address);
    }
    if (!g_hash_table_contains(symbols, "__wrap_main")) {
        fprintf(stderr, "%s has no symbols; was the program stripped or moved?\n", path);
        exit(EXIT_FAILURE);
    }
    fclose(list);
    return symbols;
}

static void *find_symbol(const char *name)
{
    static GHashTable *symbols;

    symbols = symbols ?: read_symbols();

    const uint8_t *listed = g_hash_table_lookup(symbols, name),
                  *listed_main = g_hash_table_lookup(symbols, "__wrap_main");
    return listed ? (uint8_t *)__wrap_main + (listed - listed_main) : NULL;
}

/* The target's own description of the helper has its true flags.  A test's helper may have none. */
static TCGHelperInfo *find_info(const H2TEmitter *emitter)
{
    g_autofree char *symbol = g_strconcat("helper_info_", emitter->name, NULL);
    TCGHelperInfo *info = find_symbol(symbol);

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
            const H2TEntry *entry = h2t_find_entry(emitter->helper);

            /* The link may have made a better one. */
            if (emitter->helper && emitter != entry->plain && emitter != entry->observing) {
                continue;
            }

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
        print_hex(helper->encoding, INSN_BYTES);
        printf("\t%s\n", helper->sites ? h2t_outcome_text(helper->decline) : "not reached");
    }
    return 0;
}

static int run_mode(void)
{
    enum { USUAL_ENCODINGS = 1000000 };
    const char *mode = words[0];

    options.own_state = test_globals != NULL;
    options.encodings = options.own_state       ? 0
                        : options.encodings < 0 ? USUAL_ENCODINGS
                                                : options.encodings;
    h2t_settings.eager = true;
    start_jit();
    find_helpers();
    if (g_str_equal(mode, "ops")) {
        return count_ops();
    }
    if (g_str_equal(mode, "scenario")) {
        return !test_scenario || !test_scenario();
    }
    explore_front_end();
    return g_str_equal(mode, "verify")  ? verify_all()
           : g_str_equal(mode, "bench") ? bench_all()
                                        : list_sites();
}

int __wrap_main(int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"shapes", 0, 0, G_OPTION_ARG_INT, &options.shapes, "Call sites for each helper", "N"},
        {"trials", 0, 0, G_OPTION_ARG_INT, &options.trials, "Inputs for each call site", "N"},
        {"encodings", 0, 0, G_OPTION_ARG_INT, &options.encodings,
         "Instructions to give the front end first", "N"},
        {"unmixed", 0, 0, G_OPTION_ARG_NONE, &options.unmixed,
         "Time vector helpers with no vector op between them", NULL},
        {"verbose", 0, 0, G_OPTION_ARG_NONE, &options.verbose, "List the helpers that pass too",
         NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_STRING_ARRAY, &words, NULL, "MODE [GLOB...]"},
        {0},
    };

    parse_options(argc, argv, summary, entries);
    if (!words ||
        !g_strv_contains((const char *[]){"verify", "bench", "sites", "ops", "scenario", NULL},
                         words[0])) {
        fprintf(stderr, "%s: unknown mode; try --help\n", argv[0]);
        return EXIT_FAILURE;
    }

    const char *cpu = emulator_options.cpu, *host = emulator_options.host;
    options.command = g_strdup_printf(
        "%s --seed=%" G_GINT64_FORMAT " --shapes=%d --trials=%d --encodings=%d%s%s%s%s %s",
        g_shell_quote(argv[0]), emulator_options.seed, options.shapes, options.trials,
        options.encodings, cpu ? " --cpu=" : "", cpu ? cpu : "", host ? " --host=" : "",
        host ? host : "", words[0]);
    return run_emulator(argv[0], run_mode);
}
