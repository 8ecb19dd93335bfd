/* Reads entity rows and expands prefab instances in place. */
#include "proto/cook/rows.h"

#include <stdio.h>
#include <string.h>

enum {
    /* A few nested prefabs can ask for billions of rows. */
    MOST_ROWS = 200000,
    DEEPEST_PREFAB = 32,
    LONGEST_KEY = 256,
    FIRST_VERSION_WITH_IDS = 3
};

enum {
    ROW_TYPE,
    ROW_ID,
    ROW_AT,
    ROW_YAW,
    ROW_NAME,
    ROW_PROPS,
    ROW_COMPONENTS,
    ROW_PHYSICAL_MATERIAL,
    ROW_KEY_COUNT
};

static const char *const row_keys[ROW_KEY_COUNT] = {
    "type", "id", "at", "yaw", "name", "props", "components", "physicalMaterial"};

typedef struct expansion {
    cooker *cook;
    bytes prefabs;
    uint32_t version;
    const char *open_prefabs[DEEPEST_PREFAB];
    int depth;
    cook_row **tail;
} expansion;

static bytes descend(bytes value, const char *path)
{
    while (*path && value.data) {
        char key[LONGEST_KEY] = "";
        size_t size = strcspn(path, ".");
        memcpy(key, path, size < sizeof key ? size : 0);
        value = json_member(value, key);
        path += size + (path[size] == '.');
    }
    return value;
}

/* What follows `start` in a dotted path, or NULL if the path does not begin with it. */
static const char *path_after(const char *path, const char *start)
{
    size_t size = strlen(start);
    if (strncmp(path, start, size) != 0 || (path[size] != '.' && path[size] != '\0')) {
        return NULL;
    }
    return path + size + (path[size] == '.');
}

/* Finds the change that decides `path`: one that sets it, or something that it lies within. */
static bool find_change(const cook_override *override, const char *path, bytes *value)
{
    for (; override; override = override->next) {
        json_cursor cursor = json_enter(override->changes);
        bool is_found = false;
        for (bytes key, change; json_next_member(&cursor, &key, &change);) {
            char text[LONGEST_KEY];
            if (!json_read_text(key, text, sizeof text)) {
                continue;
            }
            const char *within = path_after(text, "props");
            const char *rest = within && !*within ? path : path_after(path, within ? within : text);
            bool is_row_key = strcmp(path, "at") == 0 || strcmp(path, "yaw") == 0;
            if (rest && !(within && is_row_key)) {
                *value = descend(change, rest);
                is_found = true;
            }
        }
        if (is_found) {
            return true;
        }
    }
    return false;
}

bytes cook_row_property(const cook_row *row, const char *path)
{
    bytes value;
    if (!find_change(row->overrides, path, &value)) {
        value = descend(row->properties, path);
    }
    if (!json_is_set(value)) {
        value = descend(row->definition, path);
    }
    return json_is_set(value) ? value : (bytes){0};
}

/* The row's own place, turned and moved by its instance's. */
static bool place_row(cooker *cook, cook_row *row, bytes at, bytes yaw)
{
    find_change(row->overrides, "at", &at);
    find_change(row->overrides, "yaw", &yaw);
    cook_point(cook, at, &row->at);
    cook_float(cook, yaw, -RP_MAX_YAW, RP_MAX_YAW, &row->yaw);
    const cook_row *instance = row->instance;
    if (!instance) {
        return true;
    }
    float sine = rp_sin(instance->yaw);
    float cosine = rp_cos(instance->yaw);
    rp_vec3 own = row->at;
    rp_vec3 turned = rp_vec(cosine * own.x + sine * own.z, own.y, cosine * own.z - sine * own.x);
    row->at = rp_add(rp_add(instance->at, turned), rp_vec(0, 0, 0));
    row->yaw += instance->yaw;
    if (!rp_point_is_in_level(row->at) || rp_abs(row->yaw) > RP_MAX_YAW) {
        return cook_error(cook, row->object, "its instance puts it beyond the level's extent");
    }
    return true;
}

static void name_row(cooker *cook, cook_row *row, bytes name)
{
    row->name_value = cook_typed(cook, name, JSON_STRING);
    row->name = row->name_value.data ? cook_text(cook, name) : "";
    if (*row->name && row->instance && *row->instance->name) {
        row->name = cook_format(cook, "%s/%s", row->instance->name, row->name);
    }
    if (strlen(row->name) > RP_MAX_LEVEL_TEXT) {
        row->name = "";
        cook_error(cook, name, "is longer than %d bytes", RP_MAX_LEVEL_TEXT);
    }
}

static bool read_row(cooker *cook, cook_row *row)
{
    bytes values[ROW_KEY_COUNT];
    json_members(row->object, row_keys, values, ROW_KEY_COUNT);
    row->type = cook_text(cook, values[ROW_TYPE]);
    cook->subject = NULL;
    if (!row->type || !*row->type) {
        return cook_error(cook, row->object, "an entity must be an object with a \"type\" string");
    }
    name_row(cook, row, values[ROW_NAME]);
    cook->subject = row;
    row->is_nested =
        values[ROW_PROPS].data || values[ROW_COMPONENTS].data || values[ROW_PHYSICAL_MATERIAL].data;
    row->properties =
        row->is_nested ? cook_typed(cook, values[ROW_PROPS], JSON_OBJECT) : row->object;
    return place_row(cook, row, values[ROW_AT], values[ROW_YAW]);
}

/* The row that one part of an override's path addresses. Older levels go by names, where a row with
 * none answers to "#" and its index; newer ones go by ids, and by names if no id matches. */
static bytes find_addressed(expansion *expand, bytes rows, const char *part)
{
    bytes by_name = {0};
    json_cursor cursor = json_enter(rows);
    size_t index = 0;
    for (bytes row; json_next_item(&cursor, &row); index++) {
        bytes name = json_member(row, "name");
        char number[sizeof "#18446744073709551615"];
        snprintf(number, sizeof number, "#%zu", index);
        bool is_named = json_is_set(name) ? json_string_is(name, part) : strcmp(number, part) == 0;
        if (json_string_is(json_member(row, "id"), part) ||
            (is_named && expand->version < FIRST_VERSION_WITH_IDS)) {
            return row;
        }
        by_name = is_named && !by_name.data ? row : by_name;
    }
    return by_name;
}

static cook_override **append_override(cooker *cook, cook_override **tail, cook_override override)
{
    *tail = cook_allocate(cook, sizeof **tail);
    if (!*tail) {
        return tail;
    }
    **tail = override;
    (*tail)->next = NULL;
    return &(*tail)->next;
}

/* Takes an override one part further along its path, into a prefab's rows. */
static cook_override **pass_on(expansion *expand, cook_override **tail, cook_override override,
                               bytes rows)
{
    size_t size = strcspn(override.path, "/");
    const char *part = cook_format(expand->cook, "%.*s", (int)size, override.path);
    override.row = find_addressed(expand, rows, part).data;
    override.path += size + (override.path[size] == '/');
    if (!override.row) {
        cook_warn(expand->cook, override.key, "the prefab has no entity \"%s\" to change", part);
        return tail;
    }
    return append_override(expand->cook, tail, override);
}

/* The overrides for an instance's rows: those from further out, then its own. */
static cook_override *gather_overrides(expansion *expand, const cook_row *instance,
                                       const cook_override *outer, bytes rows)
{
    cooker *cook = expand->cook;
    cook_override *gathered = NULL;
    cook_override **tail = &gathered;
    for (; outer; outer = outer->next) {
        if (outer->row == instance->object.data && *outer->path) {
            tail = pass_on(expand, tail, *outer, rows);
        }
    }
    bytes own = cook_typed(cook, cook_row_property(instance, "overrides"), JSON_OBJECT);
    json_cursor cursor = json_enter(own);
    for (bytes key, changes; json_next_member(&cursor, &key, &changes);) {
        cook_override override = {.path = cook_text(cook, key), .key = key};
        override.changes = cook_typed(cook, changes, JSON_OBJECT);
        tail = pass_on(expand, tail, override, rows);
    }
    return gathered;
}

static void expand_rows(expansion *expand, bytes rows, const cook_row *instance,
                        const cook_override *overrides);

static bool expand_instance(expansion *expand, const cook_row *instance, const cook_override *outer)
{
    cooker *cook = expand->cook;
    bytes name_value = json_member(instance->properties, "prefab");
    const char *name = cook_text(cook, name_value);
    if (!name) {
        return cook_error(cook, instance->object, "needs \"prefab\", the name of a prefab");
    }
    bytes prefab = cook_named_object(cook, expand->prefabs, name_value, "prefab");
    for (int i = 0; i < expand->depth; i++) {
        if (strcmp(expand->open_prefabs[i], name) == 0) {
            return cook_error(cook, name_value, "the prefab \"%s\" contains itself", name);
        }
    }
    if (expand->depth == DEEPEST_PREFAB) {
        return cook_error(cook, name_value, "prefabs nest more than %d deep", DEEPEST_PREFAB);
    }
    if (prefab.data) {
        bytes rows = cook_member(cook, prefab, "entities", JSON_ARRAY);
        expand->open_prefabs[expand->depth++] = name;
        expand_rows(expand, rows, instance, gather_overrides(expand, instance, outer, rows));
        expand->depth--;
    }
    return true;
}

static const cook_override *overrides_of(cooker *cook, bytes object, const cook_override *all)
{
    cook_override *own = NULL;
    for (cook_override **tail = &own; all; all = all->next) {
        if (all->row == object.data && !*all->path) {
            tail = append_override(cook, tail, *all);
        }
    }
    return own;
}

static void expand_rows(expansion *expand, bytes rows, const cook_row *instance,
                        const cook_override *overrides)
{
    cooker *cook = expand->cook;
    json_cursor cursor = json_enter(rows);
    for (bytes object; cook->row_count <= MOST_ROWS && json_next_item(&cursor, &object);) {
        if (++cook->row_count > MOST_ROWS) {
            cook_error(cook, object, "the level has more than %d entities", MOST_ROWS);
            return;
        }
        cook_row *row = cook_allocate(cook, sizeof *row);
        if (!row) {
            return;
        }
        *row = (cook_row){.object = object, .instance = instance};
        row->overrides = overrides_of(cook, object, overrides);
        if (!read_row(cook, row)) {
            continue;
        }
        if (strcmp(row->type, "prefab") == 0) {
            expand_instance(expand, row, overrides);
        } else {
            *expand->tail = row;
            expand->tail = &row->next;
        }
    }
}

cook_row *cook_rows(cooker *cook, bytes entities, bytes prefabs, uint32_t version)
{
    cook_row *first = NULL;
    expansion expand = {.cook = cook, .prefabs = prefabs, .version = version, .tail = &first};
    expand_rows(&expand, entities, NULL, NULL);
    cook->subject = NULL;
    return first;
}
