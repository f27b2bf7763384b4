/* Which ops of a list are needed, by the rules of TCG's own liveness pass, or more cautious ones.
 */
#include "qemu/osdep.h"
#include "qemu/ops.h"

H2T_SHARED bool h2t_step_back(const TCGOp *op, TCGTempSet *live)
{
    const TCGOpDef *def = &tcg_op_defs[op->opc];
    const bool is_call = op->opc == INDEX_op_call;
    const unsigned call_flags = is_call ? h2t_info_of(op)->flags : 0;
    const bool may_leave = def->flags & (TCG_OPF_SIDE_EFFECTS | TCG_OPF_BB_END);
    const int outputs = h2t_output_count(op), inputs = h2t_input_count(op);
    bool is_needed = is_call ? !(call_flags & TCG_CALL_NO_SIDE_EFFECTS)
                             : outputs == 0 || may_leave || (def->flags & H2T_OPF_CARRY_OUT);

    /* A branch may lead anywhere in the block, backwards too. */
    if (def->flags & TCG_OPF_BB_EXIT) {
        *live = (TCGTempSet){0};
    } else if (def->flags & TCG_OPF_BB_END) {
        bitmap_fill(live->l, TCG_MAX_TEMPS);
    }
    for (int i = 0; i < outputs; i++) {
        is_needed |= test_and_clear_bit((long)temp_idx(arg_temp(op->args[i])), live->l);
    }
    for (int i = 0; is_needed && i < inputs; i++) {
        h2t_add_temp(live, arg_temp(op->args[outputs + i]));
    }
    if (is_needed && (is_call ? !(call_flags & TCG_CALL_NO_READ_GLOBALS) : may_leave)) {
        h2t_add_globals(live);
    }
    return is_needed;
}
