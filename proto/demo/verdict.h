/* What the verifier concludes about a demo, and its JSON. */
#ifndef PROTO_DEMO_VERDICT_H
#define PROTO_DEMO_VERDICT_H

#include "proto/demo/demo.h"

typedef enum verdict_kind {
    VERDICT_ERROR, /* first, so that a verdict nobody reached is never `verified` */
    VERDICT_REJECTED,
    VERDICT_DIVERGED,
    VERDICT_VERIFIED,
    VERDICT_REPLAYED, /* an imported replay that played, and had no digests to compare */
    VERDICT_KIND_COUNT
} verdict_kind;

enum {
    VERDICT_HASH_SIZE = 65, /* 256 bits in hex */
    VERDICT_FINGERPRINTS = 2,
    VERDICT_FINGERPRINT_SIZE = 33,
    VERDICT_STATE_SIZE = 32,
    VERDICT_NO_END = -1
};

typedef struct divergence {
    uint32_t step;
    uint32_t last_good_step;
    uint32_t checkpoint; /* the first that differs; 0 if only the trail does */
    buffer claimed;      /* the two digests there, in hex */
    buffer computed;
    buffer sections; /* JSON list of the names that differ there; empty if that is not known */
} divergence;

/* The replay's outcome. */
typedef struct verdict_result {
    buffer json; /* an object: state, endStep and the game's channels; empty without a replay */
    char state[VERDICT_STATE_SIZE];
    int64_t end_step; /* or VERDICT_NO_END */
    bool unranked;    /* the run used a command that its game does not rank */
} verdict_result;

/* Starts as {0}. Text that is not known is empty. */
typedef struct verdict {
    verdict_kind kind;
    reason reason;      /* of `rejected` and `error` */
    demo_labels labels; /* game, version and level hash are the catalog's once they are found */
    char demo_hash[VERDICT_HASH_SIZE];
    bool foreign; /* rejected as plainly not a demo */
    bool sealed;
    bool has_seed; /* as in a demo */
    uint32_t seed;
    uint32_t steps;
    uint32_t checked_through;
    double steps_per_second;
    bool fresh;
    verdict_result result;
    /* Of the inputs, and of what they did to the game; each with the level and the result. A run is
     * a copy of another if either is the same. Empty if there was too little play to tell players
     * apart, or if nobody asked. */
    char fingerprints[VERDICT_FINGERPRINTS][VERDICT_FINGERPRINT_SIZE];
    /* Of a run that has not ended, as a JSON list: the second fingerprint as it would be had the
     * tape stopped sooner with the same result. A run that has one of these was padded into this.
     */
    buffer beginnings;
    char fingerprint[VERDICT_HASH_SIZE]; /* the one that release 1.0.0 stored */
    buffer sketch; /* of its inputs, made with the fingerprints; see server/verify/similarity.h */
    bool knows_input_changes;
    double input_changes_per_second;
    divergence divergence; /* of `diverged` */
    buffer warnings;       /* as warnings_add keeps them */

    /* Of a replay under another version than the recorded one. */
    char as_version[DEMO_NAME_SIZE];
    buffer previous_result; /* JSON; empty if neither a replay nor a claim gives it */
    bool changed;
} verdict;

const char *verdict_kind_name(verdict_kind kind);

/* Makes the verdict `rejected` or `error`, whichever `why` calls for. `why` may be its own. */
void verdict_refuse(verdict *outcome, const reason *why);

/* Writes {"code", "message"}. */
void verdict_write_reason(buffer *out, const char *key, const reason *why);

/* Writes the verdict's members into an open object, to which a caller may add its own. */
void verdict_write_members(buffer *out, const verdict *outcome);

/* Writes the verdict as an object of its own. */
void verdict_write(buffer *out, const char *key, const verdict *outcome);

void verdict_free(verdict *outcome);

#endif
