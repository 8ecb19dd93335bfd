/* Entity kinds: a game's vocabulary for levels. A kind declares the properties that the simulation
 * reads, as a struct and a table that ends with {0}. The cooker checks them and drops the rest.
 *
 *     typedef struct spring { rp_vec3 size; float speed; uint32_t target; } spring;
 *
 *     static const rp_property spring_properties[] = {
 *         RP_PROPERTY_SIZE(spring, size, 1.6f, 0.4f, 1.6f),
 *         RP_PROPERTY_FLOAT(spring, speed, 15, 0, 100, .alias = "power"),
 *         RP_PROPERTY_ENTITY(spring, target, .required = true),
 *         {0}};
 *
 *     static const rp_kind kinds[] = {
 *         RP_KIND("spring", spring, spring_properties, .spawn = spawn_spring),
 *         {.type = "player_spawn"},
 *         RP_DRAWN_ONLY("torch"),
 *         {0}};
 *
 * A cooked level goes by names and leaves defaults out, so adding or reordering kinds, properties
 * and varieties keeps the hash of every level that does not use them. A new default may move it. */
#ifndef RUNPROOF_KIND_H
#define RUNPROOF_KIND_H

#include "runproof/level.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rp_world rp_world;

typedef enum rp_property_type {
    RP_PROPERTY_TYPE_FLOAT = 1,
    RP_PROPERTY_TYPE_INT,
    RP_PROPERTY_TYPE_BOOL,
    RP_PROPERTY_TYPE_VEC3,
    RP_PROPERTY_TYPE_POINT,
    RP_PROPERTY_TYPE_TEXT,
    RP_PROPERTY_TYPE_VARIETY,
    RP_PROPERTY_TYPE_FLAGS,
    RP_PROPERTY_TYPE_KEY,
    RP_PROPERTY_TYPE_ENTITY,
    RP_PROPERTY_TYPE_ROUTE,
    RP_PROPERTY_TYPE_LINK
} rp_property_type;

typedef struct rp_property {
    const char *member; /* also its key in a level, unless `key` is set */
    rp_property_type type;
    uint32_t offset;
    uint32_t size;
    double fallback[3];
    double min, max;
    const char *const *names; /* ending with NULL */

    /* Options, written after a macro's other arguments. */

    bool required;
    const char *key;      /* for a key that is no good as a member's name */
    const char *alias;    /* a second spelling of the key */
    uint32_t name_stride; /* to take `names` from a table of structs: the size of a row */
} rp_property;

typedef struct rp_route {
    const rp_vec3 *points;
    uint32_t count;
} rp_route;

/* An entity in some scene of the level. */
typedef struct rp_destination {
    uint32_t scene;
    uint32_t entity;
} rp_destination;

#define RP_PROPERTY(owner, field, property_type, ...)                                \
    {                                                                                \
        .member = #field, .type = (property_type), .offset = offsetof(owner, field), \
        .size = sizeof(((owner *)0)->field), __VA_ARGS__                             \
    }

/* A float, an int32_t, and a uint32_t that is 0 or 1. */
#define RP_PROPERTY_FLOAT(owner, field, usual, low, high, ...)                             \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_FLOAT, .fallback = {(usual)}, .min = (low), \
                .max = (high), __VA_ARGS__)
#define RP_PROPERTY_INT(owner, field, usual, low, high, ...)                             \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_INT, .fallback = {(usual)}, .min = (low), \
                .max = (high), __VA_ARGS__)
#define RP_PROPERTY_BOOL(owner, field, usual, ...) \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_BOOL, .fallback = {(usual)}, __VA_ARGS__)

/* An rp_vec3: any vector, the extent of a box, or a place that is the entity's own by default. */
#define RP_PROPERTY_VEC3(owner, field, x, y, z, ...)                              \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_VEC3, .fallback = {(x), (y), (z)}, \
                .min = -RP_LEVEL_EXTENT, .max = RP_LEVEL_EXTENT, __VA_ARGS__)
#define RP_PROPERTY_SIZE(owner, field, x, y, z, ...)                                            \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_VEC3, .fallback = {(x), (y), (z)}, .min = 0.001, \
                .max = RP_LEVEL_EXTENT, __VA_ARGS__)
#define RP_PROPERTY_POINT(owner, field, ...)                                   \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_POINT, .min = -RP_LEVEL_EXTENT, \
                .max = RP_LEVEL_EXTENT, __VA_ARGS__)

/* A const char *, "" by default. */
#define RP_PROPERTY_TEXT(owner, field, ...) \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_TEXT, __VA_ARGS__)

/* One of `name_list` as a uint32_t index, 0 by default. Any other word is a warning, and the entity
 * is skipped. */
#define RP_PROPERTY_VARIETY(owner, field, name_list, ...) \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_VARIETY, .names = (name_list), __VA_ARGS__)

/* A list of words from `name_list`, as a uint32_t with a bit for each. Any other is an error. */
#define RP_PROPERTY_FLAGS(owner, field, name_list, ...) \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_FLAGS, .names = (name_list), __VA_ARGS__)

/* A key's colour, as a uint32_t with one bit set that is the same in every scene; 0 for none. */
#define RP_PROPERTY_KEY(owner, field, ...) \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_KEY, __VA_ARGS__)

/* The name of an entity in the same scene, as its uint32_t index. It is RP_NOWHERE if absent, and
 * also, even when required, if that entity was skipped. */
#define RP_PROPERTY_ENTITY(owner, field, ...) \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_ENTITY, __VA_ARGS__)

/* A list of places, as an rp_route; empty by default. */
#define RP_PROPERTY_ROUTE(owner, field, ...)                                   \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_ROUTE, .min = -RP_LEVEL_EXTENT, \
                .max = RP_LEVEL_EXTENT, __VA_ARGS__)

/* {"scene": "../scenes/cellar.json", "door": "stairs"} as an rp_destination. That file becomes a
 * scene of the level, and must hold an entity of that name. Both members are RP_NOWHERE by default.
 */
#define RP_PROPERTY_LINK(owner, field, ...) \
    RP_PROPERTY(owner, field, RP_PROPERTY_TYPE_LINK, __VA_ARGS__)

/* Where `validate` and a game's `level_rules` report. */
typedef struct rp_findings rp_findings;

/* An error refuses the level and a warning does not. The finding is placed at the entity's
 * property, at the entity if `key` is NULL, or at the scene if both are. Formats are rp_fail's. */
RP_API void rp_findings_error(rp_findings *findings, const rp_placement *entity, const char *key,
                              const char *format, ...) RP_PRINTF(4, 5);
RP_API void rp_findings_warn(rp_findings *findings, const rp_placement *entity, const char *key,
                             const char *format, ...) RP_PRINTF(4, 5);

/* False when a level is being opened for play: skip any slow check that can only warn. */
RP_API bool rp_findings_want_warnings(const rp_findings *findings);

/* What is being checked, for rules that look across scenes or need the game's tables. */
RP_API const rp_level *rp_findings_level(const rp_findings *findings);
RP_API const rp_game *rp_findings_game(const rp_findings *findings);

typedef struct rp_kind {
    const char *type; /* as levels spell it */
    const rp_property *properties;
    uint32_t properties_size;
    void (*validate)(const rp_scene *scene, const rp_placement *entity, rp_findings *findings);
    void (*spawn)(rp_world *world, const rp_placement *entity); /* writes state, and no cache */
    const void *behaviour; /* for the module that runs this kind, such as a mechanism's table */

    /* The key under which an entity names one of the level's "definitions": an object of the
     * properties that the entity does not set itself. */
    const char *defined_by;
    /* Only a renderer's: left out of the cooked level without a warning. */
    bool drawn_only;
} rp_kind;

#define RP_KIND(type_name, owner, table, ...)                                                     \
    {                                                                                             \
        .type = (type_name), .properties = (table), .properties_size = sizeof(owner), __VA_ARGS__ \
    }
#define RP_DRAWN_ONLY(type_name)                \
    {                                           \
        .type = (type_name), .drawn_only = true \
    }

/* The key that a level uses for the property. */
RP_API const char *rp_property_key(const rp_property *property);

/* The word for a variety's value or a flag's bit, or NULL past the last. */
RP_API const char *rp_property_name(const rp_property *property, uint32_t index);

#ifdef __cplusplus
}
#endif

#endif
