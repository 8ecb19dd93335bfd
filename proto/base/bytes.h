/* Borrowed byte ranges and a growable buffer. */
#ifndef PROTO_BASE_BYTES_H
#define PROTO_BASE_BYTES_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bytes that someone else owns. `data` is NULL for something absent. */
typedef struct bytes {
    const char *data;
    size_t size;
} bytes;

bytes bytes_of(const char *text);
bool bytes_equal(bytes range, const char *text);
bool bytes_same(bytes first, bytes second);

/* Starts as {0}. A failed allocation sets `failed` and later appends do nothing, so a writer checks
 * once, at its end. After any append, `data` is followed by a NUL that `size` does not count. */
typedef struct buffer {
    char *data;
    size_t size;
    size_t capacity;
    bool failed;
} buffer;

/* Makes room for `more` bytes and returns where they go, or NULL. buffer_commit counts them. */
char *buffer_reserve(buffer *out, size_t more);
void buffer_commit(buffer *out, size_t written);

void buffer_append(buffer *out, const void *data, size_t size);
void buffer_append_text(buffer *out, const char *text);
void buffer_printf(buffer *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_vprintf(buffer *out, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
bytes buffer_bytes(const buffer *in);

/* Empties the buffer and forgets a failure, keeping the memory. */
void buffer_clear(buffer *out);
void buffer_free(buffer *out);

#endif
