/* Moments, as milliseconds since 1970 inside and as RFC 3339 text outside. */
#ifndef SERVER_SUPPORT_TIMESTAMP_H
#define SERVER_SUPPORT_TIMESTAMP_H

#include "proto/base/bytes.h"

enum {
    MS_PER_SECOND = 1000,
    NS_PER_MS = 1000000,
    NS_PER_SECOND = 1000000000,
    TIMESTAMP_SIZE = 32
};

/* The last moment of the year 9999. */
#define TIMESTAMP_LATEST INT64_C(253402300799999)

/* Writes a moment in UTC, such as 2030-01-31T18:00:00.000Z, and returns `text`. */
const char *timestamp_format(int64_t ms, char text[TIMESTAMP_SIZE]);
void timestamp_write(buffer *json, const char *key, int64_t ms);

/* Reads a JSON value: RFC 3339 text with its offset from UTC, or a number of seconds since 1970. */
bool timestamp_read(bytes value, int64_t *ms);

/* A clock that never steps, for measuring waits. It does not count from 1970. */
int64_t monotonic_ms(void);

#endif
