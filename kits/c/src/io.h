/* One pass of the game's `state` function. It always captures the words. A signed pass also hashes
 * the names and types, which tells cheaply whether they have changed. A named pass captures them as
 * the shape, and may first write each value back from a source. */
#ifndef KITS_C_IO_H
#define KITS_C_IO_H

#include "kits/c/src/capture.h"
#include "proto/json/read.h"

typedef enum pass_kind {
    PASS_FAST,
    PASS_SIGNED,
    PASS_NAMED
} pass_kind;

typedef enum source_kind {
    SOURCE_NONE,
    SOURCE_WORDS,    /* every value, from the words of an earlier capture */
    SOURCE_SNAPSHOT, /* every value, from a snapshot */
    SOURCE_POKE      /* the value whose token has the number `target`, from JSON */
} source_kind;

typedef struct state_source {
    source_kind kind;
    bytes data;
    size_t target;
} state_source;

/* The first pass over a game fills this in, and later ones must agree with it. */
typedef struct section_names {
    size_t count;
    char names[RPK_MAX_SECTIONS][RPK_MAX_NAME + 1];
} section_names;

typedef struct open_container {
    int kind;
    size_t number; /* of its token */
    size_t items;
    size_t declared_items; /* of a list */
    bytes json;            /* its part of a snapshot that is being written back */
    json_cursor cursor;
} open_container;

struct rpk_io {
    rpk_io_room room;
    uint32_t *limit; /* of the room that there is, whether or not it is offered */
    capture *state;
    section_names *sections;
    bool is_named;
    bool learns_sections;
    bool may_hold_nan;

    state_source source;
    buffer blob; /* the bytes last written back */
    size_t token_count;
    int depth;
    open_container *open; /* the snapshot itself, and then each container up to `depth` */

    reason *why;
    bool has_failed;
    size_t failed_token;
};

/* Runs the game's `state`. A refusal has the code `bad_input`, or `busy` for lack of memory. Only a
 * named pass gives the path at fault, and any other may refuse a huge double as if it were NaN. */
bool io_run(const rpk_game *game, void *world, pass_kind kind, state_source source,
            section_names *sections, capture *state, reason *why);

/* Adds a token, or a count that decides the tokens, to the capture's signature. */
static inline void io_sign(rpk_io *io, size_t kind, const char *name)
{
    if (!io->room.wants_calls || io->is_named) {
        return;
    }
    uint64_t token = kind;
    for (; name && *name; name++) {
        token = (token << 7 | token >> 57) ^ (uint8_t)*name;
    }
    uint64_t mixed = (io->state->signature + token) * UINT64_C(0x9e3779b97f4a7c15);
    io->state->signature = mixed ^ mixed >> 32;
}

/* Notes the first failure of a pass and returns false. The message is the rest of a
 * sentence about the token. io_fail blames the newest token. */
bool io_fail_at(rpk_io *io, size_t token, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define io_fail(io, ...) io_fail_at(io, (io)->token_count, __VA_ARGS__)

/* Adds `count` words to the capture and returns them to be filled in, or NULL. */
uint32_t *io_add_words(rpk_io *io, size_t count);

/* The items of a table all have the shape of the first, so only that one needs its names taken. */
typedef struct item_row {
    size_t shape_start;
    size_t first_token;
    bool was_named;
    bool wanted_calls;
} item_row;

/* Call these before the first item, after it, and after the last. The items between the last two
 * calls are captured as by a fast pass. The pass must have no source. */
item_row io_begin_row(rpk_io *io);
void io_repeat_item(rpk_io *io, const item_row *row, size_t more);
void io_end_row(rpk_io *io, const item_row *row);

/* Each gives what the source has for the newest token, or returns false to leave that alone. */
bool source_number(rpk_io *io, const char *name, rpk_type type, uint64_t *bits);
bool source_blob(rpk_io *io, const char *name, int kind);
bool source_container(rpk_io *io, const char *name, open_container *container);

#endif
