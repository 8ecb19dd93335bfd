/* Reads a cooked block into an rp_level. The block is untrusted: every count, index and number is
 * checked, so the rest of the simulation can take a level at its word. */
#include "level_block.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The fewest words that each item takes, which bounds a count by the bytes that are left. */
enum {
    WORD = 4,
    TEXT_WORDS = 2,
    VECTOR_WORDS = 3,
    SCENE_WORDS = 5,
    BRUSH_WORDS = 2 * VECTOR_WORDS + 2 + TEXT_WORDS,
    TRIANGLE_WORDS = 3 * VECTOR_WORDS,
    ENTITY_WORDS = 2 * TEXT_WORDS + VECTOR_WORDS + 2,
    PROPERTY_WORDS = TEXT_WORDS + 2
};

/* In front of each allocation. A double has the strictest alignment that a level needs. */
typedef union allocation {
    union allocation *next;
    double alignment;
} allocation;

typedef struct owned_level {
    rp_level level;
    allocation *allocations;
} owned_level;

/* The first failure stands, and every read after it gives zeros. */
typedef struct reader {
    const rp_game *game;
    owned_level *owner;
    const char *begin, *at, *end;
    bool failed;
    rp_error *error;
} reader;

static bool expect(reader *in, bool holds, const char *otherwise, const char *name)
{
    if (!holds && !in->failed) {
        in->failed = true;
        rp_fail(in->error, "the cooked level, before byte %u: %s%s", (unsigned)(in->at - in->begin),
                otherwise, name);
    }
    return !in->failed;
}

static void *allocate(reader *in, size_t count, size_t size)
{
    if (in->failed) {
        return NULL;
    }
    bool fits = size == 0 || count <= (SIZE_MAX - sizeof(allocation)) / size;
    allocation *memory = fits ? calloc(1, sizeof *memory + count * size) : NULL;
    if (!memory) {
        in->failed = true;
        rp_fail_out_of_memory(in->error);
        return NULL;
    }
    memory->next = in->owner->allocations;
    in->owner->allocations = memory;
    return memory + 1;
}

static bool has_room(reader *in, uint32_t count, size_t words_each)
{
    return expect(in, count <= (size_t)(in->end - in->at) / WORD / words_each, "it is cut short",
                  "");
}

static uint32_t read_word(reader *in)
{
    uint32_t word = 0;
    if (has_room(in, 1, 1)) {
        memcpy(&word, in->at, WORD);
        in->at += WORD;
    }
    return word;
}

static uint32_t read_below(reader *in, uint32_t limit)
{
    uint32_t word = read_word(in);
    return expect(in, word < limit, "a number is out of range", "") ? word : 0;
}

static uint32_t read_count(reader *in, size_t words_each)
{
    uint32_t count = read_word(in);
    return has_room(in, count, words_each) ? count : 0;
}

static float read_float(reader *in, float min, float max)
{
    uint32_t word = read_word(in);
    float value;
    memcpy(&value, &word, sizeof value);
    return expect(in, value >= min && value <= max, "a number is out of range", "") ? value : 0;
}

static rp_vec3 read_vector(reader *in, float min, float max)
{
    rp_vec3 vector;
    vector.x = read_float(in, min, max);
    vector.y = read_float(in, min, max);
    vector.z = read_float(in, min, max);
    return vector;
}

static rp_vec3 read_point(reader *in)
{
    return read_vector(in, -RP_LEVEL_EXTENT, RP_LEVEL_EXTENT);
}

static const char *read_text(reader *in)
{
    uint32_t size = read_below(in, RP_MAX_LEVEL_TEXT + 1);
    uint32_t words = size / WORD + 1;
    const char *text = in->at;
    if (!has_room(in, words, 1) ||
        !expect(in, memchr(text, 0, size + 1) == text + size, "a text has the wrong length", "")) {
        return "";
    }
    in->at += words * WORD;
    return text;
}

static uint32_t read_named_value(reader *in, const rp_property *property)
{
    const char *name = read_text(in);
    uint32_t index = rp_property_find_name(property, name);
    return expect(in, index != RP_NOWHERE, "the game has no variety or flag ", name) ? index : 0;
}

static rp_route read_route(reader *in)
{
    uint32_t count = read_count(in, VECTOR_WORDS);
    rp_vec3 *points = allocate(in, count, sizeof *points);
    for (uint32_t i = 0; points && i < count; i++) {
        points[i] = read_point(in);
    }
    return (rp_route){points, count};
}

static void read_value(reader *in, const rp_scene *scene, const rp_property *property, void *value)
{
    rp_level *level = &in->owner->level;
    uint32_t *word = value;
    int32_t *integer = value;
    rp_destination *link = value;
    switch (property->type) {
    case RP_PROPERTY_TYPE_FLOAT:
        *(float *)value = read_float(in, (float)property->min, (float)property->max);
        break;
    case RP_PROPERTY_TYPE_INT:
        *word = read_word(in);
        expect(in, *integer >= property->min && *integer <= property->max,
               "a number is out of range", "");
        break;
    case RP_PROPERTY_TYPE_BOOL:
        *word = read_below(in, 2);
        break;
    case RP_PROPERTY_TYPE_VEC3:
    case RP_PROPERTY_TYPE_POINT:
        *(rp_vec3 *)value = read_vector(in, (float)property->min, (float)property->max);
        break;
    case RP_PROPERTY_TYPE_TEXT:
        *(const char **)value = read_text(in);
        break;
    case RP_PROPERTY_TYPE_VARIETY:
        *word = read_named_value(in, property);
        break;
    case RP_PROPERTY_TYPE_FLAGS:
        for (uint32_t left = read_count(in, TEXT_WORDS); left > 0; left--) {
            *word |= UINT32_C(1) << read_named_value(in, property);
        }
        break;
    case RP_PROPERTY_TYPE_KEY:
        *word = rp_key_color_add(level->key_colors, read_text(in));
        expect(in, *word != 0, "there are too many key colours", "");
        break;
    case RP_PROPERTY_TYPE_ENTITY:
        *word = read_word(in);
        expect(in, *word < scene->entity_count || *word == RP_NOWHERE, "no such entity", "");
        break;
    case RP_PROPERTY_TYPE_ROUTE:
        *(rp_route *)value = read_route(in);
        break;
    case RP_PROPERTY_TYPE_LINK:
        link->scene = read_below(in, level->scene_count);
        link->entity = read_below(in, level->scenes[link->scene].entity_count);
        break;
    }
}

static const rp_property *read_property_key(reader *in, const rp_kind *kind)
{
    const char *key = read_text(in);
    uint32_t type = read_word(in);
    for (const rp_property *each = kind->properties; each && each->member; each++) {
        if (each->type == type && strcmp(rp_property_key(each), key) == 0) {
            return each;
        }
    }
    expect(in, false, "the game's kind has no such property: ", key);
    return NULL;
}

static void read_properties(reader *in, const rp_scene *scene, rp_placement *entity)
{
    const rp_kind *kind = &in->game->kinds[entity->kind];
    char *values = allocate(in, 1, kind->properties_size);
    uint64_t given = 0;
    for (uint32_t left = read_count(in, PROPERTY_WORDS); left > 0 && values; left--) {
        const rp_property *property = read_property_key(in, kind);
        if (!property) {
            return;
        }
        given |= UINT64_C(1) << (property - kind->properties);
        read_value(in, scene, property, values + property->offset);
    }
    for (const rp_property *each = kind->properties; values && each && each->member; each++) {
        if (!(given >> (each - kind->properties) & 1)) {
            expect(in, !each->required, "an entity lacks the property ", rp_property_key(each));
            rp_property_default(each, entity->at, values + each->offset);
        }
    }
    entity->properties = values;
}

static void read_entities(reader *in, rp_scene *scene)
{
    uint32_t kind_count = 0;
    while (in->game->kinds && in->game->kinds[kind_count].type) {
        kind_count++;
    }
    has_room(in, scene->entity_count, ENTITY_WORDS);
    uint32_t *kind_counts = allocate(in, kind_count, sizeof *kind_counts);
    rp_placement *entities = allocate(in, scene->entity_count, sizeof *entities);
    for (uint32_t i = 0; kind_counts && entities && i < scene->entity_count; i++) {
        rp_placement *entity = &entities[i];
        const char *type = read_text(in);
        entity->kind = rp_kind_find(in->game, type);
        if (entity->kind >= kind_count || in->game->kinds[entity->kind].drawn_only) {
            expect(in, false, "it was cooked for another game; this one has no kind ", type);
            return;
        }
        kind_counts[entity->kind]++;
        entity->type = in->game->kinds[entity->kind].type;
        entity->name = read_text(in);
        entity->at = read_point(in);
        entity->yaw = read_float(in, -RP_MAX_YAW, RP_MAX_YAW);
        read_properties(in, scene, entity);
    }
    scene->kind_counts = kind_counts;
    scene->entities = entities;
}

static void read_brushes(reader *in, rp_scene *scene)
{
    scene->brush_count = read_count(in, BRUSH_WORDS);
    rp_brush *brushes = allocate(in, scene->brush_count, sizeof *brushes);
    for (uint32_t i = 0; brushes && i < scene->brush_count; i++) {
        rp_brush *brush = &brushes[i];
        brush->box.min = read_point(in);
        brush->box.max = read_point(in);
        expect(in, rp_box_has_volume(brush->box), "a brush has no volume", "");
        brush->ramp = read_below(in, RP_RAMP_MINUS_Z + 1);
        brush->layer = read_word(in);
        const char *surface = read_text(in);
        if (*surface) {
            uint32_t index = rp_surface_find(in->game, surface);
            expect(in, index != RP_NOWHERE, "the game has no surface ", surface);
            brush->surface = index + 1;
        }
    }
    scene->brushes = brushes;
}

static void read_triangles(reader *in, rp_scene *scene)
{
    scene->triangle_count = read_count(in, TRIANGLE_WORDS);
    /* A mesh is most of its block, so it is checked and then used where it lies. */
    scene->triangles = (const void *)in->at;
    for (uint32_t i = 0; i < scene->triangle_count; i++) {
        rp_triangle triangle;
        triangle.a = read_point(in);
        triangle.b = read_point(in);
        triangle.c = read_point(in);
        expect(in, rp_triangle_has_area(&triangle), "a triangle has no area", "");
    }
}

static void read_level(reader *in, rp_level *level)
{
    expect(in, read_word(in) == RP_LEVEL_MAGIC, "this is not a cooked level", "");
    expect(in, read_word(in) == RP_LEVEL_VERSION, "it is of another version; cook it again", "");
    uint32_t count = read_count(in, SCENE_WORDS);
    expect(in, count >= 1 && count <= RP_MAX_SCENES, "the number of scenes is out of range", "");
    rp_scene *scenes = allocate(in, count, sizeof *scenes);
    if (!scenes) {
        return;
    }
    level->scenes = scenes;
    level->scene_count = count;
    for (uint32_t i = 0; i < count; i++) {
        scenes[i].entity_count = read_word(in);
    }
    for (uint32_t i = 0; i < count; i++) {
        scenes[i].has_gravity = read_below(in, 2) != 0;
        scenes[i].gravity = read_float(in, 0, RP_MAX_GRAVITY);
        read_brushes(in, &scenes[i]);
        read_triangles(in, &scenes[i]);
        read_entities(in, &scenes[i]);
    }
    expect(in, in->at == in->end, "more follows its end", "");
}

static void write_hash(char *hex, const void *block, size_t size)
{
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(block, size));
    for (size_t i = 0; i < sizeof hash.digest; i++) {
        hex[2 * i] = "0123456789abcdef"[hash.digest[i] >> 4];
        hex[2 * i + 1] = "0123456789abcdef"[hash.digest[i] & 0xf];
    }
}

rp_level *rp__level_read(const rp_game *game, const void *block, size_t size, rp_error *error)
{
    if (!rp_kinds_check(game, error)) {
        return NULL;
    }
    owned_level *owner = calloc(1, sizeof *owner);
    if (!owner) {
        rp_fail_out_of_memory(error);
        return NULL;
    }
    reader in = {.game = game, .owner = owner, .error = error};
    char *copy = allocate(&in, size, 1);
    if (copy) {
        if (size > 0) {
            memcpy(copy, block, size);
        }
        in.begin = in.at = copy;
        in.end = copy + size;
        read_level(&in, &owner->level);
    }
    if (in.failed) {
        rp_level_close(&owner->level);
        return NULL;
    }
    write_hash(owner->level.hash, copy, size);
    return &owner->level;
}

void rp_level_close(rp_level *level)
{
    owned_level *owner = (owned_level *)level;
    while (owner && owner->allocations) {
        allocation *next = owner->allocations->next;
        free(owner->allocations);
        owner->allocations = next;
    }
    free(owner);
}
