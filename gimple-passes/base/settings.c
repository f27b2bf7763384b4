/* The options, which plugin/options.c fills in.  */

#include "gimple-passes/base/settings.h"

struct settings settings;
