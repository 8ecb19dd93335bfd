/* Writes compact JSON into a buffer. A comma is added wherever the text so far needs one, so the
 * buffer is the writer's only state. `key` names a member, and is NULL for an array's item or the
 * root. Text is escaped, and bytes that are not UTF-8 become U+FFFD. */
#ifndef PROTO_JSON_WRITE_H
#define PROTO_JSON_WRITE_H

#include "proto/base/bytes.h"

void json_begin_object(buffer *out, const char *key);
void json_end_object(buffer *out);
void json_begin_array(buffer *out, const char *key);
void json_end_array(buffer *out);

void json_write_null(buffer *out, const char *key);
void json_write_bool(buffer *out, const char *key, bool value);
void json_write_integer(buffer *out, const char *key, int64_t value);

/* Few digits that read back to the same bits, in no locale; negative zero is "-0.0". A float reads
 * back through a double. NaN and infinity are written as null. */
void json_write_float(buffer *out, const char *key, float value);
void json_write_double(buffer *out, const char *key, double value);

void json_write_text(buffer *out, const char *key, const char *text); /* NULL gives null */
void json_write_string(buffer *out, const char *key, bytes text);
void json_write_base64(buffer *out, const char *key, bytes data);
void json_write_hex64(buffer *out, const char *key, uint64_t value); /* 16 lower-case digits */

/* A value that is JSON already, copied with its line breaks blanked. */
void json_write_raw(buffer *out, const char *key, bytes value);

/* Adds a sentence to a list of warnings, which starts as {0} and then holds JSON strings with
 * commas between. Those past the first 2 KiB are left out. */
void warnings_add(buffer *warnings, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes the member "warnings", unless there are none. */
void warnings_write(buffer *out, const buffer *warnings);

/* Appends `value` laid out for a person: indented, with short lists of numbers on one line. */
void json_indent(buffer *out, bytes value);

#endif
