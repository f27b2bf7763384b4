/* Check a call's arguments against what its emitter takes. */
#include "qemu/osdep.h"
#include "dispatch/dispatch.h"

/*
 * Front ends reuse and reassign temporaries, so go by the last write, within this
 * instruction and block.
 */
H2T_SHARED const TCGOp *h2t_definition(const TCGTemp *temp)
{
    const TCGOp *op = temp->kind == TEMP_EBB || temp->kind == TEMP_TB ? tcg_last_op() : NULL;

    while (op && op->opc != INDEX_op_set_label && op->opc != INDEX_op_insn_start) {
        if (h2t_defines(op, temp)) {
            return op;
        }
        op = QTAILQ_PREV(op, link);
    }
    return NULL;
}

H2T_SHARED bool h2t_find_env_offset(const TCGTemp *pointer, int64_t *offset)
{
    const TCGTemp *env = tcgv_ptr_temp(tcg_env);
    const TCGOp *op = h2t_definition(pointer);
    const bool adds = op && op->opc == H2T_OP_ADD_PTR && arg_temp(op->args[2])->kind == TEMP_CONST;

    *offset = adds ? arg_temp(op->args[2])->val : 0;
    if (adds || (op && op->opc == H2T_OP_MOV_PTR)) {
        return arg_temp(op->args[1]) == env && *offset == (int32_t)*offset;
    }
    return pointer == env;
}

H2T_SHARED intptr_t h2t_env_offset(TCGv_ptr pointer)
{
    int64_t offset;

    if (!h2t_find_env_offset(tcgv_ptr_temp(pointer), &offset)) {
        h2t_decline(H2T_NOT_ENV);
    }
    return offset;
}

H2T_SHARED TCGv_ptr h2t_pointer(intptr_t offset)
{
    TCGv_ptr pointer = tcg_temp_new_ptr();

    tcg_gen_addi_ptr(pointer, tcg_env, offset);
    return pointer;
}

/* The last store to these bytes, if it is of a constant and nothing since can have changed them. */
H2T_SHARED int64_t h2t_stored(intptr_t offset, int bytes)
{
    const TCGOpcode store = bytes == 8 ? H2T_OP_ST_I64 : H2T_OP_ST_I32;
    const TCGOp *op = h2t_site.last_op;

    h2t_site.stored_constant = (H2TStored){offset, bytes};
    while (op && (op->opc == H2T_OP_ADD_PTR || op->opc == H2T_OP_MOV_PTR)) {
        op = QTAILQ_PREV(op, link);
    }
    if (op && op->opc == store && bytes == tcg_type_size(arg_temp(op->args[0])->type) &&
        arg_temp(op->args[0])->kind == TEMP_CONST &&
        arg_temp(op->args[1]) == tcgv_ptr_temp(tcg_env) && (intptr_t)op->args[2] == offset &&
        !h2t_touches_global(offset, bytes)) {
        h2t_site.stored_constant.number =
            (int64_t)extract64(arg_temp(op->args[0])->val, 0, 8 * bytes);
    } else {
        h2t_decline(H2T_NOT_CONSTANT);
    }
    return h2t_site.stored_constant.number;
}

static H2TOutcome h2t_bind_argument(char letter, TCGTemp *temp, H2TArg *arg)
{
    if (letter == 'v' || !temp) {
        return letter == 'v' && !temp ? H2T_INLINED : H2T_SIGNATURE;
    }
    if (temp->base_type != h2t_type_of_letter(letter)) {
        return H2T_SIGNATURE;
    }
    arg->i32 = temp_tcgv_i32(temp);
    switch (letter) {
    case 'e':
        return h2t_find_env_offset(temp, &arg->number) && arg->number == 0 ? H2T_INLINED
                                                                           : H2T_NOT_ENV;
    case 'p':
        return h2t_find_env_offset(temp, &arg->number) ? H2T_INLINED : H2T_NOT_ENV;
    case 's':
    case 'u':
    case 'l':
        arg->number = letter == 's'   ? (int32_t)temp->val
                      : letter == 'u' ? temp->val & UINT32_MAX
                                      : temp->val;
        return temp->kind == TEMP_CONST ? H2T_INLINED : H2T_NOT_CONSTANT;
    default:
        return H2T_INLINED;
    }
}

H2T_SHARED H2TOutcome h2t_bind_arguments(H2TSite *site, int count)
{
    const char *signature = site->emitter->signature;
    H2TOutcome outcome = strlen(signature) == 1 + (size_t)count ? H2T_INLINED : H2T_SIGNATURE;

    for (int i = 0; i <= count && outcome == H2T_INLINED; i++) {
        outcome = h2t_bind_argument(signature[i], site->temps[i], &site->args[i]);
    }
    return outcome;
}
