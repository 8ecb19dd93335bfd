/* The `edits` operation: finds what was changed in a client's state, from its digests alone.
 * docs/adopting/desync.md describes the method and its limits. */
#ifndef PROTO_RUNNER_EDITS_H
#define PROTO_RUNNER_EDITS_H

#include "proto/demo/demo.h"
#include "runproof/tape.h"
#include "runproof/world.h"

bool answer_edits(rp_world *world, const bytes *request, buffer *reply, reason *why);

/* Writes a greeting's "columns": the row length of each array of arrays, by its path. */
void write_columns(buffer *reply, const rp_game *game);

/* ---- edit_values.c: the words of a state, and the values that an edit might give them ---- */

typedef struct state_word {
    const rp_field *field;
    uint32_t offset; /* in bytes, from the start of the state */
    uint32_t section;
    bool in_list;
    bool is_generator;
} state_word;

uint32_t state_word_value(const state_word *word, const void *state);

/* The number that a word's bits stand for, and the bits of a number if the word can hold it. */
double state_word_number(const state_word *word, uint32_t value);
bool state_word_encode(const state_word *word, double number, uint32_t *value);

/* Writes the word's "path", and what `state` has there under `key`. */
void state_word_write_path(buffer *out, const rp_world *world, const state_word *word);
void state_word_write_value(buffer *out, const char *key, const rp_world *world,
                            const state_word *word, const void *state);

typedef struct candidate_source {
    const rp_world *world;
    const void *current;
    const void *previous;      /* the state a step earlier */
    uint32_t suspect_sections; /* a bit for each section that is likely to hold the edit */
    /* Returns false to end the enumeration. */
    bool (*try_value)(void *context, const state_word *word, uint32_t value);
    void *context;
} candidate_source;

/* Offers other values for each live word, the most likely first. False if memory runs out. */
bool candidates_enumerate(const candidate_source *source);

/* ---- edit_replay.c: a replay with edits, held to the client's digests ---- */

enum {
    MOST_EDITS = 8
};

typedef struct edit {
    state_word word;
    uint32_t step;
    uint32_t previous; /* the word a step earlier */
    uint32_t replay;
    uint32_t client;
    uint32_t repeats;     /* later steps after which it had to be made again */
    uint32_t miscomputed; /* how often it replaced a value that the step had just computed */
    bool is_proven;       /* 64 bits of the client's digests depend on it, even without repeats */
} edit;

/* A copy of this and of the world's state is a place to come back to. */
typedef struct edited_replay {
    rp_world *world;
    const demo *client;      /* only its `steps` and `checkpoints` */
    const uint64_t *digests; /* its checkpoints' digests as numbers */
    rp_tape_reader reader;
    edit edits[MOST_EDITS];
    uint32_t edit_count;
    uint64_t agreed_bits; /* of the client's digests, so far */
} edited_replay;

/* How many bits of its digest at the current step the client gives: 0, 16 or 64. */
uint32_t edited_replay_known_bits(const edited_replay *replay);

/* Whether those bits would be right with `value` in that word. Leaves the state as it was. */
bool edited_replay_would_agree(const edited_replay *replay, const state_word *word, uint32_t value);

/* Changes a word. Returns false, leaving it alone, if the game refuses the state. */
bool edited_replay_write(const edited_replay *replay, const state_word *word, uint32_t value);

/* Plays a step and compares nothing. */
void edited_replay_step(edited_replay *replay);

/* Plays a step, and makes an earlier edit again if the client's digest needs that. Returns whether
 * the digests then agree. */
bool edited_replay_follow(edited_replay *replay);

/* Whether the step changed the word on both sides, but differently, as other rules would. */
bool edit_is_miscomputed(const edit *made);

/* ---- edit_search.c ---- */

/* What is known of each of a replay's edits. Starts as {0}. */
typedef struct edit_findings {
    buffer descriptions[MOST_EDITS]; /* JSON objects that are left open for more members */
    uint32_t holds_through[MOST_EDITS];
} edit_findings;

/* Plays from the start of the tape, adding to `replay` each edit that it finds, until the tape
 * ends or a difference is left unexplained. Returns false if memory runs out. */
bool edits_search(edited_replay *replay, edit_findings *findings);

#endif
