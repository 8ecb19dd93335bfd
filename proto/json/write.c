/* Writes compact JSON, and lays it out for a person. Numbers are in number.c. */
#include "proto/json/write.h"

#include "proto/base/base64.h"
#include "proto/json/read.h"
#include "proto/json/text.h"

enum {
    INDENT_WIDTH = 2,
    MOST_NUMBERS_ON_A_LINE = 16,
    HEX64_DIGITS = 16
};

static void append_character(buffer *out, char character)
{
    buffer_append(out, &character, 1);
}

/* Appends what json_skip_plain stopped at, and returns how many bytes that was. */
static size_t append_special(buffer *out, const char *at, const char *end)
{
    static const char meanings[] = "\"\\\n\r\t";
    static const char characters[] = "\"\\nrt";
    const char *meaning = memchr(meanings, *at, sizeof meanings - 1);
    size_t size = utf8_character_size(at, end);
    if (meaning) {
        buffer_append(out, (char[]){'\\', characters[meaning - meanings]}, 2);
    } else if (size == 0 || *at == '\0') {
        /* NUL too, or json_scan would refuse what was written here. */
        buffer_append_text(out, "\xef\xbf\xbd");
    } else if (size == 1) {
        buffer_printf(out, "\\u%04x", (unsigned)*at);
    } else {
        buffer_append(out, at, size);
    }
    return size ? size : 1;
}

static void append_string(buffer *out, bytes text)
{
    const char *at = text.data ? text.data : "";
    const char *end = at + text.size;
    append_character(out, '"');
    while (at < end) {
        const char *special = json_skip_plain(at, end);
        buffer_append(out, at, (size_t)(special - at));
        at = special < end ? special + append_special(out, special, end) : end;
    }
    append_character(out, '"');
}

static void begin_value(buffer *out, const char *key)
{
    if (out->size > 0) {
        char last = out->data[out->size - 1];
        if (last != '{' && last != '[' && last != ':' && last != ',' && !json_is_space(last)) {
            append_character(out, ',');
        }
    }
    if (key) {
        append_string(out, bytes_of(key));
        append_character(out, ':');
    }
}

void json_begin_object(buffer *out, const char *key)
{
    begin_value(out, key);
    append_character(out, '{');
}

void json_end_object(buffer *out)
{
    append_character(out, '}');
}

void json_begin_array(buffer *out, const char *key)
{
    begin_value(out, key);
    append_character(out, '[');
}

void json_end_array(buffer *out)
{
    append_character(out, ']');
}

void json_write_null(buffer *out, const char *key)
{
    begin_value(out, key);
    buffer_append_text(out, "null");
}

void json_write_bool(buffer *out, const char *key, bool value)
{
    begin_value(out, key);
    buffer_append_text(out, value ? "true" : "false");
}

void json_write_text(buffer *out, const char *key, const char *text)
{
    if (text) {
        json_write_string(out, key, bytes_of(text));
    } else {
        json_write_null(out, key);
    }
}

void json_write_string(buffer *out, const char *key, bytes text)
{
    begin_value(out, key);
    append_string(out, text);
}

void json_write_base64(buffer *out, const char *key, bytes data)
{
    begin_value(out, key);
    append_character(out, '"');
    base64_encode(out, data);
    append_character(out, '"');
}

void json_write_hex64(buffer *out, const char *key, uint64_t value)
{
    char text[HEX64_DIGITS + 2] = {'"', [HEX64_DIGITS + 1] = '"'};
    for (int i = HEX64_DIGITS; i > 0; i--, value >>= 4) {
        text[i] = "0123456789abcdef"[value & 15];
    }
    begin_value(out, key);
    buffer_append(out, text, sizeof text);
}

static void blank(char *at, const char *end, char unwanted)
{
    while ((at = memchr(at, unwanted, (size_t)(end - at)))) {
        *at++ = ' ';
    }
}

void json_write_raw(buffer *out, const char *key, bytes value)
{
    if (!value.data) {
        json_write_null(out, key);
        return;
    }
    /* Space after the value would hide from the next one that it needs a comma. */
    while (value.size > 0 && json_is_space(value.data[value.size - 1])) {
        value.size--;
    }
    begin_value(out, key);
    buffer_append(out, value.data, value.size);
    if (!out->failed) {
        char *end = out->data + out->size;
        blank(end - value.size, end, '\n');
        blank(end - value.size, end, '\r');
    }
}

static bool is_short_list_of_numbers(bytes value)
{
    json_cursor cursor = json_enter(value);
    int count = 0;
    for (bytes item; json_next_item(&cursor, &item);) {
        if (json_type_of(item) != JSON_NUMBER || ++count > MOST_NUMBERS_ON_A_LINE) {
            return false;
        }
    }
    return cursor.type == JSON_ARRAY;
}

static void begin_line(buffer *out, int depth)
{
    buffer_printf(out, "\n%*s", depth * INDENT_WIDTH, "");
}

static void indent_value(buffer *out, bytes value, int depth)
{
    json_cursor cursor = json_enter(value);
    if (cursor.type != JSON_ARRAY && cursor.type != JSON_OBJECT) {
        buffer_append(out, value.data, value.size);
        return;
    }
    bool one_line = is_short_list_of_numbers(value);
    bool is_empty = true;
    append_character(out, value.data[0]);
    bytes key = {0};
    for (bytes item; json_next_item(&cursor, &item) || json_next_member(&cursor, &key, &item);) {
        if (!is_empty) {
            buffer_append_text(out, one_line ? ", " : ",");
        }
        if (!one_line) {
            begin_line(out, depth + 1);
        }
        if (key.data) {
            buffer_append(out, key.data, key.size);
            buffer_append_text(out, ": ");
        }
        indent_value(out, item, depth + 1);
        is_empty = false;
    }
    if (!one_line && !is_empty) {
        begin_line(out, depth);
    }
    append_character(out, value.data[value.size - 1]);
}

void json_indent(buffer *out, bytes value)
{
    indent_value(out, value, 0);
}

void warnings_add(buffer *warnings, const char *format, ...)
{
    enum {
        LONGEST_WARNING = 300,
        LARGEST_LIST = 2048
    };
    if (warnings->size >= LARGEST_LIST) {
        return;
    }
    buffer text = {0};
    va_list values;
    va_start(values, format);
    buffer_vprintf(&text, format, values);
    va_end(values);
    json_write_string(warnings, NULL, utf8_cut(buffer_bytes(&text), LONGEST_WARNING));
    warnings->failed |= text.failed;
    buffer_free(&text);
}

void warnings_write(buffer *out, const buffer *warnings)
{
    out->failed |= warnings->failed;
    if (warnings->size > 0) {
        json_begin_array(out, "warnings");
        buffer_append(out, warnings->data, warnings->size);
        json_end_array(out);
    }
}
