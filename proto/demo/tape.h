/* A tape's spellings in JSON: `frames`, one object a step; `packed`; and `tracks`, one list of
 * changes an input. */
#ifndef PROTO_DEMO_TAPE_H
#define PROTO_DEMO_TAPE_H

#include "proto/base/reason.h"
#include "proto/json/read.h"
#include "runproof/tape.h"

typedef enum tape_spelling {
    TAPE_CUSTOM, /* a game's own encoding, which only its runner reads */
    TAPE_FRAMES,
    TAPE_PACKED,
    TAPE_TRACKS
} tape_spelling;

typedef struct tape_members {
    bytes seed;
    bytes frames;
    bytes packed;
    bytes tracks;
    bytes steps_text;
    uint32_t steps; /* 0 unless `steps_text` is a number of steps */
} tape_members;

tape_members tape_members_of(bytes tape);

/* Tracks that are not well formed are a game's own encoding. */
tape_spelling tape_spelling_of(const tape_members *members);

enum {
    MOST_TRACKS = 256
};

#define TRACK_ENDED UINT64_MAX

/* One input's list, at its next change. */
typedef struct track {
    bytes name; /* a JSON string */
    json_cursor pairs;
    uint64_t next_step; /* or TRACK_ENDED */
    int32_t next_value;
} track;

/* Refuses with `bad_input` unless `tracks` is well formed for a tape of that length. */
bool tracks_check(bytes tracks, uint32_t steps, reason *why);

/* Opens tracks that passed the check, and returns how many there are. */
size_t tracks_open(bytes tracks, track out[MOST_TRACKS]);

/* Returns the value at `next_step`, and moves on to the change after it. */
int32_t track_advance(track *input);

/* The inputs that tracks may name for a game on the C core, with their ranges, as in a greeting. */
void tape_write_inputs(buffer *out, const char *key, const rp_game *game);
bool tracks_write_frames(bytes tracks, uint32_t steps, const rp_game *game, rp_tape_writer *out,
                         reason *why);

/* A tape that has been read, and the memory behind it. Starts as {0}. */
typedef struct parsed_tape {
    rp_tape tape;
    buffer packed;
    rp_tape_writer *writer;
    buffer warnings; /* of what was left out, as warnings_add keeps them */
} parsed_tape;

/* Reads any spelling of a scanned tape. Frames lose the actions that `game` lacks, and the keys
 * that the C core does not use. Refuses with `malformed`, `bad_input` or `busy`. */
bool tape_read(bytes json, const rp_game *game, parsed_tape *out, reason *why);
void parsed_tape_free(parsed_tape *parsed);

bool tape_write(buffer *out, const char *key, const rp_tape *tape, bool readable, reason *why);

/* The members of one frame, as `reader` names its actions and commands or, if it is NULL, as `game`
 * does. */
void frame_write_members(buffer *out, const rp_frame *frame, const rp_tape_reader *reader,
                         const rp_game *game);

/* Writes a scanned tape in the other spelling, or copies it if it is in the one asked for. Needs no
 * game. Refuses with `unsupported_feature` if packing would lose anything: a key that the packed
 * form lacks, too many names or, unless `may_round`, a number that a 32-bit float does not keep. */
bool tape_respell(buffer *out, const char *key, bytes json, bool readable, bool may_round,
                  reason *why);

#endif
