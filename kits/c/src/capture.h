/* A capture is the state at one moment: its words and, if it is named, the shape that gives them
 * their names and types. Snapshots, pokes and differences all read that pair, and need no world. */
#ifndef KITS_C_CAPTURE_H
#define KITS_C_CAPTURE_H

#include "kits/c/runproof_kit.h"
#include "proto/base/reason.h"

/* These follow the values of rpk_type. A section is a group. */
enum {
    TOKEN_BYTES = RPK_F64 + 1,
    TOKEN_TEXT,
    TOKEN_GROUP,
    TOKEN_ARRAY,
    TOKEN_LIST,
    TOKEN_END
};

enum {
    WORD_SIZE = sizeof(uint32_t),
    FIELD_PATH_SIZE = 256
};

/* Starts as {0}. A token of the shape is its kind, the length of its name, and the name with a NUL,
 * filled to whole words. */
typedef struct capture {
    buffer words;
    buffer shape;
    uint64_t signature; /* of the shape, from a signed pass */
    size_t section_count;
    size_t section_ends[RPK_MAX_SECTIONS]; /* in words */
} capture;

const uint32_t *words_of(const buffer *words);
size_t words_for_bytes(size_t size);

void capture_add_token(capture *state, int kind, const char *name);
/* Adds `more` copies of the tokens from byte `start` of the shape on. */
void capture_repeat_tokens(capture *state, size_t start, size_t more);
uint64_t capture_digest(const capture *state);
void capture_free(capture *state);

/* Appends the low 16 bits of each section's digest. */
void capture_add_section_row(const capture *state, buffer *rows);

/* The rest need a named capture. A token is known by its number, from 1; 0 is none. */

void capture_write_json(const capture *state, buffer *out, const char *key);
size_t capture_find_value(const capture *state, const char *path);
size_t capture_find_nan(const capture *state);
void capture_path(const capture *state, size_t number, char path[FIELD_PATH_SIZE]);

/* Gives the path of the first difference, and appends each side's value there. */
void capture_compare(const capture *first, const capture *second, char path[FIELD_PATH_SIZE],
                     buffer *first_value, buffer *second_value);

#endif
