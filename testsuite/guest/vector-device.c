/* For a RISC-V virt machine with no firmware.  A vector copy becomes hot on RAM, and then reads a
   device, writes one, and meets a watchpoint at each element.  */

typedef unsigned long word;

enum
{
  HOT_TURNS = 4000,
  WORDS = 8,
  FINISHER = 0x100000,
  FINISHED = 0x5555,
  SERIAL = 0x10000000,
  PRIORITIES = 0xc000020, /* of interrupts, which keep only their low bits */
  VECTORS_ON = 1 << 9,
  INTERRUPTS_ON = 1 << 3, /* without which no trigger fires in this mode */
  WATCHES_IN_MACHINE_MODE = 1 << 6,
  WATCHES_LOADS = 1,
  WATCHES_STORES = 2
};
#define ADDRESS_TRIGGER (2UL << 60)

static unsigned from[WORDS], to[WORDS];
static word checksum, traps, stack[512];

__asm__ (".global _start\n_start: la sp, stack + 4096\n j run");

static void
mix_vector (const volatile unsigned *words)
{
  for (int n = 0; n < WORDS; n++)
    checksum = checksum * 31 + words[n];
}

static __attribute__ ((noinline)) void
copy (const void *source, void *target)
{
  __asm__ volatile ("vle32.v v8, (%0)\n vse32.v v8, (%1)" : : "r"(source), "r"(target) : "memory");
}

static __attribute__ ((interrupt, aligned (4))) void
on_trap (void)
{
  word start, cause;

  __asm__ volatile ("csrr %0, vstart\n csrr %1, mcause\n csrw tdata2, zero"
                    : "=r"(start), "=r"(cause));
  checksum = checksum * 31 + start * 64 + cause;
  traps++;
  mix_vector (to);
}

static void
print (word number)
{
  for (int digit = 0; digit < 16; digit++, number <<= 4)
    *(volatile char *)SERIAL = "0123456789abcdef"[number >> 60];
  *(volatile char *)SERIAL = '\n';
}

__attribute__ ((used)) void
run (void)
{
  __asm__ volatile ("csrs mstatus, %0\n csrw mtvec, %1\n vsetivli zero, 8, e32, m2, tu, mu"
                    :
                    : "r"(VECTORS_ON | INTERRUPTS_ON), "r"(on_trap), "m"(stack));
  for (int turn = 0; turn < HOT_TURNS; turn++)
    {
      from[turn % WORDS] += turn * 77;
      copy (from, to);
    }
  copy (from, (void *)PRIORITIES);
  copy ((void *)PRIORITIES, to);
  mix_vector (to);
  for (int n = 0; n < 2 * WORDS; n++)
    {
      from[n % WORDS]++;
      copy (from, to);
      from[(n + 1) % WORDS]++;
      __asm__ volatile ("csrw tdata2, %1\n csrw tdata1, %0"
                        :
                        : "r"(ADDRESS_TRIGGER | WATCHES_IN_MACHINE_MODE
                              | (n < WORDS ? WATCHES_LOADS : WATCHES_STORES)),
                          "r"(n < WORDS ? &from[n] : &to[n - WORDS])
                        : "memory");
      copy (from, to);
      mix_vector (to);
    }
  print (checksum);
  print (traps);
  *(volatile unsigned *)FINISHER = FINISHED;
}
