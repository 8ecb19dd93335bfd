/* A bundle is a zip or a tar, compressed or not. It is read as a stream, one member at a time, and
 * nothing is unpacked to disk. A member's path is "week.zip!runs/a.demo.zst". */
#ifndef SERVER_SUPPORT_BUNDLE_H
#define SERVER_SUPPORT_BUNDLE_H

#include "proto/base/reason.h"

enum {
    BUNDLE_LONGEST_NAME = 2048
};

/* Whether a path ends as a bundle's does, in either case. */
bool bundle_has_ending(const char *path);

/* Reads as much of an open file into an empty buffer as bundle_begins needs. The file may be a
 * pipe, so one that proves to be no bundle is finished with bundle_read_rest, which refuses as
 * file_read does. `path` is for messages. */
bool bundle_read_head(int descriptor, const char *path, buffer *head, reason *why);
bool bundle_read_rest(int descriptor, const char *path, size_t limit, buffer *content, reason *why);

/* Whether a file that begins with `head` is a bundle. For zstd and gzip, which is what demos come
 * in, this does not load libarchive. */
bool bundle_begins(bytes head);

typedef struct bundle bundle;

/* Opens the bundle that consists of `head`, which is borrowed, and then the rest of `descriptor`
 * unless that is -1. Returns NULL, with `why`, if it is none or cannot be read. */
bundle *bundle_open(int descriptor, bytes head, reason *why);
void bundle_close(bundle *reader);

typedef struct bundle_member {
    char name[BUNDLE_LONGEST_NAME + 1]; /* without a leading "./"; any bytes but NUL */
    bool is_file;                       /* and no link, pipe or device */
} bundle_member;

/* Moves to the next member that is not a folder. Returns false at the end, where `why` has no code
 * if the bundle was whole, and otherwise says how it is cut or damaged. */
bool bundle_next(bundle *reader, bundle_member *member, reason *why);

/* Appends the present member's content. One of more than `limit` bytes is refused as `too_large`,
 * with its first bytes in `out`. The members after a refused one can still be asked for. */
bool bundle_read(bundle *reader, size_t limit, buffer *out, reason *why);

/* The length of the bundle's own path within a member's path: up to the first '!' that follows the
 * name of a file or "-". Returns 0 if there is none. */
size_t bundle_path_size(const char *path);

/* As file_read, but `path` may also be a member's. */
bool bundle_read_path(const char *path, size_t limit, buffer *out, reason *why);

#endif
