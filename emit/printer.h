/* Shared by the parts of the printer.  */

#ifndef H2T_PRINTER_H
#define H2T_PRINTER_H

#include "emit/emit.h"

typedef LIST (const char *) text_list;

struct printer
{
  const struct helper *helper;
  const char **parameter_names;
  LIST (const struct symbol *) tables;

  /* The version being printed.  */
  const struct body *body;
  const char *size_name; /* of the subject above it, if that is a size */
  int64_t size;
  const char **locals; /* by slot */
  unsigned local_count, pattern_count;
  const char *index_name;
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
const char **name_parameters (const struct function *function);
bool is_plain_identifier (const char *name);
const char *comment_text (const char *text);
/* The member of the CPU state at OFFSET, or NULL.  */
const char *field_name (const struct field *state, int64_t offset, unsigned size);

/* statements.c */
void print_body (struct printer *p, const struct body *body);

/* emitter.c */
text_list print_emitter (struct printer *p);
const char *print_prototype (const struct printer *p);
/* The dispatcher's view: a letter for the result and each parameter, and the call from its
 * arguments.  */
const char *signature_letters (const struct function *function);
const char *thunk_arguments (const struct function *function);

#endif
