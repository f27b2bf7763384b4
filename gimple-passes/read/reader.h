/* The state of reading one function.  */

#ifndef H2T_READER_H
#define H2T_READER_H

#include "gimple-passes/read/read.h"

#include <initializer_list>

namespace h2t
{
constexpr type NO_TYPE = { 0, false, false }, BOOL_TYPE = { 1, false, false },
               ADDRESS_TYPE = { 64, false, false }, OFFSET_TYPE = { 64, true, false };

type type_of (const_tree gcc_type);
operand constant (int64_t number, type of = OFFSET_TYPE);

class reader
{
public:
  explicit reader (::function *body);
  struct function *read ();

private:
  /* An address with a bit offset below 8, and the width if it is a bit-field.  */
  struct place
  {
    operand address;
    unsigned first_bit, field_bits;
  };

  /* references.cc */
  operand new_register (type of, const char *name = nullptr);
  operand ssa_register (tree name, bool imaginary = false);
  operand emit_to (operand result, code what, const operand *operands, unsigned count);
  operand emit (code what, type of, std::initializer_list<operand> operands);
  operand unsupported (reason why, const char *detail);
  operand unsupported_type (const_tree gcc_type);
  operand local_address (tree declaration);
  operand index_offset (tree reference);
  place locate (tree reference);
  operand load (tree reference);
  operand value (tree expression);
  void assign (tree target, operand from);

  /* floats.cc */
  operand float_bits (tree number);
  operand widen_float (operand narrow);
  bool read_float_move (gassign *assignment);
  operand compare_floats (tree_code comparison, tree first, tree second);

  /* calls.cc */
  void read_call (gcall *call);
  bool read_builtin (gcall *call);
  void read_internal_call (gcall *call);
  void read_overflow (gcall *call, code wrapping, code overflows);
  void set_result (gcall *call, operand result);

  /* function.cc */
  void clear (tree target);
  void read_aggregate_assignment (tree target, tree from);
  void read_assignment (gassign *assignment);
  void read_return (greturn *statement);
  void read_statement (gimple *statement);
  void read_parameters ();
  void add_edge (::edge taken, int64_t low = 0, int64_t high = 0);
  void read_edges (basic_block from);

  ::function *const body;
  struct function *const copy;
  block *current = nullptr;
  location_t location;
  auto_vec<unsigned> registers; /* two for each SSA name, plus one; 0 until it is met */
  hash_map<tree, unsigned> locals;
};
}

#endif
