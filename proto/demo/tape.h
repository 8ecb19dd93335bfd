/* A tape's two spellings in JSON: `frames`, one object a step, and `packed`. */
#ifndef PROTO_DEMO_TAPE_H
#define PROTO_DEMO_TAPE_H

#include "proto/base/reason.h"
#include "runproof/tape.h"

/* A tape that has been read, and the memory behind it. Starts as {0}. */
typedef struct parsed_tape {
    rp_tape tape;
    buffer packed;
    rp_tape_writer *writer;
} parsed_tape;

/* Reads either spelling of a scanned tape. Frames lose the actions that `game` lacks, and the keys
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
