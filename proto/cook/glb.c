/* Walks a glTF scene's node tree and hands on each triangle. All arithmetic is + - * / on doubles,
 * so the result is the same everywhere. */
#include "proto/cook/glb.h"

#include "proto/cook/glb_document.h"

#include <stdlib.h>

enum {
    MODE_TRIANGLES = 4,
    MODE_STRIP = 5,
    MODE_FAN = 6,
    MATRIX_SIZE = 16,
    DEEPEST_NODE = 512
};

/* Rows of an affine transform; the last column is the translation. */
typedef struct transform {
    double rows[3][4];
} transform;

static const transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

typedef struct walk {
    const glb_document *document;
    glb_reader *reader;
    bool *is_visited; /* for each node */
    reason *why;
} walk;

static transform combine(const transform *outer, const transform *inner)
{
    transform result = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int i = 0; i < 3; i++) {
                result.rows[row][column] += outer->rows[row][i] * inner->rows[i][column];
            }
        }
        result.rows[row][3] += outer->rows[row][3];
    }
    return result;
}

static bool is_mirror(const transform *place)
{
    const double(*m)[4] = place->rows;
    return m[0][0] * (m[1][1] * m[2][2] - m[1][2] * m[2][1]) -
               m[0][1] * (m[1][0] * m[2][2] - m[1][2] * m[2][0]) +
               m[0][2] * (m[1][0] * m[2][1] - m[1][1] * m[2][0]) <
           0;
}

static glb_point apply(const transform *place, glb_point point)
{
    double result[3];
    for (int i = 0; i < 3; i++) {
        const double *row = place->rows[i];
        result[i] = row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
    }
    return (glb_point){result[0], result[1], result[2]};
}

/* A member that is absent leaves `numbers` alone. */
static bool read_numbers(const cJSON *node, const char *key, double *numbers, int count,
                         reason *why)
{
    const cJSON *list = glb_member(node, key);
    const cJSON *item = list && cJSON_IsArray(list) ? list->child : NULL;
    int found = 0;
    for (; item && cJSON_IsNumber(item) && found < count; item = item->next) {
        numbers[found++] = item->valuedouble;
    }
    return !list || (found == count && !item) ||
           refuse(why, REASON_MALFORMED, "%s must be %d numbers", key, count);
}

static transform compose(const double *translation, const double *rotation, const double *scale)
{
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    /* Dividing by the length makes a quarter turn that was saved as 0.7071068 an exact one. */
    double length_squared = x * x + y * y + z * z + w * w;
    double s = length_squared > 0 ? 2 / length_squared : 0;
    transform result = {{{1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
                         {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
                         {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)}}};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            result.rows[row][column] *= scale[column];
        }
        result.rows[row][3] = translation[row];
    }
    return result;
}

static bool read_transform(const cJSON *node, transform *local, reason *why)
{
    double matrix[MATRIX_SIZE] = {0};
    double translation[3] = {0, 0, 0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    if (!read_numbers(node, "matrix", matrix, MATRIX_SIZE, why) ||
        !read_numbers(node, "translation", translation, 3, why) ||
        !read_numbers(node, "rotation", rotation, 4, why) ||
        !read_numbers(node, "scale", scale, 3, why)) {
        return false;
    }
    *local = compose(translation, rotation, scale);
    for (int row = 0; row < 3 && glb_member(node, "matrix"); row++) {
        for (int column = 0; column < 4; column++) {
            local->rows[row][column] = matrix[column * 4 + row];
        }
    }
    return true;
}

typedef struct primitive {
    size_t mode;
    glb_accessor positions;
    glb_accessor indices; /* with no data if there are none */
} primitive;

static bool read_corner(const primitive *part, size_t position, glb_point *corner, reason *why)
{
    size_t index =
        part->indices.data ? (size_t)glb_accessor_value(&part->indices, position, 0) : position;
    if (index >= part->positions.count) {
        return refuse(why, REASON_MALFORMED, "the index %zu is out of range for %zu vertices",
                      index, part->positions.count);
    }
    corner->x = glb_accessor_value(&part->positions, index, 0);
    corner->y = glb_accessor_value(&part->positions, index, 1);
    corner->z = glb_accessor_value(&part->positions, index, 2);
    return true;
}

static bool add_triangles(const walk *tree, const primitive *part, const transform *place)
{
    size_t count = part->indices.data ? part->indices.count : part->positions.count;
    bool is_list = part->mode == MODE_TRIANGLES;
    if (is_list ? count % 3 != 0 : count < 3) {
        return refuse(tree->why, REASON_MALFORMED, "%zu vertices do not make whole triangles",
                      count);
    }
    bool mirrors = is_mirror(place);
    for (size_t first = 0; first + 2 < count; first += is_list ? 3 : 1) {
        bool turns_over = mirrors != (part->mode == MODE_STRIP && first % 2 == 1);
        size_t positions[3] = {part->mode == MODE_FAN ? 0 : first, first + 1 + turns_over,
                               first + 2 - turns_over};
        glb_point corners[3] = {0};
        for (int i = 0; i < 3; i++) {
            if (!read_corner(part, positions[i], &corners[i], tree->why)) {
                return false;
            }
            corners[i] = apply(place, corners[i]);
        }
        if (!tree->reader->add_triangle(tree->reader->context, corners, tree->why)) {
            return false;
        }
    }
    return true;
}

static bool add_primitive(const walk *tree, const cJSON *object, const transform *place)
{
    primitive part = {.mode = MODE_TRIANGLES};
    const cJSON *positions = glb_member(glb_member(object, "attributes"), "POSITION");
    const cJSON *indices = glb_member(object, "indices");
    if (!glb_read_size(object, "mode", &part.mode, tree->why)) {
        return false;
    }
    tree->reader->has_motion |= cJSON_GetArraySize(glb_member(object, "targets")) > 0;
    if (part.mode < MODE_TRIANGLES) {
        tree->reader->has_points_or_lines = true;
        return true;
    }
    if (part.mode > MODE_FAN || !positions) {
        return refuse(tree->why, REASON_MALFORMED, "it needs a POSITION, and a mode from 0 to 6");
    }
    return glb_accessor_open(tree->document, positions, false, &part.positions, tree->why) &&
           (!indices ||
            glb_accessor_open(tree->document, indices, true, &part.indices, tree->why)) &&
           add_triangles(tree, &part, place);
}

static bool add_mesh(const walk *tree, const cJSON *reference, const transform *place)
{
    size_t index = 0;
    const cJSON *mesh = glb_follow(tree->document, GLB_MESHES, reference, &index, tree->why);
    if (!mesh) {
        return false;
    }
    const cJSON *primitives = glb_member(mesh, "primitives");
    if (!cJSON_IsArray(primitives)) {
        refuse(tree->why, REASON_MALFORMED, "primitives must be a list");
        return glb_refuse_within(tree->why, GLB_MESHES, index);
    }
    size_t position = 0;
    const cJSON *each;
    cJSON_ArrayForEach (each, primitives) {
        if (!add_primitive(tree, each, place)) {
            return refuse(tree->why, tree->why->code, "meshes[%zu].primitives[%zu]: %s", index,
                          position, tree->why->message);
        }
        position++;
    }
    return true;
}

/* Sets the node's place in the world, and adds its own mesh. */
static bool enter_node(const walk *tree, size_t index, int depth, transform *place)
{
    const cJSON *node = glb_item(tree->document, GLB_NODES, index);
    const cJSON *mesh = glb_member(node, "mesh");
    transform local;
    if (tree->is_visited[index] || depth > DEEPEST_NODE) {
        return refuse(tree->why, REASON_MALFORMED,
                      "it has two parents, is its own ancestor, or is more than %d deep",
                      DEEPEST_NODE);
    }
    if (glb_member(glb_member(node, "extensions"), "EXT_mesh_gpu_instancing")) {
        return refuse(tree->why, REASON_UNSUPPORTED_FEATURE,
                      "the extension EXT_mesh_gpu_instancing is not supported; export without it");
    }
    tree->is_visited[index] = true;
    if (!read_transform(node, &local, tree->why)) {
        return false;
    }
    *place = combine(place, &local);
    return !mesh || add_mesh(tree, mesh, place);
}

static bool add_nodes(const walk *tree, const cJSON *references, const transform *parent, int depth)
{
    if (references && !cJSON_IsArray(references)) {
        return refuse(tree->why, REASON_MALFORMED, "nodes and children must be lists");
    }
    const cJSON *reference;
    cJSON_ArrayForEach (reference, references) {
        size_t index = 0;
        transform place = *parent;
        const cJSON *node = glb_follow(tree->document, GLB_NODES, reference, &index, tree->why);
        if (!node) {
            return false;
        }
        if (!enter_node(tree, index, depth, &place)) {
            return glb_refuse_within(tree->why, GLB_NODES, index);
        }
        if (!add_nodes(tree, glb_member(node, "children"), &place, depth + 1)) {
            return false;
        }
    }
    return true;
}

/* The scene that the file names, or else its first. */
static bool add_scene(const glb_document *document, glb_reader *reader, reason *why)
{
    if (glb_count(document, GLB_SCENES) == 0) {
        return refuse(why, REASON_MALFORMED, "the file has no scene to place its meshes in");
    }
    size_t index = 0;
    const cJSON *chosen = glb_member(document->root, "scene");
    const cJSON *scene = chosen ? glb_follow(document, GLB_SCENES, chosen, &index, why)
                                : glb_item(document, GLB_SCENES, 0);
    if (!scene) {
        return false;
    }
    walk tree = {document, reader, calloc(glb_count(document, GLB_NODES) + 1, sizeof(bool)), why};
    bool is_read = tree.is_visited ? add_nodes(&tree, glb_member(scene, "nodes"), &identity, 0)
                                   : refuse_out_of_memory(why);
    free(tree.is_visited);
    return is_read;
}

bool glb_read(bytes file, glb_reader *reader, reason *why)
{
    glb_document document;
    bool is_read = glb_document_open(file, &document, why) && add_scene(&document, reader, why);
    reader->has_motion |=
        is_read && cJSON_GetArraySize(glb_member(document.root, "animations")) > 0;
    reader->has_motion |= is_read && cJSON_GetArraySize(glb_member(document.root, "skins")) > 0;
    glb_document_free(&document);
    return is_read;
}
