/* The value graph: one node for each distinct value, with what is known about it.  */

#ifndef H2T_VALUE_H
#define H2T_VALUE_H

#include "gimple-passes/source/source.h"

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
  OP_SHIFT = 1 << 10,
  OP_TWO_RESULTS = 1 << 11,
  OP_CONVERSION = 1 << 12, /* between TCG's two integer types */
  OP_LOWERED = 1 << 13,
  OP_VECTOR = 1 << 14,

  /* The space that an access is in.  Locals are gone once the specialiser has run.  */
  OP_IN_STATE = 1 << 15,
  OP_IN_CONSTANT = 1 << 16,
  OP_IN_VARIABLE = 1 << 17, /* one of the program's */
  OP_IN_HOST = 1 << 18,     /* behind a pointer that was loaded */
  OP_IN_GUEST = 1 << 19,
  OP_MAY_TRAP = 1 << 20 /* so it stays below the tests that protect it, and in C's order */
};

enum payload
{
  PAYLOAD_NONE,
  PAYLOAD_NUMBER,
  PAYLOAD_PARAMETER,
  PAYLOAD_LOOP,
  PAYLOAD_WINDOW,
  PAYLOAD_SUBJECT,
  PAYLOAD_LOCAL,
  PAYLOAD_SYMBOL,
  PAYLOAD_FRAME,
  PAYLOAD_PATTERN,
  PAYLOAD_ACCESS,
  PAYLOAD_GUEST,
  PAYLOAD_CHOICE,
  PAYLOAD_CONDITION,
  PAYLOAD_COMBINER,
  PAYLOAD_PASSING,
  PAYLOAD_CALL,
  PAYLOAD_RESULT
};

enum op
{
#define DEF_OP(NAME, STEM, INPUTS, PAYLOAD, PROPERTIES) OP_##NAME,
#include "gimple-passes/ir/ops.def"
#undef DEF_OP
  OP_COUNT
};

struct op_info
{
  const char *name, *stem, *inputs;
  enum payload payload;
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

/* In bytes.  */
enum
{
  SMALLEST_VECTOR = 8,
  WIDEST_VECTOR = 32
};

enum access_input
{
  ACCESS_BASE,
  ACCESS_INDEX,
  STORE_VALUE
};
enum guest_input
{
  GUEST_ADDRESS,
  GUEST_MMU,
  GUEST_VALUE
};
enum probe_input
{
  PROBE_BYTES = GUEST_MMU + 1
};
enum bit_input
{
  BIT_NUMBER = ACCESS_BASE + 1
};
enum index_input
{
  INDEX_BOUND
};
enum clear_input
{
  CLEAR_FROM = ACCESS_BASE + 1,
  CLEAR_TO
};
/* These two are known at translation time.  */
enum insert_input
{
  INSERT_SHIFT = 2,
  INSERT_MASK
};

/* An access with this for its MMU index takes that of data accesses.  */
#define DATA_MMU_INDEX INT64_MIN
/* A gathered lane with this for its offset gets zeros.  */
#define ZERO_SOURCE (INT64_MIN / 2)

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
  NEEDS_ADDRESS = NEEDS_RUN_TIME << 1,
  /* These two are known at translation time.  */
  NEEDS_OBSERVED = NEEDS_ADDRESS << 1,
  NEEDS_WINDOW = NEEDS_OBSERVED << 1
};

struct range
{
  int64_t low, high;
  uint64_t zeros, ones;
};

enum mark
{
  UNMARKED,
  MARKED_LIKELY,
  MARKED_UNLIKELY
};

/* A list of numbers, one for each column.  */
struct pattern
{
  const int64_t *entries;
  unsigned count;
};

/* 0, 1, or the name of one bit of a value or of memory.  */
typedef uint32_t bit;

struct value
{
  /* Together these identify it.  */
  enum op op : 8;
  enum kind kind : 8;
  uint8_t lane;     /* the bits in each lane */
  uint8_t pos, len; /* the first bit that it takes or moves, and their count */
  bool is_signed;   /* whether those are extended by their sign */
  unsigned serial;  /* the number of the effect that it is, or is tied to */
  struct value *in[MAX_INPUTS];
  /* ops.def says which member an op has.  */
  union
  {
    int64_t number;
    struct
    {
      unsigned number;
      bool is_half; /* of 128 bits */
    } parameter;
    struct
    {
      int64_t bytes;  /* its bound, or a usual one */
      unsigned c_ops; /* of a kept loop: what the helper runs for each element */
    } loop;
    struct
    {
      unsigned number;
      bool is_read, is_written; /* of a probe */
      bool is_ordered;          /* it stands for accessors, which keep the guest's memory order */
    } window;
    const struct value *subject;
    struct
    {
      int64_t number; /* grows with the depth of its frame */
      unsigned bytes;
    } local;
    const struct symbol *symbol;
    unsigned frames_between; /* its frame and the helper's */
    const struct pattern *pattern;
    struct
    {
      int64_t offset;      /* from its base */
      unsigned max_index;  /* if it has a run-time index */
      unsigned gather_ops; /* about what it takes to load for all lanes at once */
    } access;
    struct
    {
      enum guest_order order;
      unsigned address_bits;
    } guest;
    bool is_branch; /* a select that computes only the arm that it takes */
    enum op condition;
    enum op combiner;
    enum passing passing;
    struct
    {
      const char *name;
      enum callee_kind kind;
    } call;
    struct
    {
      unsigned number; /* a member of the result, or MAX_MEMBERS plus an out parameter's */
      bool is_one_of_several;
    } result;
  };

  unsigned id, depth, needs;
  unsigned epoch; /* the SERIAL of the last effect that it waits for, or 0 */
  struct range range;
  const bit *bits;       /* NULL unless some are copies */
  struct value *index;   /* the INDEX that it depends on */
  struct value *assumed; /* what it is taken to be, in the version being built */
  const char *name;
  bool is_pointer; /* C has loaded it as one */
  enum mark mark;
  unsigned memory_number; /* of a base address, in the names of its bits */
  unsigned visit, slot;   /* set by collect () */
};

typedef LIST (struct value *) value_list;

static inline bool
has (enum op op, unsigned property)
{
  return op_info[op].properties & property;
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
  return is_constant (v) && v->number == number;
}

/* A kept loop is one of the helper's own, with a count that is left to translation time.  */
static inline bool
is_kept_index (const struct value *index)
{
  return index->serial != 0;
}

/* value.c.  There is one graph at a time, which lasts as long as its helper's arena.  */
void start_graph (bool tracks_bits);
bool graph_tracks_bits (void);
/* Whether A and B would be one node if they had the same inputs.  */
bool is_same_op (const struct value *a, const struct value *b);
struct value *value_with_id (unsigned id);
unsigned newest_value_id (void);
/* The one node like MODEL, exactly as given.  */
struct value *intern (const struct value *model);
struct value *constant (int64_t number);
/* MODEL, as an effect distinct from all others.  */
struct value *new_effect (struct value model);
/* The parameters that must be constants, or env plus a constant, as a set of needs.  */
unsigned fixed_parameters (void);
void fix_parameters (unsigned needs);
/* Whether V is known at translation time.  */
bool is_early (const struct value *v);
/* All that ROOTS use, inputs first.  Until the next call, each one's SLOT is its place in the
   list.  */
value_list collect (value_list roots);
unsigned *count_uses (value_list all);

/* odds.c */
void expect_condition (struct value *condition);
/* A guess, from 0 to 1.  */
double probability_of (const struct value *condition);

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
