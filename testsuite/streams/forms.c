/*
 * Find the guest's instructions by trying encodings, and print them as lines of
 *
 *     mode ODD_PC SETUP SETUP_SEED          form KIND
 *     variant INSN READ_CELL... > WRITTEN_CELL...
 *     registers CELL...                     scratch CELL...
 *     setups INSN...
 *
 * A form is kept for each helper and for each shape of ops.  Its kind is "site" if the helper
 * has an emitter.  A setup is an instruction that changes the mode, as RISC-V's vsetvl does.
 */
#include "qemu/osdep.h"
#include "streams.h"

#include "exec/translation-block.h"
#include "dispatch/dispatch.h"

/* Stock QEMU has none. */
#pragma weak h2t_find_entry

enum {
    MAX_PLAIN_FORMS = 150, /* of each kind but calls */
    MAX_MODES = 4,
    MAX_CANDIDATES = 48,
    SETUP_TRIES = 400000,
    SAMPLE_SIZE = 20000,
    MIN_GAIN = 10 /* of the sample's instructions must be new in a mode */
};

/* Two instructions that call one helper, or that have one shape. */
typedef struct Find {
    uint64_t key;
    bool is_site, is_inherited, ends_block;
    Form simplest, latest;
} Find;

static GHashTable *finds_by_key;
static GPtrArray *finds, *all_forms;

static Find *find_for(uint64_t key)
{
    Find *find = g_hash_table_lookup(finds_by_key, &key);

    if (!find) {
        find = g_new0(Find, 1);
        find->key = key;
        g_hash_table_insert(finds_by_key, &find->key, find);
        g_ptr_array_add(finds, find);
    }
    return find;
}

static bool has_emitter(const TCGHelperInfo *info)
{
    H2TEntry *(*const find_entry)(void *) = h2t_find_entry;

    return find_entry && find_entry(info->func);
}

static void offer(Find *find, Insn insn, const Summary *summary)
{
    enum { RENEWAL_ODDS = 16 };
    const bool is_simplest = !find->simplest.insn.size || summary->op_count + summary->call_count <
                                                              find->simplest.summary.op_count +
                                                                  find->simplest.summary.call_count;

    if (find->is_inherited || !(is_simplest || random_below(RENEWAL_ODDS) == 0) ||
        !(measure(&insn) || (summary->ends_block && insn.size))) {
        return;
    }
    find->ends_block = summary->ends_block;
    *(is_simplest ? &find->simplest : &find->latest) = (Form){insn, *summary};
}

/* With @is_inherited, an earlier mode has already given this instruction its operands. */
static void note_insn(const Insn *insn, const Summary *summary, bool is_inherited)
{
    for (int i = 0; i < MAX(summary->call_count, 1); i++) {
        const TCGHelperInfo *info = summary->call_count ? summary->calls[i] : NULL;
        const uint64_t key = info ? g_str_hash(info->name) : summary->shape + summary->kind;
        Find *find = find_for(summary->ends_block ? ~key : key);

        find->is_site = info && has_emitter(info);
        offer(find, *insn, summary);
        find->is_inherited |= is_inherited;
    }
}

static Insn random_insn(void)
{
    Insn insn = {0};

    stq_he_p(insn.bytes, random_bits());
    stq_he_p(insn.bytes + sizeof(uint64_t), random_bits());
    return insn;
}

static Insn relative_of(const Find *find)
{
    Insn insn = random_insn();
    const Insn *known =
        find->latest.insn.size && random_below(2) ? &find->latest.insn : &find->simplest.insn;

    memcpy(insn.bytes, known->bytes, known->size);
    mutate_encoding(insn.bytes, INSN_BYTES);
    return insn;
}

/* Most shapes are only combinations of others, so it is the calls that are mutated most. */
static const Find *choose_find(void)
{
    enum { TRIES = 3 };
    const Find *find = NULL;

    for (int i = 0; i < TRIES && !(find && find->simplest.summary.kind == KIND_CALL); i++) {
        find = finds->pdata[random_below(finds->len)];
    }
    return find;
}

static void explore(int encodings)
{
    for (int i = 0; i < encodings; i++) {
        const Insn insn =
            finds->len && random_below(4) ? relative_of(choose_find()) : random_insn();
        Summary summary;

        if (summarise(&insn, &summary)) {
            note_insn(&insn, &summary, false);
        }
    }
}

static gint by_op_count(gconstpointer a, gconstpointer b)
{
    return (*(Find *const *)a)->simplest.summary.op_count -
           (*(Find *const *)b)->simplest.summary.op_count;
}

static GPtrArray *new_forms(void)
{
    GPtrArray *forms = g_ptr_array_new();
    int counts[KIND_COUNT] = {0};

    g_ptr_array_sort(finds, by_op_count);
    for (guint i = 0; i < finds->len; i++) {
        Find *find = finds->pdata[i];
        const Kind kind = find->simplest.summary.kind;

        if (!find->simplest.insn.size || find->ends_block ||
            (kind != KIND_CALL && ++counts[kind] > MAX_PLAIN_FORMS) || find->is_inherited) {
            continue;
        }
        g_ptr_array_add(forms, &find->simplest);
        if (find->is_site && find->latest.insn.size) {
            g_ptr_array_add(forms, &find->latest);
        }
    }
    return forms;
}

static bool is_valid_here(const Form *form, Insn insn, Summary *summary)
{
    return summarise(&insn, summary) && !summary->ends_block &&
           summary->shape == form->summary.shape && measure(&insn);
}

static void print_places(GString *text, const Summary *summary, bool written)
{
    for (int i = 0; i < summary->place_count; i++) {
        if (written ? summary->places[i].is_written : summary->places[i].is_read) {
            g_string_append_printf(text, " %u", summary->places[i].cell);
        }
    }
}

static void print_insn(GString *text, const Insn *insn)
{
    for (size_t i = 0; i < insn->size; i++) {
        g_string_append_printf(text, "%02x", insn->bytes[i]);
    }
    g_string_append(text, insn->size ? "" : "-");
}

static void print_form(GString *text, const Form *form)
{
#define KIND_TEXT(NAME, TEXT) TEXT,
    static const char *const kinds[] = {FOR_EACH_KIND(KIND_TEXT)};
    bool is_site = false;
    Summary summary;

    if (!is_valid_here(form, form->insn, &summary)) {
        return;
    }
    for (int i = 0; i < summary.call_count; i++) {
        is_site |= has_emitter(summary.calls[i]);
    }
    g_string_append_printf(text, "form %s\n", is_site ? "site" : kinds[summary.kind]);
    for (int i = 0; i < form->variant_count; i++) {
        if (summarise(&form->variants[i], &summary) && !summary.ends_block) {
            g_string_append(text, "variant ");
            print_insn(text, &form->variants[i]);
            print_places(text, &summary, false);
            g_string_append(text, " >");
            print_places(text, &summary, true);
            g_string_append_c(text, '\n');
        }
    }
}

static void explore_mode(GString *text, const Mode *mode, int encodings)
{
    Summary summary;

    enter_mode(mode);
    finds_by_key = g_hash_table_new(g_int64_hash, g_int64_equal);
    finds = g_ptr_array_new();
    for (guint i = 0; i < all_forms->len; i++) {
        const Form *form = all_forms->pdata[i];

        if (is_valid_here(form, form->insn, &summary)) {
            note_insn(&form->insn, &summary, true);
        }
    }
    explore(encodings);

    GPtrArray *forms = new_forms();
    choose_operands(forms);
    g_ptr_array_extend_and_steal(all_forms, forms);
    g_string_append_printf(text, "mode %d ", mode->has_odd_pc);
    print_insn(text, &mode->setup);
    g_string_append_printf(text, " %u\n", mode->seed);
    for (guint i = 0; i < all_forms->len; i++) {
        print_form(text, all_forms->pdata[i]);
    }
}

/* A mode, with the shape that each instruction of one sample has in it; 0 if it has none. */
typedef struct Candidate {
    Mode mode;
    uint64_t flags, cs_base;
    uint64_t shapes[SAMPLE_SIZE];
} Candidate;

/* Adds @mode unless it gives the block flags of an earlier candidate. */
static void add_candidate(GPtrArray *candidates, const Mode *mode)
{
    static Insn sample[SAMPLE_SIZE];
    const TranslationBlock *block = candidates->len < MAX_CANDIDATES && enter_mode(mode)
                                        ? translate_bytes((uint8_t[INSN_BYTES]){0}, INSN_BYTES, 1)
                                        : NULL;
    Summary summary;

    if (!block || block->pc != GUEST_CODE_START) {
        return;
    }
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *other = candidates->pdata[i];

        if (other->flags == block->flags && other->cs_base == block->cs_base) {
            return;
        }
    }

    Candidate *candidate = g_new(Candidate, 1);
    candidate->mode = *mode;
    candidate->flags = block->flags;
    candidate->cs_base = block->cs_base;
    for (int i = 0; i < SAMPLE_SIZE; i++) {
        sample[i] = candidates->len ? sample[i] : random_insn();
        candidate->shapes[i] =
            summarise(&sample[i], &summary) && !summary.ends_block ? summary.shape : 0;
    }
    g_ptr_array_add(candidates, candidate);
}

/* An instruction that changes the block flags ends its block.  The first candidate is the reset
 * state. */
static GPtrArray *find_candidates(void)
{
    GPtrArray *candidates = g_ptr_array_new();
    Summary summary;

    add_candidate(candidates, &(Mode){0});
    add_candidate(candidates, &(Mode){.has_odd_pc = true});
    for (unsigned n = 0; finds->len && n < SETUP_TRIES; n++) {
        const Find *find = finds->pdata[n % finds->len];

        if (find->ends_block) {
            Mode mode = {.setup = relative_of(find), .seed = n};

            enter_mode(&(Mode){0});
            if (summarise(&mode.setup, &summary) && !measure(&mode.setup)) {
                add_candidate(candidates, &mode);
            }
        }
    }
    return candidates;
}

/* The first @explored candidates have been explored. */
static int gain_of(const Candidate *candidate, Candidate *const *candidates, int explored)
{
    int gain = 0;

    for (int i = 0; i < SAMPLE_SIZE; i++) {
        bool is_new = candidate->shapes[i];

        for (int n = 0; n < explored; n++) {
            is_new &= candidate->shapes[i] != candidates[n]->shapes[i];
        }
        gain += is_new;
    }
    return gain;
}

static void explore_other_modes(GString *text, int encodings)
{
    const GPtrArray *found = find_candidates();
    Candidate **candidates = (Candidate **)found->pdata;

    g_string_append(text, "setups");
    for (guint i = 0; i < found->len; i++) {
        /* After a branch with a delay slot, no instruction has a shape. */
        if (candidates[i]->mode.setup.size && gain_of(candidates[i], candidates, 0)) {
            g_string_append_c(text, ' ');
            print_insn(text, &candidates[i]->mode.setup);
        }
    }
    g_string_append_c(text, '\n');
    for (int explored = 1; explored < MIN(MAX_MODES, (int)found->len); explored++) {
        for (guint i = explored + 1; i < found->len; i++) {
            Candidate *best = candidates[explored];

            if (gain_of(candidates[i], candidates, explored) >
                gain_of(best, candidates, explored)) {
                candidates[explored] = candidates[i];
                candidates[i] = best;
            }
        }
        if (gain_of(candidates[explored], candidates, explored) < MIN_GAIN) {
            return;
        }
        explore_mode(text, &candidates[explored]->mode, encodings);
    }
}

static void print_cells(const char *name, const unsigned long *cells)
{
    fputs(name, stdout);
    for (int cell = 0; cell < CELL_COUNT; cell++) {
        if (test_bit(cell, cells)) {
            printf(" %d", cell);
        }
    }
    putchar('\n');
}

int print_catalogue(int encodings)
{
    g_autoptr(GString) text = g_string_new(NULL);

    all_forms = g_ptr_array_new();
    guard_against(SIGABRT);
    guard_against(SIGSEGV);
    guard_against(SIGBUS);
    mute_output(true);
    explore_mode(text, &(Mode){0}, encodings);
    explore_other_modes(text, encodings / MAX_MODES);
    mute_output(false);
    print_cells("registers", register_cells);
    print_cells("scratch", scratch_cells);
    fputs(text->str, stdout);
    return EXIT_SUCCESS;
}
