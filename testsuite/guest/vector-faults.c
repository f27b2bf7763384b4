/* Makes each kind of vector copy hot, then has it meet a page that it may not access, at each of
   its bytes.  Prints a checksum of all that the guest can see, at each fault and afterwards.  */

#include "linux.h"

enum
{
  HOT_TURNS = 4000,
  PAGE = 65536, /* on Hexagon */
  MOST_BYTES = 256,
  WRITE = 2,
  EXECUTE = 4
};

typedef void copier (const char *from, char *to);

#define COPIER(NAME, TEXT)                                                                         \
  static __attribute__ ((noinline)) void NAME (const char *from, char *to)                         \
  {                                                                                                \
    __asm__ volatile (TEXT : : ADDRESS (from), ADDRESS (to) : "memory", CLOBBERED);                \
  }

/* SAVE puts the registers that the copies use at %0, and FILL takes them from there.  */
#if defined __riscv
#define ADDRESS "r"
#define CLOBBERED "t0", "t1"
#define SAVE                                                                                       \
  "csrrw t0, vstart, zero\n vs2r.v v8, (%0)\n csrw vstart, t0\n sd t0, 256(%0)\n csrr t0, vl\n "   \
  "sd t0, 264(%0)"
#define FILL "vl2r.v v8, (%0)"
#define LENGTH(N, TYPE) "li t0, " #N "\n vsetvli zero, t0, " TYPE ", m2, tu, mu\n"
COPIER (whole, "vl2re32.v v8, (%0)\n vs2r.v v8, (%1)")
COPIER (bytes, LENGTH (29, "e8") "vle8.v v8, (%0)\n vse8.v v8, (%1)")
COPIER (few, LENGTH (3, "e16") "vle16.v v8, (%0)\n vse16.v v8, (%1)")
COPIER (sixteen, LENGTH (2, "e64") "vle64.v v8, (%0)\n vse64.v v8, (%1)")
COPIER (masked, LENGTH (8, "e32") "vmset.m v0\n vle32.v v8, (%0), v0.t\n vse32.v v8, (%1), v0.t")
COPIER (holes, LENGTH (8, "e32") "vmv.v.i v0, 13\n vle32.v v8, (%0), v0.t\n vse32.v v8, (%1), v0.t")
COPIER (strided, LENGTH (5, "e32") "li t1, 12\n vlse32.v v8, (%0), t1\n vsse32.v v8, (%1), t1")
COPIER (segments, LENGTH (4, "e16") "vlseg2e16.v v8, (%0)\n vsseg2e16.v v8, (%1)")
COPIER (first_fault, LENGTH (32, "e8") "vle8ff.v v8, (%0)\n vse8.v v8, (%1)")
#define COPIERS whole, bytes, few, sixteen, masked, holes, strided, segments, first_fault
#define SYNCHRONISE "fence.i"
#elif defined __aarch64__
#define ADDRESS "r"
#define CLOBBERED "z0", "z1", "p0"
#define SAVE "str z0, [%0]"
#define FILL "ldr z0, [%0]"
COPIER (whole, "ptrue p0.b\n ld1b z0.b, p0/z, [%0]\n st1b z0.b, p0, [%1]")
COPIER (words, "ptrue p0.s\n ld1w z0.s, p0/z, [%0]\n st1w z0.s, p0, [%1]")
COPIER (extended, "ptrue p0.b\n ld1sh z0.s, p0/z, [%0]\n st1b z0.s, p0, [%1]")
COPIER (few, "ptrue p0.h, vl3\n ld1h z0.h, p0/z, [%0]\n st1h z0.h, p0, [%1]")
COPIER (segments, "ptrue p0.h\n ld2h {z0.h, z1.h}, p0/z, [%0]\n st2h {z0.h, z1.h}, p0, [%1]")
COPIER (first_fault,
        "ptrue p0.b\n setffr\n ldff1b z0.b, p0/z, [%0]\n rdffr p0.b\n st1b z0.b, p0, [%1]")
#define COPIERS whole, words, extended, few, segments, first_fault
#define SYNCHRONISE "isb"
#elif defined __hexagon__
#define ADDRESS "r"
#define CLOBBERED "v0", "q0", "r7"
#define SAVE "vmem(%0) = v0"
#define FILL "v0 = vmem(%0)"
COPIER (whole, "v0 = vmem(%0)\n vmem(%1) = v0")
COPIER (unaligned, "v0 = vmemu(%0)\n vmemu(%1) = v0")
COPIER (holes, "v0 = vmem(%0)\n r7 = #40\n q0 = vsetq(r7)\n if (q0) vmem(%1) = v0")
#define COPIERS whole, unaligned, holes
#define SYNCHRONISE ""
#else
#define ADDRESS "a"
#define CLOBBERED "cc"
#define SAVE ""
#define FILL ""
COPIER (whole, "mvc 0(64,%1), 0(%0)")
COPIER (bytes, "mvc 0(37,%1), 0(%0)")
COPIER (few, "mvc 0(3,%1), 0(%0)")
#define COPIERS whole, bytes, few
#define SYNCHRONISE ""
#endif

static char pages[3 * PAGE] __attribute__ ((aligned (PAGE))), *const middle = pages + PAGE;
static char registers[2 * MOST_BYTES] __attribute__ ((aligned (MOST_BYTES)));
static char source[2 * MOST_BYTES] __attribute__ ((aligned (2 * MOST_BYTES)));
static word checksum, faults;

static void
mix (const volatile char *from, word count)
{
  while (count--)
    checksum = checksum * 31 + *from++;
}

static void
protect (word protection)
{
  system_call (SYS_MPROTECT, (word)middle, PAGE, protection, 0);
}

static void
set_tag_checks (word on)
{
#ifdef __aarch64__
  enum
  {
    SET_TAGGED_ADDRESSES = 55,
    TAGGED = 1,
    CHECKED_AT_ONCE = 2
  };
  system_call (SYS_PRCTL, SET_TAGGED_ADDRESSES, on ? TAGGED | CHECKED_AT_ONCE : TAGGED, 0, 0);
#endif
}

static inline __attribute__ ((always_inline)) void
look (void)
{
  __asm__ volatile (SAVE : : ADDRESS (registers) : "memory", CLOBBERED);
}

static void
mix_all (void)
{
  mix (registers, sizeof registers);
  mix (middle - MOST_BYTES, 2 * MOST_BYTES);
}

static void
on_fault (
    word number, const struct {
      int number, error, code;
      const char *address;
    } * information)
{
  look ();
  faults++;
  mix ((const char *)&information->code, sizeof information->code);
  mix ((const char *)&information->address, sizeof information->address);
  protect (READ_WRITE);
  set_tag_checks (0);
  mix_all ();
}

static void
copy_and_look (copier *copy, const char *from, char *to, word protection)
{
  for (volatile char *byte = middle - MOST_BYTES; byte < middle + MOST_BYTES; byte++)
    *byte = (char)(checksum + (word)byte * 7);
  __asm__ volatile (FILL : : ADDRESS (source + 128) : "memory", CLOBBERED);
  /* The pages are known to be good, just before one is not.  */
  copy (middle, middle + PAGE / 2);
  protect (protection);
  copy (from, to);
  look ();
  protect (READ_WRITE);
  mix_all ();
}

static void
try_each_byte (copier *copy)
{
  static const word protections[] = { READ_WRITE, 0, READ, WRITE, EXECUTE };

  for (int turn = 0; turn < HOT_TURNS; turn++)
    copy (source, middle + turn % 2 * 128 - 256);
  for (word n = 0; n < sizeof protections / sizeof *protections; n++)
    for (int at = -130; at <= 1; at++)
      {
        copy_and_look (copy, middle + at, source, protections[n]);
        copy_and_look (copy, source, middle + at, protections[n]);
      }
  for (int distance = -70; distance <= 70; distance++)
    copy_and_look (copy, middle + 80, middle + 80 + distance, READ_WRITE);
#ifdef __aarch64__
  for (word tag = 0; tag < 4; tag++)
    {
      enum
      {
        HAS_TAGS = 0x20
      };
      set_tag_checks (tag & 1);
      copy_and_look (copy, middle + (tag << 56), source, READ_WRITE | HAS_TAGS);
      set_tag_checks (tag & 1);
      copy_and_look (copy, source, middle + (tag << 56), READ_WRITE | HAS_TAGS);
    }
#endif
}

static __attribute__ ((aligned (MOST_BYTES), noinline)) word
add_one (word number)
{
  return number + 1;
}

static __attribute__ ((aligned (MOST_BYTES), noinline)) word
add_two (word number)
{
  return number + 2;
}

static word
rewrite_code (void)
{
  word (*volatile const copied) (word) = (word (*) (word))middle;
  word sum = 0;

  protect (READ_WRITE_EXECUTE);
  for (int turn = 0; turn < 100; turn++)
    {
      whole ((const char *)(turn % 3 ? add_one : add_two), middle);
      __asm__ volatile (SYNCHRONISE : : : "memory");
      sum = copied (sum);
    }
  return sum;
}

void
run (const struct arguments *arguments)
{
  static copier *const copiers[] = { COPIERS };
  static const word action[] = { (word)on_fault, SA_SIGINFO, 0, 0, 0 };

  system_call (SYS_SIGACTION, SIGSEGV, (word)action, 0, 8);
  for (word n = 0; n < sizeof copiers / sizeof *copiers; n++)
    {
      for (volatile char *byte = source; byte < source + sizeof source; byte++)
        *byte = (char)((word)byte * 13 + n);
      try_each_byte (copiers[n]);
      print ("checksum", checksum);
    }
  print ("faults", faults);
  print ("rewritten", rewrite_code ());
  system_call (SYS_EXIT_GROUP, 0, 0, 0, 0);
}
