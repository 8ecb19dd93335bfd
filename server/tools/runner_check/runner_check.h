/* The checks of one version of a game's runner, for `runproof runner-check`. */
#ifndef SERVER_TOOLS_RUNNER_CHECK_RUNNER_CHECK_H
#define SERVER_TOOLS_RUNNER_CHECK_RUNNER_CHECK_H

#include "server/verify/placement.h"
#include "server/verify/trace.h"

enum {
    MOST_SAMPLES = 8
};

/* A replay to try, and what a runner that had done nothing else answered. */
typedef struct sample {
    const char *name; /* for messages */
    bool generated;   /* rather than taken from a demo */
    trace_request request;
    uint32_t stride; /* its digestsAt has each multiple of this, and the last step */
    buffer members;
    buffer tape;
    char level_hash[DEMO_NAME_SIZE];
    trace first;
} sample;

typedef enum check_status {
    CHECK_OK,
    CHECK_UNCALLED_FOR, /* it is about an optional part that the runner does not claim */
    CHECK_SKIPPED,      /* the runner gives nothing to check it by */
    CHECK_WARNING,
    CHECK_FAILED
} check_status;

/* Starts as {game, version}. */
typedef struct runner_check {
    const catalog_game *game;
    const catalog_version *version;
    runner *child;
    sample samples[MOST_SAMPLES];
    size_t sample_count;
    buffer greeting;
    check_status shortfall; /* what it means if the check under way does not pass */
} runner_check;

/* Adds a demo, which must outlive the check, unless there are samples enough. */
void runner_check_add_demo(runner_check *check, const char *name, const demo *recorded,
                           const placement *place);

/* Adds a tape for that level: of the declared inputs, or else of frames. */
void runner_check_add_generated(runner_check *check, const char *path, const char *level_hash);

/* The runner in use, or a new one if that has failed or `fresh` is set. NULL with `why`. */
runner *runner_check_process(runner_check *check, bool fresh, reason *why);

bool runner_check_replay(runner_check *check, const trace_request *request, trace *out,
                         reason *why);

/* The step of a sample's digest number `index`, from 0. */
uint32_t sample_step(const sample *tried, uint32_t index);

void runner_check_free(runner_check *check);

#define wrong(why, ...) refuse(why, REASON_RUNNER_PROTOCOL, __VA_ARGS__)

/* Says why the check under way cannot be made, and returns false. */
bool runner_check_skip(runner_check *check, reason *why, const char *cause);

/* Replays the first sample with the members of this JSON object in its request. */
bool runner_check_replay_with(runner_check *check, const buffer *members, trace *out, reason *why);

/* The last of a trace's digests. */
bytes last_digest(const trace *computed);

/* input_checks.c */
bool check_input_ranges(runner_check *check, reason *why);

/* optional_checks.c */
bool check_declarations(runner_check *check, reason *why);
bool check_pokes(runner_check *check, reason *why);
bool check_synctest(runner_check *check, reason *why);
bool check_import(runner_check *check, reason *why);

typedef enum check_weight {
    CHECK_ADVICE,   /* verdicts are right without it */
    CHECK_REQUIRED, /* they may be wrong without it */
    CHECK_BASIC     /* as that, and later checks make no sense without it */
} check_weight;

typedef struct check_row {
    const char *name;
    const char *claim; /* what passing shows */
    check_weight weight;
    bool (*passes)(runner_check *check, reason *why);
} check_row;

/* In the order to run them; ends with {0}. */
extern const check_row runner_checks[];

#endif
