/* The extension run as plain C++, with what its front end does.  */
#include "extension.cc" // NOLINT(bugprone-suspicious-include)

extern "C"
{
  extern CPUArchState *test_env;
  extern bool test_feature;
  uint32_t cpu_ldl_le_data (CPUArchState *, uint32_t);
  void cpu_stw_le_data (CPUArchState *, uint32_t, uint32_t);

  uint32_t
  cpu_ldl_data (CPUArchState *, uint32_t address)
  {
    return cpu_ldl_le_data (test_env, address);
  }
  void
  cpu_stw_data (CPUArchState *, uint32_t address, uint32_t value)
  {
    cpu_stw_le_data (test_env, address, value);
  }
  uint32_t
  run_rotate (uint32_t x, uint32_t by)
  {
    return test_env->rotate (x, by);
  }
  void
  run_clear_mode ()
  {
    test_env->clear_mode ();
  }
#define X(NAME)                                                                                    \
  void run_##NAME (uint32_t a, uint32_t b, uint32_t c)                                             \
  {                                                                                                \
    test_env->NAME (a, b, c);                                                                      \
  }
#include "instructions.def"
}

XReg
get_register (Number n)
{
  return test_env->regs[n];
}
void
set_register (Number n, XReg value)
{
  test_env->regs[n] = n ? value : test_env->regs[n];
}
bool
has_feature ()
{
  return test_feature;
}
void
jump (int32_t offset)
{
  test_env->pc = test_env->pc + offset;
}
void
CPUArchState::write_csr (uint32_t number, XReg value)
{
  csr[number] = value | 1;
}
