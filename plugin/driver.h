/* What the plugin does once GCC has shown it the whole unit.  */

#ifndef H2T_DRIVER_H
#define H2T_DRIVER_H

#include "gimple-passes/source/source.h"
#include "plugin/outputs.h"

/* options.c.  The last two return an error message, or NULL.  */
extern text_list input_units, wrapped_functions;
extern unsigned disabled_passes, dumped_passes;
const char *plugin_help (void);
const char *set_option (const char *name, const char *value);
const char *complete_options (void);

/* roots.c */
bool is_root (const char *name, bool is_public, const struct annotations *annotations);

/* driver.c */
struct outputs choose_outputs (void);
void translate_unit (struct unit *unit, const struct outputs *outputs);

/* object.cc */
const char *object_name (void);
void hide_switches (const char *path, const char *name);
/* Makes machine code despite -flto, if FUNCTION is one of wrapped_functions.  */
void leave_lto_if_wrapped (const char *function);
/* In a section that a link leaves out.  */
void add_to_object (const char *bytes, size_t size);

/* plugin.cc */
/* Tells -fopt-info-missed, or makes an error of it.  */
void report_refusal (source_location_id location, bool is_error, const char *text);
void report_error (const char *text);

#endif
