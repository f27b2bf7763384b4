/* A function's parameters, statements and control flow.  */

#include "gimple-passes/read/reader.h"

namespace h2t
{
static bool
find_code (tree_code gcc_code, code *what)
{
  static const struct
  {
    tree_code from;
    code to;
  } codes[] = {
    { NOP_EXPR, CODE_CONVERT },
    { CONVERT_EXPR, CODE_CONVERT },
    { PAREN_EXPR, CODE_CONVERT },
    { PLUS_EXPR, CODE_ADD },
    { POINTER_PLUS_EXPR, CODE_ADD },
    { MINUS_EXPR, CODE_SUB },
    { POINTER_DIFF_EXPR, CODE_SUB },
    { MULT_EXPR, CODE_MUL },
    { TRUNC_DIV_EXPR, CODE_DIV },
    { EXACT_DIV_EXPR, CODE_DIV },
    { TRUNC_MOD_EXPR, CODE_REM },
    { BIT_AND_EXPR, CODE_AND },
    { BIT_IOR_EXPR, CODE_OR },
    { BIT_XOR_EXPR, CODE_XOR },
    { BIT_NOT_EXPR, CODE_NOT },
    { NEGATE_EXPR, CODE_NEG },
    { ABS_EXPR, CODE_ABS },
    { ABSU_EXPR, CODE_ABS },
    { MIN_EXPR, CODE_MIN },
    { MAX_EXPR, CODE_MAX },
    { LSHIFT_EXPR, CODE_SHL },
    { RSHIFT_EXPR, CODE_SHR },
    { LROTATE_EXPR, CODE_ROTL },
    { RROTATE_EXPR, CODE_ROTR },
    { EQ_EXPR, CODE_EQ },
    { NE_EXPR, CODE_NE },
    { LT_EXPR, CODE_LT },
    { LE_EXPR, CODE_LE },
    { GT_EXPR, CODE_GT },
    { GE_EXPR, CODE_GE },
    { COND_EXPR, CODE_SELECT },
  };

  for (const auto &row : codes)
    if (row.from == gcc_code)
      {
        *what = row.to;
        return true;
      }
  return false;
}

static operand
size_of (const_tree object)
{
  return constant (int_size_in_bytes (TREE_TYPE (object)));
}

void
reader::clear (tree target)
{
  emit (CODE_FILL, NO_TYPE, { locate (target).address, constant (0), size_of (target) });
}

void
reader::read_aggregate_assignment (tree target, tree from)
{
  if (TREE_THIS_VOLATILE (target) || TREE_THIS_VOLATILE (from))
    unsupported (REASON_VOLATILE, nullptr);
  else if (TREE_CODE (from) == CONSTRUCTOR && CONSTRUCTOR_NELTS (from) == 0)
    clear (target);
  else if (TREE_CODE (from) == STRING_CST)
    {
      clear (target);
      const operand size
          = constant (MIN (TREE_STRING_LENGTH (from), int_size_in_bytes (TREE_TYPE (target))));
      emit (CODE_COPY, NO_TYPE, { locate (target).address, locate (from).address, size });
    }
  else
    emit (CODE_COPY, NO_TYPE, { locate (target).address, locate (from).address, size_of (target) });
}

void
reader::read_assignment (gassign *assignment)
{
  tree target = gimple_assign_lhs (assignment), first = gimple_assign_rhs1 (assignment);
  const type of = type_of (TREE_TYPE (target));
  code what;

  if (gimple_clobber_p (assignment) || read_float_move (assignment))
    return;
  if (AGGREGATE_TYPE_P (TREE_TYPE (target)))
    read_aggregate_assignment (target, first);
  else if (!of.bits)
    unsupported_type (TREE_TYPE (target));
  else if (gimple_assign_single_p (assignment))
    assign (target, value (first));
  else if (TREE_CODE_CLASS (gimple_assign_rhs_code (assignment)) == tcc_comparison
           && FLOAT_TYPE_P (TREE_TYPE (first)))
    assign (target, compare_floats (gimple_assign_rhs_code (assignment), first,
                                    gimple_assign_rhs2 (assignment)));
  else if (find_code (gimple_assign_rhs_code (assignment), &what))
    {
      operand operands[3];
      const unsigned count = gimple_num_ops (assignment) - 1;
      for (unsigned i = 0; i < count; i++)
        operands[i] = value (gimple_op (assignment, i + 1));
      if (TREE_CODE (target) == SSA_NAME)
        emit_to (ssa_register (target), what, operands, count);
      else
        assign (target, emit_to (new_register (of), what, operands, count));
    }
  else if (!type_of (TREE_TYPE (first)).bits)
    unsupported_type (TREE_TYPE (first));
  else
    unsupported (REASON_UNSUPPORTED,
                 arena_printf ("the operation %s",
                               get_tree_code_name (gimple_assign_rhs_code (assignment))));
}

void
reader::read_return (greturn *statement)
{
  tree result = gimple_return_retval (statement);

  current->returns = true;
  if (result && AGGREGATE_TYPE_P (TREE_TYPE (result)))
    emit (CODE_COPY, NO_TYPE, { copy->result.input, locate (result).address, size_of (result) });
  else if (result && !DECL_BY_REFERENCE (DECL_RESULT (body->decl)))
    current->test = value (result);
}

void
reader::read_statement (gimple *statement)
{
  code what;

  if (LOCATION_LOCUS (gimple_location (statement)) != UNKNOWN_LOCATION
      && !is_gimple_debug (statement))
    location = LOCATION_LOCUS (gimple_location (statement));
  switch (gimple_code (statement))
    {
    case GIMPLE_ASSIGN:
      return read_assignment (as_a<gassign *> (statement));
    case GIMPLE_CALL:
      return read_call (as_a<gcall *> (statement));
    case GIMPLE_RETURN:
      return read_return (as_a<greturn *> (statement));
    case GIMPLE_COND:
      current->test
          = !FLOAT_TYPE_P (TREE_TYPE (gimple_cond_lhs (statement)))
                    && find_code (gimple_cond_code (statement), &what)
                ? emit (
                      what, BOOL_TYPE,
                      { value (gimple_cond_lhs (statement)), value (gimple_cond_rhs (statement)) })
                : compare_floats (gimple_cond_code (statement), gimple_cond_lhs (statement),
                                  gimple_cond_rhs (statement));
      break;
    case GIMPLE_SWITCH:
      current->test = value (gimple_switch_index (as_a<gswitch *> (statement)));
      if (current->test.type.bits > 64)
        unsupported (REASON_UNSUPPORTED, "a switch on 128 bits");
      break;
    case GIMPLE_DEBUG:
    case GIMPLE_LABEL:
    case GIMPLE_NOP:
    case GIMPLE_PREDICT:
      break;
    case GIMPLE_ASM:
      /* An empty one only keeps the compiler from moving accesses, and TCG moves none.  */
      if (*gimple_asm_string (as_a<gasm *> (statement))
          || gimple_num_ops (statement) != gimple_asm_nclobbers (as_a<gasm *> (statement)))
        unsupported (REASON_UNSUPPORTED, "inline assembly");
      break;
    default:
      unsupported (REASON_UNSUPPORTED, "a computed or non-local jump");
    }
}

/* C++ passes and returns some classes by an address that the source does not show.  */
void
reader::read_parameters ()
{
  tree result = DECL_RESULT (body->decl);
  unsigned count = 0;

  if (DECL_BY_REFERENCE (result) && ssa_default_def (body, result))
    copy->result.input = ssa_register (ssa_default_def (body, result));
  else if (AGGREGATE_TYPE_P (TREE_TYPE (TREE_TYPE (body->decl))))
    copy->result.input = new_register (ADDRESS_TYPE);
  if (stdarg_p (TREE_TYPE (body->decl)))
    unsupported (REASON_UNSUPPORTED, "variable arguments");

  for (tree declaration = DECL_ARGUMENTS (body->decl);
       declaration && count < copy->parameters.count; declaration = DECL_CHAIN (declaration))
    {
      const_tree gcc_type = TREE_TYPE (declaration);
      tree name = is_gimple_reg (declaration) ? ssa_default_def (body, declaration) : NULL_TREE;
      const operand input
          = name ? ssa_register (name)
                 : new_register (AGGREGATE_TYPE_P (gcc_type) ? ADDRESS_TYPE : type_of (gcc_type));

      if (AGGREGATE_TYPE_P (gcc_type))
        emit (CODE_COPY, NO_TYPE, { local_address (declaration), input, size_of (declaration) });
      else if (!is_gimple_reg (declaration))
        assign (declaration, input);
      copy->parameters.items[count++].input = input;
    }
}

void
reader::add_edge (::edge taken, int64_t low, int64_t high)
{
  auto_vec<operand> inputs;

  for (gphi_iterator i = gsi_start_nonvirtual_phis (taken->dest); !gsi_end_p (i);
       gsi_next_nonvirtual_phi (&i))
    inputs.safe_push (value (PHI_ARG_DEF_FROM_EDGE (i.phi (), taken)));
  operand *kept = (operand *)arena_copy (inputs.address (), inputs.length () * sizeof (operand));
  PUSH (current->edges, (struct edge){ (unsigned)taken->dest->index, low, high, kept });
}

void
reader::read_edges (basic_block from)
{
  const gimple_stmt_iterator end = gsi_last_nondebug_bb (from);
  gimple *last
      = from == ENTRY_BLOCK_PTR_FOR_FN (body) || gsi_end_p (end) ? nullptr : gsi_stmt (end);

  if (last && gimple_code (last) == GIMPLE_COND)
    {
      ::edge if_true, if_false;
      extract_true_false_edges_from_block (from, &if_true, &if_false);
      add_edge (if_true, 1, 1);
      add_edge (if_false);
    }
  else if (gswitch *choice = safe_dyn_cast<gswitch *> (last))
    {
      for (unsigned i = 1; i < gimple_switch_num_labels (choice); i++)
        {
          tree label = gimple_switch_label (choice, i);
          add_edge (
              gimple_switch_edge (body, choice, i), wi::to_widest (CASE_LOW (label)).elt (0),
              wi::to_widest (CASE_HIGH (label) ? CASE_HIGH (label) : CASE_LOW (label)).elt (0));
        }
      add_edge (gimple_switch_default_edge (body, choice));
    }
  else if (!current->returns)
    {
      /* Only a callee that stays a call could take an exception edge.  */
      ::edge next;
      edge_iterator iterator;
      FOR_EACH_EDGE (next, iterator, from->succs)
        if (next->flags & EDGE_ABNORMAL)
          unsupported (REASON_UNSUPPORTED, "a computed or non-local jump");
        else if (!(next->flags & EDGE_EH) && current->edges.count == 0)
          add_edge (next);
    }
  current->location = location;
}

reader::reader (::function *from)
    : body (from), copy (read_declaration (from->decl)),
      location (DECL_SOURCE_LOCATION (from->decl))
{
  registers.safe_grow_cleared (2 * SSANAMES (body)->length ());
}

struct function *
reader::read ()
{
  copy->blocks.count = last_basic_block_for_fn (body);
  copy->blocks.items = NEW_ARRAY (block, copy->blocks.count);

  current = &copy->blocks.items[ENTRY_BLOCK];
  read_parameters ();
  read_edges (ENTRY_BLOCK_PTR_FOR_FN (body));

  basic_block from;
  FOR_EACH_BB_FN (from, body)
    {
      current = &copy->blocks.items[from->index];
      for (gphi_iterator i = gsi_start_nonvirtual_phis (from); !gsi_end_p (i);
           gsi_next_nonvirtual_phi (&i))
        PUSH (current->phi_results, ssa_register (gimple_phi_result (i.phi ())).index);
      for (gimple_stmt_iterator i = gsi_start_bb (from); !gsi_end_p (i); gsi_next (&i))
        read_statement (gsi_stmt (i));
      read_edges (from);
    }
  order_blocks (copy);
  replace_clear_loops (copy);
  return copy;
}

struct function *
read_function (::function *body)
{
  return reader (body).read ();
}
}
