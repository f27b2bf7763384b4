/* Without the plugin, every helper is a call. */
#include "exec/helper-gen.h"
