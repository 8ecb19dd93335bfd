/* The simulation's values as JSON, by their field tables. */
#ifndef PROTO_STATE_STATE_H
#define PROTO_STATE_STATE_H

#include "proto/base/bytes.h"
#include "runproof/result.h"

/* `data` is the struct that `table` describes. */
void state_write(buffer *out, const char *key, const rp_field *table, const void *data);

/* Reads every field of the table, and no other, into zeroed `data`. Messages begin with the path.
 * Only types are checked here; ranges are rp_state_restore's. */
bool state_read(bytes object, const rp_field *table, void *data, rp_error *error);

/* Reads `value` into the field or item at `path`. */
bool state_read_at(const char *path, bytes value, const rp_field *table, void *data,
                   rp_error *error);

/* A verdict's `result`, which is also a demo's `claim`. */
void result_write(buffer *out, const char *key, const rp_world *world, const rp_result *result);

/* One base64 string for each section, from `count` rows of the low bits of their digests. */
void sections_write(buffer *out, const char *key, const rp_world *world, const uint16_t *rows,
                    size_t count);

#endif
