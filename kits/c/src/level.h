/* A level as the game sees it, and its hash. */
#ifndef KITS_C_LEVEL_H
#define KITS_C_LEVEL_H

#include "proto/base/reason.h"

/* Starts as {0}. */
typedef struct hashed_level {
    buffer words; /* its length, and then its content */
    bytes content;
    char hash[sizeof "0123456789abcdef"];
} hashed_level;

/* Copies the file's bytes. Text loses its byte-order mark, and its lines come to end in LF. */
bool level_take(hashed_level *level, bytes file, reason *why);

/* Whether a JSON value is this level's hash, in either case. */
bool level_has_hash(const hashed_level *level, bytes value);

#endif
