/* A scene's entities: which rows the game knows, their names, and what they refer to. */
#include "proto/cook/scene.h"

#include "proto/base/suggest.h"

#include <stdlib.h>
#include <string.h>

static void warn_of_unknown_type(cooker *cook, const cook_row *row)
{
    suggestion similar = {.typed = bytes_of(row->type)};
    for (const rp_kind *kind = cook->game->kinds; kind && kind->type; kind++) {
        suggest(&similar, kind->type);
    }
    cook_warn(cook, json_member(row->object, "type"),
              "%s has no entity type \"%s\", so the entity is skipped%s", cook->game->name,
              row->type, cook_hint(cook, similar.nearest));
}

/* Returns false if the entity is to be skipped. */
static bool read_entity(cooker *cook, const cook_scene *scene, cook_entity *entity)
{
    cook_row *row = entity->row;
    uint32_t kind_index = rp_kind_find(cook->game, row->type);
    if (kind_index == RP_NOWHERE) {
        warn_of_unknown_type(cook, row);
        return false;
    }
    const rp_kind *kind = &cook->game->kinds[kind_index];
    if (kind->drawn_only) {
        return false;
    }
    bytes definition = kind->defined_by ? cook_row_property(row, kind->defined_by) : (bytes){0};
    if (definition.data) {
        row->definition = cook_named_object(cook, scene->definitions, definition, "definition");
        if (!row->definition.data) {
            return false;
        }
    }
    return cook_properties(cook, kind, entity);
}

/* Among those of one name, entities that are kept come first, in the order of the file. */
static int compare_names(const void *left, const void *right)
{
    const cook_entity *a = *(cook_entity *const *)left;
    const cook_entity *b = *(cook_entity *const *)right;
    int order = strcmp(a->row->name, b->row->name);
    if (order != 0) {
        return order;
    }
    return (a->index != b->index ? a->index < b->index : a < b) ? -1 : 1;
}

static void report_duplicate_names(cooker *cook, const cook_scene *scene)
{
    for (size_t i = 1, first = 0; i < scene->named_count; i++) {
        const cook_entity *entity = scene->named[i];
        const cook_row *row = entity->row;
        const cook_row *holder = scene->named[first]->row;
        if (strcmp(row->name, holder->name) != 0) {
            first = i;
            continue;
        }
        const char *format = "duplicate name \"%s\": the %s on line %zu has it too%s";
        const char *advice = row->instance ? "; give each prefab instance a name of its own" : "";
        bool is_error = entity->index != RP_NOWHERE;
        size_t line = cook_position_of(cook, holder->object).line;
        cook->subject = row;
        if (is_error) {
            cook_error(cook, row->name_value, format, row->name, holder->type, line, advice);
        } else {
            cook_warn(cook, row->name_value, format, row->name, holder->type, line, advice);
        }
    }
}

void cook_entities_read(cooker *cook, cook_scene *scene, cook_row *rows)
{
    size_t count = 0;
    for (const cook_row *row = rows; row; row = row->next) {
        count++;
    }
    scene->entities = cook_allocate(cook, count * sizeof(cook_entity));
    scene->kept = cook_allocate(cook, count * sizeof(cook_entity *));
    scene->named = cook_allocate(cook, count * sizeof(cook_entity *));
    if (!scene->entities || !scene->kept || !scene->named) {
        return;
    }
    for (cook_row *row = rows; row; row = row->next) {
        cook_entity *entity = &scene->entities[scene->entity_count++];
        size_t errors_before = cook->error_count;
        *entity = (cook_entity){.row = row, .index = RP_NOWHERE};
        cook->subject = row;
        if (read_entity(cook, scene, entity)) {
            entity->index = scene->kept_count;
            scene->kept[scene->kept_count++] = entity;
        }
        entity->has_error = cook->error_count > errors_before;
        if (*row->name) {
            scene->named[scene->named_count++] = entity;
        }
    }
    qsort(scene->named, scene->named_count, sizeof(cook_entity *), compare_names);
    report_duplicate_names(cook, scene);
    cook->subject = NULL;
}

static const cook_entity *find_named(const cook_scene *scene, const char *name)
{
    size_t low = 0;
    for (size_t high = scene->named_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(scene->named[middle]->row->name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool is_found = low < scene->named_count && strcmp(scene->named[low]->row->name, name) == 0;
    return is_found ? scene->named[low] : NULL;
}

/* The entity that the string `value` names. Within a prefab it may be a neighbour, whose name has
 * gained its instance's. */
static const cook_entity *find_target(cooker *cook, const cook_scene *scene, bytes value,
                                      const cook_row *instance)
{
    const char *name = cook_text(cook, value);
    const cook_entity *target = find_named(scene, name);
    for (; !target && instance; instance = instance->instance) {
        target = find_named(scene, cook_format(cook, "%s/%s", instance->name, name));
    }
    if (!target) {
        suggestion similar = {.typed = bytes_of(name)};
        size_t searched = cook_take_search(cook) ? scene->named_count : 0;
        for (size_t i = 0; i < searched; i++) {
            suggest(&similar, scene->named[i]->row->name);
        }
        bool is_here = cook_file_of(cook, value) == scene->file;
        cook_error(cook, value, "\"%s\" names no entity%s%s%s", name, is_here ? "" : " in ",
                   is_here ? "" : scene->file->path, cook_hint(cook, similar.nearest));
    }
    return target;
}

static void resolve_reference(cooker *cook, const cook_scene *scene, cook_entity *entity,
                              const cook_value *value, buffer *words)
{
    bool is_blank = json_string_is(value->json, "") && !value->property->required;
    const cook_entity *target =
        is_blank ? NULL : find_target(cook, scene, value->json, entity->row->instance);
    uint32_t index = target ? target->index : RP_NOWHERE;
    if (target && target->has_error) {
        entity->has_error = true;
    } else if (target && index == RP_NOWHERE) {
        cook_warn(cook, value->json, "has no effect, as the %s \"%s\" is skipped",
                  target->row->type, target->row->name);
    }
    if (index != RP_NOWHERE || value->property->required) {
        cook_put_word(words, index);
    }
}

static bool follow_link(cooker *cook, const cook_row *row, const cook_value *value,
                        rp_destination *link)
{
    const rp_property *property = value->property;
    const char *key = rp_property_key(property);
    key = cook_row_property(row, key).data ? key : property->alias;
    bytes path = cook_row_property(row, cook_format(cook, "%s.scene", key));
    bytes door = cook_row_property(row, cook_format(cook, "%s.door", key));
    if (json_type_of(path) != JSON_STRING || json_type_of(door) != JSON_STRING) {
        return cook_error(cook, value->json, "needs the strings \"scene\" and \"door\"");
    }
    cook_warn_of_other_keys(cook, value->json, (const char *const[]){"scene", "door", NULL});
    const cook_file *file = cook_follow(cook, path);
    const cook_scene *scene = file ? cook_scene_of(cook, file) : NULL;
    cook->subject = row;
    const cook_entity *target = scene ? find_target(cook, scene, door, NULL) : NULL;
    if (!target) {
        return false;
    }
    if (target->index == RP_NOWHERE) {
        return cook_error(cook, door, "leads nowhere, as the %s \"%s\" in %s is skipped",
                          target->row->type, target->row->name, file->path);
    }
    *link = (rp_destination){scene->index, target->index};
    return true;
}

static void resolve_link(cooker *cook, const cook_scene *scene, cook_entity *entity,
                         const cook_value *value, buffer *words)
{
    /* A broken link leads back to its own entity, so that the game's rules can still be run. */
    rp_destination link = {scene->index, entity->index};
    entity->has_error |= !follow_link(cook, entity->row, value, &link);
    cook_put_word(words, link.scene);
    cook_put_word(words, link.entity);
}

void cook_entities_resolve(cooker *cook, cook_scene *scene)
{
    for (uint32_t i = 0; i < scene->kept_count; i++) {
        cook_entity *entity = scene->kept[i];
        for (cook_value *value = entity->values; value; value = value->next) {
            buffer words = {0};
            size_t errors_before = cook->error_count;
            cook->subject = entity->row;
            if (value->property->type == RP_PROPERTY_TYPE_ENTITY) {
                resolve_reference(cook, scene, entity, value, &words);
                entity->has_error |= cook->error_count > errors_before;
            } else if (value->property->type == RP_PROPERTY_TYPE_LINK) {
                resolve_link(cook, scene, entity, value, &words);
            }
            if (words.size > 0 || words.failed) {
                value->words = cook_keep(cook, &words);
            }
        }
    }
    cook->subject = NULL;
}

static void write_entity(const cook_entity *entity, buffer *block)
{
    cook_put_text(block, entity->row->type);
    cook_put_text(block, entity->row->name);
    cook_put_vector(block, entity->row->at);
    cook_put_float(block, entity->row->yaw);

    uint32_t count = 0;
    for (const cook_value *value = entity->values; value; value = value->next) {
        count += value->words.data != NULL;
    }
    cook_put_word(block, count);
    for (const cook_value *value = entity->values; value; value = value->next) {
        if (value->words.data) {
            cook_put_text(block, rp_property_key(value->property));
            cook_put_word(block, value->property->type);
            buffer_append(block, value->words.data, value->words.size);
        }
    }
}

void cook_entities_write(const cook_scene *scene, buffer *block)
{
    for (uint32_t i = 0; i < scene->kept_count; i++) {
        write_entity(scene->kept[i], block);
    }
}
