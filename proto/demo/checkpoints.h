/* The part of reading a demo that deals with its `checkpoints`. */
#ifndef PROTO_DEMO_CHECKPOINTS_H
#define PROTO_DEMO_CHECKPOINTS_H

#include "proto/demo/demo.h"

enum {
    TRAIL_BYTES = 2 /* of a step in the trail, and of a checkpoint in a section */
};

/* Fills `recording->checkpoints` from the member's value, which may be absent. */
bool demo_read_checkpoints(bytes value, const demo_limits *limits, demo *recording, reason *why);

/* Whether a JSON value is a string of one or more hex digits. */
bool digest_is_hex(bytes value);

/* Whether two such values have the same digits, in either case. */
bool digests_match(bytes first, bytes second, bool ignore_leading_zeros);

#endif
