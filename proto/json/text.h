/* The characters of JSON, shared by its scanner, reader and writer. */
#ifndef PROTO_JSON_TEXT_H
#define PROTO_JSON_TEXT_H

#include "proto/base/utf8.h"

#include <string.h>

static inline bool json_is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static inline bool json_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline const char *json_skip_space(const char *at, const char *end)
{
    while (at < end && (uint8_t)*at <= ' ' && json_is_space(*at)) {
        at++;
    }
    return at;
}

/* Skips to the first quote, backslash, control character or byte beyond ASCII. Most of a demo is
 * long strings, so this looks at sixteen bytes at once, in the vectors that GCC and Clang provide
 * on every CPU. */
static inline const char *json_skip_plain(const char *at, const char *end)
{
#ifdef __GNUC__
    typedef int8_t byte_vector __attribute__((vector_size(16)));
    for (; end - at >= (ptrdiff_t)sizeof(byte_vector); at += sizeof(byte_vector)) {
        byte_vector text;
        memcpy(&text, at, sizeof text);
        byte_vector special = (text < ' ') | (text == '"') | (text == '\\');
        uint64_t halves[2];
        memcpy(halves, &special, sizeof halves);
        if (halves[0] | halves[1]) {
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
            return halves[0] ? at + __builtin_ctzll(halves[0]) / 8
                             : at + 8 + __builtin_ctzll(halves[1]) / 8;
#else
            break;
#endif
        }
    }
#endif
    while (at < end && (int8_t)*at >= ' ' && *at != '"' && *at != '\\') {
        at++;
    }
    return at;
}

/* In scanned JSON, the byte after the string or container that opens here. */
const char *json_skip_string(const char *open, const char *end);
const char *json_skip_container(const char *open, const char *end);

/* Reads the escape that begins with the backslash at `at`, a surrogate pair counting as one.
 * Returns its length, or 0 if it is not an escape. */
size_t json_unescape(const char *at, const char *end, uint32_t *code_point);

/* Yields the unescaped bytes of a scanned string. Starts as {.at = the byte after its quote, .end =
 * anywhere past its close}. */
typedef struct json_characters {
    const char *at;
    const char *end;
    char pending[UTF8_LONGEST + 1];
    uint8_t next;
} json_characters;

/* Returns NUL at the string's end, which scanned JSON cannot hold. */
static inline char json_next_character(json_characters *characters)
{
    if (characters->pending[characters->next]) {
        return characters->pending[characters->next++];
    }
    if (*characters->at == '"') {
        return '\0';
    }
    if (*characters->at != '\\') {
        return *characters->at++;
    }
    uint32_t code_point = 0;
    characters->at += json_unescape(characters->at, characters->end, &code_point);
    characters->pending[utf8_encode(code_point, characters->pending)] = '\0';
    characters->next = 1;
    return characters->pending[0];
}

#endif
