/* The value graph: one node for each distinct value, with what is known about it.  */

#ifndef H2T_VALUE_H
#define H2T_VALUE_H

#include "gimple-passes/limits.h"
#include "gimple-passes/source.h"

enum op_property
{
  OP_LEAF = 1 << 0,
  OP_ADDRESS = 1 << 1, /* a host address, which no emitter may see */
  OP_READS = 1 << 2,
  OP_EFFECT = 1 << 3,
  OP_PURE = 1 << 4, /* evaluate () knows it */
  OP_COMMUTATIVE = 1 << 5,
  OP_MODULAR = 1 << 6, /* its low bits depend on its inputs' low bits alone */
  OP_COMPARISON = 1 << 7,
  OP_FIELD = 1 << 8,
  OP_IMMEDIATE = 1 << 9, /* TCG has a form with a constant last input */
  OP_CONDITIONAL = 1 << 10,
  OP_TWO_RESULTS = 1 << 11
};

enum op
{
#define DEF_OP(NAME, STEM, PROPERTIES) OP_##NAME,
#include "gimple-passes/graph/ops.def"
#undef DEF_OP
  OP_COUNT
};

struct op_info
{
  const char *name, *stem;
  unsigned properties;
};
extern const struct op_info op_info[OP_COUNT];

/* Lowering turns each run-time number into one of TCG's types.  */
enum kind
{
  KIND_NUMBER,
  KIND_I32,
  KIND_I64,
  KIND_VECTOR,
  KIND_COUNT
};

enum
{
  MAX_INPUTS = 4
};
enum store_input
{
  ACCESS_BASE,
  ACCESS_INDEX,
  STORE_VALUE
};
enum guest_input
{
  GUEST_ADDRESS,
  GUEST_PREDICATE,
  GUEST_MMU,
  GUEST_VALUE
};
/* A guest access's POS.  SPAN holds the bits of its address.  */
enum guest_order
{
  GUEST_LITTLE,
  GUEST_BIG,
  GUEST_FROM_MEMOPIDX
};

enum passing
{
  PASS_TEMPORARY,
  PASS_NUMBER,
  PASS_POINTER,
  PASS_NULL
};
enum callee_kind
{
  CALLEE_HELPER,
  CALLEE_FRONT_END,
  CALLEE_GIVES_NUMBER
};

/* What a value depends on: a bit for each parameter, and these.  */
enum need
{
  NEEDS_PARAMETERS = (1 << MAX_PARAMETERS) - 1,
  NEEDS_RUN_TIME = 1 << MAX_PARAMETERS,
  NEEDS_ADDRESS = NEEDS_RUN_TIME << 1
};

struct range
{
  int64_t low, high;
  uint64_t zeros, ones;
};

/* 0, 1, or the name of one bit of a value or of memory.  */
typedef uint32_t bit;

struct value
{
  /* Together these identify it.  */
  enum op op : 8, condition : 8;
  enum kind kind : 8;
  uint8_t lane; /* bits in each lane of a vector */
  uint8_t pos, len;
  bool is_signed;
  unsigned span, serial;
  int64_t imm;
  const struct symbol *symbol;
  struct value *in[MAX_INPUTS];

  unsigned id, depth, needs;
  unsigned epoch; /* the SERIAL of the last effect that it waits for, or 0 */
  struct range range;
  const bit *bits;       /* NULL unless some are copies */
  struct value *index;   /* the INDEX that it depends on */
  struct value *assumed; /* what it is taken to be, in the version being built */
  const char *name;
  unsigned memory_number; /* of a base address, in the names of its bits */
  unsigned visit, slot;   /* set by collect () */
};

typedef LIST (struct value *) value_list;

static inline bool
has (enum op op, unsigned property)
{
  return op_info[op].properties & property;
}

/* A guest access or a call: these have a predicate.  */
static inline bool
is_predicated (enum op op)
{
  return op == OP_GUEST_LOAD || op == OP_GUEST_STORE || op == OP_CALL || op == OP_CALL_FOR;
}

static inline uint64_t
low_mask (unsigned bits)
{
  return bits >= 64 ? UINT64_MAX : (UINT64_C (1) << bits) - 1;
}

static inline int64_t
sign_extend (uint64_t number, unsigned bits)
{
  return (int64_t)(number << (64 - bits)) >> (64 - bits);
}

static inline unsigned
bit_length (uint64_t number)
{
  return number ? 64 - __builtin_clzll (number) : 0;
}

static inline unsigned
trailing_zeros (uint64_t number)
{
  return number ? __builtin_ctzll (number) : 64;
}

static inline bool
is_power_of_two (uint64_t number)
{
  return number && !(number & (number - 1));
}

static inline bool
is_constant (const struct value *v)
{
  return v->op == OP_CONSTANT;
}

static inline bool
equals (const struct value *v, int64_t number)
{
  return is_constant (v) && v->imm == number;
}

/* value.c */
void start_graph (void);
struct value *value_with_id (unsigned id);
/* The one node like MODEL, exactly as given.  */
struct value *intern (const struct value *model);
struct value *constant (int64_t number);
/* MODEL, as an effect distinct from all others.  */
struct value *new_effect (struct value model);
/* The parameters that must be constants, or env plus a constant.  */
extern unsigned fixed_parameters;
/* Whether V is known at translation time.  */
bool is_early (const struct value *v);
/* All that ROOTS use, inputs first.  Until the next call, each one's SLOT is its place in the
   list.  */
value_list collect (value_list roots);
unsigned *count_uses (value_list all);

/* evaluate.c */
int64_t evaluate (const struct value *model, const int64_t inputs[MAX_INPUTS]);

/* ranges.c */
struct range range_between (int64_t low, int64_t high);
struct range range_of_bits (unsigned bits, bool is_signed);
struct range intersect (struct range a, struct range b);
struct range transfer_range (const struct value *model, const struct range inputs[MAX_INPUTS]);
unsigned signed_bits (struct range range);
bool fits (const struct value *v, unsigned bits, bool is_signed);
bool is_boolean (const struct value *v);
uint64_t range_span (struct range range);

/* fold.c: each gives the simplest value known to equal what is asked for.  */
struct value *build (struct value model);
struct value *unary (enum op op, struct value *a);
struct value *binary (enum op op, struct value *a, struct value *b);
struct value *with_constant (enum op op, struct value *a, int64_t b);
struct value *of_width (enum op op, unsigned bits, struct value *a, struct value *b);
struct value *extract (struct value *a, unsigned pos, unsigned len, bool is_signed);
struct value *wrap (struct value *a, unsigned bits, bool is_signed);
struct value *choose (struct value *condition, struct value *if_true, struct value *if_false);
struct value *logical_not (struct value *condition);
struct value *negate (struct value *a);
struct value *load (struct value *base, int64_t offset, unsigned bits);
/* V without the extensions around it.  */
struct value *unwrapped (struct value *v);
enum op inverse_comparison (enum op op);

/* Whether NARROW is X cut to a narrower type.  Then NARROW == X wherever X lies in *WHOLE.  */
bool is_cut_from (const struct value *narrow, const struct value *x, struct range *whole);
/* fold-compare.c and fold-select.c: NULL if no rule applies.  */
struct value *fold_comparison (enum op op, struct value *a, struct value *b);
struct value *fold_select (struct value *condition, struct value *if_true, struct value *if_false);

#endif
