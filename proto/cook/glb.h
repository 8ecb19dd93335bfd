/* Reads the triangles of a binary glTF 2 file, placed in the world. Materials are not read: a mesh
 * collides whether or not it is drawn. */
#ifndef PROTO_COOK_GLB_H
#define PROTO_COOK_GLB_H

#include "proto/base/bytes.h"
#include "proto/base/reason.h"

typedef struct glb_point {
    double x, y, z;
} glb_point;

typedef struct glb_reader {
    /* Corners go counter-clockwise, seen from outside. Returning false ends the reading. */
    bool (*add_triangle)(void *context, const glb_point corners[3], reason *why);
    void *context;
    bool has_points_or_lines; /* set if any were passed over */
    bool has_motion;          /* likewise for animations, skins and morph targets */
} glb_reader;

/* A refusal names its cause and the place in the file's JSON. */
bool glb_read(bytes file, glb_reader *reader, reason *why);

#endif
