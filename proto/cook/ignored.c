/* Warns of each key that the cooker does not read. The level may then play differently from how its
 * author meant, with nothing in its hash to show it. */
#include "proto/cook/scene.h"

#include "proto/base/suggest.h"

#include <string.h>

/* Keys that any object may have, and that no simulation would read. */
static const char *const note_keys[] = {"id", "name", "comment", "editor", NULL};

/* flutter3d's keys for an entity's looks and words. */
static const char *const drawn_keys[] = {"material", "model", "tint", "marker",
                                         "light",    "text",  "next", NULL};

static const char *const place_keys[] = {"at", "yaw", NULL};
static const char *const flat_row_keys[] = {"type", "at", "yaw", NULL};
static const char *const nested_row_keys[] = {"type", "at", "yaw", "props", NULL};

static bool is_listed(const char *const *keys, const char *key)
{
    while (keys && *keys && strcmp(*keys, key) != 0) {
        keys++;
    }
    return keys && *keys;
}

/* Null, an empty list and an empty object say nothing, so nothing is lost with them. */
static bool is_empty(bytes value)
{
    json_cursor cursor = json_enter(value);
    bytes key, inner;
    if (json_type_of(value) == JSON_ARRAY) {
        return !json_next_item(&cursor, &inner);
    }
    if (json_type_of(value) == JSON_OBJECT) {
        return !json_next_member(&cursor, &key, &inner);
    }
    return !json_is_set(value);
}

static bool is_harmless(const char *key, bytes value)
{
    bool is_marked = *key == '_' || *key == '$' || strncmp(key, "//", 2) == 0;
    return is_marked || is_listed(note_keys, key) || is_empty(value);
}

void cook_warn_of_other_keys(cooker *cook, bytes object, const char *const *known)
{
    json_cursor cursor = json_enter(object);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        const char *name = cook_text(cook, key);
        if (is_listed(known, name) || is_harmless(name, value)) {
            continue;
        }
        suggestion similar = {.typed = bytes_of(name)};
        for (size_t i = 0; known[i] && cook_is_listening(cook, false); i++) {
            suggest(&similar, known[i]);
        }
        cook_warn(cook, key, "is ignored%s", cook_hint(cook, similar.nearest));
    }
}

static bool is_property(const rp_kind *kind, const char *key)
{
    for (const rp_property *each = kind->properties; each && each->member; each++) {
        if (strcmp(rp_property_key(each), key) == 0 ||
            (each->alias && strcmp(each->alias, key) == 0)) {
            return true;
        }
    }
    return kind->defined_by && strcmp(kind->defined_by, key) == 0;
}

static void check_property(cooker *cook, const rp_kind *kind, bytes key, const char *name,
                           bytes value)
{
    if (is_property(kind, name) || is_listed(drawn_keys, name) || is_harmless(name, value)) {
        return;
    }
    suggestion similar = {.typed = bytes_of(name)};
    for (const rp_property *each = kind->properties; each && each->member; each++) {
        suggest(&similar, rp_property_key(each));
    }
    for (const char *const *each = place_keys; *each; each++) {
        if (strcmp(*each, name) != 0) {
            suggest(&similar, *each);
        }
    }
    cook_warn(cook, key, "is no property of this type%s",
              similar.nearest ? cook_hint(cook, similar.nearest) : ", so it is ignored");
}

/* `others` are the object's keys that are read, though not as properties. */
static void check_properties(cooker *cook, const rp_kind *kind, bytes object,
                             const char *const *others)
{
    json_cursor cursor = json_enter(object);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        const char *name = cook_text(cook, key);
        if (!is_listed(others, name)) {
            check_property(cook, kind, key, name, value);
        }
    }
}

static void check_beside_props(cooker *cook, const rp_kind *kind, bytes row)
{
    json_cursor cursor = json_enter(row);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        const char *name = cook_text(cook, key);
        if (is_listed(nested_row_keys, name) || is_listed(note_keys, name)) {
            continue;
        }
        if (is_property(kind, name) && !is_empty(value)) {
            cook_warn(cook, key, "is ignored here; move it into \"props\"");
        } else {
            check_property(cook, kind, key, name, value);
        }
    }
}

/* A change's key is a dotted path, which may begin with "props". */
static void check_changes(cooker *cook, const rp_kind *kind, bytes changes)
{
    static const char *const fixed_keys[] = {"type", "name", "prefab", NULL};
    static const char prefix[] = "props.";
    json_cursor cursor = json_enter(changes);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        const char *path = cook_text(cook, key);
        if (strcmp(path, "props") == 0) {
            check_properties(cook, kind, value, NULL);
        } else if (is_listed(fixed_keys, path)) {
            cook_warn(cook, key, "is ignored, as an override cannot change it");
        } else if (!is_listed(place_keys, path)) {
            path += strncmp(path, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
            const char *name = cook_format(cook, "%.*s", (int)strcspn(path, "."), path);
            check_property(cook, kind, key, name, value);
        }
    }
}

void cook_warn_of_other_properties(cooker *cook, const rp_kind *kind, const cook_row *row)
{
    check_properties(cook, kind, row->properties, row->is_nested ? NULL : flat_row_keys);
    if (row->is_nested) {
        check_beside_props(cook, kind, row->object);
    }
    for (const cook_override *each = row->overrides; each; each = each->next) {
        check_changes(cook, kind, each->changes);
    }
    /* A definition may serve many entities, and is checked once for each of their types. */
    if (cook_index_begin(cook, row->definition, cook_format(cook, "type %s", kind->type))) {
        check_properties(cook, kind, row->definition, NULL);
    }
}
