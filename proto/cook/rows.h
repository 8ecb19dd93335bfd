/* A scene's entity rows, with its prefabs expanded. No JSON is copied or merged: a row keeps the
 * overrides that address it, and each look-up goes through them. */
#ifndef PROTO_COOK_ROWS_H
#define PROTO_COOK_ROWS_H

#include "proto/cook/cooker.h"

/* One object of changes. In a list, the outermost instance's comes first, and wins. */
typedef struct cook_override {
    struct cook_override *next;
    const char *row;  /* where the JSON of the row that it has reached begins */
    const char *path; /* what is left to follow from there */
    size_t order;     /* among those of its instance */
    bytes key;
    bytes changes;
} cook_override;

struct cook_row {
    cook_row *next;
    bytes object;
    bytes properties; /* `props`, or the row itself */
    bool is_nested;
    bytes definition;
    cook_override *overrides;
    cook_override *inner_overrides; /* on their way to the rows of this instance */
    const cook_row *instance;       /* the prefab instance that it came from, if any */

    const char *type;
    const char *name; /* "" if it has none */
    bytes name_value;
    rp_vec3 at;
    float yaw;
};

/* The rows of a level document, in order. */
cook_row *cook_rows(cooker *cook, bytes entities, bytes prefabs, uint32_t version);

/* A property by its dotted path, from the overrides, the row or its definition. Absent for null. */
bytes cook_row_property(const cook_row *row, const char *path);

#endif
