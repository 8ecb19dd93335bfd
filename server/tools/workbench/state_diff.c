/* Walks two snapshots side by side. JSON has no types for numbers, so their spelling tells whether
 * they are integers, 32-bit floats or doubles. */
#include "server/tools/workbench/state_diff.h"

#include "proto/json/write.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SINGLE = 32,
    DOUBLE = 64
};

typedef struct walk {
    state_diff *diff;
    buffer path;
} walk;

static bool same_bytes(bytes left, bytes right)
{
    return left.data && right.data && left.size == right.size &&
           memcmp(left.data, right.data, left.size) == 0;
}

static bool is_spelled_whole(bytes number)
{
    for (size_t i = 0; i < number.size; i++) {
        if (strchr(".eE", number.data[i])) {
            return false;
        }
    }
    return true;
}

/* Whether this is how some program writes a 32-bit float: in full, or to at most nine digits. */
static bool spells_a_float(double value)
{
    if (fabs(value) > FLT_MAX) {
        return false;
    }
    double narrowed = (float)value;
    for (int digits = 1; digits <= FLT_DECIMAL_DIG && narrowed != value; digits++) {
        char text[sizeof "-1.23456789e-100"];
        snprintf(text, sizeof text, "%.*g", digits, narrowed);
        if (strtod(text, NULL) == value) {
            return true;
        }
    }
    return narrowed == value;
}

/* A float's place among all those of its precision, where -0.0 is next below 0. */
static uint64_t rank_of(double value, int precision)
{
    uint64_t magnitude = 0;
    if (precision == SINGLE) {
        float narrowed = (float)fabs(value);
        memcpy(&magnitude, &narrowed, sizeof narrowed);
    } else {
        double positive = fabs(value);
        memcpy(&magnitude, &positive, sizeof positive);
    }
    const uint64_t zero = UINT64_C(1) << (DOUBLE - 1);
    return signbit(value) ? zero - 1 - magnitude : zero + magnitude;
}

/* For two numbers that are spelled differently. Returns false if they are equal all the same. */
static bool measure(field_difference *field)
{
    double left, right;
    if ((is_spelled_whole(field->values[0]) && is_spelled_whole(field->values[1])) ||
        !json_read_double(field->values[0], &left) || !json_read_double(field->values[1], &right)) {
        return true;
    }
    if (is_spelled_whole(field->values[0]) && right == floor(right) && left != right) {
        return true; /* integers, which one side writes with a point */
    }
    field->precision = spells_a_float(left) && spells_a_float(right) ? SINGLE : DOUBLE;
    uint64_t from = rank_of(left, field->precision);
    uint64_t to = rank_of(right, field->precision);
    field->ulps = from > to ? from - to : to - from;
    return field->ulps > 0;
}

static bool same_string(walk *at, bytes left, bytes right)
{
    buffer text = {0};
    bool is_same = json_read_string(left, &text) && json_string_is(right, text.data);
    at->path.failed |= text.failed;
    buffer_free(&text);
    return is_same;
}

static void compare(walk *at, bytes left, bytes right);

static void leave(walk *at, size_t path_size)
{
    at->path.size = path_size;
}

static void compare_items(walk *at, bytes left, bytes right)
{
    json_cursor cursors[2] = {json_enter(left), json_enter(right)};
    size_t path_size = at->path.size;
    for (size_t index = 0;; index++) {
        bytes items[2] = {0};
        bool has_left = json_next_item(&cursors[0], &items[0]);
        if (!json_next_item(&cursors[1], &items[1]) && !has_left) {
            return;
        }
        buffer_printf(&at->path, "[%zu]", index);
        compare(at, items[0], items[1]);
        leave(at, path_size);
    }
}

/* Appends the key to the path, and returns it unescaped. */
static const char *enter_member(walk *at, bytes key)
{
    buffer_append_text(&at->path, at->path.size > 0 ? "." : "");
    size_t start = at->path.size;
    return json_read_string(key, &at->path) ? at->path.data + start : "";
}

static void compare_members(walk *at, bytes left, bytes right)
{
    size_t path_size = at->path.size;
    bool are_in_step = true;
    json_cursor own = json_enter(left);
    json_cursor other = json_enter(right);
    bytes key, value, other_key, other_value;
    while (json_next_member(&own, &key, &value)) {
        const char *name = enter_member(at, key);
        /* Two snapshots of one game nearly always have their keys in one order. */
        if (!json_next_member(&other, &other_key, &other_value) || !same_bytes(key, other_key)) {
            are_in_step = false;
            other_value = json_member(right, name);
        }
        if (other_value.data || !at->diff->shared_only) {
            compare(at, value, other_value);
        }
        leave(at, path_size);
    }
    other = are_in_step ? other : json_enter(right);
    while (!at->diff->shared_only && json_next_member(&other, &key, &value)) {
        if (!json_member(left, enter_member(at, key)).data) {
            compare(at, (bytes){0}, value);
        }
        leave(at, path_size);
    }
}

static void compare(walk *at, bytes left, bytes right)
{
    field_difference field = {.path_offset = at->diff->paths.size, .values = {left, right}};
    json_type type = json_type_of(left) == json_type_of(right) ? json_type_of(left) : JSON_ABSENT;
    if (same_bytes(left, right) || (type == JSON_NUMBER && !measure(&field)) ||
        (type == JSON_STRING && same_string(at, left, right))) {
        return;
    }
    if (type == JSON_OBJECT) {
        compare_members(at, left, right);
    } else if (type == JSON_ARRAY) {
        compare_items(at, left, right);
    } else {
        buffer_append(&at->diff->paths, at->path.data, at->path.size);
        buffer_append(&at->diff->paths, "", 1);
        buffer_append(&at->diff->fields, &field, sizeof field);
    }
}

bool state_diff_compare(state_diff *diff, bytes left, bytes right)
{
    walk at = {.diff = diff};
    buffer_clear(&diff->fields);
    buffer_clear(&diff->paths);
    compare(&at, left, right);
    bool is_whole = !at.path.failed && !diff->fields.failed && !diff->paths.failed;
    buffer_free(&at.path);
    return is_whole;
}

void state_diff_free(state_diff *diff)
{
    buffer_free(&diff->fields);
    buffer_free(&diff->paths);
}

size_t state_diff_count(const state_diff *diff)
{
    return diff->fields.size / sizeof(field_difference);
}

const field_difference *state_diff_at(const state_diff *diff, size_t index)
{
    return (const field_difference *)diff->fields.data + index;
}

const char *state_diff_path(const state_diff *diff, const field_difference *field)
{
    return diff->paths.data + field->path_offset;
}

void state_diff_write(buffer *json, const state_diff *diff, const char *const names[2])
{
    json_begin_array(json, "fields");
    for (size_t i = 0; i < state_diff_count(diff); i++) {
        const field_difference *field = state_diff_at(diff, i);
        json_begin_object(json, NULL);
        json_write_text(json, "path", state_diff_path(diff, field));
        for (int side = 0; side < 2; side++) {
            if (field->values[side].data) {
                json_write_raw(json, names[side], field->values[side]);
            }
        }
        if (field->precision != 0) {
            json_write_double(json, "ulps", (double)field->ulps);
            json_write_integer(json, "precision", field->precision);
        }
        json_end_object(json);
    }
    json_end_array(json);
}
