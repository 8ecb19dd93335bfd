/* Whole files in and out. The path "-" is standard input or output. */
#ifndef PROTO_BASE_FILE_H
#define PROTO_BASE_FILE_H

#include "proto/base/bytes.h"
#include "proto/base/reason.h"

/* Appends the file to `out`. Refuses with `unreadable`, naming the path and the cause, or with
 * `too_large` past `limit` bytes. */
bool file_read(const char *path, size_t limit, buffer *out, reason *why);

/* Replaces the file in one move, so that a failure leaves what was there. */
bool file_write(const char *path, bytes content, reason *why);

#endif
