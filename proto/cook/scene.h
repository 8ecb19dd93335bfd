/* A scene on its way from a file to the block. */
#ifndef PROTO_COOK_SCENE_H
#define PROTO_COOK_SCENE_H

#include "proto/cook/rows.h"

/* A property that goes into the block. */
typedef struct cook_value {
    struct cook_value *next; /* in the order of their keys */
    const rp_property *property;
    bytes json;
    bytes words; /* absent until it is resolved, and afterwards if it is to be left out */
} cook_value;

typedef struct cook_entity {
    cook_row *row;
    uint32_t index; /* in the cooked scene; RP_NOWHERE if it is skipped */
    bool has_error;
    cook_value *values;
} cook_entity;

struct cook_scene {
    uint32_t index;
    const cook_file *file;
    bytes definitions;
    bytes geometry; /* the scene's words up to its entities */

    cook_entity *entities; /* one for each row */
    size_t entity_count;
    cook_entity **kept; /* by their index */
    uint32_t kept_count;
    cook_entity **named; /* sorted by name */
    size_t named_count;
};

/* ---- scene.c ---- */

/* The scene that a parsed file holds, which is read the first time it is asked for. NULL, with an
 * error reported, if it is no level that we can read. */
cook_scene *cook_scene_of(cooker *cook, const cook_file *file);

/* ---- entities.c ---- */

/* Gives the scene its entities, with every property that needs no other entity. */
void cook_entities_read(cooker *cook, cook_scene *scene, cook_row *rows);

/* Resolves references and links, which adds the scenes that the links lead to. */
void cook_entities_resolve(cooker *cook, cook_scene *scene);
void cook_entities_write(const cook_scene *scene, buffer *block);

/* ---- properties.c ---- */

/* Sets the entity's values. Returns false if the entity is to be skipped. */
bool cook_properties(cooker *cook, const rp_kind *kind, cook_entity *entity);

/* ---- ignored.c ---- */

/* `known` ends with NULL, and lists the keys that are read or that only a renderer uses. */
void cook_warn_of_other_keys(cooker *cook, bytes object, const char *const *known);

/* Looks at the row, its overrides and its definition. */
void cook_warn_of_other_properties(cooker *cook, const rp_kind *kind, const cook_row *row);

/* ---- geometry.c: each appends a list to the block, and returns its length ---- */

uint32_t cook_brushes(cooker *cook, bytes brushes, buffer *block);

/* From the heightfield, if there is one, and the .glb file at `mesh_path`, if there is one. */
uint32_t cook_triangles(cooker *cook, bytes heightfield, const char *mesh_path, buffer *block);

#endif
