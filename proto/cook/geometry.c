/* A scene's fixed geometry: brushes, and the triangles of its heightfield and its mesh. */
#include "proto/cook/scene.h"

#include "proto/base/suggest.h"
#include "proto/cook/glb.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_TRIANGLES = 4 * 1000 * 1000,
    WORLD_LAYER = 1,
    /* Vertices are rounded to a tenth of a millimetre, so that the last bits that an exporter's
     * node tree leaves in them do not reach the hash. */
    GRID_STEPS_PER_METRE = 10000
};

enum {
    BRUSH_AT,
    BRUSH_SIZE,
    BRUSH_SOLID,
    BRUSH_RAMP,
    BRUSH_LAYER,
    BRUSH_SURFACE,
    BRUSH_MATERIAL,
    BRUSH_KEY_COUNT
};

static const char *const brush_keys[] = {
    "at", "size", "solid", "ramp", "layer", "surface", "material",
    /* The rest are a renderer's. */
    "castsShadow", "shadowCasting", "drawOrder", "depthLayer", NULL};

static const char *const heightfield_keys[] = {"columns", "rows",     "heights", "cellSize",
                                               "origin",  "material", NULL};

static const char *const ramp_names[] = {[RP_RAMP_PLUS_X] = "+x",
                                         [RP_RAMP_MINUS_X] = "-x",
                                         [RP_RAMP_PLUS_Z] = "+z",
                                         [RP_RAMP_MINUS_Z] = "-z"};

static uint32_t read_ramp(cooker *cook, bytes value)
{
    for (uint32_t ramp = RP_RAMP_PLUS_X; ramp <= RP_RAMP_MINUS_Z; ramp++) {
        if (json_string_is(value, ramp_names[ramp])) {
            return ramp;
        }
    }
    if (json_is_set(value)) {
        cook_error(cook, value, "must be the uphill direction: \"+x\", \"-x\", \"+z\" or \"-z\"");
    }
    return RP_RAMP_NONE;
}

/* Only a surface that the game tells apart is kept, so a material can be renamed freely. */
static const char *read_surface(cooker *cook, const bytes *values)
{
    bytes surface = cook_typed(cook, values[BRUSH_SURFACE], JSON_STRING);
    bytes material = cook_typed(cook, values[BRUSH_MATERIAL], JSON_STRING);
    bytes value = surface.data ? surface : material;
    const char *name = value.data ? cook_text(cook, value) : "default";
    if (rp_surface_find(cook->game, name) != RP_NOWHERE) {
        return name;
    }
    suggestion similar = {.typed = bytes_of(name)};
    for (const char *const *each = cook->game->surfaces; value.data && each && *each; each++) {
        if (surface.data || strcasecmp(*each, name) == 0) {
            suggest(&similar, *each);
        }
    }
    if (surface.data || similar.nearest) {
        cook_warn(cook, value, "%s has no surface \"%s\", so the brush is an ordinary one%s",
                  cook->game->name, name, cook_hint(cook, similar.nearest));
    }
    return "";
}

static bool read_box(cooker *cook, bytes brush, const bytes *values, bool is_solid, rp_box *box)
{
    rp_vec3 at, size;
    if (!json_is_set(values[BRUSH_AT]) || !json_is_set(values[BRUSH_SIZE])) {
        return cook_error(cook, brush, "a brush must be an object with \"at\" and \"size\"");
    }
    bool has_centre = cook_point(cook, values[BRUSH_AT], &at);
    if (!cook_read_vector(cook, values[BRUSH_SIZE], &size)) {
        return cook_error(cook, values[BRUSH_SIZE], "must be three numbers, such as [4, 1, 4]");
    }
    if (!has_centre) {
        return false;
    }
    *box = rp_box_around(at, rp_scale(size, 0.5f));
    if (!rp_box_has_volume(*box)) {
        const char *message =
            "the brush is degenerate: it must be thicker than 0 in every direction";
        if (is_solid) {
            return cook_error(cook, values[BRUSH_SIZE], "%s", message);
        }
        cook_warn(cook, values[BRUSH_SIZE], "%s", message);
    }
    if (is_solid && !(rp_point_is_in_level(box->min) && rp_point_is_in_level(box->max))) {
        return cook_error(cook, brush, "goes beyond the level's extent of %d m",
                          (int)RP_LEVEL_EXTENT);
    }
    return true;
}

/* Returns false for a brush that is broken, or only drawn. */
static bool write_brush(cooker *cook, bytes brush, buffer *words)
{
    bytes values[BRUSH_KEY_COUNT];
    json_members(brush, brush_keys, values, BRUSH_KEY_COUNT);
    bool is_solid = true;
    uint32_t layer = WORLD_LAYER;
    rp_box box = {0};
    json_read_bool(cook_typed(cook, values[BRUSH_SOLID], JSON_BOOL), &is_solid);
    cook_rounded(cook, values[BRUSH_LAYER], 0, UINT32_MAX, &layer);
    uint32_t ramp = read_ramp(cook, values[BRUSH_RAMP]);
    const char *surface = read_surface(cook, values);
    if (!read_box(cook, brush, values, is_solid, &box) || !is_solid) {
        return false;
    }
    cook_warn_of_other_keys(cook, brush, brush_keys);
    cook_put_vector(words, box.min);
    cook_put_vector(words, box.max);
    cook_put_word(words, ramp);
    cook_put_word(words, layer);
    cook_put_text(words, surface);
    return true;
}

uint32_t cook_brushes(cooker *cook, bytes brushes, buffer *block)
{
    uint32_t count = 0;
    size_t count_offset = block->size;
    cook_put_word(block, count);
    json_cursor cursor = json_enter(brushes);
    for (bytes brush; json_next_item(&cursor, &brush);) {
        count += write_brush(cook, brush, block);
    }
    if (!block->failed) {
        memcpy(block->data + count_offset, &count, sizeof count);
    }
    return count;
}

typedef struct triangle_list {
    cooker *cook;
    buffer triangles;
} triangle_list;

static int compare_points(rp_vec3 a, rp_vec3 b)
{
    if (a.x != b.x) {
        return a.x < b.x ? -1 : 1;
    }
    if (a.y != b.y) {
        return a.y < b.y ? -1 : 1;
    }
    return (a.z > b.z) - (a.z < b.z);
}

static int compare_triangles(const void *left, const void *right)
{
    const rp_triangle *first = left;
    const rp_triangle *second = right;
    int order = compare_points(first->a, second->a);
    order = order != 0 ? order : compare_points(first->b, second->b);
    return order != 0 ? order : compare_points(first->c, second->c);
}

static float snap(double coordinate)
{
    return (float)(round(coordinate * GRID_STEPS_PER_METRE) / GRID_STEPS_PER_METRE) + 0.0f;
}

/* Begins the triangle at its least corner, keeping its winding, and drops one with no area. */
static bool add_triangle(void *context, const glb_point corners[3], reason *why)
{
    triangle_list *list = context;
    rp_vec3 points[3];
    int least = 0;
    for (int i = 0; i < 3; i++) {
        glb_point corner = corners[i];
        if (!(fabs(corner.x) <= RP_LEVEL_EXTENT && fabs(corner.y) <= RP_LEVEL_EXTENT &&
              fabs(corner.z) <= RP_LEVEL_EXTENT)) {
            return refuse(
                why, REASON_MALFORMED,
                "a vertex is not a finite number, or is beyond the level's extent of %d m",
                (int)RP_LEVEL_EXTENT);
        }
        points[i] = rp_vec(snap(corner.x), snap(corner.y), snap(corner.z));
        least = compare_points(points[i], points[least]) < 0 ? i : least;
    }
    if (++list->cook->triangle_count > MOST_TRIANGLES) {
        return refuse(why, REASON_TOO_LARGE, "the level has more than %d triangles",
                      MOST_TRIANGLES);
    }
    rp_triangle triangle = {points[least], points[(least + 1) % 3], points[(least + 2) % 3]};
    if (rp_triangle_has_area(&triangle)) {
        buffer_append(&list->triangles, &triangle, sizeof triangle);
    }
    return true;
}

typedef struct terrain {
    uint32_t columns, rows;
    float cell_size;
    rp_vec3 origin;
    buffer heights;
} terrain;

static bool read_terrain(cooker *cook, bytes heightfield, terrain *field)
{
    const float least_cell_size = 0.01f;
    size_t errors_before = cook->error_count;
    bytes heights = json_member(heightfield, "heights");
    cook_rounded(cook, json_member(heightfield, "columns"), 2, MOST_TRIANGLES, &field->columns);
    cook_rounded(cook, json_member(heightfield, "rows"), 2, MOST_TRIANGLES, &field->rows);
    cook_float(cook, json_member(heightfield, "cellSize"), least_cell_size, RP_LEVEL_EXTENT,
               &field->cell_size);
    cook_point(cook, json_member(heightfield, "origin"), &field->origin);
    if (cook->error_count > errors_before) {
        return false;
    }
    cook_warn_of_other_keys(cook, heightfield, heightfield_keys);
    if (field->origin.y != 0) {
        cook_warn(cook, json_member(heightfield, "origin"),
                  "its Y is ignored; add it to the heights");
    }
    if (field->columns == 0 || field->rows == 0 || !json_is_set(heights)) {
        return cook_error(cook, heightfield, "needs \"columns\", \"rows\" and \"heights\"");
    }
    if (!json_read_base64(heights, &field->heights)) {
        cook->out_of_memory |= field->heights.failed;
        return cook_error(cook, heights, "must be base64 of little-endian 32-bit floats");
    }
    if (field->heights.size != (uint64_t)field->columns * field->rows * sizeof(float)) {
        return cook_error(cook, heights, "holds %zu bytes, not 4 for each of %u x %u heights",
                          field->heights.size, field->columns, field->rows);
    }
    return true;
}

static glb_point sample(const terrain *field, uint32_t column, uint32_t row)
{
    float height;
    size_t index = (size_t)row * field->columns + column;
    memcpy(&height, field->heights.data + index * sizeof height, sizeof height);
    return (glb_point){field->origin.x + column * (double)field->cell_size, height,
                       field->origin.z + row * (double)field->cell_size};
}

static bool add_cells(triangle_list *list, const terrain *field, reason *why)
{
    for (uint32_t row = 0; row + 1 < field->rows; row++) {
        for (uint32_t column = 0; column + 1 < field->columns; column++) {
            glb_point near = sample(field, column, row);
            glb_point far = sample(field, column + 1, row + 1);
            glb_point left[3] = {near, sample(field, column, row + 1), far};
            glb_point right[3] = {near, far, sample(field, column + 1, row)};
            if (!add_triangle(list, left, why) || !add_triangle(list, right, why)) {
                return false;
            }
        }
    }
    return true;
}

static void add_heightfield(triangle_list *list, bytes heightfield)
{
    terrain field = {.cell_size = 1};
    reason why;
    if (read_terrain(list->cook, heightfield, &field) && !add_cells(list, &field, &why)) {
        cook_error(list->cook, heightfield, "%s", why.message);
    }
    buffer_free(&field.heights);
}

/* A mesh under one of these endings was surely meant to be the scene's. */
static void warn_of_misnamed_mesh(cooker *cook, const char *path)
{
    static const char *const endings[] = {"GLB", "Glb", "gltf", "GLTF", "glTF"};
    int stem_size = (int)(strlen(path) - strlen("glb"));
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        cook_file *file = NULL;
        rp_error error;
        if (cook_read(cook, cook_format(cook, "%.*s%s", stem_size, path, endings[i]), &file,
                      &error) == RP_READ_OK) {
            cook_report_file(
                cook, false, file, 0, 0,
                cook_format(cook, "is ignored, as a scene's mesh must be binary glTF and named %s",
                            path));
            return;
        }
    }
}

static void add_mesh(triangle_list *list, const char *path)
{
    cooker *cook = list->cook;
    cook_file *file = NULL;
    rp_error error;
    reason why;
    glb_reader reader = {.add_triangle = add_triangle, .context = list};
    rp_read_result result = cook_read(cook, path, &file, &error);
    if (result == RP_READ_FAILED) {
        cook_report_file(cook, true, &(cook_file){.path = path}, 0, 0, error.message);
    } else if (result == RP_READ_MISSING) {
        warn_of_misnamed_mesh(cook, path);
    } else if (!glb_read(file->text, &reader, &why)) {
        cook->out_of_memory |= why.code == REASON_BUSY;
        cook_report_file(cook, true, file, 0, 0, why.message);
    }
    if (reader.has_points_or_lines) {
        cook_report_file(cook, false, file, 0, 0, "its points and lines do not collide");
    }
    if (reader.has_motion) {
        cook_report_file(cook, false, file, 0, 0, "its animations, skins and morphs are ignored");
    }
}

uint32_t cook_triangles(cooker *cook, bytes heightfield, const char *mesh_path, buffer *block)
{
    triangle_list list = {.cook = cook};
    if (heightfield.data) {
        add_heightfield(&list, heightfield);
    }
    add_mesh(&list, mesh_path);

    /* Sorted and without repeats, a mesh is the same however its file divides and orders it. */
    rp_triangle *triangles = (rp_triangle *)list.triangles.data;
    size_t count = list.triangles.size / sizeof *triangles;
    uint32_t distinct = 0;
    if (count > 0) {
        qsort(triangles, count, sizeof *triangles, compare_triangles);
    }
    for (size_t i = 0; i < count; i++) {
        if (distinct == 0 || compare_triangles(&triangles[distinct - 1], &triangles[i]) != 0) {
            triangles[distinct++] = triangles[i];
        }
    }
    cook_put_word(block, distinct);
    buffer_append(block, triangles, distinct * sizeof *triangles);
    cook->out_of_memory |= list.triangles.failed;
    buffer_free(&list.triangles);
    return distinct;
}
