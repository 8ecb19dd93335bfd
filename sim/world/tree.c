/* Builds and searches the tree of brushes and triangles. */
#include "tree.h"

#include "shapes.h"

enum {
    LEAF_SOLIDS = 8,
    /* Below this depth a node is split by count, which bounds the recursion for any level. */
    SPATIAL_DEPTH = 40
};

/* Far more than rounding anywhere in a level, so a search along a path misses nothing. */
#define PATH_MARGIN 0.02f

bool rp__tree_allocate(rp__tree *tree, rp_world *world, const rp_scene *scene)
{
    size_t room = (size_t)scene->brush_count + scene->triangle_count + 1;
    tree->solids = rp_world_allocate(world, room, sizeof *tree->solids);
    tree->order = rp_world_allocate(world, room, sizeof *tree->order);
    tree->nodes = rp_world_allocate(world, room, sizeof *tree->nodes);
    return tree->solids != NULL && tree->order != NULL && tree->nodes != NULL;
}

static rp_box point_box(rp_vec3 point)
{
    return (rp_box){point, point};
}

/* Moves the solids whose centres lie before the middle of the longest side to the front, and
 * returns how many they are. */
static uint32_t partition(const rp_collider *solids, uint32_t *order, uint32_t count)
{
    rp_box centres = point_box(rp_box_centre(solids[order[0]].box));
    for (uint32_t i = 1; i < count; i++) {
        centres = rp__box_union(centres, point_box(rp_box_centre(solids[order[i]].box)));
    }
    rp_vec3 size = rp_sub(centres.max, centres.min);
    rp_vec3 axis = size.x >= size.y && size.x >= size.z ? rp_vec(1, 0, 0)
                   : size.z >= size.y                   ? rp_vec(0, 0, 1)
                                                        : rp_vec(0, 1, 0);
    float middle = rp_dot(axis, rp_box_centre(centres));
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t solid = order[i];
        if (rp_dot(axis, rp_box_centre(solids[solid].box)) < middle) {
            order[i] = order[before];
            order[before++] = solid;
        }
    }
    return before;
}

static rp_box build_node(rp__tree *tree, uint32_t first, uint32_t count, uint32_t depth)
{
    rp__node *node = &tree->nodes[tree->node_count++];
    uint32_t *order = tree->order + first;
    if (count <= LEAF_SOLIDS) {
        *node = (rp__node){tree->solids[order[0]].box, first, count};
        for (uint32_t i = 1; i < count; i++) {
            node->box = rp__box_union(node->box, tree->solids[order[i]].box);
        }
        return node->box;
    }
    /* No leaf holds a single solid, so there are fewer nodes than solids. */
    uint32_t before = depth < SPATIAL_DEPTH ? partition(tree->solids, order, count) : 0;
    before = before == 0 ? count / 2 : before < 2 ? 2 : before > count - 2 ? count - 2 : before;
    rp_box left = build_node(tree, first, before, depth + 1);
    rp_box right = build_node(tree, first + before, count - before, depth + 1);
    *node = (rp__node){rp__box_union(left, right), tree->node_count, 0};
    return node->box;
}

void rp__tree_build(rp__tree *tree, const rp_scene *scene)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->brush_count; i++) {
        const rp_brush *brush = &scene->brushes[i];
        tree->solids[count++] =
            (rp_collider){{RP_GROUP_BRUSH, i}, brush->box, brush->layer, brush->surface};
    }
    for (uint32_t i = 0; i < scene->triangle_count; i++) {
        const rp_triangle *triangle = &scene->triangles[i];
        rp_box box = rp__box_union(point_box(triangle->a), point_box(triangle->b));
        box = rp__box_union(box, point_box(triangle->c));
        tree->solids[count++] = (rp_collider){{RP_GROUP_TRIANGLE, i}, box, RP_LAYER_WORLD, 0};
    }
    for (uint32_t i = 0; i < count; i++) {
        tree->order[i] = i;
    }
    tree->node_count = 0;
    if (count > 0) {
        build_node(tree, 0, count, 0);
    }
}

typedef bool box_test(const void *shape, const rp_box *box);

static inline uint32_t search(const rp__tree *tree, box_test *meets, const void *shape,
                              uint32_t *found)
{
    const rp_collider *solids = tree->solids;
    const uint32_t *order = tree->order;
    size_t count = 0;
    for (size_t index = 0, end = tree->node_count; index < end;) {
        const rp__node *node = &tree->nodes[index];
        if (!meets(shape, &node->box)) {
            index = node->count == 0 ? node->link : index + 1;
            continue;
        }
        for (size_t i = 0, size = node->count, first = node->link; i < size; i++) {
            uint32_t solid = order[first + i];
            found[count] = solid;
            count += meets(shape, &solids[solid].box);
        }
        index++;
    }
    return (uint32_t)count;
}

static inline bool region_meets(const void *region, const rp_box *box)
{
    return rp__region_overlaps(region, box);
}

uint32_t rp__tree_within(const rp__tree *tree, const rp__region *region, uint32_t *found)
{
    rp__region copy = *region; /* which no write to `found` can change */
    return search(tree, region_meets, &copy, found);
}

static inline bool path_meets(const void *path, const rp_box *box)
{
    rp__lanes touch;
    rp__lanes part;
    rp__path_crossings(path, box, &touch, &part);
    return rp_max(rp__greatest(touch), 0) <= rp_min(rp__least(part), 1);
}

uint32_t rp__tree_along(const rp__tree *tree, rp_vec3 from, rp_vec3 move, rp_vec3 half,
                        uint32_t *found)
{
    rp__path path =
        rp__path_of(from, move, rp_add(half, rp_vec(PATH_MARGIN, PATH_MARGIN, PATH_MARGIN)));
    return search(tree, path_meets, &path, found);
}
