/* UTF-8: checking it, writing it, and showing it safely on a terminal. */
#ifndef PROTO_BASE_UTF8_H
#define PROTO_BASE_UTF8_H

#include "proto/base/bytes.h"

enum {
    UTF8_LONGEST = 4
};

/* The length of the character at `at`, or 0 if the bytes before `end` are not one: cut short,
 * overlong, a surrogate or past U+10FFFF. */
size_t utf8_character_size(const char *at, const char *end);

bool utf8_is_valid(bytes text);

/* Writes a code point and returns its length. */
size_t utf8_encode(uint32_t code_point, char out[UTF8_LONGEST]);

/* The longest beginning of `text` that is at most `limit` bytes and splits no character. */
bytes utf8_cut(bytes text, size_t limit);

/* Appends `text` with control characters, and bytes that are not UTF-8, shown as \xNN, and
 * characters that reorder or hide text, such as U+202E, as \uNNNN. */
void utf8_append_printable(buffer *out, bytes text);

#endif
