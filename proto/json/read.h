/* Reads JSON that json_scan has accepted, in place. A value is the range of its text, so no tree is
 * built and a part can be passed on as the bytes that were sent. An absent value is {0}. */
#ifndef PROTO_JSON_READ_H
#define PROTO_JSON_READ_H

#include "proto/base/bytes.h"

typedef enum json_type {
    JSON_ABSENT,
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
} json_type;

json_type json_type_of(bytes value);
bool json_is_set(bytes value);   /* neither absent nor null */
bool json_is_empty(bytes value); /* [] or {}, which Lua and PHP do not tell apart */

/* Walks an array or an object:
 *     json_cursor cursor = json_enter(list);
 *     for (bytes item; json_next_item(&cursor, &item);) ...
 * Any other value has no items and no members. A key is a string value, quotes included. */
typedef struct json_cursor {
    const char *at;
    const char *end;
    json_type type;
} json_cursor;

json_cursor json_enter(bytes container);
bool json_next_item(json_cursor *cursor, bytes *item);
bool json_next_member(json_cursor *cursor, bytes *key, bytes *value);

/* One member by name. Each call walks the object, so use json_members on a large one. */
bytes json_member(bytes object, const char *name);

/* In one walk, sets values[i] to the member called names[i]. */
void json_members(bytes object, const char *const *names, bytes *values, size_t count);

/* Each of these returns false, leaving its output alone, if the value has another type or is out of
 * range. Numbers are read exactly and in no locale; 2.0 and 2e3 are integers. */
bool json_read_bool(bytes value, bool *out);
bool json_read_double(bytes value, double *out); /* finite only */
bool json_read_float(bytes value, float *out);   /* rounded from the double; finite only */
bool json_read_integer(bytes value, int64_t min, int64_t max, int64_t *out);

/* Unescapes a string into `out`, with a NUL. Returns false too if it does not fit. */
bool json_read_text(bytes value, char *out, size_t capacity);

/* Appends the unescaped string, or the bytes that a base64 string holds. */
bool json_read_string(bytes value, buffer *out);
bool json_read_base64(bytes value, buffer *out);

bool json_string_is(bytes value, const char *text);

#endif
