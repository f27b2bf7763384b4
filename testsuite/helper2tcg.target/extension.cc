/* An instruction-set extension in C++.  What has no body here belongs to the front end.  */
#include <stdint.h>

#define ANNOTATE(TEXT) __attribute__ ((annotate (TEXT)))
#define INSTRUCTION(...) ANNOTATE ("helper-to-tcg") ANNOTATE ("immediate: " #__VA_ARGS__)

template <unsigned N> class Bits
{
public:
  static constexpr uint32_t mask = N == 32 ? ~0U : (1U << N % 32) - 1;

  constexpr Bits (uint32_t bits = 0) : value (bits & mask)
  {
  }
  template <unsigned M> constexpr Bits (const Bits<M> &other) : value (other & mask)
  {
  }
  constexpr
  operator uint32_t () const
  {
    return value;
  }
  int32_t
  as_signed () const
  {
    return (int32_t)(value << (32 - N)) >> (32 - N);
  }
  template <unsigned HIGH, unsigned LOW>
  Bits<HIGH - LOW + 1>
  range () const
  {
    return value >> LOW;
  }

private:
  uint32_t value;
};

/* Its copy constructor makes C++ pass it by address.  */
struct XReg : Bits<32>
{
  XReg (uint32_t bits = 0) : Bits<32> (bits)
  {
  }
  XReg (const XReg &other) : Bits<32> (other)
  {
  }
};

template <typename T>
static T
clamp (T x, T low, T high)
{
  return x < low ? low : x > high ? high : x;
}

using Number = Bits<5>;

struct CPUArchState;
extern "C" uint32_t cpu_ldl_data (CPUArchState *, uint32_t);
extern "C" void cpu_stw_data (CPUArchState *, uint32_t, uint32_t);

XReg get_register (Number n);
ANNOTATE ("immediate: 0") static XReg ann_get_register (Number)
{
  return 0;
}
ANNOTATE ("immediate: 0") void set_register (Number n, XReg value);
ANNOTATE ("returns-immediate") bool has_feature ();
ANNOTATE ("immediate: 0") void jump (int32_t offset);
void jump_if (int32_t offset);
void fall_through ();

struct CPUArchState
{
  XReg regs[32], pc;
  uint8_t mode;
  struct
  {
    uint32_t address;
    uint64_t data;
  } log[2];
  uint32_t unlisted, csr[64];

  ANNOTATE ("immediate: 1") void write_csr (uint32_t number, XReg value);

  static XReg
  X (Number n)
  {
    return get_register (n);
  }
  template <typename Test>
  void
  branch (Test test, Bits<12> offset)
  {
    if (test ())
      jump (offset.as_signed ());
  }

  INSTRUCTION (1, 2, 3) void add (Number d, Number s, Number t)
  {
    set_register (d, X (s) + X (t));
  }
  INSTRUCTION (1, 2, 3) void addi (Number d, Number s, Bits<12> i)
  {
    set_register (d, X (s) + i.as_signed ());
  }
  INSTRUCTION (1, 2, 3) void add_saturated (Number d, Number s, Number t)
  {
    set_register (d, (uint32_t)clamp<int64_t> ((int64_t)X (s).as_signed () + X (t).as_signed (),
                                               INT32_MIN, INT32_MAX));
  }
  INSTRUCTION (1, 2, 3) void sub_saturated (Number d, Number s, Number t)
  {
    set_register (d, X (s) < X (t) ? 0 : X (s) - X (t));
  }
  INSTRUCTION (1, 2, 3) void shift_add (Number d, Number s, Bits<5> by)
  {
    set_register (d, (X (s) << by) + X (d));
  }
  INSTRUCTION (1, 2, 3) void multiply_high (Number d, Number s, Number t)
  {
    set_register (d, (uint64_t)X (s) * X (t) >> 32);
  }
  INSTRUCTION (1, 2, 3) void extract (Number d, Number s, Bits<10> i)
  {
    set_register (d, X (s) >> i.range<4, 0> () & ((2U << i.range<9, 5> ()) - 1));
  }
  INSTRUCTION (1, 2, 3) void insert_byte (Number d, Number s, Bits<2> at)
  {
    set_register (d, (X (d) & ~(255U << 8 * at)) | X (s).range<7, 0> () << 8 * at);
  }
  INSTRUCTION (1, 2, 3) void move_if (Number d, Number s, Number t)
  {
    if (X (t) & 1)
      set_register (d, X (s));
  }
  INSTRUCTION (1, 2, 3) void select (Number d, Number s, Number t)
  {
    set_register (d, X (X (d) & 1 ? s : t));
  }
  INSTRUCTION (1, 2, 3) void leading_ones (Number d, Number s, Number)
  {
    set_register (d, ~X (s) ? __builtin_clz (~X (s)) : 32);
  }
  INSTRUCTION (1, 2, 3) void compress (Number d, Number s, Number)
  {
    const XReg x = X (s);
    uint32_t bits = 0;
    for (int i = 0; i < 16; i++)
      bits |= (x >> 2 * i & 1) << i;
    set_register (d, bits);
  }
  INSTRUCTION (1, 2, 3) void swap (Number d, Number s, Number)
  {
    const XReg old = X (d);
    set_register (d, X (s));
    set_register (s, old);
  }
  INSTRUCTION (1, 2, 3) void copy_many (Number d, Number s, Bits<3> count)
  {
    for (unsigned i = 0; i < count; i++)
      set_register (d + i, X (s + i));
  }
  INSTRUCTION (1, 2, 3) void direct (Number d, Number s, Number t)
  {
    regs[d] = regs[s] + 1;
    set_register (t, regs[t] ^ X (d));
    pc = regs[d] + regs[t];
  }
  INSTRUCTION (1, 2, 3) void optional (Number d, Number s, Number t)
  {
    set_register (d, has_feature () ? X (s) : X (t));
  }
  INSTRUCTION (1, 2, 3) void swap_csr (Number d, Number s, Bits<6> n)
  {
    const uint32_t old = csr[n];
    write_csr (n, X (s));
    set_register (d, old + csr[n]);
  }
  INSTRUCTION (1, 2, 3) void load (Number d, Number s, Bits<8> i)
  {
    set_register (d, cpu_ldl_data (nullptr, 0x10000 + X (s).range<7, 0> () + i));
  }
  INSTRUCTION (1, 2, 3) void store (Number s, Number t, Bits<8> i)
  {
    cpu_stw_data (nullptr, 0x10000 + X (s).range<7, 0> () + i, X (t));
  }
  INSTRUCTION (1, 2, 3) void branch_less (Number s, Number t, Bits<12> i)
  {
    branch ([=] { return X (s) < X (t); }, i);
  }
  INSTRUCTION (1, 2, 3) void jump_and_link (Number d, Number, Bits<12> i)
  {
    set_register (d, pc + 4);
    jump (i.as_signed ());
  }
  INSTRUCTION (1, 2, 3) void add_twice (Number d, Number s, Number t)
  {
    add (d, s, t);
    add (d, d, t);
  }
  INSTRUCTION () void clear_mode ()
  {
    mode = 0;
  }
  INSTRUCTION (2) XReg rotate (XReg x, Bits<5> by) const
  {
    return x << by | x >> (-by & 31);
  }
};

/* A table in the older layout, which names no type.  */
struct OlderMapping
{
  const char *tcg_var_name;
  void *tcg_var_base_address;
  const char *const *cpu_var_names;
  unsigned long cpu_var_base_offset, cpu_var_size, cpu_var_stride, number_of_elements;
};

OlderMapping globals[] = { { "cpu_regs", nullptr, nullptr, 0, 4, 4, 32 },
                           OlderMapping{ "cpu_pc", nullptr, nullptr, 128, 4, 0, 1 } };
