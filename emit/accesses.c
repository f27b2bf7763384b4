/* Print loads and stores, in each space.  */

#include "emit/printer.h"

static const char *
memop (const struct value *v)
{
  return arena_printf ("MO_%c%c", v->is_signed ? 'S' : 'U', "BWLQ"[trailing_zeros (v->len / 8)]);
}

static enum kind
stored_kind (const struct value *store, const struct value *stored)
{
  return stored->kind != KIND_NUMBER ? stored->kind : store->len == 64 ? KIND_I64 : KIND_I32;
}

/* In a kept loop, the bytes from this vector on.  */
static const char *
bytes_left (struct printer *p)
{
  return arena_printf ("%s - i", operand_text (p, p->loop_index->in[INDEX_BOUND]));
}

static void
print_state_access (struct printer *p, const struct value *v, const char *target)
{
  const struct value *index = v->in[ACCESS_INDEX];
  const enum kind kind = target ? v->kind : stored_kind (v, v->in[STORE_VALUE]);
  const char *verb = target ? "ld" : "st",
             *data = target ? target : input (p, v->in[STORE_VALUE], kind);
  const char *offset = offset_text (p, v->in[ACCESS_BASE], v->access.offset);

  struct global global;
  const bool is_named = kind != KIND_VECTOR && find_global (p, v, &global);

  if (is_named && v->len == global.bits && v->len == (kind == KIND_I32 ? 32 : 64))
    line (p, "tcg_gen_mov_%s(%s, %s);", type_suffix (kind), target ? data : global.name,
          target ? global.name : data);
  else if (is_named)
    line (p, "h2t_gen_%s_%s(%s, H2T_OFFSET(%s)%s, %s);", verb, type_suffix (kind), data,
          global.name, global.within ? arena_printf (" + %u", global.within) : "", memop (v));
  else if (kind == KIND_VECTOR && !target && is_kept_index (p->loop_index))
    line (p, "h2t_gen_st_lanes(%s, %s, %s);", data, offset, bytes_left (p));
  else if (kind == KIND_VECTOR)
    line (p, "h2t_gen_%s_vec(%s, %s);%s", verb, data, offset, field_comment (p, v));
  else if (index)
    line (p, "h2t_gen_%s_indexed_%s(%s, %s, %s, %u, %s);%s", verb, type_suffix (kind), data, offset,
          input (p, index, KIND_I64), v->access.max_index, memop (v), field_comment (p, v));
  else
    line (p, "h2t_gen_%s_%s(%s, %s, %s);%s", verb, type_suffix (kind), data, offset, memop (v),
          field_comment (p, v));
}

static const char *
data_index (const struct printer *p)
{
  if (p->helper->policy.has_fixed_signature && settings.forwards_context)
    return "ctx->mem_idx";
  return p->helper->policy.has_fixed_signature && settings.mmu_index_function
             ? arena_printf ("%s(tcg_ctx->gen_tb->flags)", settings.mmu_index_function)
             : "H2T_DATA_MMU";
}

static void
print_guest_access (struct printer *p, const struct value *v, const char *target)
{
  const enum kind kind = target ? v->kind : stored_kind (v, v->in[GUEST_VALUE]);
  const char *address
      = input (p, v->in[GUEST_ADDRESS], v->guest.address_bits == 64 ? KIND_I64 : KIND_I32);
  const char *mmu = equals (v->in[GUEST_MMU], DATA_MMU_INDEX) ? data_index (p)
                                                              : expression (p, v->in[GUEST_MMU]);
  const char *how = v->guest.order == GUEST_FROM_MEMOPIDX
                        ? arena_printf ("h2t_memopidx(%s, %s)", mmu, memop (v))
                        : arena_printf ("h2t_access(%s | MO_%cE, %s)", memop (v),
                                        v->guest.order == GUEST_BIG ? 'B' : 'L', mmu);

  line (p, "h2t_gen_qemu_%s_%s(%s, tcgv_i%u_temp(%s), %s);", target ? "ld" : "st",
        type_suffix (kind), target ? target : input (p, v->in[GUEST_VALUE], kind),
        v->guest.address_bits, address, how);
}

static void
print_host_load (struct printer *p, const struct value *v, const char *target)
{
  const char *address = input (p, v->in[ACCESS_BASE], KIND_I64), *type = type_suffix (v->kind);

  if (v->op == OP_HOST_LOAD)
    line (p, "h2t_gen_ld_host_%s(%s, %s, %s, %s);", type, target, address,
          number_text (v->access.offset), memop (v));
  else
    line (p, "h2t_gen_ld_%s_%s(%s, %s, %s, %s);", v->op == OP_TABLE ? "table" : "variable", type,
          target, table_name (p, v->symbol), address, memop (v));
}

static void
print_probe (struct printer *p, const struct value *v)
{
  const struct value *mmu = v->in[GUEST_MMU];

  line (p, "h2t_gen_probe(%u, %s, %s, %s, %s%s%s%s);", v->window.number,
        input (p, v->in[GUEST_ADDRESS], KIND_I64), expression (p, v->in[PROBE_BYTES]),
        equals (mmu, DATA_MMU_INDEX) ? "NULL" : input (p, mmu, KIND_I64),
        v->window.is_read ? "H2T_READS" : "",
        v->window.is_read && v->window.is_written ? " | " : "",
        v->window.is_written ? "H2T_WRITES" : "", v->window.is_ordered ? " | H2T_IN_ORDER" : "");
}

void
print_access (struct printer *p, const struct value *v, const char *target)
{
  if (v->op == OP_PROBE)
    print_probe (p, v);
  else if (v->op == OP_ALL_SET)
    line (p, "h2t_gen_all_set(%s, %s, %s);", target, expression (p, v->in[ACCESS_BASE]),
          expression (p, v->in[1]));
  else if (v->op == OP_STORE_BIT)
    line (p, "h2t_gen_st_bits(MO_%u, %s, %s, %s, %s);", v->lane,
          input (p, v->in[STORE_VALUE], KIND_VECTOR), expression (p, v->in[ACCESS_BASE]),
          expression (p, v->in[BIT_NUMBER]), bytes_left (p));
  else if (v->op == OP_ACCUMULATE)
    line (p, "h2t_gen_accumulate(H2T_BY_%s, MO_%u, %s);", op_info[v->combiner].name, v->lane,
          input (p, v->in[0], KIND_VECTOR));
  else if (v->op == OP_TOTAL)
    line (p, "h2t_gen_total(H2T_BY_%s, %s);", op_info[v->combiner].name, target);
  else if (v->op == OP_CLEAR)
    line (p, "h2t_gen_clear(%s, %s, %s);", expression (p, v->in[ACCESS_BASE]),
          expression (p, v->in[CLEAR_FROM]), expression (p, v->in[CLEAR_TO]));
  else if (v->op == OP_SET_IF_ANY || v->op == OP_OR_IF_ANY)
    line (p, "h2t_gen_st_if_any(%s, %s, %s, %s, %s);%s", input (p, v->in[1], KIND_VECTOR),
          offset_text (p, v->in[ACCESS_BASE], v->access.offset), memop (v),
          expression (p, v->in[STORE_VALUE]), v->op == OP_OR_IF_ANY ? "H2T_OR" : "H2T_SET",
          field_comment (p, v));
  else if (v->op == OP_STORE_FIRST)
    line (p, "h2t_gen_st_first(%s, %s, %s);%s", expression (p, v->in[STORE_VALUE]),
          offset_text (p, v->in[ACCESS_BASE], v->access.offset), memop (v), field_comment (p, v));
  else if (has (v->op, OP_IN_STATE))
    print_state_access (p, v, target);
  else if (has (v->op, OP_IN_GUEST))
    print_guest_access (p, v, target);
  else
    print_host_load (p, v, target);
}
