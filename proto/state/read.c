/* Reads state from JSON. A failure's message is built from the inside out: each level puts its own
 * part of the path in front. */
#include "proto/json/read.h"
#include "proto/state/state.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHOWN_KEY_SIZE = 80
};

static bool read_enum(bytes value, const rp_field *field, uint32_t *out)
{
    const char *name;
    for (uint32_t i = 0; (name = rp_field_value_name(field, i)) != NULL; i++) {
        if (json_string_is(value, name)) {
            *out = i;
            return true;
        }
    }
    return false;
}

static bool read_word(bytes value, const rp_field *field, void *data, rp_error *error)
{
    rp_word *word = data;
    bool is_signed = field->type == RP_FIELD_I32;
    bool flag;
    int64_t integer;
    switch (field->type) {
    case RP_FIELD_F32:
        return json_read_float(value, &word->f32) || rp_fail(error, ": expected a 32-bit float");
    case RP_FIELD_ENUM:
        return read_enum(value, field, &word->u32) ||
               rp_fail(error, ": expected the name of one of its values, such as \"%s\"",
                       rp_field_value_name(field, 0));
    case RP_FIELD_BOOL:
        if (!json_read_bool(value, &flag)) {
            return rp_fail(error, ": expected true or false");
        }
        word->u32 = flag;
        return true;
    default:
        if (!json_read_integer(value, is_signed ? INT32_MIN : 0,
                               is_signed ? INT32_MAX : (int64_t)UINT32_MAX, &integer)) {
            return field->type == RP_FIELD_ENTITY
                       ? rp_fail(error, ": expected a handle")
                       : rp_fail(error, ": expected an integer from %g to %g", field->min,
                                 field->max);
        }
        word->u32 = (uint32_t)integer;
        return true;
    }
}

static bool read_bits(bytes value, uint32_t *words, uint32_t size, rp_error *error)
{
    if (json_type_of(value) != JSON_ARRAY) {
        return rp_fail(error, ": expected a list of run lengths");
    }
    json_cursor cursor = json_enter(value);
    uint32_t at = 0;
    bytes item;
    for (uint32_t run = 0; json_next_item(&cursor, &item); run++) {
        int64_t length;
        if (!json_read_integer(item, 0, size * 8 - at, &length)) {
            return rp_fail(error, "[%u]: expected a run within the %u bits left", run,
                           size * 8 - at);
        }
        uint32_t end = at + (uint32_t)length;
        for (; run % 2 == 1 && at < end; at++) {
            words[at / 32] |= 1u << at % 32;
        }
        at = end;
    }
    return true;
}

static bool read_item(bytes value, const rp_field *field, uint8_t *item, rp_error *error)
{
    if (field->type == RP_FIELD_BITS) {
        return read_bits(value, (uint32_t *)item, field->size, error);
    }
    if (field->fields == NULL) {
        return read_word(value, field, item, error);
    }
    if (json_type_of(value) != JSON_OBJECT) {
        bool is_free = field->type == RP_FIELD_POOL && json_type_of(value) == JSON_NULL;
        return is_free || rp_fail(error, ": expected an object");
    }
    return state_read(value, field->fields, item, error) || rp_fail_within(error, ".");
}

static bool read_items(bytes value, const rp_field *field, uint8_t *data, rp_error *error)
{
    uint32_t capacity = rp_field_capacity(field);
    uint32_t items_offset = rp_field_items_offset(field);
    json_cursor cursor = json_enter(value);
    uint32_t count = 0;
    bytes item;
    for (; count <= capacity && json_next_item(&cursor, &item); count++) {
        if (count < capacity &&
            !read_item(item, field, data + items_offset + count * field->item_size, error)) {
            return rp_fail_within(error, "[%u]", count);
        }
    }
    bool has_count = items_offset > 0;
    if (json_type_of(value) != JSON_ARRAY || count > capacity || (!has_count && count < capacity)) {
        return rp_fail(error, ": expected a list of %s%u", has_count ? "at most " : "", capacity);
    }
    if (has_count) {
        *(uint32_t *)data = count;
    }
    return true;
}

static const rp_field generation_field = {
    "generation", RP_FIELD_U32, offsetof(rp_pool, generation), 4, 4, 0, RP_GENERATION_MAX};

static bool read_pool(bytes value, const rp_field *field, uint8_t *data, rp_error *error)
{
    static const char *const names[] = {"generation", "items"};
    bytes members[2];
    json_members(value, names, members, 2);
    rp_pool *pool = (rp_pool *)data;
    if (!read_word(members[0], &generation_field, &pool->generation, error)) {
        return rp_fail_within(error, ".generation");
    }
    if (!read_items(members[1], field, data, error)) {
        return rp_fail_within(error, ".items");
    }
    for (uint32_t slot = 0; slot < pool->count; slot++) {
        pool->live += *(const rp_entity *)(data + sizeof *pool + slot * field->item_size) != 0;
    }
    return true;
}

static bool read_field(bytes value, const rp_field *field, uint8_t *data, rp_error *error)
{
    if (field->type == RP_FIELD_POOL) {
        return read_pool(value, field, data, error);
    }
    return field->size != field->item_size ? read_items(value, field, data, error)
                                           : read_item(value, field, data, error);
}

/* Members nearly always come in the table's order, so `likely` is tried first. */
static const rp_field *find_field(const rp_field *table, const rp_field *likely, bytes key)
{
    if (likely->name != NULL && json_string_is(key, likely->name)) {
        return likely;
    }
    while (table->name != NULL && !json_string_is(key, table->name)) {
        table++;
    }
    return table->name != NULL ? table : NULL;
}

bool state_read(bytes object, const rp_field *table, void *data, rp_error *error)
{
    json_cursor cursor = json_enter(object);
    size_t count = 0;
    for (bytes key, value; json_next_member(&cursor, &key, &value); count++) {
        const rp_field *field = find_field(table, &table[count], key);
        if (field == NULL) {
            char shown[SHOWN_KEY_SIZE];
            return rp_fail(error, "%s: the game has no such field",
                           json_read_text(key, shown, sizeof shown) ? shown : "(a long name)");
        }
        if (!read_field(value, field, (uint8_t *)data + field->offset, error)) {
            return rp_fail_within(error, "%s", field->name);
        }
    }
    /* No key comes twice, so a field is missing only if the count is short. */
    for (const rp_field *field = table; table[count].name != NULL; field++) {
        if (json_type_of(json_member(object, field->name)) == JSON_ABSENT) {
            return rp_fail(error, "%s: is missing", field->name);
        }
    }
    return true;
}

/* Takes ".name", or "name" at the start, off the front of `*path` if it is there. */
static bool take_name(const char **path, const char *name)
{
    const char *at = *path + (**path == '.');
    size_t length = strlen(name);
    if (strncmp(at, name, length) != 0 || strchr(".[", at[length]) == NULL) {
        return false;
    }
    *path = at + length;
    return true;
}

/* Takes "[3]" or ".3". */
static bool take_index(const char **path, uint32_t count, uint32_t *index)
{
    const char *at = *path;
    if (at[0] == '\0' || at[1] < '0' || at[1] > '9') {
        return false;
    }
    char *end;
    unsigned long number = strtoul(at + 1, &end, 10);
    if (number >= count || (at[0] == '[' && *end++ != ']')) {
        return false;
    }
    *index = (uint32_t)number;
    *path = end;
    return true;
}

/* Turns `index` from a row of an array of arrays into the item that the next index picks there. */
static bool take_column(const char **path, const rp_field *field, const void *data, uint32_t *index)
{
    uint32_t column;
    if (*index >= rp_field_count(field, data) / field->columns ||
        !take_index(path, field->columns, &column)) {
        return false;
    }
    *index = *index * field->columns + column;
    return true;
}

static bool refuse_name(const rp_field *table, rp_error *error)
{
    buffer names = {0};
    for (const rp_field *field = table; field->name != NULL; field++) {
        buffer_printf(&names, "%s%s", field == table ? "" : ", ", field->name);
    }
    rp_fail(error, ": no such field; at that place there are: %s", names.failed ? "" : names.data);
    buffer_free(&names);
    return false;
}

bool state_read_at(const char *path, bytes value, const rp_field *table, void *data,
                   rp_error *error)
{
    const rp_field *field = table;
    while (field->name != NULL && !take_name(&path, field->name)) {
        field++;
    }
    if (field->name == NULL) {
        return refuse_name(table, error);
    }
    uint8_t *at = (uint8_t *)data + field->offset;
    if (*path == '\0') {
        return read_field(value, field, memset(at, 0, field->size), error);
    }
    if (field->type == RP_FIELD_POOL && strcmp(path, ".generation") == 0) {
        return read_word(value, &generation_field, at + generation_field.offset, error);
    }
    if (field->type == RP_FIELD_POOL) {
        take_name(&path, "items");
    }
    if (field->size != field->item_size) {
        uint32_t index;
        if (!take_index(&path, rp_field_count(field, at), &index)) {
            return rp_fail(error, ": %s takes an index below %u", field->name,
                           rp_field_count(field, at));
        }
        bool has_rows = field->fields == NULL && field->type != RP_FIELD_BITS && field->columns > 1;
        if (has_rows && *path != '\0' && !take_column(&path, field, at, &index)) {
            return rp_fail(error, ": %s has %u rows of %u", field->name,
                           rp_field_count(field, at) / field->columns, field->columns);
        }
        at += rp_field_items_offset(field) + index * field->item_size;
    }
    if (*path == '\0') {
        return read_item(value, field, memset(at, 0, field->item_size), error);
    }
    return field->fields != NULL ? state_read_at(path, value, field->fields, at, error)
                                 : rp_fail(error, ": %s has no parts", field->name);
}
