/* Where a sealed replay goes within the output folder. */
#ifndef SERVER_TOOLS_ARCHIVE_SEALED_NAME_H
#define SERVER_TOOLS_ARCHIVE_SEALED_NAME_H

#include "proto/base/bytes.h"

enum {
    SEALED_LONGEST_PART = 200 /* of a file's or folder's name, which leaves room for an ending */
};

/* Appends "/" and a name for each part of `path`, and leaves off the last one's ending. A bundle
 * may call its members anything, so no part comes out hidden, "..", or with a control character. */
void sealed_name_append(buffer *out, const char *path);

#endif
