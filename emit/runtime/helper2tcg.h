/* All that a generated source includes. */
#include "qemu/versions.h"

#ifndef H2T_UNSUPPORTED
#include "site/emitters.h"
#endif
