/* Start a linux-user emulator as usual, but stand in for its program loader and its main loop. */
#include "qemu/osdep.h"
#include "emulator.h"
#include "qemu-interfaces.h"

#ifdef CONFIG_USER_ONLY

#include "elf.h"
#include "qemu.h"

static int (*guest_stand_in)(void);

int __real_main(int argc, char **argv, char **envp);
/* These come before QEMU's definitions in the link.  LTO would inline those in spite of --wrap. */
int load_no_program(void *program, struct image_info *info) asm("load_elf_binary");
void run_stand_in(void) asm("cpu_loop");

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

int load_no_program(void *program, struct image_info *info)
{
    the_cpu = current_cpu = first_cpu;
    reserve_guest_memory();
    set_page_flags(GUEST_DATA_START, GUEST_DATA_BYTES, PAGE_READ | PAGE_WRITE);
    set_page_flags(GUEST_CODE_START, GUEST_CODE_BYTES, PAGE_READ | PAGE_EXEC);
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

void run_stand_in(void)
{
    run_work(guest_stand_in);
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

void settle_cpu(void)
{
}

#endif
