/* A .glb file taken apart: its JSON, and checked access to the data that the JSON describes. */
#ifndef PROTO_COOK_GLB_DOCUMENT_H
#define PROTO_COOK_GLB_DOCUMENT_H

#include "proto/base/bytes.h"
#include "proto/base/reason.h"

#include <cJSON.h>

typedef enum glb_list {
    GLB_SCENES,
    GLB_NODES,
    GLB_MESHES,
    GLB_ACCESSORS,
    GLB_VIEWS,
    GLB_BUFFERS,
    GLB_LIST_COUNT
} glb_list;

typedef struct glb_document {
    cJSON *root;
    bytes binary;
    buffer lists[GLB_LIST_COUNT]; /* const cJSON *; indexing cJSON's own lists is linear */
} glb_document;

/* Free the document whatever this returns. */
bool glb_document_open(bytes file, glb_document *document, reason *why);
void glb_document_free(glb_document *document);

const cJSON *glb_member(const cJSON *object, const char *key);
size_t glb_count(const glb_document *document, glb_list list);
const cJSON *glb_item(const glb_document *document, glb_list list, size_t index);

/* The object of a list that the number `reference` stands for, or NULL. Sets its `index`. */
const cJSON *glb_follow(const glb_document *document, glb_list list, const cJSON *reference,
                        size_t *index, reason *why);

/* Reads a member that is a whole number from 0. One that is absent leaves `out` alone. */
bool glb_read_size(const cJSON *object, const char *key, size_t *out, reason *why);

/* Puts "LIST[INDEX]: " in front of the refusal's message, and returns false. */
bool glb_refuse_within(reason *why, glb_list list, size_t index);

typedef struct glb_component glb_component;

typedef struct glb_accessor {
    const char *data;
    size_t count;
    size_t stride;
    const glb_component *component;
    bool is_normalized;
} glb_accessor;

/* Finds an accessor of vectors or of indices, and checks that all of it lies within the file. */
bool glb_accessor_open(const glb_document *document, const cJSON *reference, bool of_indices,
                       glb_accessor *accessor, reason *why);
double glb_accessor_value(const glb_accessor *accessor, size_t item, size_t part);

#endif
