/* The strict check of JSON: one pass of recursive descent that builds nothing.
 *
 * Each scan_ function takes where its part begins and returns where it ends, or NULL after noting a
 * fault. The path to a fault is put together on the way back up, so good text pays nothing for it.
 */
#include "proto/json/scan.h"

#include "proto/json/keys.h"
#include "proto/json/text.h"

#include <stdio.h>

enum {
    PATH_SIZE = 200,
    LONGEST_KEY_SHOWN = 48
};

static const char byte_order_mark[] = "\xef\xbb\xbf";

typedef struct scanner {
    const char *end;
    int depth_left;
    json_keys keys;
    reason_code code;
    const char *cause;
    const char *fault;
    char path[PATH_SIZE];
} scanner;

static const char *scan_value(scanner *scan, const char *at);

static bool begins_with(const char *at, const char *end, const char *text)
{
    return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

/* NUL stands for the end, as it is valid nowhere. */
static char peek(const scanner *scan, const char *at)
{
    return (char)(at < scan->end ? *at : '\0');
}

static const char *fail(scanner *scan, const char *at, const char *cause)
{
    scan->fault = at;
    scan->cause = at < scan->end ? cause : "the text ends too soon, as if the file were cut short";
    return NULL;
}

/* As fail, but names the usual slips of someone who writes JSON by hand. */
static const char *fail_expecting(scanner *scan, const char *at, const char *expected)
{
    static const char *const slips[][2] = {
        {"//", "JSON has no comments"},
        {"/*", "JSON has no comments"},
        {"#", "JSON has no comments"},
        {"'", "JSON strings take double quotes"},
        {"\xe2\x80\x9c", "JSON strings take straight quotes, not curly ones"},
        {"\xc2\xa0", "a no-break space is not white space in JSON"},
        {"NaN", "NaN is not a JSON number"},
        {"Infinity", "Infinity is not a JSON number"},
        {"<<<<<<<", "a merge conflict is unresolved"},
    };
    for (size_t i = 0; i < sizeof slips / sizeof *slips; i++) {
        if (begins_with(at, scan->end, slips[i][0])) {
            return fail(scan, at, slips[i][1]);
        }
    }
    return fail(scan, at, peek(scan, at) == '\0' ? "a NUL byte is not allowed" : expected);
}

/* A path too long to keep loses its innermost end. */
static const char *prepend_to_path(scanner *scan, const char *part)
{
    size_t size = strlen(part);
    bytes kept = utf8_cut(bytes_of(scan->path), PATH_SIZE - 1 - size);
    memmove(scan->path + size, kept.data, kept.size);
    memcpy(scan->path, part, size);
    scan->path[size + kept.size] = '\0';
    return NULL;
}

static const char *fail_in_item(scanner *scan, size_t index)
{
    char part[sizeof "[18446744073709551615]"];
    snprintf(part, sizeof part, "[%zu]", index);
    return prepend_to_path(scan, part);
}

static const char *fail_in_member(scanner *scan, const char *key)
{
    const char *close = key + 1;
    while (*close != '"') {
        close += *close == '\\' ? 2 : 1;
    }
    bytes name = utf8_cut((bytes){key + 1, (size_t)(close - key - 1)}, LONGEST_KEY_SHOWN);
    char part[LONGEST_KEY_SHOWN + 2];
    snprintf(part, sizeof part, ".%.*s", (int)name.size, name.data);
    return prepend_to_path(scan, part);
}

static const char *scan_special_character(scanner *scan, const char *at)
{
    uint8_t first = (uint8_t)peek(scan, at);
    if (first == '\\') {
        uint32_t code_point = 0;
        size_t size = json_unescape(at, scan->end, &code_point);
        if (size == 0) {
            return fail(scan, at, "a bad escape or half a surrogate pair; a backslash is \\\\");
        }
        return code_point ? at + size : fail(scan, at, "an escaped NUL is not allowed");
    }
    if (first < ' ') {
        return fail_expecting(scan, at, "a string is not closed, or holds a raw control character");
    }
    size_t size = utf8_character_size(at, scan->end);
    return size ? at + size : fail(scan, at, "the text is not valid UTF-8");
}

static inline const char *scan_string(scanner *scan, const char *at)
{
    for (at++; at; at = scan_special_character(scan, at)) {
        at = json_skip_plain(at, scan->end);
        if (peek(scan, at) == '"') {
            return at + 1;
        }
    }
    return NULL;
}

static inline const char *scan_digits(scanner *scan, const char *at)
{
    if (!json_is_digit(peek(scan, at))) {
        return fail_expecting(scan, at, "expected a digit");
    }
    do {
        at++;
    } while (json_is_digit(peek(scan, at)));
    return at;
}

static const char *scan_number(scanner *scan, const char *at)
{
    const char *digits = at + (*at == '-');
    at = scan_digits(scan, digits);
    if (at && *digits == '0' && at - digits > 1) {
        return fail(scan, digits, "a number has a leading zero");
    }
    if (at && peek(scan, at) == '.') {
        at = scan_digits(scan, at + 1);
    }
    if (at && (peek(scan, at) == 'e' || peek(scan, at) == 'E')) {
        char sign = peek(scan, at + 1);
        at = scan_digits(scan, at + 1 + (sign == '+' || sign == '-'));
    }
    return at;
}

static const char *scan_word(scanner *scan, const char *at)
{
    static const char *const words[] = {"true", "false", "null"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (begins_with(at, scan->end, words[i])) {
            return at + strlen(words[i]);
        }
    }
    return fail_expecting(scan, at, "expected a JSON value");
}

/* After an item or a member: stops at `close`, or else at the next one. */
static inline const char *scan_separator(scanner *scan, const char *at, char close)
{
    at = json_skip_space(at, scan->end);
    if (peek(scan, at) == ',') {
        const char *next = json_skip_space(at + 1, scan->end);
        return peek(scan, next) == close ? fail(scan, at, "a trailing comma is not allowed") : next;
    }
    if (peek(scan, at) == close) {
        return at;
    }
    return fail_expecting(scan, at, close == ']' ? "expected ',' or ']'" : "expected ',' or '}'");
}

static const char *scan_items(scanner *scan, const char *at)
{
    for (size_t index = 0; at && peek(scan, at) != ']'; index++) {
        at = scan_value(scan, at);
        if (!at) {
            return fail_in_item(scan, index);
        }
        at = scan_separator(scan, at, ']');
    }
    return at;
}

static const char *scan_member(scanner *scan, const char *key)
{
    if (peek(scan, key) != '"') {
        return fail_expecting(scan, key, "expected a key in double quotes");
    }
    const char *at = scan_string(scan, key);
    if (!at) {
        return NULL;
    }
    json_keys_add(&scan->keys, key);
    at = json_skip_space(at, scan->end);
    if (peek(scan, at) == ':') {
        at = scan_value(scan, json_skip_space(at + 1, scan->end));
    } else {
        at = fail_expecting(scan, at, "expected ':' after a key");
    }
    return at ? at : fail_in_member(scan, key);
}

static const char *scan_members(scanner *scan, const char *at)
{
    size_t count = 0;
    for (; at && peek(scan, at) != '}'; count++) {
        at = scan_member(scan, at);
        at = at ? scan_separator(scan, at, '}') : NULL;
    }
    if (!at || count == 0) {
        return at;
    }
    const char *repeated = NULL;
    if (!json_keys_close(&scan->keys, count, &repeated)) {
        scan->code = REASON_BUSY;
        return fail(scan, at, "out of memory");
    }
    if (repeated) {
        fail(scan, repeated, "duplicate key");
        return fail_in_member(scan, repeated);
    }
    return at;
}

static const char *scan_container(scanner *scan, const char *open)
{
    if (scan->depth_left <= 0) {
        scan->code = REASON_TOO_LARGE;
        return fail(scan, open, "the nesting is deeper than the limit");
    }
    const char *first = json_skip_space(open + 1, scan->end);
    scan->depth_left--;
    const char *close = *open == '[' ? scan_items(scan, first) : scan_members(scan, first);
    scan->depth_left++;
    return close ? close + 1 : NULL;
}

static inline const char *scan_value(scanner *scan, const char *at)
{
    char first = peek(scan, at);
    if (first == '"') {
        return scan_string(scan, at);
    }
    if (first == '-' || json_is_digit(first)) {
        return scan_number(scan, at);
    }
    return first == '[' || first == '{' ? scan_container(scan, at) : scan_word(scan, at);
}

static const char *after_byte_order_mark(bytes text)
{
    bool marked = begins_with(text.data, text.data + text.size, byte_order_mark);
    return text.data + (marked ? sizeof byte_order_mark - 1 : 0);
}

/* By its mark, or by the zero half of each of its first two characters. */
static bool is_utf16(bytes text)
{
    const char *at = text.data;
    const char *end = at + text.size;
    return begins_with(at, end, "\xff\xfe") || begins_with(at, end, "\xfe\xff") ||
           (text.size >= 4 && !at[0] != !at[1] && !at[0] == !at[2] && !at[1] == !at[3]);
}

static bool scan_document(scanner *scan, bytes text, bytes *root)
{
    if (is_utf16(text)) {
        return fail(scan, text.data, "the text is UTF-16; save it as UTF-8");
    }
    const char *first = json_skip_space(after_byte_order_mark(text), scan->end);
    const char *last = scan_value(scan, first);
    if (!last) {
        scan->cause = first < scan->end ? scan->cause : "the text is empty";
        return false;
    }
    const char *rest = json_skip_space(last, scan->end);
    if (rest < scan->end) {
        return fail_expecting(scan, rest, "trailing text follows the JSON value");
    }
    *root = (bytes){first, (size_t)(last - first)};
    return true;
}

static bool report(const scanner *scan, bytes text, int max_depth, reason *why)
{
    size_t line = 0;
    size_t column = 0;
    json_position(text, scan->fault, &line, &column);
    char limit[sizeof " of -2147483648"] = "";
    if (scan->code == REASON_TOO_LARGE) {
        snprintf(limit, sizeof limit, " of %d", max_depth);
    }
    const char *path = scan->path + (scan->path[0] == '.');
    return refuse(why, scan->code, "%zu:%zu: %s%s (at %s%soffset %zu)", line, column, scan->cause,
                  limit, path, *path ? ", " : "", (size_t)(scan->fault - text.data));
}

bool json_scan(bytes text, int max_depth, bytes *root, reason *why)
{
    if ((uint64_t)text.size >> 32 != 0) {
        return refuse(why, REASON_TOO_LARGE, "1:1: the text is 4 GiB or more");
    }
    text = text.data ? text : bytes_of("");
    max_depth = max_depth < JSON_GREATEST_DEPTH ? max_depth : JSON_GREATEST_DEPTH;
    scanner scan = {.end = text.data + text.size,
                    .depth_left = max_depth,
                    .keys = {.text = text},
                    .code = REASON_MALFORMED};
    bool accepted = scan_document(&scan, text, root);
    json_keys_free(&scan.keys);
    return accepted || report(&scan, text, max_depth, why);
}

void json_position(bytes text, const char *at, size_t *line, size_t *column)
{
    *line = 1;
    *column = 1;
    for (const char *c = after_byte_order_mark(text); c < at; c++) {
        if (*c == '\n' || (*c == '\r' && (c + 1 == text.data + text.size || c[1] != '\n'))) {
            ++*line;
            *column = 1;
        } else if (((uint8_t)*c & 0xc0) != 0x80) {
            ++*column;
        }
    }
}
