/* One version of a game's runner under the examination of `runproof runner-check`. */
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
    bool made_up;     /* rather than taken from a demo */
    trace_request request;
    uint32_t stride; /* its digestsAt has each multiple of this, and the last step */
    buffer members;
    buffer tape;
    char level_hash[DEMO_NAME_SIZE];
    trace first;
} sample;

/* Starts as {game, version}. */
typedef struct examination {
    const catalog_game *game;
    const catalog_version *version;
    runner *child;
    sample samples[MOST_SAMPLES];
    size_t sample_count;
} examination;

/* Adds a demo, which must outlive the examination, unless there are samples enough. */
void examination_add_demo(examination *exam, const char *name, const demo *run,
                          const placement *place);

/* Adds a tape of frames that plays on that level. */
void examination_add_made_up(examination *exam, const char *path, const char *level_hash);

/* The runner in use, or a new one if that has failed or `fresh` is set. NULL with `why`. */
runner *examination_runner(examination *exam, bool fresh, reason *why);

bool examination_replay(examination *exam, const trace_request *request, trace *out, reason *why);

/* The step of a sample's digest number `index`, from 0. */
uint32_t sample_step(const sample *tried, uint32_t index);

void examination_free(examination *exam);

#endif
