/* A failure is not remembered, so a service finds a library that is installed while it runs. */
#include "server/support/shared_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static bool load(const shared_library *library)
{
    void *handle = dlopen(library->file, RTLD_NOW | RTLD_LOCAL);
    if (handle == NULL) {
        return false;
    }
    char *pointer = library->functions;
    for (const char *name = library->names; *name != '\0'; name += strlen(name) + 1) {
        void *function = dlsym(handle, name);
        if (function == NULL) {
            return false;
        }
        memcpy(pointer, &function, sizeof function);
        pointer += sizeof function;
    }
    return true;
}

bool shared_library_load(shared_library *library, reason *why)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!library->is_loaded) {
        library->is_loaded = load(library);
    }
    bool is_loaded = library->is_loaded;
    pthread_mutex_unlock(&lock);
    return is_loaded || refuse(why, REASON_UNREADABLE, "cannot load %s; install the package %s",
                               dlerror(), library->package);
}
