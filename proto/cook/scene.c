/* Reads one level document: its envelope, its gravity, and what it must have to be played. */
#include "proto/cook/scene.h"

#include <string.h>

enum {
    NEWEST_VERSION = 5,
    LAST_VERSION_WITH_BARE_GRAVITY = 3
};

enum {
    KEY_FORMAT,
    KEY_VERSION,
    KEY_REQUIRES,
    KEY_RECIPES,
    KEY_WORLD,
    KEY_GRAVITY,
    KEY_BRUSHES,
    KEY_HEIGHTFIELD,
    KEY_LIGHTS,
    KEY_ENTITIES,
    KEY_PREFABS,
    KEY_DEFINITIONS,
    KEY_COUNT
};

static const char *const keys[] = {"format", "version", "requires", "recipes", "world", "gravity",
                                   "brushes", "heightfield", "lights", "entities", "prefabs",
                                   "definitions",
                                   /* The rest are the client's. */
                                   "materials", "fogColor", "fogDensity", "music", "next",
                                   "renderSettings", "geoOrigin", "generator", "generatedBy", NULL};

static const char *const world_keys[] = {"gravity", "geoOrigin", NULL};

/* False for a document that is not ours to read any further. */
static bool read_envelope(cooker *cook, const bytes *values, uint32_t *version)
{
    bytes format = values[KEY_FORMAT];
    if (json_is_set(format) && !json_string_is(format, "f3d.level")) {
        return cook_error(cook, format, "this is %.*s, and a level is \"f3d.level\"",
                          (int)format.size, format.data);
    }
    int64_t number = 1;
    bytes value = cook_typed(cook, values[KEY_VERSION], JSON_NUMBER);
    if (json_is_set(value) && !json_read_integer(value, 1, NEWEST_VERSION, &number)) {
        return cook_error(cook, value, "version %.*s is not supported; runproof reads 1 to %d",
                          (int)value.size, value.data, NEWEST_VERSION);
    }
    *version = (uint32_t)number;
    return true;
}

static void refuse_what_is_unsupported(cooker *cook, const bytes *values)
{
    json_cursor cursor = json_enter(cook_typed(cook, values[KEY_REQUIRES], JSON_ARRAY));
    for (bytes name; json_next_item(&cursor, &name);) {
        cook_error(cook, name, "the level requires %.*s, which runproof does not support",
                   (int)name.size, name.data);
    }
    cursor = json_enter(cook_typed(cook, values[KEY_RECIPES], JSON_ARRAY));
    for (bytes recipe; json_next_item(&cursor, &recipe);) {
        const char *kind = cook_text(cook, json_member(recipe, "kind"));
        cook_error(cook, recipe,
                   "recipes are not supported, and the walls of this \"%s\" would be missing; "
                   "save the level with its recipes expanded into brushes",
                   kind ? kind : "");
    }
}

static void write_gravity(cooker *cook, const bytes *values, uint32_t version, buffer *block)
{
    bytes value = json_member(cook_typed(cook, values[KEY_WORLD], JSON_OBJECT), "gravity");
    cook_warn_of_other_keys(cook, values[KEY_WORLD], world_keys);
    if (version > LAST_VERSION_WITH_BARE_GRAVITY && json_is_set(values[KEY_GRAVITY])) {
        cook_warn(cook, values[KEY_GRAVITY], "is ignored in this version; move it into \"world\"");
    } else if (!json_is_set(value)) {
        value = values[KEY_GRAVITY];
    } else if (json_is_set(values[KEY_GRAVITY])) {
        cook_warn(cook, values[KEY_GRAVITY], "is ignored, as \"world\" has a gravity too");
    }
    float downward = 0;
    rp_vec3 vector;
    if (!cook_read_vector(cook, value, &vector)) {
        cook_float(cook, value, 0, RP_MAX_GRAVITY, &downward);
    } else if (vector.x != 0 || vector.z != 0 || vector.y > 0 || vector.y < -RP_MAX_GRAVITY) {
        cook_error(cook, value, "must point straight down, and be at most %d", RP_MAX_GRAVITY);
    } else {
        downward = -vector.y;
    }
    cook_put_word(block, json_is_set(value));
    cook_put_float(block, downward);
}

/* NAME.glb for NAME.json. */
static const char *mesh_path_of(cooker *cook, const char *path)
{
    const char *dot = strrchr(path, '.');
    int size = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
    return cook_format(cook, "%.*s.glb", size, path);
}

/* A game without collision has no use for ground, and may not be drawn in three dimensions. */
static bool has_bodies(const rp_game *game)
{
    for (const rp_use *use = game->modules; use && use->module; use++) {
        if (strcmp(use->module->name, "collision") == 0) {
            return true;
        }
    }
    return false;
}

static void write_geometry(cooker *cook, const cook_scene *scene, const bytes *values,
                           buffer *block)
{
    bytes root = scene->file->root;
    const char *mesh_path = mesh_path_of(cook, scene->file->path);
    size_t errors_before = cook->error_count;
    bytes brushes = cook_typed(cook, values[KEY_BRUSHES], JSON_ARRAY);
    bytes heightfield = cook_typed(cook, values[KEY_HEIGHTFIELD], JSON_OBJECT);
    uint32_t solids = cook_brushes(cook, brushes, block);
    uint32_t triangles = cook_triangles(cook, heightfield, mesh_path, block);
    if (!has_bodies(cook->game)) {
        return;
    }
    if (solids == 0 && triangles == 0 && cook->error_count == errors_before) {
        cook_error(
            cook, brushes.data ? brushes : root,
            "there is nothing to stand on: no solid brush, no heightfield, and no mesh in %s",
            mesh_path);
    }
    bytes lights = values[KEY_LIGHTS];
    json_cursor cursor = json_enter(lights);
    bytes light;
    if (cook->wants_advice && !json_next_item(&cursor, &light)) {
        cook_warn(cook, lights.data ? lights : root,
                  "there is nothing to see by: the level has no lights");
    }
}

/* An object of definitions, or the path of a file that is one. */
static bytes read_definitions(cooker *cook, bytes value)
{
    if (json_type_of(value) != JSON_STRING) {
        return cook_typed(cook, value, JSON_OBJECT);
    }
    const cook_file *file = cook_follow(cook, value);
    return file ? file->root : (bytes){0};
}

static bool read_scene(cooker *cook, cook_scene *scene)
{
    bytes values[KEY_COUNT];
    uint32_t version = 1;
    json_members(scene->file->root, keys, values, KEY_COUNT);
    if (!read_envelope(cook, values, &version)) {
        return false;
    }
    refuse_what_is_unsupported(cook, values);
    cook_warn_of_other_keys(cook, scene->file->root, keys);

    buffer geometry = {0};
    write_gravity(cook, values, version, &geometry);
    write_geometry(cook, scene, values, &geometry);
    scene->geometry = cook_keep(cook, &geometry);

    bytes entities = cook_typed(cook, values[KEY_ENTITIES], JSON_ARRAY);
    bytes prefabs = cook_typed(cook, values[KEY_PREFABS], JSON_OBJECT);
    scene->definitions = read_definitions(cook, values[KEY_DEFINITIONS]);
    if (json_type_of(values[KEY_DEFINITIONS]) == JSON_STRING && !scene->definitions.data) {
        return false; /* or the file's own error would be lost among those of its users */
    }
    cook_entities_read(cook, scene, cook_rows(cook, entities, prefabs, version));
    return true;
}

cook_scene *cook_scene_of(cooker *cook, const cook_file *file)
{
    for (uint32_t i = 0; i < cook->scene_count; i++) {
        if (cook->scenes[i]->file == file) {
            return cook->scenes[i];
        }
    }
    cook->subject = NULL;
    if (cook->scene_count == RP_MAX_SCENES) {
        cook_error(cook, file->root, "a level has at most %d scenes", RP_MAX_SCENES);
        return NULL;
    }
    cook_scene *scene = cook_allocate(cook, sizeof *scene);
    if (!scene) {
        return NULL;
    }
    *scene = (cook_scene){.index = cook->scene_count, .file = file};
    if (!read_scene(cook, scene)) {
        return NULL;
    }
    cook->scenes[cook->scene_count++] = scene;
    return scene;
}
