/* The container of a .glb file, its JSON, and its accessors. */
#include "proto/cook/glb_document.h"

#include "proto/json/scan.h"

#include <locale.h>
#include <math.h>
#include <string.h>

enum {
    HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    /* cJSON takes up to 40 bytes for each that it parses. */
    LARGEST_JSON = 16 * 1024 * 1024
};

enum {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126
};

struct glb_component {
    size_t type;
    size_t size;
    double largest;
    bool is_signed;
};

static const glb_component components[] = {
    {COMPONENT_INT8, 1, INT8_MAX, true},      {COMPONENT_UINT8, 1, UINT8_MAX, false},
    {COMPONENT_INT16, 2, INT16_MAX, true},    {COMPONENT_UINT16, 2, UINT16_MAX, false},
    {COMPONENT_UINT32, 4, UINT32_MAX, false}, {COMPONENT_FLOAT, 4, 1, true}};

static const char *const list_names[GLB_LIST_COUNT] = {"scenes",    "nodes",       "meshes",
                                                       "accessors", "bufferViews", "buffers"};

/* Beginnings of the names of extensions that leave the geometry alone, or that are read here. */
static const char *const harmless_extensions[] = {
    "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "KHR_mesh_quantization", NULL};

const cJSON *glb_member(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

size_t glb_count(const glb_document *document, glb_list list)
{
    return document->lists[list].size / sizeof(const cJSON *);
}

const cJSON *glb_item(const glb_document *document, glb_list list, size_t index)
{
    return ((const cJSON *const *)document->lists[list].data)[index];
}

bool glb_refuse_within(reason *why, glb_list list, size_t index)
{
    return refuse(why, why->code, "%s[%zu]: %s", list_names[list], index, why->message);
}

static bool is_size(const cJSON *value)
{
    return value && cJSON_IsNumber(value) && value->valuedouble >= 0 &&
           value->valuedouble <= INT32_MAX && floor(value->valuedouble) == value->valuedouble;
}

bool glb_read_size(const cJSON *object, const char *key, size_t *out, reason *why)
{
    const cJSON *value = glb_member(object, key);
    if (value && !is_size(value)) {
        return refuse(why, REASON_MALFORMED, "%s must be a whole number from 0", key);
    }
    *out = value ? (size_t)value->valuedouble : *out;
    return true;
}

const cJSON *glb_follow(const glb_document *document, glb_list list, const cJSON *reference,
                        size_t *index, reason *why)
{
    if (!is_size(reference)) {
        refuse(why, REASON_MALFORMED, "an index into %s is missing or no whole number",
               list_names[list]);
        return NULL;
    }
    *index = (size_t)reference->valuedouble;
    if (*index >= glb_count(document, list) || !cJSON_IsObject(glb_item(document, list, *index))) {
        refuse(why, REASON_MALFORMED, "there is no %s[%zu]", list_names[list], *index);
        return NULL;
    }
    return glb_item(document, list, *index);
}

static uint32_t word_at(const char *at)
{
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static bool begins_with(bytes file, const char *start)
{
    return file.size >= strlen(start) && memcmp(file.data, start, strlen(start)) == 0;
}

static bool check_header(bytes file, reason *why)
{
    if (begins_with(file, "version https://git-lfs")) {
        return refuse(why, REASON_MALFORMED, "this is a Git LFS pointer; run git lfs pull");
    }
    if (file.size < HEADER_SIZE || !begins_with(file, "glTF")) {
        return refuse(why, REASON_MALFORMED, "this is not binary glTF; export the scene as .glb");
    }
    uint32_t version = word_at(file.data + 4);
    uint32_t length = word_at(file.data + 8);
    if (version != 2) {
        return refuse(why, REASON_UNSUPPORTED_VERSION,
                      "glTF version %u is not supported; export the scene as glTF 2", version);
    }
    if (length > file.size || length < HEADER_SIZE) {
        return refuse(why, REASON_MALFORMED,
                      "the file is cut short or damaged: it has %zu bytes, "
                      "and its header says %u",
                      file.size, length);
    }
    return true;
}

static bool find_chunks(bytes file, bytes *json, bytes *binary, reason *why)
{
    size_t end = word_at(file.data + 8);
    for (size_t at = HEADER_SIZE; end - at >= CHUNK_HEADER_SIZE;) {
        bytes type = {file.data + at + 4, 4};
        bytes chunk = {file.data + at + CHUNK_HEADER_SIZE, word_at(file.data + at)};
        if (chunk.size > end - at - CHUNK_HEADER_SIZE) {
            return refuse(why, REASON_MALFORMED, "the chunk at byte %zu is cut short", at);
        }
        *json = !json->data && begins_with(type, "JSON") ? chunk : *json;
        *binary = !binary->data && begins_with(type, "BIN") ? chunk : *binary;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    /* Some exporters pad the JSON with zeros, where the standard asks for spaces. */
    while (json->size > 0 && json->data[json->size - 1] == '\0') {
        json->size--;
    }
    return json->data || refuse(why, REASON_MALFORMED, "the file has no JSON chunk");
}

static bool parse(bytes json, glb_document *document, reason *why)
{
    bytes root;
    if (json.size > LARGEST_JSON) {
        return refuse(why, REASON_TOO_LARGE, "its JSON is larger than %d bytes", LARGEST_JSON);
    }
    if (!json_scan(json, JSON_DEFAULT_DEPTH, &root, why)) {
        return refuse(why, why->code, "its JSON, at %s", why->message);
    }
    /* cJSON reads numbers in the thread's locale, and fails in some. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain) {
        locale_t before = uselocale(plain);
        document->root = cJSON_ParseWithLength(root.data, root.size);
        uselocale(before);
        freelocale(plain);
    }
    return document->root || refuse(why, REASON_MALFORMED, "its JSON could not be parsed");
}

static bool check_extensions(const cJSON *root, reason *why)
{
    const cJSON *extension;
    cJSON_ArrayForEach (extension, glb_member(root, "extensionsRequired")) {
        const char *name = cJSON_IsString(extension) ? extension->valuestring : "";
        const char *const *start = harmless_extensions;
        while (*start && !begins_with(bytes_of(name), *start)) {
            start++;
        }
        if (!*start) {
            const char *advice = strstr(name, "draco") ? "Draco compression" : "it";
            return refuse(why, REASON_UNSUPPORTED_FEATURE,
                          "the extension %s is not supported; export without %s", name, advice);
        }
    }
    return true;
}

bool glb_document_open(bytes file, glb_document *document, reason *why)
{
    bytes json = {0};
    *document = (glb_document){0};
    if (!check_header(file, why) || !find_chunks(file, &json, &document->binary, why) ||
        !parse(json, document, why) || !check_extensions(document->root, why)) {
        return false;
    }
    for (int list = 0; list < GLB_LIST_COUNT; list++) {
        const cJSON *items = glb_member(document->root, list_names[list]);
        if (items && !cJSON_IsArray(items)) {
            return refuse(why, REASON_MALFORMED, "%s must be a list", list_names[list]);
        }
        const cJSON *item;
        cJSON_ArrayForEach (item, items) {
            buffer_append(&document->lists[list], &item, sizeof(const cJSON *));
        }
        if (document->lists[list].failed) {
            return refuse_out_of_memory(why);
        }
    }
    return true;
}

void glb_document_free(glb_document *document)
{
    cJSON_Delete(document->root);
    for (int list = 0; list < GLB_LIST_COUNT; list++) {
        buffer_free(&document->lists[list]);
    }
}

static bool open_view(const glb_document *document, const cJSON *view, bytes *data, size_t *stride,
                      reason *why)
{
    size_t index = 0;
    size_t offset = 0;
    const cJSON *store = glb_follow(document, GLB_BUFFERS, glb_member(view, "buffer"), &index, why);
    if (!store || !glb_read_size(view, "byteOffset", &offset, why) ||
        !glb_read_size(view, "byteLength", &data->size, why) ||
        !glb_read_size(view, "byteStride", stride, why)) {
        return false;
    }
    if (index != 0 || glb_member(store, "uri") || !document->binary.data) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "buffers[%zu] is not the file's binary chunk; export one .glb that holds "
                      "all its geometry",
                      index);
    }
    if ((uint64_t)offset + data->size > document->binary.size) {
        return refuse(why, REASON_MALFORMED, "it reaches past the end of the binary chunk");
    }
    data->data = document->binary.data + offset;
    return true;
}

static bool read_layout(const cJSON *object, bool of_indices, glb_accessor *accessor, reason *why)
{
    size_t type = 0;
    if (!glb_read_size(object, "componentType", &type, why) ||
        !glb_read_size(object, "count", &accessor->count, why)) {
        return false;
    }
    for (size_t i = 0; i < sizeof components / sizeof *components; i++) {
        if (components[i].type == type && !(of_indices && components[i].is_signed)) {
            accessor->component = &components[i];
        }
    }
    const char *shape = cJSON_GetStringValue(glb_member(object, "type"));
    const char *wanted = of_indices ? "SCALAR" : "VEC3";
    if (!accessor->component || !shape || strcmp(shape, wanted) != 0) {
        accessor->component = NULL;
        return refuse(why, REASON_MALFORMED, "%s must be %s, of a componentType that suits them",
                      of_indices ? "indices" : "positions", wanted);
    }
    accessor->is_normalized = !of_indices && cJSON_IsTrue(glb_member(object, "normalized"));
    return true;
}

static bool open_accessor(const glb_document *document, const cJSON *object, bool of_indices,
                          glb_accessor *accessor, reason *why)
{
    if (glb_member(object, "sparse") || !glb_member(object, "bufferView")) {
        return refuse(
            why, REASON_UNSUPPORTED_FEATURE,
            "an accessor that is sparse or compressed, or has no bufferView, is not supported");
    }
    size_t index = 0;
    size_t offset = 0;
    const cJSON *view =
        glb_follow(document, GLB_VIEWS, glb_member(object, "bufferView"), &index, why);
    if (!view || !glb_read_size(object, "byteOffset", &offset, why) ||
        !read_layout(object, of_indices, accessor, why) || !accessor->component) {
        return false;
    }
    bytes data = {0};
    if (!open_view(document, view, &data, &accessor->stride, why)) {
        return glb_refuse_within(why, GLB_VIEWS, index);
    }
    size_t item_size = accessor->component->size * (of_indices ? 1 : 3);
    accessor->stride = accessor->stride ? accessor->stride : item_size;
    if (accessor->stride < item_size) {
        return refuse(why, REASON_MALFORMED, "its byteStride is less than an item's size");
    }
    if (accessor->count == 0 ||
        offset + (uint64_t)(accessor->count - 1) * accessor->stride + item_size > data.size) {
        return refuse(why, REASON_MALFORMED,
                      "it is empty, or reaches past the end of its bufferView");
    }
    accessor->data = data.data + offset;
    return true;
}

bool glb_accessor_open(const glb_document *document, const cJSON *reference, bool of_indices,
                       glb_accessor *accessor, reason *why)
{
    size_t index = 0;
    *accessor = (glb_accessor){0};
    const cJSON *object = glb_follow(document, GLB_ACCESSORS, reference, &index, why);
    return object && (open_accessor(document, object, of_indices, accessor, why) ||
                      glb_refuse_within(why, GLB_ACCESSORS, index));
}

double glb_accessor_value(const glb_accessor *accessor, size_t item, size_t part)
{
    const glb_component *component = accessor->component;
    const char *at = accessor->data + item * accessor->stride + part * component->size;
    if (component->type == COMPONENT_FLOAT) {
        float value;
        memcpy(&value, at, sizeof value);
        return value;
    }
    uint32_t bits = 0;
    memcpy(&bits, at, component->size);
    double value = bits > component->largest ? bits - 2 * (component->largest + 1) : bits;
    return accessor->is_normalized ? fmax(value / component->largest, -1) : value;
}
