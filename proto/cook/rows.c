/* Reads entity rows and expands prefab instances in place. */
#include "proto/cook/scene.h"

#include <stdlib.h>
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

/* What an instance's row may hold, in the form in which a game declares its own types. */
static const rp_kind instance_kind = {
    .type = "prefab",
    .properties = (const rp_property[]){{.member = "prefab"}, {.member = "overrides"}, {0}}};

static const char *const prefab_keys[] = {"entities", NULL};

typedef struct override_list {
    cook_override *first;
    size_t count;
} override_list;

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

/* Older levels address a row by its name, and one with no name by "#" and its index. Newer ones go
 * by ids, and by names if no id matches. */
static void index_rows(expansion *expand, bytes rows)
{
    cooker *cook = expand->cook;
    cook_index names =
        expand->version < FIRST_VERSION_WITH_IDS ? COOK_INDEX_ROW_IDS : COOK_INDEX_ROW_NAMES;
    json_cursor cursor = json_enter(rows);
    size_t index = 0;
    for (bytes row; json_next_item(&cursor, &row); index++) {
        const char *id = cook_text(cook, json_member(row, "id"));
        bytes name_value = json_member(row, "name");
        const char *name = json_is_set(name_value) ? cook_text(cook, name_value)
                                                   : cook_format(cook, "#%zu", index);
        if (id) {
            cook_index_add(cook, COOK_INDEX_ROW_IDS, rows, id, row);
        }
        if (name) {
            cook_index_add(cook, names, rows, name, row);
        }
    }
}

/* The row that one part of an override's path addresses. */
static bytes find_addressed(expansion *expand, bytes rows, const char *part)
{
    if (cook_index_begin(expand->cook, rows, "rows")) {
        index_rows(expand, rows);
    }
    bytes row = cook_index_find(expand->cook, COOK_INDEX_ROW_IDS, rows, part);
    return row.data ? row : cook_index_find(expand->cook, COOK_INDEX_ROW_NAMES, rows, part);
}

/* Takes an override one part further along its path, into a prefab's rows. */
static void pass_on(expansion *expand, cook_override override, bytes rows, buffer *gathered)
{
    size_t size = strcspn(override.path, "/");
    const char *part = cook_format(expand->cook, "%.*s", (int)size, override.path);
    override.row = find_addressed(expand, rows, part).data;
    override.path += size + (override.path[size] == '/');
    override.order = gathered->size;
    if (override.row) {
        buffer_append(gathered, &override, sizeof override);
    } else {
        cook_warn(expand->cook, override.key, "the prefab has no entity \"%s\" to change", part);
    }
}

static int compare_overrides(const void *left, const void *right)
{
    const cook_override *a = left;
    const cook_override *b = right;
    if (a->row != b->row) {
        return a->row < b->row ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

/* The overrides for an instance's rows, in the order of the rows. For one row, those from further
 * out come before the instance's own. */
static override_list gather_overrides(expansion *expand, const cook_row *instance, bytes rows)
{
    cooker *cook = expand->cook;
    buffer gathered = {0};
    for (const cook_override *outer = instance->inner_overrides; outer; outer = outer->next) {
        pass_on(expand, *outer, rows, &gathered);
    }
    bytes own = cook_typed(cook, cook_row_property(instance, "overrides"), JSON_OBJECT);
    json_cursor cursor = json_enter(own);
    for (bytes key, changes; json_next_member(&cursor, &key, &changes);) {
        cook_override override = {.path = cook_text(cook, key), .key = key};
        override.changes = cook_typed(cook, changes, JSON_OBJECT);
        pass_on(expand, override, rows, &gathered);
    }
    bytes kept = cook_keep(cook, &gathered);
    override_list list = {(void *)kept.data, kept.size / sizeof(cook_override)};
    if (list.count > 0) {
        qsort(list.first, list.count, sizeof *list.first, compare_overrides);
    }
    return list;
}

static void expand_rows(expansion *expand, bytes rows, const cook_row *instance,
                        override_list overrides);

static bool expand_instance(expansion *expand, const cook_row *instance)
{
    cooker *cook = expand->cook;
    cook_warn_of_other_properties(cook, &instance_kind, instance);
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
    if (cook_index_begin(cook, prefab, "keys")) {
        cook_warn_of_other_keys(cook, prefab, prefab_keys);
    }
    if (prefab.data) {
        bytes rows = cook_member(cook, prefab, "entities", JSON_ARRAY);
        expand->open_prefabs[expand->depth++] = name;
        expand_rows(expand, rows, instance, gather_overrides(expand, instance, rows));
        expand->depth--;
    }
    return true;
}

/* Gives the row those at the front of the list that have reached it. */
static void take_overrides(cook_row *row, override_list *list)
{
    cook_override **own = &row->overrides;
    cook_override **inner = &row->inner_overrides;
    for (; list->count > 0 && list->first->row == row->object.data; list->first++, list->count--) {
        cook_override ***tail = *list->first->path ? &inner : &own;
        list->first->next = NULL;
        **tail = list->first;
        *tail = &list->first->next;
    }
}

static void expand_rows(expansion *expand, bytes rows, const cook_row *instance,
                        override_list overrides)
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
        take_overrides(row, &overrides);
        if (!read_row(cook, row)) {
            continue;
        }
        if (strcmp(row->type, "prefab") == 0) {
            expand_instance(expand, row);
            continue;
        }
        for (const cook_override *each = row->inner_overrides; each; each = each->next) {
            cook_warn(cook, each->key,
                      "is ignored, as it leads through an entity that is no prefab");
        }
        *expand->tail = row;
        expand->tail = &row->next;
    }
}

cook_row *cook_rows(cooker *cook, bytes entities, bytes prefabs, uint32_t version)
{
    cook_row *first = NULL;
    expansion expand = {.cook = cook, .prefabs = prefabs, .version = version, .tail = &first};
    expand_rows(&expand, entities, NULL, (override_list){0});
    cook->subject = NULL;
    return first;
}
