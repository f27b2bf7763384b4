/* Shared by the parts of the printer.  */

#ifndef H2T_PRINTER_H
#define H2T_PRINTER_H

#include "emit/emit.h"
#include "gimple-passes/sets.h"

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

struct printer
{
  const struct helper *helper;
  slot_list slots;
  const char **parameter_names, **number_names; /* as a TCGv, and as an int64_t */
  LIST (const struct symbol *) tables;

  /* The version being printed.  */
  const struct body *body;
  const char *size_name; /* of the subject above it, if that is a size */
  int64_t size;
  const char **locals; /* by slot */
  unsigned local_count, pattern_count;
  const char *index_name;
  const char *passed; /* to the next call */
  text_list lines;
  unsigned indent;
};

void line (struct printer *p, const char *format, ...) __attribute__ ((format (printf, 2, 3)));

/* expression.c: values known at translation time.  */
const char *expression (struct printer *p, const struct value *v);
const char *number_text (int64_t number);
/* NUMBER, by the name of the size if it is that.  */
const char *size_text (const struct printer *p, int64_t number);
const char *offset_text (struct printer *p, const struct value *base, int64_t offset);
const char *table_name (struct printer *p, const struct symbol *table);
void declare_locals (struct printer *p);

/* names.c */
const char **name_parameters (const struct helper *helper);
const char *comment_text (const char *text);
/* The member of the CPU state at OFFSET, or NULL.  */
const char *field_name (const struct field *state, int64_t offset, unsigned size);

/* statements.c */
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

/* wrappers.c: DISPATCHED has the names of the helpers that the dispatcher can inline.  */
void write_wrappers (const struct unit *unit, htab_t dispatched, FILE *to);

#endif
