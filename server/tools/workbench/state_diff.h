/* The fields in which two JSON snapshots differ, whatever game wrote them. */
#ifndef SERVER_TOOLS_WORKBENCH_STATE_DIFF_H
#define SERVER_TOOLS_WORKBENCH_STATE_DIFF_H

#include "proto/demo/demo.h"
#include "proto/json/read.h"

enum {
    MOST_FIELDS_SHOWN = 64
};

/* Reads a snapshot as a client sends it: a JSON object, plain or compressed, within the limits of a
 * demo. `state` points into `upload` or `text`, which starts as {0} and is the caller's to free. */
bool snapshot_read(bytes upload, const demo_limits *limits, expansion *text, bytes *state,
                   reason *why);

typedef struct field_difference {
    size_t path_offset; /* in the diff's `paths` */
    bytes values[2];    /* one is absent if only the other snapshot has the field */
    int precision;      /* 32 or 64 for floats, and otherwise 0 */
    uint64_t ulps;      /* of floats: how many last bits apart they are */
    bool is_like_rounding;
} field_difference;

/* Starts as {0}, and borrows from the snapshots. */
typedef struct state_diff {
    bool shared_only; /* an option: passes over members that only one snapshot has */
    bool keeps_all;   /* an option: more than MOST_FIELDS_SHOWN, and long values in full */
    bytes columns;    /* an option: a greeting's row lengths, by path; read only while comparing */
    size_t total;     /* of the fields that differ, kept or not */
    buffer fields;
    buffer paths;
} state_diff;

/* Replaces the diff's fields. Numbers differ by their bits, so two spellings of one 32-bit float
 * are equal. A bare 0 on the right for -0.0 counts only if nothing else differs. Items that all
 * have an `id` of their own are matched by it, under their index on the left. Returns false if
 * memory runs out. */
bool state_diff_compare(state_diff *diff, bytes left, bytes right);
void state_diff_free(state_diff *diff);

size_t state_diff_count(const state_diff *diff);
const field_difference *state_diff_at(const state_diff *diff, size_t index);

/* Such as "player.body.at[1]". */
const char *state_diff_path(const state_diff *diff, const field_difference *field);

/* Appends a path without its indices: "rats.items[3].at[1]" gives "rats.items[].at[]". */
void path_fold_indices(buffer *out, const char *path);

/* Writes "fields": [{"path", NAMES[0], NAMES[1], "ulps", "precision"}] and "fieldCount". */
void state_diff_write(buffer *json, const state_diff *diff, const char *const names[2]);

#endif
