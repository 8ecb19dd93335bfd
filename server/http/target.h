/* A request's target: its path against a route's pattern, and its query. */
#ifndef SERVER_HTTP_TARGET_H
#define SERVER_HTTP_TARGET_H

#include "proto/base/bytes.h"

/* Starts as {0}. Holds the path as sent, then its segments, then the query's names and values. All
 * but the first are percent-decoded, and each ends in a NUL. */
typedef struct http_target {
    buffer text;
    size_t segments_at;
    size_t query_at;
} http_target;

/* Returns false for a broken escape or an escaped NUL, or with `text.failed` if memory ran out. The
 * path is set in the first two cases too. The caller frees `text`. */
bool target_read(http_target *target, const char *sent);

const char *target_path(const http_target *target);

/* Whether the path fits a pattern such as "/v1/boards/{board}". */
bool target_matches(const http_target *target, const char *pattern);

/* The segment in the place of `{name}` in a pattern that matches, or NULL. */
const char *target_parameter(const http_target *target, const char *pattern, const char *name);

/* Moves on to the query's next name and value. `*name` starts as NULL. */
bool target_next_query(const http_target *target, const char **name, const char **value);

/* The first value of that name in the query, or NULL. */
const char *target_query(const http_target *target, const char *name);

#endif
