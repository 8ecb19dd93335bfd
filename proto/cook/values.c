/* Single values: read from a level's JSON, and written as the words of its block. */
#include "proto/cook/cooker.h"

#include "proto/base/suggest.h"

#include <string.h>

static const char *const type_names[] = {[JSON_BOOL] = "true or false",
                                         [JSON_NUMBER] = "a number",
                                         [JSON_STRING] = "a string",
                                         [JSON_ARRAY] = "a list",
                                         [JSON_OBJECT] = "an object"};

bytes cook_typed(cooker *cook, bytes value, json_type type)
{
    if (json_type_of(value) == type) {
        return value;
    }
    if (json_is_set(value)) {
        cook_error(cook, value, "must be %s", type_names[type]);
    }
    return (bytes){0};
}

bytes cook_member(cooker *cook, bytes object, const char *key, json_type type)
{
    return cook_typed(cook, json_member(object, key), type);
}

bytes cook_named_object(cooker *cook, bytes table, bytes name, const char *what)
{
    const char *text = cook_text(cook, cook_typed(cook, name, JSON_STRING));
    if (!text) {
        return (bytes){0};
    }
    bytes object = cook_indexed_member(cook, table, text);
    if (!json_is_set(object)) {
        suggestion similar = {.typed = bytes_of(text)};
        json_cursor cursor = json_enter(cook_take_search(cook) ? table : (bytes){0});
        for (bytes key, value; json_next_member(&cursor, &key, &value);) {
            suggest(&similar, cook_text(cook, key));
        }
        cook_error(cook, name, "there is no %s \"%s\"%s", what, text,
                   cook_hint(cook, similar.nearest));
    }
    return cook_typed(cook, object, JSON_OBJECT);
}

bool cook_read_float(bytes value, float *out)
{
    double number = INFINITY;
    if (json_type_of(value) != JSON_NUMBER) {
        return false;
    }
    json_read_double(value, &number);
    *out = fabs(number) <= FLT_MAX ? (float)number + 0.0f : INFINITY;
    return true;
}

bool cook_read_vector(cooker *cook, bytes value, rp_vec3 *out)
{
    json_cursor cursor = json_enter(value);
    float parts[3];
    for (int i = 0; i < 3; i++) {
        bytes item;
        if (!json_next_item(&cursor, &item) || !cook_read_float(item, &parts[i])) {
            return false;
        }
    }
    bytes fourth;
    if (json_next_item(&cursor, &fourth)) {
        cook_warn(cook, value, "only its first three numbers count; write a half as 0.5, not 0,5");
    }
    *out = rp_vec(parts[0], parts[1], parts[2]);
    return true;
}

bool cook_float(cooker *cook, bytes value, float min, float max, float *out)
{
    float number;
    if (!json_is_set(value)) {
        return true;
    }
    if (!cook_read_float(value, &number) || number < min || number > max) {
        /* Unlike printf, rp_fail writes a number the same way in every locale. */
        rp_error text;
        rp_fail(&text, "must be a number from %g to %g", (double)min, (double)max);
        return cook_error(cook, value, "%s", text.message);
    }
    *out = number;
    return true;
}

bool cook_point(cooker *cook, bytes value, rp_vec3 *out)
{
    rp_vec3 point;
    if (!json_is_set(value)) {
        return true;
    }
    if (!cook_read_vector(cook, value, &point)) {
        return cook_error(cook, value, "must be three numbers, such as [0, 1, 0]");
    }
    if (!rp_point_is_in_level(point)) {
        return cook_error(cook, value, "goes beyond the level's extent of %d m",
                          (int)RP_LEVEL_EXTENT);
    }
    *out = point;
    return true;
}

bool cook_rounded(cooker *cook, bytes value, uint32_t min, uint32_t max, uint32_t *out)
{
    double number;
    if (!json_is_set(value)) {
        return true;
    }
    if (!json_read_double(value, &number) || round(number) < min || round(number) > max) {
        return cook_error(cook, value, "must be a whole number from %u to %u", min, max);
    }
    *out = (uint32_t)round(number);
    return true;
}

void cook_put_word(buffer *out, uint32_t word)
{
    buffer_append(out, &word, sizeof word);
}

void cook_put_float(buffer *out, float value)
{
    float unsigned_zero = value + 0.0f;
    buffer_append(out, &unsigned_zero, sizeof unsigned_zero);
}

void cook_put_vector(buffer *out, rp_vec3 vector)
{
    cook_put_float(out, vector.x);
    cook_put_float(out, vector.y);
    cook_put_float(out, vector.z);
}

void cook_put_text(buffer *out, const char *text)
{
    static const char zeros[sizeof(uint32_t)];
    size_t size = strlen(text);
    cook_put_word(out, (uint32_t)size);
    buffer_append(out, text, size);
    buffer_append(out, zeros, sizeof zeros - size % sizeof zeros);
}
