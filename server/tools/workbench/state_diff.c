/* Walks two snapshots side by side. JSON has no types for numbers, so their spelling tells whether
 * they are integers, 32-bit floats or doubles. */
#include "server/tools/workbench/state_diff.h"

#include "proto/json/scan.h"
#include "proto/json/text.h"
#include "proto/json/write.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SINGLE = 32,
    DOUBLE = 64,
    /* A few operations rounded differently stay within this; an edit by hand rarely does. */
    ROUNDING_ULPS = 16,
    LONGEST_PATH = 256,
    LONGEST_VALUE = 512
};

typedef struct walk {
    state_diff *diff;
    buffer path;
    bool trusts_bare_zeros;
    bool met_bare_zero;
} walk;

bool snapshot_read(bytes upload, const demo_limits *limits, expansion *text, bytes *state,
                   reason *why)
{
    return compression_expand(upload, limits->expanded_size, limits->memory, text, why) &&
           json_scan(text->text, limits->depth, state, why);
}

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
    /* A sum that nearly cancels keeps the error of its terms, which is many of its own last bits.
     */
    double epsilon = field->precision == SINGLE ? FLT_EPSILON : DBL_EPSILON;
    field->is_like_rounding =
        field->ulps <= ROUNDING_ULPS || fabs(left - right) <= ROUNDING_ULPS * epsilon;
    return field->ulps > 0;
}

/* Orders two strings by their unescaped text, and two numbers by value. */
static int compare_keys(bytes left, bytes right)
{
    json_type type = json_type_of(left);
    if (!left.data || !right.data || type != json_type_of(right)) {
        return (int)type - (int)json_type_of(right);
    }
    if (type == JSON_NUMBER) {
        double numbers[2] = {0};
        json_read_double(left, &numbers[0]);
        json_read_double(right, &numbers[1]);
        return (numbers[0] > numbers[1]) - (numbers[0] < numbers[1]);
    }
    json_characters texts[2] = {{left.data + 1, left.data + left.size},
                                {right.data + 1, right.data + right.size}};
    for (;;) {
        char first = json_next_character(&texts[0]);
        char second = json_next_character(&texts[1]);
        if (first != second || first == '\0') {
            return first - second;
        }
    }
}

/* A member of an object under its key, or an item of a list under its id. */
typedef struct part {
    bytes key;
    bytes value;
    size_t index;
    const struct part *twin; /* the other snapshot's part with this key */
} part;

typedef struct part_list {
    buffer memory;
    part *parts; /* in the snapshot's order */
    size_t count;
    part **sorted;
} part_list;

static int compare_parts(const void *left, const void *right)
{
    return compare_keys((*(part *const *)left)->key, (*(part *const *)right)->key);
}

/* Returns false for a list with an item that has no id. Free slots, which are null, need none. */
static bool collect_parts(bytes container, buffer *parts)
{
    json_cursor cursor = json_enter(container);
    part next = {0};
    while (json_next_member(&cursor, &next.key, &next.value)) {
        buffer_append(parts, &next, sizeof next);
    }
    for (; json_next_item(&cursor, &next.value); next.index++) {
        next.key = json_member(next.value, "id");
        if (json_type_of(next.key) == JSON_NUMBER || json_type_of(next.key) == JSON_STRING) {
            buffer_append(parts, &next, sizeof next);
        } else if (json_is_set(next.value)) {
            return false;
        }
    }
    return true;
}

/* Returns false unless each part has a key of its own. */
static bool list_parts(walk *at, bytes container, part_list *list)
{
    if (!collect_parts(container, &list->memory)) {
        return false;
    }
    list->count = list->memory.size / sizeof(part);
    list->sorted = (part **)buffer_reserve(&list->memory, list->count * sizeof(part *));
    list->parts = (part *)list->memory.data;
    if (list->memory.failed) {
        at->path.failed = true;
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        list->sorted[i] = &list->parts[i];
    }
    qsort((void *)list->sorted, list->count, sizeof(part *), compare_parts);
    for (size_t i = 1; i < list->count; i++) {
        if (compare_keys(list->sorted[i - 1]->key, list->sorted[i]->key) == 0) {
            return false;
        }
    }
    return true;
}

/* Returns whether every part has found a twin. */
static bool pair_parts(const part_list lists[2])
{
    size_t pairs = 0;
    for (size_t i = 0, j = 0; i < lists[0].count && j < lists[1].count;) {
        part *left = lists[0].sorted[i];
        part *right = lists[1].sorted[j];
        int order = compare_keys(left->key, right->key);
        if (order == 0) {
            left->twin = right;
            right->twin = left;
            pairs++;
        }
        i += order <= 0;
        j += order >= 0;
    }
    return pairs == lists[0].count && pairs == lists[1].count;
}

void path_fold_indices(buffer *out, const char *path)
{
    buffer_append_text(out, "");
    for (const char *at = path; *at != '\0'; at++) {
        size_t digits = *at == '[' ? strspn(at + 1, "0123456789") : 0;
        buffer_append(out, at, 1);
        at += digits > 0 && at[digits + 1] == ']' ? digits : 0;
    }
}

static void compare(walk *at, bytes left, bytes right);

/* Compares two values that lie under `key`, or under `index` if there is no key. */
static void compare_under(walk *at, bytes key, size_t index, bytes left, bytes right)
{
    size_t path_size = at->path.size;
    if (key.data) {
        buffer_append_text(&at->path, path_size > 0 ? "." : "");
        json_read_string(key, &at->path);
    } else {
        buffer_printf(&at->path, "[%zu]", index);
    }
    compare(at, left, right);
    at->path.size = path_size;
}

/* The length of a row, if the list at the current path is a flat array of arrays; else 0. */
static size_t columns_here(walk *at)
{
    buffer folded = {0};
    int64_t columns = 0;
    if (at->diff->columns.data && !at->path.failed && at->path.size > 0) {
        at->path.data[at->path.size] = '\0';
        path_fold_indices(&folded, at->path.data);
        at->path.failed |= folded.failed;
    }
    if (folded.size > 0 && !folded.failed) {
        json_read_integer(json_member(at->diff->columns, folded.data), 2, UINT32_MAX, &columns);
    }
    buffer_free(&folded);
    return (size_t)columns;
}

static void compare_by_index(walk *at, bytes left, bytes right)
{
    size_t columns = columns_here(at);
    size_t path_size = at->path.size;
    json_cursor cursors[2] = {json_enter(left), json_enter(right)};
    for (size_t index = 0;; index++) {
        bytes items[2] = {0};
        bool has_left = json_next_item(&cursors[0], &items[0]);
        if (!json_next_item(&cursors[1], &items[1]) && !has_left) {
            return;
        }
        if (columns > 0) {
            buffer_printf(&at->path, "[%zu]", index / columns);
        }
        compare_under(at, (bytes){0}, columns > 0 ? index % columns : index, items[0], items[1]);
        at->path.size = path_size;
    }
}

/* The same items in another order give another digest, so the first that has moved is named. */
static void compare_order(walk *at, const part_list lists[2])
{
    for (size_t i = 0; i < lists[0].count; i++) {
        const part *left = &lists[0].parts[i];
        if (left->twin != &lists[1].parts[i]) {
            size_t path_size = at->path.size;
            buffer_printf(&at->path, "[%zu].id", left->index);
            compare(at, left->key, lists[1].parts[i].key);
            at->path.size = path_size;
            return;
        }
    }
}

static void compare_paired(walk *at, const part_list lists[2], bool is_object)
{
    if (pair_parts(lists) && !is_object) {
        compare_order(at, lists);
    }
    bool skips_unpaired = is_object && at->diff->shared_only;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < lists[side].count; i++) {
            const part *own = &lists[side].parts[i];
            if (own->twin ? side == 1 : skips_unpaired) {
                continue;
            }
            bytes values[2] = {0};
            values[side] = own->value;
            values[!side] = own->twin ? own->twin->value : (bytes){0};
            compare_under(at, is_object ? own->key : (bytes){0}, own->index, values[0], values[1]);
        }
    }
}

static void compare_containers(walk *at, bytes left, bytes right)
{
    part_list lists[2] = {0};
    bool is_object = json_type_of(left) == JSON_OBJECT;
    bool has_keys = list_parts(at, left, &lists[0]) && list_parts(at, right, &lists[1]);
    if (has_keys && lists[0].count + lists[1].count > 0) {
        compare_paired(at, lists, is_object);
    } else {
        compare_by_index(at, left, right);
    }
    buffer_free(&lists[0].memory);
    buffer_free(&lists[1].memory);
}

static void compare(walk *at, bytes left, bytes right)
{
    state_diff *diff = at->diff;
    field_difference field = {.path_offset = diff->paths.size, .values = {left, right}};
    json_type type = json_type_of(left) == json_type_of(right) ? json_type_of(left) : JSON_ABSENT;
    if (same_bytes(left, right) || (type == JSON_NUMBER && !measure(&field))) {
        return;
    }
    /* Many JSON writers, JavaScript's among them, spell -0.0 as 0. */
    if (bytes_equal(left, "-0.0") && bytes_equal(right, "0") && !at->trusts_bare_zeros) {
        at->met_bare_zero = true;
        return;
    }
    if (type == JSON_STRING && compare_keys(left, right) == 0) {
        return;
    }
    if (type == JSON_OBJECT || type == JSON_ARRAY) {
        compare_containers(at, left, right);
    } else if (++diff->total <= MOST_FIELDS_SHOWN || diff->keeps_all) {
        bytes path = utf8_cut(buffer_bytes(&at->path), LONGEST_PATH);
        buffer_append(&diff->paths, path.data, path.size);
        buffer_append(&diff->paths, "", 1);
        buffer_append(&diff->fields, &field, sizeof field);
    }
}

bool state_diff_compare(state_diff *diff, bytes left, bytes right)
{
    walk at = {.diff = diff};
    diff->total = 0;
    buffer_clear(&diff->fields);
    buffer_clear(&diff->paths);
    compare(&at, left, right);
    if (diff->total == 0 && at.met_bare_zero) {
        at.trusts_bare_zeros = true;
        compare(&at, left, right);
    }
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

static void write_value(buffer *json, const char *key, bytes value, bool is_whole)
{
    if (value.size <= LONGEST_VALUE || is_whole) {
        json_write_raw(json, key, value);
        return;
    }
    char note[sizeof "(18446744073709551615 bytes of JSON)"];
    snprintf(note, sizeof note, "(%zu bytes of JSON)", value.size);
    json_write_text(json, key, note);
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
                write_value(json, names[side], field->values[side], diff->keeps_all);
            }
        }
        if (field->precision != 0) {
            json_write_double(json, "ulps", (double)field->ulps);
            json_write_integer(json, "precision", field->precision);
        }
        json_end_object(json);
    }
    json_end_array(json);
    json_write_integer(json, "fieldCount", (int64_t)diff->total);
}
