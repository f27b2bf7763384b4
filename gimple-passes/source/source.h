/* The unit's functions and data as read from GIMPLE: SSA registers, explicit addresses, no
   trees.  */

#ifndef H2T_SOURCE_H
#define H2T_SOURCE_H

#include "gimple-passes/base/arena.h"
#include "gimple-passes/base/refusal.h"
#include "gimple-passes/base/settings.h"

/* An integer or pointer.  No bits means no value.  */
struct type
{
  uint8_t bits;
  bool is_signed, is_pointer;
};

enum operand_kind
{
  OPERAND_NONE,
  OPERAND_REGISTER,
  OPERAND_CONSTANT,
  OPERAND_LOCAL,
  OPERAND_SYMBOL
};

/* A local or a symbol stands for its address.  */
struct operand
{
  enum operand_kind kind : 8;
  struct type type;
  unsigned index;
  union
  {
    int64_t constant[2]; /* low half first */
    struct symbol *symbol;
  };
};

enum code
{
  CODE_CONVERT,
  CODE_ADD,
  CODE_SUB,
  CODE_MUL,
  CODE_DIV,
  CODE_REM,
  CODE_AND,
  CODE_OR,
  CODE_XOR,
  CODE_NOT,
  CODE_NEG,
  CODE_ABS,
  CODE_MIN,
  CODE_MAX,
  CODE_SHL,
  CODE_SHR,
  CODE_ROTL,
  CODE_ROTR,
  CODE_EQ,
  CODE_NE,
  CODE_LT,
  CODE_LE,
  CODE_GT,
  CODE_GE,
  CODE_SELECT,
  CODE_CLZ,
  CODE_CTZ,
  CODE_CLRSB,
  CODE_POPCOUNT,
  CODE_PARITY,
  CODE_FFS,
  CODE_BSWAP,
  /* Whether the exact result of two operands is outside the type of the third.  */
  CODE_ADD_OVERFLOWS,
  CODE_SUB_OVERFLOWS,
  CODE_MUL_OVERFLOWS,
  CODE_IS_CONSTANT,
  CODE_EXPECT, /* value, its likely value */
  CODE_HOOK,   /* a function pointer from a table of CPU hooks, its offset there */
  CODE_RETURN_ADDRESS,
  CODE_LOAD,       /* address, bytes */
  CODE_STORE,      /* address, bytes, value */
  CODE_COPY,       /* to, from, bytes */
  CODE_FILL,       /* to, byte, bytes */
  CODE_CLEAR_LOOP, /* to, first, bound, step: zeroes step bytes for each count below bound */
  CODE_BOUND,      /* index, the length of its array */
  CODE_CALL,       /* callee, where an aggregate result goes, arguments */
  CODE_UNSUPPORTED
};

struct statement
{
  enum code code : 8;
  enum reason reason : 8; /* with DETAIL, for CODE_UNSUPPORTED */
  uint16_t operand_count;
  struct operand result;
  struct operand *operands;
  const char *detail;
  source_location_id location;
};

/* Taken when the block's test lies in LOW..HIGH.  A block's last edge is its default.  */
struct edge
{
  unsigned target;
  int64_t low, high;
  struct operand *phi_inputs;
};

struct block
{
  LIST (unsigned) phi_results;
  LIST (struct statement) statements;
  LIST (struct edge) edges;
  struct operand test; /* or the result, if the block returns */
  bool returns;
  source_location_id location;

  /* Set by order_blocks.  */
  bool doomed;        /* every path from here raises or aborts */
  unsigned position;  /* in the function's order */
  unsigned loop_end;  /* of a loop header: the position after its last block */
  struct block *loop; /* the header of the innermost loop */
};

enum parameter_kind
{
  PARAMETER_INTEGER,
  PARAMETER_ENV,
  PARAMETER_POINTER,
  PARAMETER_OTHER
};

/* An aggregate with more cannot be a parameter or a result.  */
enum
{
  MAX_MEMBERS = 8
};

struct member
{
  const char *name;
  int64_t offset, size;
  struct type type;
};

struct parameter
{
  const char *name;
  enum parameter_kind kind;
  struct operand input; /* an aggregate arrives as its address */
  /* Of an aggregate, or of what a pointer points to.  */
  const char *pointee;
  int64_t size;
  LIST (struct member) members; /* if it holds a few integers and nothing else */
};

/* The sets have a bit for each parameter.  */
struct annotations
{
  bool is_present, is_root, returns_immediate;
  uint32_t immediates, offsets, outs;
};

/* How a front end passes a parameter, by its type and the annotations.  */
enum role
{
  ROLE_NONE,
  ROLE_INTEGER,
  ROLE_IMMEDIATE,
  ROLE_POINTER,
  ROLE_OFFSET,
  ROLE_OUT
};

struct reg
{
  const char *name;
  int carried; /* its place in a path's state if it outlives its loop, else -1 */
};

struct function
{
  const struct unit *unit; /* if it has a body */
  const char *name, *link_name, *file;
  int line;
  source_location_id location;
  LIST (struct parameter) parameters;
  struct parameter result; /* for an aggregate, its input is where it goes */
  LIST (struct reg) registers;
  LIST (int64_t) local_sizes;
  LIST (struct block) blocks; /* the first is the entry; a declaration has none */
  bool is_public, is_weak, is_core_helper, is_inline, is_always_inlined;
  bool waits_for_link; /* as a helper, it needs a definition that is in another file */
  struct annotations annotations;

  /* Set by order_blocks.  */
  bool irreducible;
  LIST (struct block *) order;
  unsigned carried_count;
};

struct relocation
{
  int64_t offset, addend;
  struct symbol *target;
};

struct symbol
{
  const char *name, *link_name; /* the second only if other files share it */
  unsigned id;
  const struct unit *unit;
  struct function *function, *declaration;
  bool is_constant;     /* data that never changes */
  bool is_public;       /* data that the generated file can name */
  bool holds_hooks;     /* it is a table of CPU hooks, of which only RELOCATIONS are known */
  int64_t size;         /* 0 if unknown */
  const uint8_t *bytes; /* NULL if they are in another file */
  LIST (struct relocation) relocations;
};

/* A member of the CPU state, for naming offsets.  An array has one unnamed member.  */
struct field
{
  const char *name;
  const char *type; /* its name, for a structure */
  int64_t offset, size;
  bool is_array, is_bool;
  bool is_in_cpu_header; /* it is declared in a target's cpu.h, and is no bit-field */
  LIST (struct field) members;
};

/* COUNT members of the structure TYPE are the TCG global, or array of them, named VARIABLE.  */
struct mapping
{
  const char *variable, *type;
  int64_t offset, size, stride, count;
};

struct unit
{
  const char *file;
  LIST (struct symbol *) symbols;   /* by ID */
  LIST (struct function *) helpers; /* each declaration of a helper_* */
  LIST (struct mapping) mappings;
  struct field state;       /* struct CPUArchState; of size 0 if the unit has none */
  int64_t cpu_from, cpu_to; /* the whole CPU object, as offsets from env */
  bool strips_address_tags; /* its guest accessors do, and TCG's ops do not */
  /* In a link: see struct part.  */
  struct program *program;
  const void *object;
};

/* source.c */
extern const char state_type_name[];
/* NAME without helper_, or NULL if it does not start so.  */
const char *helper_name (const char *name);
bool is_plain_identifier (const char *name);
/* All but IS_ROOT.  */
void merge_annotations (struct annotations *into, const struct annotations *more);
/* Of an integer, or of the only one that a class or a pointer's target holds; else no bits.  */
struct type integer_type (const struct parameter *parameter);
bool is_wrapped_integer (const struct parameter *parameter);
enum role role_of (const struct function *function, unsigned number);
/* Whether TCG may expand one of its own ops to FUNCTION.  None of them gives a pointer.  */
bool stands_for_op (const struct function *function);
/* Whether TCG can call FUNCTION as a helper.  */
bool can_be_called (const struct function *function);
bool reads_operand (const struct function *function, const struct operand *operand);
/* The element that holds the byte at OFFSET, or -1.  */
int64_t find_element (const struct mapping *mapping, int64_t offset, unsigned *within);

/* program.c: what SYMBOL stands for in its program, if it has one; else SYMBOL itself.  */
const struct symbol *definition_of (const struct symbol *symbol);
/* The first table of CPU hooks in UNIT's program, or NULL.  A CPU may well use another.  */
const struct symbol *likely_hooks (const struct unit *unit);

/* annotations.c: adds TEXT to *ANNOTATIONS, or returns what is wrong with it.  */
const char *parse_annotation (const char *text, unsigned parameter_count,
                              struct annotations *annotations);
extern const char unknown_annotation[];

void order_blocks (struct function *function);
void replace_clear_loops (struct function *function);

#endif
