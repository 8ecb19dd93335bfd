/* Walks scanned JSON and reads its strings. Numbers are in json_number.c. */
#include "proto/json/read.h"

#include "proto/base/base64.h"
#include "proto/json/text.h"

json_type json_type_of(bytes value)
{
    if (!value.data || value.size == 0) {
        return JSON_ABSENT;
    }
    switch (value.data[0]) {
    case 'n':
        return JSON_NULL;
    case 't':
    case 'f':
        return JSON_BOOL;
    case '"':
        return JSON_STRING;
    case '[':
        return JSON_ARRAY;
    case '{':
        return JSON_OBJECT;
    default:
        return JSON_NUMBER;
    }
}

bool json_is_set(bytes value)
{
    return json_type_of(value) > JSON_NULL;
}

/* Takes the next key or value, and the comma or colon after it. */
static bool take(json_cursor *cursor, bytes *value)
{
    const char *end = cursor->end;
    const char *first = json_skip_space(cursor->at, end);
    const char *at = first;
    if (at >= end) {
        return false;
    }
    if (*at == '"') {
        at = json_skip_string(at, end);
    } else if (*at == '[' || *at == '{') {
        at = json_skip_container(at, end);
    } else {
        while (at < end && *at != ',' && !json_is_space(*at)) {
            at++;
        }
    }
    *value = (bytes){first, (size_t)(at - first)};
    at = json_skip_space(at, end);
    cursor->at = at + (at < end);
    return true;
}

static bytes inside(bytes value)
{
    return (bytes){value.data + 1, value.size - 2};
}

bool json_is_empty(bytes value)
{
    json_type type = json_type_of(value);
    if (type != JSON_ARRAY && type != JSON_OBJECT) {
        return false;
    }
    const char *last = value.data + value.size - 1;
    return json_skip_space(value.data + 1, last) == last;
}

json_cursor json_enter(bytes container)
{
    json_type type = json_type_of(container);
    if (type != JSON_ARRAY && type != JSON_OBJECT) {
        return (json_cursor){.type = type};
    }
    bytes content = inside(container);
    return (json_cursor){content.data, content.data + content.size, type};
}

bool json_next_item(json_cursor *cursor, bytes *item)
{
    return cursor->type == JSON_ARRAY && take(cursor, item);
}

bool json_next_member(json_cursor *cursor, bytes *key, bytes *value)
{
    return cursor->type == JSON_OBJECT && take(cursor, key) && take(cursor, value);
}

bytes json_member(bytes object, const char *name)
{
    bytes value;
    json_members(object, &name, &value, 1);
    return value;
}

void json_members(bytes object, const char *const *names, bytes *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = (bytes){0};
    }
    json_cursor cursor = json_enter(object);
    size_t missing = count;
    for (bytes key, value; missing > 0 && json_next_member(&cursor, &key, &value);) {
        for (size_t i = 0; i < count; i++) {
            if (!values[i].data && json_string_is(key, names[i])) {
                values[i] = value;
                missing--;
            }
        }
    }
}

bool json_read_bool(bytes value, bool *out)
{
    if (json_type_of(value) != JSON_BOOL) {
        return false;
    }
    *out = value.data[0] == 't';
    return true;
}

static json_characters letters_of(bytes string)
{
    return (json_characters){string.data + 1, string.data + string.size};
}

static bool has_escapes(bytes string)
{
    return memchr(string.data, '\\', string.size) != NULL;
}

/* Returns the unescaped length, which is never more than the escaped. `out` may be NULL. */
static size_t unescape(bytes string, char *out)
{
    if (!has_escapes(string)) {
        bytes text = inside(string);
        if (out) {
            memcpy(out, text.data, text.size);
        }
        return text.size;
    }
    json_characters characters = letters_of(string);
    size_t size = 0;
    for (char letter; (letter = json_next_character(&characters)); size++) {
        if (out) {
            out[size] = letter;
        }
    }
    return size;
}

bool json_read_text(bytes value, char *out, size_t capacity)
{
    if (json_type_of(value) != JSON_STRING ||
        (inside(value).size >= capacity && unescape(value, NULL) >= capacity)) {
        return false;
    }
    out[unescape(value, out)] = '\0';
    return true;
}

bool json_read_string(bytes value, buffer *out)
{
    char *room = json_type_of(value) == JSON_STRING ? buffer_reserve(out, value.size) : NULL;
    if (!room) {
        return false;
    }
    buffer_commit(out, unescape(value, room));
    return true;
}

bool json_read_base64(bytes value, buffer *out)
{
    if (json_type_of(value) != JSON_STRING) {
        return false;
    }
    if (!has_escapes(value)) {
        return base64_decode(out, inside(value));
    }
    /* PHP escapes '/' and .NET escapes '+'. */
    buffer text = {0};
    bool decoded = json_read_string(value, &text) && base64_decode(out, buffer_bytes(&text));
    out->failed |= text.failed;
    buffer_free(&text);
    return decoded;
}

bool json_string_is(bytes value, const char *text)
{
    if (json_type_of(value) != JSON_STRING || !text) {
        return false;
    }
    const char *at = value.data + 1;
    while (*at == *text && *at != '"' && *at != '\\') {
        at++;
        text++;
    }
    if (*at != '\\') {
        return *at == '"' && *text == '\0';
    }
    json_characters characters = {at, value.data + value.size};
    for (; json_next_character(&characters) == *text; text++) {
        if (*text == '\0') {
            return true;
        }
    }
    return false;
}
