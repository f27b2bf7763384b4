/* Survive what a front end or a helper does with random input. */
#include "qemu/osdep.h"
#include "emulator.h"
#include "qemu-interfaces.h"

static struct sigaction qemu_actions[NSIG];
static sigjmp_buf on_signal;
static volatile bool is_guarded;
static void *volatile fault_address;

static void handle_signal(int number, siginfo_t *info, void *context)
{
    if (is_guarded) {
        fault_address = info->si_addr;
        siglongjmp(on_signal, number);
    }
    if (qemu_actions[number].sa_flags & SA_SIGINFO) {
        qemu_actions[number].sa_sigaction(number, info, context);
    } else {
        signal(number, SIG_DFL);
        raise(number);
    }
}

/* QEMU's own would first remove our handler. */
void __wrap_cpu_abort(void);
void __wrap_cpu_abort(void)
{
    abort();
}

void guard_against(int signal_number)
{
    const struct sigaction action = {.sa_sigaction = handle_signal,
                                     .sa_flags = SA_SIGINFO | SA_NODEFER};

    sigaction(signal_number, &action, &qemu_actions[signal_number]);
}

Ending guarded(void (*work)(const void *), const void *data, uint64_t *detail)
{
    *detail = 0;
    if (sigsetjmp(on_signal, 0)) {
        is_guarded = false;
        *detail = ROUND_DOWN((uintptr_t)fault_address - guest_base, (uintptr_t)ACCESSOR_ROUNDING);
#ifdef CONFIG_USER_ONLY
        return *detail + GUARD_BYTES < 2 * GUARD_BYTES ? FAULTED : CRASHED;
#else
        /* Only a wild pointer gives a signal here. */
        return CRASHED;
#endif
    }
    if (sigsetjmp(the_cpu->jmp_env, 0)) {
        is_guarded = false;
        *detail = the_cpu->exception_index;
        return RAISED;
    }
    is_guarded = true;
    work(data);
    is_guarded = false;
    return RETURNED;
}

void mute_output(bool is_muted)
{
    static int saved[STDERR_FILENO + 1];

    fflush(NULL);
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        const int other = is_muted ? open("/dev/null", O_WRONLY) : saved[stream];

        saved[stream] = is_muted ? dup(stream) : -1;
        dup2(other, stream);
        close(other);
    }
}
