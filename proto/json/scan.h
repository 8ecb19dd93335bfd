/* The strict check that all JSON from outside passes before anything else reads it. */
#ifndef PROTO_JSON_SCAN_H
#define PROTO_JSON_SCAN_H

#include "proto/base/bytes.h"
#include "proto/base/reason.h"

enum {
    JSON_DEFAULT_DEPTH = 64,
    JSON_GREATEST_DEPTH = 1024 /* whatever the caller asks for, as the scan recurses */
};

/* Checks that `text` is one RFC 8259 value after an optional byte-order mark, with no duplicate
 * key, NUL (raw or escaped), bad UTF-8 or trailing text, nested at most `max_depth` deep. Sets
 * `root` to the value's range, for proto/json/read.h.
 *
 * A refusal's message begins "LINE:COLUMN: " and names the cause (UTF-16, a trailing comma, a
 * comment, a cut file), the JSON path and the byte offset. Its code is `malformed`, `too_large` for
 * nesting, or `busy`. */
bool json_scan(bytes text, int max_depth, bytes *root, reason *why);

/* The line and column, from 1, of `at` within `text`. */
void json_position(bytes text, const char *at, size_t *line, size_t *column);

#endif
