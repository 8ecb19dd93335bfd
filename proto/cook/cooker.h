/* What the parts of the cooker share: its memory, its files and its findings.
 *
 * A value is the range of its JSON text, so it is also its own place: a finding is reported at a
 * value, and its file, line and JSON path are worked out from that. Cooking goes on after an error
 * or a failed allocation, and rp_cook looks at both once, at its end. */
#ifndef PROTO_COOK_COOKER_H
#define PROTO_COOK_COOKER_H

#include "proto/json/read.h"
#include "runproof/cook.h"
#include "runproof/level_format.h"

#define COOK_PRINTF(text, first) __attribute__((format(printf, text, first)))

typedef struct cook_file {
    struct cook_file *next;
    const char *path;
    const char *identity; /* the same for every relative path to this file */
    uint32_t order;
    bytes text;
    bytes root; /* absent unless the file is well-formed JSON */
} cook_file;

typedef struct cook_row cook_row;
typedef struct cook_scene cook_scene;

typedef struct cooker {
    const rp_game *game;
    rp_files reader;
    bool wants_advice; /* the warnings that are not about something left out */
    bool out_of_memory;

    buffer owned; /* void *, each to be freed */
    char *spare;  /* what is left of the newest chunk */
    size_t spare_size;

    cook_file *files;
    cook_scene *scenes[RP_MAX_SCENES];
    uint32_t scene_count;
    size_t row_count;
    size_t triangle_count;
    const char *key_colors[RP_MAX_KEY_COLORS];

    void *index_tree;

    buffer findings;
    size_t error_count;
    size_t warning_count;
    size_t search_count;
    const cook_row *subject; /* the entity that findings are about, if any */
} cooker;

/* ---- cooker.c ---- */

/* Zeroed memory that lasts until cooker_free, or NULL. */
void *cook_allocate(cooker *cook, size_t size);

/* Moves a buffer's content, and a NUL, into that memory, and frees the buffer. */
bytes cook_keep(cooker *cook, buffer *content);
void cooker_free(cooker *cook);

/* Both give "" if memory runs out. cook_text gives NULL for a value that is not a string. */
const char *cook_format(cooker *cook, const char *format, ...) COOK_PRINTF(2, 3);
const char *cook_text(cooker *cook, bytes value);

/* Reads a file, or finds it among those already read. */
rp_read_result cook_read(cooker *cook, const char *path, cook_file **file, rp_error *error);

/* Sets the file's root, or reports why it is not a JSON object. */
void cook_parse(cooker *cook, cook_file *file);

/* Reads and parses the file that the string `path` names, from the folder of the file it is written
 * in. Reports at that string and returns NULL if there is none. */
cook_file *cook_follow(cooker *cook, bytes path);

/* The file that a value was read from. */
const cook_file *cook_file_of(const cooker *cook, bytes value);

/* ---- index.c ---- */

typedef enum cook_index {
    COOK_INDEX_BEGUN,
    COOK_INDEX_MEMBERS,
    COOK_INDEX_CHILDREN,
    COOK_INDEX_MARKS,
    COOK_INDEX_ROW_IDS,
    COOK_INDEX_ROW_NAMES
} cook_index;

/* True the first time that it is asked about this container for this purpose. */
bool cook_index_begin(cooker *cook, bytes container, const char *purpose);

/* Keeps the pointer `name`. Of two values under one name, the first stays. */
void cook_index_add(cooker *cook, cook_index index, bytes container, const char *name, bytes value);
bytes cook_index_find(const cooker *cook, cook_index index, bytes container, const char *name);
void cook_index_free(cooker *cook);

/* json_member, for an object that is asked many times. */
bytes cook_indexed_member(cooker *cook, bytes object, const char *key);

/* Appends the JSON path from `value` down to the value or key that begins at `at`. */
void cook_append_path(cooker *cook, buffer *path, bytes value, const char *at);

typedef struct cook_position {
    const char *at;
    size_t line, column;
} cook_position;

cook_position cook_position_of(cooker *cook, bytes value);

/* ---- findings.c ---- */

/* cook_error returns false. */
bool cook_error(cooker *cook, bytes at, const char *format, ...) COOK_PRINTF(3, 4);
void cook_warn(cooker *cook, bytes at, const char *format, ...) COOK_PRINTF(3, 4);

/* For a place that is no value. A line of 0 means the whole file. */
void cook_report_file(cooker *cook, bool is_error, const cook_file *file, size_t line,
                      size_t column, const char *message);

/* Whether one more finding of this severity would be listed, and so is worth a search for detail.
 */
bool cook_is_listening(const cooker *cook, bool is_error);

/* Whether one more error may search all the level's names for its hint. Only the first few may. */
bool cook_take_search(cooker *cook);

/* `; did you mean "NEAREST"?`, or "" for NULL. */
const char *cook_hint(cooker *cook, const char *nearest);

/* Copies the findings, in order, into one allocation. */
void cook_hand_over_findings(cooker *cook, rp_cooked *cooked);

/* ---- values.c ---- */

/* The member `key` of an object. Absent if it is missing or null, and also, with an error, if it
 * has another type. */
bytes cook_member(cooker *cook, bytes object, const char *key, json_type type);
bytes cook_typed(cooker *cook, bytes value, json_type type);

/* The object that `table` holds under the string `name`. Reports that there is no such `what`. */
bytes cook_named_object(cooker *cook, bytes table, bytes name, const char *what);

/* Each is false, with nothing reported, for a value of another type. Zero loses its sign, and a
 * number too large for a float becomes infinite. */
bool cook_read_float(bytes value, float *out);
bool cook_read_vector(cooker *cook, bytes value, rp_vec3 *out);

/* Each leaves `out` alone if the value is absent or null, and reports one that will not do. */
bool cook_float(cooker *cook, bytes value, float min, float max, float *out);
bool cook_point(cooker *cook, bytes value, rp_vec3 *out);
bool cook_rounded(cooker *cook, bytes value, uint32_t min, uint32_t max, uint32_t *out);

/* The words of a block. */
void cook_put_word(buffer *out, uint32_t word);
void cook_put_float(buffer *out, float value);
void cook_put_vector(buffer *out, rp_vec3 vector);
void cook_put_text(buffer *out, const char *text);

#endif
