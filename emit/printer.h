/* Shared by the parts of the printer.  */

#ifndef H2T_PRINTER_H
#define H2T_PRINTER_H

#include "emit/emit.h"
#include "gimple-passes/base/sets.h"

/* A result or a parameter of an emitter.  */
struct slot
{
  const char *name, *type; /* no type if it is void */
  const char *member;      /* of H2TArg */
  const char *temporary;   /* it, as a call's TCGTemp */
  char letter;             /* see H2TEmitter.signature */
};

typedef LIST (struct slot) slot_list;

/* Where an access lies in a global.  */
struct global
{
  const char *name;
  unsigned within, bits;
};

struct subject_name
{
  const struct value *subject;
  const char *name;
};

struct printer
{
  const struct helper *helper;
  bool is_static;
  slot_list slots;
  const char **parameter_names, **number_names; /* as a TCGv, and as an int64_t */
  LIST (const struct symbol *) tables;

  /* The version being printed.  */
  const struct body *body;
  LIST (struct subject_name) subjects; /* of the choices above it */
  const char **locals;                 /* by slot */
  unsigned local_count, pattern_count;
  const struct value *loop_index;
  const char *index_name;
  const char *passed; /* to the next call */
  text_list lines;
  unsigned indent;
};

[[gnu::format (printf, 2, 3)]] void line (struct printer *p, const char *format, ...);

/* expression.c: values known at translation time.  */
const char *expression (struct printer *p, const struct value *v);
/* The same, in parentheses if an operator could split it.  */
const char *operand_text (struct printer *p, const struct value *v);
const char *number_text (int64_t number);
const char *offset_text (struct printer *p, const struct value *base, int64_t offset);
const char *table_name (struct printer *p, const struct symbol *table);
const char *new_local_name (struct printer *p, const struct value *v);
void declare_locals (struct printer *p);

/* names.c */
const char **name_parameters (const struct helper *helper);
const char *comment_text (const char *text);

/* fields.c: a comment that names the member of the CPU state that ACCESS reaches, or "".  */
const char *field_comment (struct printer *p, const struct value *access);

/* observations.c */
const char *observed_text (const struct printer *p, const struct value *observed);
void print_observations (struct printer *p);

/* ops.c */
const char *type_suffix (enum kind kind);
/* V as a TCGv.  A number becomes a constant of the type KIND.  */
const char *input (struct printer *p, const struct value *v, enum kind kind);
void print_copy (struct printer *p, const char *to, const struct value *v, enum kind kind);
void print_op (struct printer *p, const struct value *v, const char *target);
/* accesses.c */
void print_access (struct printer *p, const struct value *v, const char *target);
/* regions.c */
void print_body (struct printer *p, const struct body *body);

/* emitter.c */
/* ROW is its place in the dispatcher's table.  */
text_list print_emitter (struct printer *p, unsigned row);

/* signature.c */
void choose_slots (struct printer *p);
struct slot call_slot (const struct parameter *parameter, const char *name);
const char *result_name (const struct printer *p, unsigned number);
const char *with_comma (const char *list, const char *item);
const char *parameter_list (const char *first, slot_list slots);
const char *temporary_list (slot_list slots);
/* Without emit_.  */
const char *emitter_name (const struct helper *helper);
const char *print_prototype (const struct printer *p);
/* The dispatcher's view: a letter for each slot, and the call from its arguments.  */
const char *signature_letters (const struct printer *p);
const char *thunk_arguments (const struct printer *p);
/* What an emitter that a front end may call does before BODY.  */
void print_entry (struct printer *p, text_list body, unsigned row);

/* calls.c */
void print_pass (struct printer *p, const struct value *v, const char *temporary);
void print_call (struct printer *p, const struct value *v, const char *target);
const char *returned_name (unsigned serial);
void declare_returned (struct printer *p);

/* mappings.c */
bool find_global (struct printer *p, const struct value *access, struct global *global);
void write_globals (const struct unit *unit, FILE *to);

#endif
