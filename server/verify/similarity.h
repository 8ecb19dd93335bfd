/* How much of one run's input is another's. A tape is cut into overlapping sequences of input
 * changes with their timing, and two runs are compared by the sequences that they share. This is a
 * hint for a moderator, and never decides a verdict. */
#ifndef SERVER_VERIFY_SIMILARITY_H
#define SERVER_VERIFY_SIMILARITY_H

#include "proto/base/reason.h"

/* From this share up, a run is similar to another. */
#define SIMILAR_SHARE 0.4

enum {
    SKETCH_HASHES = 128,
    /* A run with fewer distinct sequences has too little input to be anyone's own. */
    SKETCH_LEAST_HASHES = 32,
    COMPARISON_MOST_STRETCHES = 1000
};

/* A sample of a run's sequences: those with the smallest hashes, in rising order. Two runs that
 * share a sequence tend to sample it both. Boards store sketches, so the hashing never changes. */
typedef struct input_sketch {
    uint32_t count;
    uint32_t hashes[SKETCH_HASHES];
} input_sketch;

/* Appends the sketch of a scanned tape through `last_step`, in the form that is stored. Appends
 * nothing if there is too little input, or if the tape is in a game's own encoding. */
void sketch_tape(bytes tape, uint32_t last_step, buffer *stored);
void sketch_read(bytes stored, input_sketch *sketch);

/* Estimates the share of the sequences of `run` that `other` has too. Those in any of the `count`
 * sketches at `own` are not counted as shared. */
double sketch_share(const input_sketch *run, const input_sketch *other, const input_sketch *own,
                    size_t count);

/* A scanned tape, and how much of it counts. */
typedef struct played_tape {
    bytes tape;
    uint32_t last_step;
} played_tape;

/* Compares two tapes in full, and writes these members into an open object: `share`, of the first
 * tape's sequences; `distinctive`, whether it has enough of them to tell; `partsAt`, the first step
 * with another input, or null; and `shared`, a list of
 * {"steps": [first, last], "otherSteps": [first, last]}. */
bool similarity_write_comparison(buffer *json, played_tape first, played_tape second, reason *why);

#endif
