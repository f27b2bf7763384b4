/* What the plugin does once GCC has shown it the whole unit.  */

#ifndef H2T_DRIVER_H
#define H2T_DRIVER_H

#include "gimple-passes/source.h"

/* options.c */
extern const char *output_option;
extern const char plugin_help[];
/* Returns an error message, or NULL.  */
const char *set_option (const char *name, const char *value);

/* driver.c.  On failure, returns the path that could not be written and leaves errno set.  */
char *translate_unit (const struct unit *unit, const char *stem);
bool is_helper_name (const char *name);

/* plugin.cc: tells -fopt-info-missed, and returns the location as FILE:LINE.  */
const char *report_refusal (const struct function *function, source_location_id location,
                            const char *text);

#endif
