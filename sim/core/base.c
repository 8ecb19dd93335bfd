/* What a program asks of the library itself: its version, and to free what it allocated. */
#include "runproof/version.h"

#include <stdlib.h>

const char *rp_version(void)
{
    return RP_VERSION;
}

void rp_free(void *memory)
{
    free(memory);
}
