/* Finds a repeated key for json_scan, in linear time and ten bytes a key of the open objects. */
#ifndef PROTO_JSON_KEYS_H
#define PROTO_JSON_KEYS_H

#include "proto/base/bytes.h"

/* Starts as {.text = the document}, which is under 4 GiB. */
typedef struct json_keys {
    bytes text;
    buffer offsets; /* uint32_t: a stack of where each key of each open object begins */
    buffer table;
} json_keys;

/* Notes a scanned key by its opening quote. */
void json_keys_add(json_keys *keys, const char *key);

/* Forgets the last `count` keys, which are one object's, and sets `repeated` to the first that
 * spells the same text as an earlier one, or to NULL. Returns false if memory ran out. */
bool json_keys_close(json_keys *keys, size_t count, const char **repeated);

void json_keys_free(json_keys *keys);

#endif
