/* Looks SQLite's functions up, once. The library stays loaded. */
#include "server/store/libsqlite.h"

struct libsqlite sqlite;

#define LIBSQLITE_NAME(name) SHARED_NAME(sqlite3_##name)
static shared_library library = {"libsqlite3.so.0", "libsqlite3-0",
                                 LIBSQLITE_FUNCTIONS(LIBSQLITE_NAME), &sqlite};

bool libsqlite_load(reason *why)
{
    return shared_library_load(&library, why);
}
