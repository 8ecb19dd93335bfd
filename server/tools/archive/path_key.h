/* Knows a path however it is spelt: t/a, ./t//a, $PWD/t/a and a link to t give the same key. */
#ifndef SERVER_TOOLS_ARCHIVE_PATH_KEY_H
#define SERVER_TOOLS_ARCHIVE_PATH_KEY_H

#include "proto/base/bytes.h"

/* Remembers the last folder or bundle, which the next path usually shares. Starts as {0}. */
typedef struct path_resolver {
    buffer spelt;    /* through its final '/' or '!' */
    buffer resolved; /* the last path */
    size_t shared_size;
} path_resolver;

/* The path need not exist, and may be that of a bundle's member. */
uint64_t path_key(path_resolver *resolver, const char *path);

/* Whether `earlier`, which names no file now, could be `path` as it was spelt from another working
 * folder, or with U+FFFD for the bytes that are not UTF-8. */
bool path_was_spelt_as(path_resolver *resolver, const char *path, const char *earlier);

void path_resolver_free(path_resolver *resolver);

#endif
