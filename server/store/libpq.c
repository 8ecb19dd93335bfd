/* Looks libpq's functions up, once. The library stays loaded. */
#include "server/store/libpq.h"

struct libpq pq;

#define LIBPQ_NAME(name) SHARED_NAME(PQ##name)
static shared_library library = {"libpq.so.5", "libpq5", LIBPQ_FUNCTIONS(LIBPQ_NAME), &pq};

bool libpq_load(reason *why)
{
    return shared_library_load(&library, why);
}
