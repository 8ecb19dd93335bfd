/* Look-up in the table of embedded files. */
#include "server/support/embedded.h"

#include <string.h>

bool embedded_find(const char *path, bytes *content)
{
    for (const embedded_file *file = embedded_files; file->path != NULL; file++) {
        if (strcmp(file->path, path) == 0) {
            *content = (bytes){file->begin, (size_t)(file->end - file->begin)};
            return true;
        }
    }
    return false;
}
