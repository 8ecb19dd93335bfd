/* zstd and gzip, told apart by content when read and by the file's name when written. */
#ifndef PROTO_BASE_COMPRESSION_H
#define PROTO_BASE_COMPRESSION_H

#include "proto/base/budget.h"
#include "proto/base/bytes.h"
#include "proto/base/reason.h"

typedef enum compression {
    COMPRESSION_NONE,
    COMPRESSION_ZSTD,
    COMPRESSION_GZIP
} compression;

compression compression_of(bytes content);
compression compression_for_path(const char *path); /* by the ending .zst or .gz */
const char *compression_name(compression kind);

/* Appends `content` in that compression. */
bool compression_pack(compression kind, bytes content, buffer *out, reason *why);

/* Uncompressed content. Starts as {0}. */
typedef struct expansion {
    bytes text; /* the input itself if that was not compressed */
    char *storage;
    size_t reserved;
    budget *memory;
} expansion;

/* Expands every frame or member of `content`, to at most `limit` bytes, which come out of `memory`
 * unless that is NULL. Refuses with `malformed`, `too_large` or `busy`. */
bool compression_expand(bytes content, size_t limit, budget *memory, expansion *out, reason *why);
void expansion_free(expansion *expanded);

#endif
