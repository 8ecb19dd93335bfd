/* The format of a cooked level, for a program that writes one, as runproof/cook.h does. A game that
 * only plays levels does not need this header.
 *
 * A block is little-endian 32-bit words. A list is its length and then its items. A text is its
 * length in bytes, the bytes, and one to four zeros that fill the last word.
 *
 *     block     magic, version, list of each scene's entity count, the scenes
 *     scene     has gravity, gravity, list of brushes, list of triangles, the entities
 *     brush     min, max, ramp, layer, surface text ("" for one that the game does not tell apart)
 *     entity    type text, name text, at, yaw, list of properties in the order of their keys
 *     property  key text, rp_property_type, value
 *
 * A variety and a key colour are texts, flags are a sorted list of texts, and a route is a list of
 * vectors. Any other value is the words of its struct. A property that has its default value is
 * left out, unless it is required. */
#ifndef RUNPROOF_LEVEL_FORMAT_H
#define RUNPROOF_LEVEL_FORMAT_H

#include "runproof/game.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_LEVEL_MAGIC = 'R' | 'P' << 8 | 'L' << 16 | 'V' << 24,
    RP_LEVEL_VERSION = 1,
    RP_MAX_PROPERTIES = 64, /* of one kind */
    RP_MAX_FLAGS = 32,      /* of one property */
    RP_MAX_GRAVITY = 1000,
    /* A yaw beyond this has lost its precision, and is surely a mistake. */
    RP_MAX_YAW = 1000
};

/* A block is refused unless these hold for every point, brush and triangle. NaN fails all three. */

static inline bool rp_point_is_in_level(rp_vec3 point)
{
    return rp_abs(point.x) <= RP_LEVEL_EXTENT && rp_abs(point.y) <= RP_LEVEL_EXTENT &&
           rp_abs(point.z) <= RP_LEVEL_EXTENT;
}

static inline bool rp_box_has_volume(rp_box box)
{
    return box.min.x < box.max.x && box.min.y < box.max.y && box.min.z < box.max.z;
}

static inline bool rp_triangle_has_area(const rp_triangle *triangle)
{
    const float least_doubled_area = 1e-7f;
    rp_vec3 normal = rp_cross(rp_sub(triangle->b, triangle->a), rp_sub(triangle->c, triangle->a));
    return rp_length(normal) > least_doubled_area;
}

/* Checks the game's kinds and their property tables. Call it before any of the look-ups below. */
RP_API bool rp_kinds_check(const rp_game *game, rp_error *error);

/* Each gives an index in its table, or RP_NOWHERE. */
RP_API uint32_t rp_kind_find(const rp_game *game, const char *type);
RP_API uint32_t rp_surface_find(const rp_game *game, const char *name);
RP_API uint32_t rp_property_find_name(const rp_property *property, const char *name);

/* Writes a property's default to `value`, its member of the struct. `at` is the entity's place. */
RP_API void rp_property_default(const rp_property *property, rp_vec3 at, void *value);

/* The bit of a key's colour. A new colour takes the first free place in `colors`, which keeps the
 * pointer. Returns 0 if no place is free. */
RP_API uint32_t rp_key_color_add(const char *colors[RP_MAX_KEY_COLORS], const char *color);

/* What a kind's `validate` or the game's `level_rules` has reported. */
typedef struct rp_rule_finding {
    bool is_error;
    const rp_level *level;
    uint32_t scene;             /* the one that was being checked */
    const rp_placement *entity; /* in any scene; NULL if it concerns the scene as a whole */
    const char *key;            /* may be NULL */
    const char *message;
} rp_rule_finding;

typedef void rp_rule_listener(void *context, const rp_rule_finding *finding);

/* Opens a block as rp_level_open does, but tells `listener` what the game's rules find and refuses
 * nothing for it. A finding lasts for its call. Returns NULL if the block itself is damaged. */
RP_API rp_level *rp_level_inspect(const rp_game *game, const void *block, size_t size,
                                  bool want_warnings, rp_rule_listener *listener, void *context,
                                  rp_error *error);

#ifdef __cplusplus
}
#endif

#endif
