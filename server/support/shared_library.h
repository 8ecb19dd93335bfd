/* Loads a shared library when it is first needed. Linked in, it and the libraries that it needs
 * would cost every command and every runner memory and time to start.
 *
 *     #define LIBZ_FUNCTIONS(X) X(inflate) X(inflateEnd)
 *     struct libz { LIBZ_FUNCTIONS(SHARED_FUNCTION) } libz;
 *     static shared_library library = {"libz.so.1", "zlib1g", LIBZ_FUNCTIONS(SHARED_NAME), &libz};
 *
 * Once shared_library_load(&library, &why) has succeeded, libz.inflate(...) calls inflate. */
#ifndef SERVER_SUPPORT_SHARED_LIBRARY_H
#define SERVER_SUPPORT_SHARED_LIBRARY_H

#include "proto/base/reason.h"

#define SHARED_FUNCTION(name) __typeof__(name) *(name);
#define SHARED_NAME(name) #name "\0"

typedef struct shared_library {
    const char *file;
    const char *package; /* Debian's, for the message */
    const char *names;   /* each ends in a NUL, and the last in two */
    void *functions;     /* a struct with a pointer for each name, in the same order */
    bool is_loaded;
} shared_library;

/* Safe from any thread, and cheap after the first success. The library stays loaded. Refuses with
 * `unreadable`, naming the cause and the package to install. */
bool shared_library_load(shared_library *library, reason *why);

#endif
