/* What a player did, read from a tape with no game at hand: its input changes, which are the same
 * whether the tape is spelled as frames, packed or as tracks. */
#ifndef PROTO_DEMO_INPUTS_H
#define PROTO_DEMO_INPUTS_H

#include "proto/base/bytes.h"

/* Every input starts at 0. An action changes to 1 when pressed and to 0 when released, its
 * analogue strength is the input "values.ACTION", and each use of a command is a change of
 * "commands.NAME". A frame that is no object is the value of the input "frame". */
typedef struct input_change {
    uint32_t step;
    const char *name; /* cut to 127 bytes; good during the visit */
    uint64_t name_hash;
    double value;
    bytes json;    /* the value, where that is no number; absent for a command */
    uint64_t hash; /* of the name and the value, but not of the step */
} input_change;

typedef void input_visitor(void *context, const input_change *change);

typedef enum inputs_status {
    INPUTS_READ,
    INPUTS_UNREADABLE, /* a game's own encoding, a damaged tape, or more than 256 inputs */
    INPUTS_OUT_OF_MEMORY
} inputs_status;

/* Visits the changes of a scanned tape through `last_step`, in rising steps and in no set order
 * within a step. A failure may come after some visits. */
inputs_status tape_read_changes(bytes tape, uint32_t last_step, input_visitor *visit,
                                void *context);

/* Hashes of JSON by its meaning: key order, white space, escapes, the spelling of numbers and
 * members that a writer may leave out make no difference. Null, false, zero and what is empty give
 * 0. Boards store what is built from these, so they never change. */
uint64_t hash_json(bytes value);
uint64_t hash_json_member(bytes key, bytes value); /* an object's hash is the sum of these */
uint64_t hash_combine(uint64_t first, uint64_t second);

#endif
