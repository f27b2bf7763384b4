/* Check a call's arguments against what its emitter takes. */
#include "qemu/osdep.h"
#include "site.h"

static bool defines(const TCGOp *op, const TCGTemp *temp)
{
    for (int i = 0; i < h2t_output_count(op); i++) {
        if (arg_temp(op->args[i]) == temp) {
            return true;
        }
    }
    return false;
}

/* Front ends reuse and reassign pointers, so go by the last write, within this instruction and
 * block. */
static bool find_env_offset(const TCGTemp *pointer, int64_t *offset)
{
    const TCGTemp *env = tcgv_ptr_temp(tcg_env);
    TCGOp *op;

    *offset = 0;
    if (pointer->kind != TEMP_EBB && pointer->kind != TEMP_TB) {
        return pointer == env;
    }
    QTAILQ_FOREACH_REVERSE (op, &tcg_ctx->ops, link) {
        if (op->opc == INDEX_op_set_label || op->opc == INDEX_op_insn_start) {
            break;
        }
        if (!defines(op, pointer)) {
            continue;
        }
        if (op->opc == H2T_OP_ADD_PTR && arg_temp(op->args[2])->kind == TEMP_CONST) {
            *offset = arg_temp(op->args[2])->val;
        } else if (op->opc != H2T_OP_MOV_PTR) {
            break;
        }
        return arg_temp(op->args[1]) == env && *offset == (int32_t)*offset;
    }
    return false;
}

static H2TOutcome bind_argument(char letter, TCGTemp *temp, H2TArg *arg)
{
    if (letter == 'v' || !temp) {
        return letter == 'v' && !temp ? H2T_INLINED : H2T_SIGNATURE;
    }
    if (temp->base_type != h2t_type_of_letter(letter)) {
        return H2T_SIGNATURE;
    }
    switch (letter) {
    case 'e':
        if (!find_env_offset(temp, &arg->number) || arg->number != 0) {
            return H2T_NOT_ENV;
        }
        arg->env = tcg_env;
        return H2T_INLINED;
    case 'p':
        return find_env_offset(temp, &arg->number) ? H2T_INLINED : H2T_NOT_ENV;
    case 's':
    case 'u':
    case 'l':
        arg->number = letter == 's'   ? (int32_t)temp->val
                      : letter == 'u' ? temp->val & UINT32_MAX
                                      : temp->val;
        return temp->kind == TEMP_CONST ? H2T_INLINED : H2T_NOT_CONSTANT;
    default:
        arg->i32 = temp_tcgv_i32(temp);
        return H2T_INLINED;
    }
}

H2T_SHARED H2TOutcome h2t_bind_arguments(H2TSite *site, int count)
{
    const char *signature = site->emitter->signature;
    H2TOutcome outcome = strlen(signature) == 1 + (size_t)count ? H2T_INLINED : H2T_SIGNATURE;

    for (int i = 0; i <= count && outcome == H2T_INLINED; i++) {
        outcome = bind_argument(signature[i], site->temps[i], &site->args[i]);
    }
    return outcome;
}
