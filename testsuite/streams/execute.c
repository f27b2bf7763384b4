/*
 * Run streams through QEMU's own loop.  The input is lines of
 *
 *     registers CELL...            scratch CELL...
 *     stream SEED ODD_PC SETUP SETUP_SEED INSN...
 *
 * with instructions in hexadecimal, and "-" for no setup.  Each stream gives one line.
 */
#include "qemu/osdep.h"
#include "streams.h"
#include "../emulator/qemu-interfaces.h"

#include "host-signal.h"
#include "qemu.h"
#include "qemu/crc32c.h"

enum { CODE_END = GUEST_CODE_START + GUEST_CODE_BYTES, MAX_INSNS = 512, MAX_SECONDS = 10 };
enum { EXCP_ABORTED = 0xab0000 }; /* above QEMU's own, so that its loop returns this */

DECLARE_BITMAP(register_cells, CELL_COUNT);
DECLARE_BITMAP(scratch_cells, CELL_COUNT);

static uint32_t reset_state[CELL_COUNT], mode_state[CELL_COUNT], start_state[CELL_COUNT];
static uint32_t start_memory[GUEST_DATA_BYTES / CELL_BYTES];

extern __thread uintptr_t helper_retaddr;

static struct sigaction qemu_action;

/* Some helpers assert on what a guest can do.  That ends the stream. */
static void report_abort(int number, siginfo_t *info, void *context)
{
    the_cpu->exception_index = EXCP_ABORTED;
    siglongjmp(the_cpu->jmp_env, 1);
}

/*
 * Some things about a fault are the host's doing.  An x86 host reports a wild address as SIGBUS or
 * as SIGSEGV, exactly or not, and as a write or not, by the instruction that used it.  And QEMU's
 * C accessors may round.
 */
static void report_fault(int number, siginfo_t *info, void *context)
{
    const bool is_wild = (uintptr_t)info->si_addr - guest_base + GUARD_BYTES >= 2 * GUARD_BYTES;
    const bool is_in_c = !helper_retaddr && !in_code_gen_buffer((void *)host_signal_pc(context));

    /* Only a mistake of QEMU's faults during translation, or in a helper outside an accessor. */
    if (have_mmap_lock() || is_in_c) {
        report_abort(number, info, context);
    }
#ifdef __x86_64__
    if (is_wild) {
        ((ucontext_t *)context)->uc_mcontext.gregs[REG_ERR] = 0;
    }
#endif
    info->si_signo = SIGSEGV;
    info->si_code = SEGV_MAPERR;
    info->si_addr =
        is_wild ? host_address(0) : QEMU_ALIGN_PTR_DOWN(info->si_addr, ACCESSOR_ROUNDING);
    qemu_action.sa_sigaction(SIGSEGV, info, context);
}

void prepare_to_execute(void)
{
    sigaction(SIGSEGV, NULL, &qemu_action);

    struct sigaction action = qemu_action;
    action.sa_sigaction = report_fault;
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    action = (struct sigaction){.sa_sigaction = report_abort, .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGABRT, &action, NULL);
    /* A helper's division by zero, in a build that traps on it. */
    sigaction(SIGTRAP, &action, NULL);
    /* QEMU would keep the alarm for the guest. */
    signal(SIGALRM, SIG_DFL);
    memcpy(reset_state, cpu_env(the_cpu), sizeof(reset_state));
}

/* Runs of cells are filled together, so that they hold the edge values of wide numbers too. */
static void randomise(unsigned seed)
{
    uint32_t *state = (uint32_t *)cpu_env(the_cpu);
    char name[16];

    snprintf(name, sizeof(name), "%u", seed);
    seed_random(name);
    for (unsigned long from = 0, to;
         (from = find_next_bit(register_cells, CELL_COUNT, from)) < CELL_COUNT; from = to) {
        to = find_next_zero_bit(register_cells, CELL_COUNT, from);
        random_bytes(state + from, CELL_BYTES * (to - from));
    }
    random_bytes(start_memory, sizeof(start_memory));
    memcpy(host_address(GUEST_DATA_START), start_memory, sizeof(start_memory));
}

/* The code ends where its pages do, so that the guest stops there.  Returns its start. */
static vaddr load_code(const Insn *insns, int count)
{
    vaddr pc = CODE_END;

    set_page_flags(GUEST_CODE_START, GUEST_CODE_BYTES, PAGE_READ | PAGE_EXEC);
    while (count-- > 0) {
        pc -= insns[count].size;
        memcpy(host_address(pc), insns[count].bytes, insns[count].size);
    }
    return pc;
}

static vaddr current_pc(void)
{
    return the_cpu->cc->get_pc(the_cpu);
}

bool enter_mode(const Mode *mode)
{
    bool has_run = true;

    memcpy(cpu_env(the_cpu), reset_state, sizeof(reset_state));
    if (mode->setup.size) {
        randomise(mode->seed);
        cpu_set_pc(the_cpu, load_code(&mode->setup, 1) + mode->has_odd_pc);
        the_cpu->exception_index = -1;
        /* A request to leave the loop would end the block before it began. */
        qatomic_set(&the_cpu->neg.icount_decr.u32, 0);
        cpu_exec_step_atomic(the_cpu);
        has_run = the_cpu->exception_index == -1 && current_pc() == CODE_END;
    }
    cpu_set_pc(the_cpu, GUEST_CODE_START + mode->has_odd_pc);
    return has_run;
}

static const char *global_holding(intptr_t offset)
{
    for (const TCGTemp *temp = tcg_ctx->temps; temp < tcg_ctx->temps + tcg_ctx->nb_globals;
         temp++) {
        if (temp->kind == TEMP_GLOBAL && !temp->indirect_reg && offset >= temp->mem_offset &&
            offset < temp->mem_offset + tcg_type_size(temp->type)) {
            return temp->name;
        }
    }
    return "env";
}

/* What a stream did: as text, or else as a checksum, which is much quicker. */
typedef struct Record {
    GString *text;
    uint32_t checksum;
} Record;

static void record_event(Record *record, const char *what, uint32_t where, uint32_t value)
{
    const uint32_t event[] = {where, value};

    record->checksum = crc32c(record->checksum, (const uint8_t *)event, sizeof(event));
    if (record->text) {
        g_string_append_printf(record->text, " %s@%#x=%08x", what, where, value);
    }
}

/* Only changes count, since the state also holds addresses of this process. */
static void record_changes(Record *record, const uint32_t *before, const uint32_t *after,
                           size_t count)
{
    enum { SKIPPED_CELLS = 64 };
    const bool is_state = before == start_state;

    for (size_t first = 0; first < count; first += SKIPPED_CELLS) {
        const size_t end = MIN(first + SKIPPED_CELLS, count);

        if (memcmp(before + first, after + first, CELL_BYTES * (end - first)) == 0) {
            continue;
        }
        for (size_t cell = first; cell < end; cell++) {
            const uint32_t offset = CELL_BYTES * cell;

            if (before[cell] != after[cell] && !(is_state && test_bit((long)cell, scratch_cells))) {
                record_event(record,
                             !is_state      ? "memory"
                             : record->text ? global_holding(offset)
                                            : "",
                             offset, after[cell]);
            }
        }
    }
}

/* Returns the exception, or minus the signal. */
static int run_until_trap(void)
{
    TaskState *task = get_task_state(the_cpu);
    int exception;

    task->sync_signal.pending = 0;
    the_cpu->exception_index = -1;
    do {
        cpu_exec_start(the_cpu);
        exception = cpu_exec(the_cpu);
        cpu_exec_end(the_cpu);
        /* Later versions of the loop leave this to their caller. */
        qatomic_set(&the_cpu->exit_request, false);
        process_queued_cpu_work(the_cpu);
    } while (exception == EXCP_INTERRUPT && !task->sync_signal.pending);
    return exception == EXCP_INTERRUPT ? -task->sync_signal.pending : exception;
}

/*
 * These depend on where blocks end.  At a trap, QEMU's own counters lose whatever ran since the
 * block began.  And once a packet has used the scratch copy of USR, the rest of its block does too.
 */
static void forget_block_state(CPUArchState *env)
{
#ifdef TARGET_HEXAGON
    env->gpr[HEX_REG_QEMU_PKT_CNT] = env->gpr[HEX_REG_QEMU_INSN_CNT] = 0;
    env->gpr[HEX_REG_QEMU_HVX_CNT] = env->new_value_usr = 0;
#endif
}

/*
 * An instruction that traps is recorded with all that a handler could see, and passed over.
 * Returns false if QEMU aborts.
 */
static bool run_stream(const Mode *mode, const Insn *insns, vaddr next, Record *record)
{
    memcpy(start_state, cpu_env(the_cpu), sizeof(start_state));
    while (next < CODE_END) {
        cpu_set_pc(the_cpu, next + mode->has_odd_pc);

        const int trap = run_until_trap();
        /* The emulator would be gone, and nothing has brought the state up to date. */
        if (trap == EXCP_ABORTED) {
            return false;
        }
        forget_block_state(cpu_env(the_cpu));
        record_event(record, "trap", current_pc(), trap);
        record_changes(record, start_state, (uint32_t *)cpu_env(the_cpu), CELL_COUNT);
        do {
            next += insns++->size;
        } while (next <= current_pc() && next < CODE_END);
    }
    record_changes(record, start_memory, host_address(GUEST_DATA_START), ARRAY_SIZE(start_memory));
    return true;
}

static void run_line(char **words, bool in_detail)
{
    enum { SEED, ODD_PC, SETUP, SETUP_SEED, FIRST_INSN };
    static Mode current = {.seed = -1U};
    static Insn insns[MAX_INSNS];
    Mode mode = {.has_odd_pc = g_str_equal(words[ODD_PC], "1"),
                 .seed = strtoul(words[SETUP_SEED], NULL, 0)};
    Record record = {in_detail ? g_string_new(NULL) : NULL};
    int count = 0;

    mode.setup.size = parse_hex(words[SETUP], mode.setup.bytes);
    if (mode.has_odd_pc != current.has_odd_pc || mode.seed != current.seed ||
        memcmp(&mode.setup, &current.setup, sizeof(Insn)) != 0) {
        current = mode;
        enter_mode(&mode);
        memcpy(mode_state, cpu_env(the_cpu), sizeof(mode_state));
    }
    for (char **word = words + FIRST_INSN; *word && count < MAX_INSNS; word++, count++) {
        insns[count].size = parse_hex(*word, insns[count].bytes);
    }
    alarm(MAX_SECONDS);

    /* The second run meets blocks that were translated for another state. */
    const unsigned seed = strtoul(words[SEED], NULL, 0);
    const vaddr start = load_code(insns, count);
    bool has_ended = true;
    for (int run = 0; run < 2 && has_ended; run++) {
        memcpy(cpu_env(the_cpu), mode_state, sizeof(mode_state));
        randomise(run ? ~seed : seed);
        has_ended = run_stream(&mode, insns, start, &record);
    }
    if (has_ended) {
        printf("result %08x%s\n", record.checksum, in_detail ? record.text->str : "");
    } else {
        puts("result crash by an abort");
    }
    /* If the next one ends the process, the count of lines tells which it was. */
    fflush(stdout);
    if (in_detail) {
        g_string_free(record.text, true);
    }
}

int run_streams(bool in_detail)
{
    g_autofree char *line = NULL;
    size_t size;

    while (getline(&line, &size, stdin) > 0) {
        g_auto(GStrv) words = g_strsplit(g_strstrip(line), " ", -1);

        if (g_str_equal(words[0], "stream")) {
            run_line(words + 1, in_detail);
            continue;
        }
        for (char **word = words + 1; *word; word++) {
            set_bit((long)(strtoul(*word, NULL, 0) % CELL_COUNT),
                    g_str_equal(words[0], "registers") ? register_cells : scratch_cells);
        }
    }
    return EXIT_SUCCESS;
}
