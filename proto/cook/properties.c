/* Reads an entity's properties, as its kind declares them, into the words of the block. */
#include "proto/cook/scene.h"

#include <string.h>

typedef enum outcome {
    READ,
    READ_DEFAULT, /* the words are written, and say what leaving them out would say */
    READ_LATER,   /* it names another entity */
    WRONG_TYPE,
    UNKNOWN_VARIETY,
    REFUSED
} outcome;

typedef struct reading {
    cooker *cook;
    const cook_row *row;
    const rp_property *property;
    bytes json;
    buffer *words;
} reading;

static outcome read_as(bool is_default)
{
    return is_default ? READ_DEFAULT : READ;
}

static outcome read_float(const reading *in)
{
    const rp_property *property = in->property;
    float value = 0;
    if (json_type_of(in->json) != JSON_NUMBER) {
        return WRONG_TYPE;
    }
    if (!cook_float(in->cook, in->json, (float)property->min, (float)property->max, &value)) {
        return REFUSED;
    }
    cook_put_float(in->words, value);
    return read_as(value == (float)property->fallback[0]);
}

static outcome read_int(const reading *in)
{
    const rp_property *property = in->property;
    double value = INFINITY;
    if (json_type_of(in->json) != JSON_NUMBER) {
        return WRONG_TYPE;
    }
    json_read_double(in->json, &value);
    if (trunc(value) < property->min || trunc(value) > property->max) {
        cook_error(in->cook, in->json, "must be a whole number from %d to %d", (int)property->min,
                   (int)property->max);
        return REFUSED;
    }
    if (trunc(value) != value) {
        cook_warn(in->cook, in->json, "should be a whole number, and counts as %d", (int)value);
    }
    cook_put_word(in->words, (uint32_t)(int32_t)value);
    return read_as(trunc(value) == property->fallback[0]);
}

static outcome read_bool(const reading *in)
{
    bool value;
    if (!json_read_bool(in->json, &value)) {
        return WRONG_TYPE;
    }
    cook_put_word(in->words, value);
    return read_as(value == (in->property->fallback[0] != 0));
}

static outcome read_vector(const reading *in)
{
    const rp_property *property = in->property;
    rp_vec3 value, usual;
    if (!cook_read_vector(in->cook, in->json, &value)) {
        return WRONG_TYPE;
    }
    json_cursor cursor = json_enter(in->json);
    bytes item;
    for (int i = 0; i < 3 && json_next_item(&cursor, &item); i++) {
        float part;
        if (!cook_float(in->cook, item, (float)property->min, (float)property->max, &part)) {
            return REFUSED;
        }
    }
    cook_put_vector(in->words, value);
    rp_property_default(property, in->row->at, &usual);
    return read_as(value.x == usual.x && value.y == usual.y && value.z == usual.z);
}

static outcome read_text(const reading *in)
{
    const char *text = cook_text(in->cook, in->json);
    if (!text) {
        return WRONG_TYPE;
    }
    if (strlen(text) > RP_MAX_LEVEL_TEXT) {
        cook_error(in->cook, in->json, "is longer than %d bytes", RP_MAX_LEVEL_TEXT);
        return REFUSED;
    }
    cook_put_text(in->words, text);
    return read_as(!*text);
}

static outcome read_key(const reading *in)
{
    outcome result = read_text(in);
    if (result == READ_DEFAULT && in->property->required) {
        return WRONG_TYPE;
    }
    if (result == READ && !rp_key_color_add(in->cook->key_colors, cook_text(in->cook, in->json))) {
        cook_error(in->cook, in->json, "a level has at most %d key colours", RP_MAX_KEY_COLORS);
        return REFUSED;
    }
    return result;
}

static const char *list_names(const reading *in)
{
    buffer list = {0};
    const char *name;
    for (uint32_t i = 0; (name = rp_property_name(in->property, i)); i++) {
        buffer_printf(&list, "%s%s", i > 0 ? ", " : "", name);
    }
    return cook_keep(in->cook, &list).data;
}

static outcome read_variety(const reading *in)
{
    const char *name = cook_text(in->cook, in->json);
    if (!name) {
        return WRONG_TYPE;
    }
    uint32_t index = rp_property_find_name(in->property, name);
    if (index == RP_NOWHERE) {
        cook_warn(in->cook, in->json,
                  "%s does not know \"%s\", so the entity is skipped; it knows %s",
                  in->cook->game->name, name, list_names(in));
        return UNKNOWN_VARIETY;
    }
    cook_put_text(in->words, name);
    return read_as(index == 0);
}

/* In the order of their names, which neither the level nor the game's table can change. */
static void put_flags(const reading *in, uint32_t flags)
{
    const char *sorted[RP_MAX_FLAGS];
    uint32_t count = 0;
    for (uint32_t bit = 0; bit < RP_MAX_FLAGS; bit++) {
        if (flags >> bit & 1) {
            const char *name = rp_property_name(in->property, bit);
            uint32_t at = count++;
            for (; at > 0 && strcmp(sorted[at - 1], name) > 0; at--) {
                sorted[at] = sorted[at - 1];
            }
            sorted[at] = name;
        }
    }
    cook_put_word(in->words, count);
    for (uint32_t i = 0; i < count; i++) {
        cook_put_text(in->words, sorted[i]);
    }
}

static outcome read_flags(const reading *in)
{
    if (!cook_typed(in->cook, in->json, JSON_ARRAY).data) {
        return REFUSED;
    }
    uint32_t flags = 0;
    bool are_known = true;
    json_cursor cursor = json_enter(in->json);
    for (bytes item; json_next_item(&cursor, &item);) {
        const char *name = cook_text(in->cook, item);
        uint32_t bit = name ? rp_property_find_name(in->property, name) : RP_NOWHERE;
        if (bit == RP_NOWHERE) {
            are_known = cook_error(in->cook, item, "there is no flag %.*s; the flags are %s",
                                   (int)item.size, item.data, list_names(in));
        } else {
            flags |= UINT32_C(1) << bit;
        }
    }
    put_flags(in, flags);
    return are_known ? read_as(flags == 0) : REFUSED;
}

static outcome read_route(const reading *in)
{
    if (json_type_of(in->json) != JSON_ARRAY) {
        return WRONG_TYPE;
    }
    uint32_t count = 0;
    json_cursor cursor = json_enter(in->json);
    bytes item;
    while (json_next_item(&cursor, &item)) {
        count++;
    }
    cook_put_word(in->words, count);
    bool is_sound = true;
    for (cursor = json_enter(in->json); json_next_item(&cursor, &item);) {
        rp_vec3 point = {0};
        is_sound &= json_is_set(item) ? cook_point(in->cook, item, &point)
                                      : cook_error(in->cook, item, "must be three numbers");
        cook_put_vector(in->words, point);
    }
    return is_sound ? read_as(count == 0) : REFUSED;
}

static outcome read_reference(const reading *in)
{
    return json_type_of(in->json) == JSON_STRING ? READ_LATER : WRONG_TYPE;
}

static outcome read_link(const reading *in)
{
    return json_type_of(in->json) == JSON_OBJECT ? READ_LATER : WRONG_TYPE;
}

static const struct {
    outcome (*read)(const reading *in);
    const char *shape;
} readers[] = {[RP_PROPERTY_TYPE_FLOAT] = {read_float, "a number"},
               [RP_PROPERTY_TYPE_INT] = {read_int, "a whole number"},
               [RP_PROPERTY_TYPE_BOOL] = {read_bool, "true or false"},
               [RP_PROPERTY_TYPE_VEC3] = {read_vector, "three numbers"},
               [RP_PROPERTY_TYPE_POINT] = {read_vector, "three numbers"},
               [RP_PROPERTY_TYPE_TEXT] = {read_text, "a string"},
               [RP_PROPERTY_TYPE_VARIETY] = {read_variety, "a word"},
               [RP_PROPERTY_TYPE_FLAGS] = {read_flags, "a list of flags"},
               [RP_PROPERTY_TYPE_KEY] = {read_key, "the name of a colour"},
               [RP_PROPERTY_TYPE_ENTITY] = {read_reference, "the name of an entity"},
               [RP_PROPERTY_TYPE_ROUTE] = {read_route, "a list of places"},
               [RP_PROPERTY_TYPE_LINK] = {read_link, "{\"scene\": FILE, \"door\": NAME}"}};

static void add_value(cooker *cook, cook_entity *entity, cook_value value)
{
    const char *key = rp_property_key(value.property);
    cook_value **place = &entity->values;
    while (*place && strcmp(rp_property_key((*place)->property), key) < 0) {
        place = &(*place)->next;
    }
    cook_value *added = cook_allocate(cook, sizeof *added);
    if (added) {
        *added = value;
        added->next = *place;
        *place = added;
    }
}

static bytes find_property(cooker *cook, const cook_row *row, const rp_property *property)
{
    const char *key = rp_property_key(property);
    bytes json = cook_row_property(row, key);
    bytes aliased = property->alias ? cook_row_property(row, property->alias) : (bytes){0};
    if (json.data && aliased.data) {
        cook_warn(cook, aliased, "is ignored, as \"%s\" is given too", key);
    }
    return json.data ? json : aliased;
}

/* Returns false if the entity is to be skipped. */
static bool read_property(cooker *cook, cook_entity *entity, const rp_property *property)
{
    const char *shape = readers[property->type].shape;
    buffer words = {0};
    reading in = {cook, entity->row, property, find_property(cook, entity->row, property), &words};
    if (!in.json.data) {
        return !property->required || cook_error(cook, entity->row->object, "needs \"%s\", %s",
                                                 rp_property_key(property), shape);
    }
    outcome result = readers[property->type].read(&in);
    if (result == WRONG_TYPE && property->required) {
        cook_error(cook, in.json, "must be %s", shape);
    } else if (result == WRONG_TYPE) {
        cook_warn(cook, in.json, "is ignored, as it is not %s", shape);
    } else if (result == READ_LATER) {
        add_value(cook, entity, (cook_value){.property = property, .json = in.json});
    } else if (result == READ || (result == READ_DEFAULT && property->required)) {
        add_value(cook, entity, (cook_value){NULL, property, in.json, cook_keep(cook, &words)});
    }
    buffer_free(&words);
    bool is_lacking = property->required && (result == WRONG_TYPE || result == REFUSED);
    return !is_lacking && result != UNKNOWN_VARIETY;
}

bool cook_properties(cooker *cook, const rp_kind *kind, cook_entity *entity)
{
    /* Varieties come first: the rest of an entity that is skipped for one is not ours to check. */
    for (const rp_property *each = kind->properties; each && each->member; each++) {
        if (each->type == RP_PROPERTY_TYPE_VARIETY && !read_property(cook, entity, each)) {
            return false;
        }
    }
    bool is_whole = true;
    for (const rp_property *each = kind->properties; each && each->member; each++) {
        if (each->type != RP_PROPERTY_TYPE_VARIETY) {
            is_whole &= read_property(cook, entity, each);
        }
    }
    cook_warn_of_other_properties(cook, kind, entity->row);
    return is_whole;
}
