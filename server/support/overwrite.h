/* Keeps a slip after -o, such as a shell pattern, from destroying what cannot be made again. */
#ifndef SERVER_SUPPORT_OVERWRITE_H
#define SERVER_SUPPORT_OVERWRITE_H

#include "proto/base/reason.h"

typedef enum file_kind {
    FILE_TEXT, /* a report, or anything else that is none of the following */
    FILE_DEMO,
    FILE_SNAPSHOT,
    FILE_LEVEL, /* or other JSON, such as a game.json */
    FILE_COOKED_LEVEL,
    FILE_STORE,
    FILE_BUNDLE,
    FILE_BINARY /* such as a mesh, or a game's own replay or level */
} file_kind;

/* Call it before writing a file of this kind to `path`. Refuses, saying what is there, unless that
 * is nothing, no regular file, plain text or the same kind. */
bool overwrite_check(const char *path, file_kind writing, reason *why);

/* The same before writing `snapshot`, which may also replace a JSON object with the same keys. Only
 * those tell a kit's earlier snapshot from a level. */
bool overwrite_check_snapshot(const char *path, bytes snapshot, reason *why);

/* Whether a path ends as only a demo's does. */
bool path_has_demo_ending(const char *path);

#endif
