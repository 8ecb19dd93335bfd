/* A Prometheus counter with one label whose values come from clients, such as a platform. It keeps
 * a bounded number of them and counts the rest as "other". Not thread-safe. */
#ifndef SERVER_API_TALLY_H
#define SERVER_API_TALLY_H

#include "proto/base/bytes.h"

enum {
    TALLY_VALUES = 32,
    TALLY_VALUE_SIZE = 65,
    TALLY_SERIES = 2048,
    /* A value unseen for this long gives its place to a new one, as last month's builds should. */
    TALLY_FORGET_SECONDS = 3600
};

typedef struct tally_value {
    char text[TALLY_VALUE_SIZE];
    uint64_t seen_second;
} tally_value;

/* Starts as {.name = ..., .label = ...}. */
typedef struct tally {
    const char *name;
    const char *label;
    tally_value values[TALLY_VALUES];
    size_t value_count;
    buffer series; /* an array */
} tally;

/* Adds `amount` to the series of `labels`, which tally_append_label wrote, and `value`. A new value
 * gets a place only if `admits`. */
void tally_add(tally *counter, bytes labels, const char *value, bool admits, uint64_t amount,
               uint64_t now_second);

/* Appends `name="value",` with anything but plain ASCII replaced. */
void tally_append_label(buffer *out, const char *name, const char *value);

void tally_write(buffer *out, const tally *counter);
void tally_free(tally *counter);

#endif
