/* A front end includes this in place of exec/helper-gen.h. */
#ifdef HELPER2TCG_HEADER
#include HELPER2TCG_HEADER
#else
#include "exec/helper-gen.h"
#endif
