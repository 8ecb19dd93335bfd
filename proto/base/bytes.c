/* Borrowed byte ranges and a growable buffer. */
#include "proto/base/bytes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_CAPACITY = 128
};

bytes bytes_of(const char *text)
{
    return (bytes){text, text ? strlen(text) : 0};
}

bool bytes_same(bytes first, bytes second)
{
    return first.size == second.size &&
           (first.size == 0 || memcmp(first.data, second.data, first.size) == 0);
}

bool bytes_equal(bytes range, const char *text)
{
    return range.data && text && strlen(text) == range.size &&
           memcmp(range.data, text, range.size) == 0;
}

/* Doubles for small appends, and gives a large one just what it asks for. */
static bool grow(buffer *out, size_t more)
{
    if (more >= SIZE_MAX / 2 - out->size) {
        return false;
    }
    size_t needed = out->size + more + 1;
    size_t capacity = out->capacity ? out->capacity * 2 : SMALLEST_CAPACITY;
    if (capacity < needed) {
        capacity = needed;
    }
    char *data = realloc(out->data, capacity);
    if (!data) {
        return false;
    }
    data[out->size] = '\0';
    out->data = data;
    out->capacity = capacity;
    return true;
}

char *buffer_reserve(buffer *out, size_t more)
{
    if (out->failed || (more >= out->capacity - out->size && !grow(out, more))) {
        out->failed = true;
        return NULL;
    }
    return out->data + out->size;
}

void buffer_commit(buffer *out, size_t written)
{
    if (out->data && !out->failed) {
        out->size += written;
        out->data[out->size] = '\0';
    }
}

void buffer_append(buffer *out, const void *data, size_t size)
{
    char *room = buffer_reserve(out, size);
    if (room && size > 0) {
        memcpy(room, data, size);
        buffer_commit(out, size);
    }
}

void buffer_append_text(buffer *out, const char *text)
{
    buffer_append(out, text, strlen(text));
}

void buffer_vprintf(buffer *out, const char *format, va_list arguments)
{
    char *room = buffer_reserve(out, 0);
    if (!room) {
        return;
    }
    va_list again;
    va_copy(again, arguments);
    size_t spare = out->capacity - out->size;
    int length = vsnprintf(room, spare, format, arguments);
    if (length < 0 || (size_t)length >= spare) {
        *room = '\0';
        room = buffer_reserve(out, length < 0 ? SIZE_MAX : (size_t)length);
        if (room) {
            vsnprintf(room, (size_t)length + 1, format, again);
        }
    }
    va_end(again);
    buffer_commit(out, (size_t)length);
}

void buffer_printf(buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(out, format, arguments);
    va_end(arguments);
}

bytes buffer_bytes(const buffer *in)
{
    return (bytes){in->data, in->size};
}

void buffer_clear(buffer *out)
{
    out->size = 0;
    out->failed = false;
    buffer_commit(out, 0);
}

void buffer_free(buffer *out)
{
    free(out->data);
    *out = (buffer){0};
}
