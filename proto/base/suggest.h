/* "Did you mean": the known name nearest to a misspelt one. */
#ifndef PROTO_BASE_SUGGEST_H
#define PROTO_BASE_SUGGEST_H

#include "proto/base/bytes.h"

/* Starts as {.typed = ...}. `nearest` stays NULL unless a candidate is close, or contains it. */
typedef struct suggestion {
    bytes typed;
    const char *nearest;
    size_t distance;
} suggestion;

/* Considers one more candidate, which must outlive `similar`. */
void suggest(suggestion *similar, const char *candidate);

#endif
