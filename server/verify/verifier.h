/* The verifier: a catalog of games, their warm runners, and the one function that verifies a demo.
 * Every function but open and close is safe from any thread. Those marked "blocks" talk to runners,
 * and so belong on a worker thread. */
#ifndef SERVER_VERIFY_VERIFIER_H
#define SERVER_VERIFY_VERIFIER_H

#include "proto/demo/verdict.h"

typedef struct verifier verifier;

enum {
    VERIFIER_MAX_FOLDERS = 16
};

/* The text is borrowed, and must outlive the verifier. */
typedef struct verifier_settings {
    const char *folders[VERIFIER_MAX_FOLDERS + 1]; /* catalogs beside the built-in games */
    const char *game;    /* for demos that name none; NULL places them by their level hash */
    const char *program; /* the runproof binary, which runs the built-in games */
    bool no_builtin;     /* leaves out each built-in game that no folder names */
    demo_limits limits;
    size_t memory_size; /* for all uploads and decoding in flight */
    int jobs;           /* how many threads will verify at once */
} verifier_settings;

verifier_settings verifier_default_settings(void);

/* The catalog that the settings describe, for a caller that needs no runner. */
struct catalog *catalog_load(const verifier_settings *settings, reason *why);

/* Reads the catalog, but starts no runner until one is needed. Returns NULL, with `why`, if a
 * folder or a game.json is at fault. The process ignores SIGPIPE from here on. */
verifier *verifier_open(const verifier_settings *settings, reason *why);

/* Makes calls in flight, and later ones, end promptly as `busy`. Safe in a signal handler. */
void verifier_interrupt(verifier *self);

/* Ends the runners. No call may be in flight. */
void verifier_close(verifier *self);

/* The settings in force. `limits.memory` is the budget that uploads are to be taken from too. */
const verifier_settings *verifier_settings_of(const verifier *self);

typedef struct verify_options {
    const char *game; /* for a demo that names none, ahead of the settings' */
    /* Plays the tape from a new game under this version and ignores the digests and the claim. A
     * tape that plays is `verified`, and `changed` tells whether its result differs from before. */
    const char *as_version;
} verify_options;

/* Verifies `upload`, a demo as it was sent. `options` may be NULL. Overwrites `outcome`, which the
 * caller passes to verdict_free. Blocks. */
void verify_demo(verifier *self, bytes upload, const verify_options *options, verdict *outcome);

/* The verdict's demo hash: BLAKE2b-256 of the uncompressed demo, in hex. */
void demo_hash(const demo *recording, char hex[VERDICT_HASH_SIZE]);

typedef struct replay_options {
    const char *game;    /* as in verify_options */
    const char *version; /* NULL for the demo's own */
    bool from_new_game;  /* leaves out the demo's start */
    /* A JSON object whose members join the request, such as {"digestsAt":[25],"statesAt":[7]}. */
    bytes members;
} replay_options;

/* Replays a demo and compares nothing. `reply` gets the runner's answer, a JSON object that has
 * been scanned and whose `steps` is right; an error answer becomes `why`. Blocks. */
bool verifier_replay(verifier *self, const demo *recording, const replay_options *options,
                     buffer *reply, reason *why);

typedef struct game_facts {
    char version[DEMO_NAME_SIZE];
    char level[DEMO_LABEL_SIZE];
    char level_hash[DEMO_NAME_SIZE]; /* as the runner spells it, and so as verdicts do */
    double steps_per_second;
} game_facts;

/* Checks that the catalog has this game, version (NULL for the latest) and level (NULL for none).
 * Blocks while that version has levels that are not hashed. */
bool verifier_look_up(verifier *self, const char *game, const char *version, const char *level_hash,
                      game_facts *facts, reason *why);

/* Writes {"games": [{"name", "latest", "stepsPerSecond", "versions": ["1"], "levels": [{"name",
 * "levelHash", "versions"}]}]} with the levels hashed so far: all of them after verifier_warm. */
void verifier_write_games(verifier *self, buffer *out);

/* Starts a runner of each version and hashes each level. A version that fails is logged and from
 * then on retried in the background. Returns verifier_is_ready. Blocks. */
bool verifier_warm(verifier *self);

/* Whether the verifier is warm and each version's runner started when last asked to. If not, `why`
 * says which did not. */
bool verifier_is_ready(verifier *self, reason *why);

/* Reads the catalog again, warms it and then switches to it; calls in flight finish on the old one.
 * A refusal leaves the old one in use. Blocks. */
bool verifier_reload(verifier *self, reason *why);

typedef struct runner_counts {
    uint64_t started;
    uint64_t restarts; /* runners that died, or were ended for a fault */
    uint64_t busy;
    uint64_t idle;
} runner_counts;

runner_counts verifier_runner_counts(verifier *self);

#endif
