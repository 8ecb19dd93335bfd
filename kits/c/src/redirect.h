/* From here on, the project's own files take their memory from the allocator hook too. */
#ifndef KITS_C_REDIRECT_H
#define KITS_C_REDIRECT_H

#include "kits/c/src/memory.h"

#include <stdlib.h>

#undef realloc
#undef free
#define realloc(block, size) kit_reallocate(block, size)
#define free(block) rpk_free(block)

#endif
