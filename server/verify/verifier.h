/* The verifier: a catalog of games, their warm runners, and the one function that verifies a demo.
 * Every function but open and close is safe from any thread. Those marked "blocks" talk to runners,
 * and so belong on a worker thread. */
#ifndef SERVER_VERIFY_VERIFIER_H
#define SERVER_VERIFY_VERIFIER_H

#include "proto/demo/verdict.h"

#include <limits.h>
#include <stdatomic.h>

typedef struct verifier verifier;

enum {
    VERIFIER_MAX_FOLDERS = 16
};

/* The text is borrowed, and must outlive the verifier. */
typedef struct verifier_settings {
    const char *folders[VERIFIER_MAX_FOLDERS + 1]; /* catalogs beside the built-in games */
    const char *game;       /* for demos that name none; NULL places them by their level hash */
    const char *program;    /* the runproof binary, which runs the built-in games */
    bool no_builtin;        /* leaves out each built-in game that no folder names */
    const char *level_file; /* a file outside the catalog that confined runners may read, or NULL */
    demo_limits limits;
    size_t memory_size; /* for all uploads and decoding in flight */
    int jobs;           /* how many threads will verify at once */
} verifier_settings;

verifier_settings verifier_default_settings(void);

/* Reads the catalog, but starts no runner until one is needed. Returns NULL, with `why`, if a
 * folder or a game.json is at fault. The process ignores SIGPIPE from here on. */
verifier *verifier_open(const verifier_settings *settings, reason *why);

/* Refuses if a confined runner could read this file, which need not exist yet, and from then on
 * refuses any reload after which one could. Files named by RUNPROOF_*_FILE are kept private
 * without this. Call it before other threads use the verifier. */
bool verifier_keep_private(verifier *self, const char *path, reason *why);

/* Makes calls in flight, and later ones, end promptly as `busy`. Safe in a signal handler. */
void verifier_interrupt(verifier *self);

/* Ends the runners. No call may be in flight. */
void verifier_close(verifier *self);

/* The settings in force. `limits.memory` is the budget that uploads are to be taken from too. */
const verifier_settings *verifier_settings_of(const verifier *self);

/* The limits on a demo. Background work decodes in memory of its own, a quarter of `memory_size`
 * but at least one demo's, so that it never makes other work wait. */
const demo_limits *verifier_limits(const verifier *self, bool background);

/* Every member is optional. */
typedef struct verify_options {
    const char *game; /* for a demo that names none, ahead of the settings' */
    /* Plays the tape from a new game under this version and ignores the digests and the claim. A
     * tape that plays is `verified`, and `changed` tells whether its result differs from before. */
    const char *as_version;
    bool fingerprints; /* asks for the verdict's `fingerprints` */

    /* A file that is no demo, and whose name fits a game's "replays", goes to that game's `import`.
     * `level` places one that names no level. The demo hash is then that of the file's bytes. */
    const char *file;
    const char *level;

    const char *declared; /* the type that a request declared, quoted if the upload is no demo */
    /* Nobody vouches for the caller. Their runner gets only idle processor time while there is, or
     * has lately been, other work; if that makes it miss its deadline, the verdict is `busy`. */
    bool background;
    const atomic_bool *abandoned; /* once true, the call soon ends as `busy` */
    /* Called once the game is known, before the replay. False ends the call as `busy`. */
    bool (*may_replay)(void *data, const char *game);
    void *data;
} verify_options;

/* Verifies `upload`, a demo as it was sent. `options` may be NULL. Overwrites `outcome`, which the
 * caller passes to verdict_free. Blocks. */
void verify_demo(verifier *self, bytes upload, const verify_options *options, verdict *outcome);

/* The verdict's demo hash: BLAKE2b-256 of the uncompressed demo, in hex. */
void demo_hash(const demo *recording, char hex[VERDICT_HASH_SIZE]);

/* The same of any bytes, such as a native replay's. */
void hash_content(bytes text, char hex[VERDICT_HASH_SIZE]);

/* Whether a file's name fits any game's "replays". */
bool verifier_imports(verifier *self, const char *file);

/* Appends the demo that the game's runner makes of the native replay `options->file`. It may have
 * no checkpoints, which verifier_replay does not need. Blocks. */
bool verifier_import(verifier *self, bytes content, const verify_options *options,
                     buffer *demo_text, reason *why);

/* The same, and reads it as demo_read does. `demo_text` must outlive `recording`. */
bool verifier_read_native(verifier *self, bytes content, const verify_options *options,
                          buffer *demo_text, demo *recording, reason *why);

/* Sets the empty `demo_text` to the native replay as a demo with the runner's digests, once a
 * second replay has confirmed them; the verdict is then `replayed`. One that brings its own digests
 * keeps them, and is `verified`. After any other verdict `demo_text` is empty. Blocks. */
void verifier_seal(verifier *self, bytes content, const verify_options *options, verdict *outcome,
                   buffer *demo_text);

typedef struct replay_options {
    const char *game;    /* as in verify_options */
    const char *version; /* NULL for the demo's own */
    bool from_new_game;  /* leaves out the demo's start */
    /* A JSON object whose members join the request, such as {"digestsAt":[25],"statesAt":[7]}. */
    bytes members;
    /* An optional operation to send in place of "replay". Its answer is only scanned. */
    const char *operation;
} replay_options;

/* Replays a demo and compares nothing. `reply` gets the runner's answer, a JSON object that has
 * been scanned and whose `steps` is right; an error answer becomes `why`. Blocks. */
bool verifier_replay(verifier *self, const demo *recording, const replay_options *options,
                     buffer *reply, reason *why);

typedef struct runner_question {
    const char *game;
    const char *version; /* NULL for the latest */
    bytes members;       /* the request as a JSON object, with its "op" and without an "id" */
    uint32_t steps;      /* which the deadline grows with */
} runner_question;

/* Sends any request. `reply` gets the answer, a JSON object that has been scanned; an error answer
 * becomes `why`. Blocks. */
bool verifier_ask(verifier *self, const runner_question *question, buffer *reply, reason *why);

/* Appends the JSON object with which the runner greets. Blocks until one has done so. */
bool verifier_greeting(verifier *self, const char *game, const char *version, buffer *greeting,
                       reason *why);

/* Whether the greeting's list `key`, which is "ops", "channels" or "states", has `name`. */
bool greeting_lists(bytes greeting, const char *key, const char *name);

typedef struct game_facts {
    char version[DEMO_NAME_SIZE];
    char level[DEMO_LABEL_SIZE];
    char level_hash[DEMO_NAME_SIZE]; /* as the runner spells it, and so as verdicts do */
    double steps_per_second;
    char path[PATH_MAX]; /* the level's, as its runner is given it */
    bool runner_fails;   /* it did not start when last asked to */
} game_facts;

/* Checks that the catalog has this game, version (NULL for the latest) and level (NULL for none).
 * Blocks while that version has levels that are not hashed. */
bool verifier_look_up(verifier *self, const char *game, const char *version, const char *level_hash,
                      game_facts *facts, reason *why);

/* The same by a level's name, with or without its file's ending. Of several editions it takes the
 * one in the fewest folders. With no name, the game must have just one level. If the runner
 * refuses that level, `facts` has its path all the same. */
bool verifier_find_level(verifier *self, const char *game, const char *version, const char *name,
                         game_facts *facts, reason *why);

/* Whether `path`, however it is spelled, is a level or a game.json of the catalog. */
bool verifier_has_level_file(verifier *self, const char *path);

/* Writes {"games": [{"name", "latest", "stepsPerSecond", "versions": ["1"], "levels": [{"name",
 * "levelHash", "versions"}]}]} with the levels hashed so far: all of them after verifier_warm. */
void verifier_write_games(verifier *self, buffer *out);

/* Starts a runner of each version and hashes each level. A version that fails is logged and from
 * then on retried in the background. Returns verifier_is_ready. Blocks. */
bool verifier_warm(verifier *self);

/* Whether the verifier is warm and each version's runner started when last asked to. If not, `why`
 * says which did not. */
bool verifier_is_ready(verifier *self, reason *why);

/* Whether it is warm, and the runner of at least one version starts. */
bool verifier_can_replay(verifier *self, reason *why);

/* May refuse a new catalog once it is warm. `next` is a verifier on that catalog, good during the
 * call for everything but reloading and closing. */
typedef bool reload_check(void *data, verifier *next, reason *why);

/* Reads the catalog again, warms it and then switches to it; calls in flight finish on the old one.
 * A refusal leaves the old one in use. `check` may be NULL. Blocks. */
bool verifier_reload(verifier *self, reload_check *check, void *data, reason *why);

typedef struct runner_counts {
    uint64_t started;
    uint64_t restarts; /* runners that died, or were ended for a fault */
    uint64_t busy;
    uint64_t idle;
    uint64_t broken; /* versions whose runner does not start */
} runner_counts;

runner_counts verifier_runner_counts(verifier *self);

#endif
