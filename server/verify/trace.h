/* A trace is what a runner computed for a tape: its answer to a replay, checked for shape. */
#ifndef SERVER_VERIFY_TRACE_H
#define SERVER_VERIFY_TRACE_H

#include "server/verify/runner.h"
#include "server/verify/verifier.h"

typedef struct trace_request {
    const char *path;
    const char *level_hash;
    bytes start; /* absent for a new game */
    bytes tape;
    uint32_t steps;
    bytes members;      /* a JSON object with the rest, such as digestsAt */
    size_t answer_size; /* beyond what any answer is allowed */
    /* Optional, and never sent. An answer spelled just like these, which have been checked already,
     * needs no checking or decoding of its own. */
    const demo_checkpoints *expected;
    const char *operation; /* in place of "replay"; its answer is not checked for shape */
    runner_caller caller;
    const demo *recorded_on; /* a flutter3d run whose engine the runner is to check, or NULL */
} trace_request;

/* Starts as {0}. The ranges are JSON within `answer`; those after `result` may be absent. */
typedef struct trace {
    runner_answer answer;
    bool fresh;
    bytes result;
    bytes digests; /* as many hex strings as were asked for */
    bytes sections;
    bytes fingerprint;
    bytes input_changes;
    bytes trail; /* not JSON but two bytes a step, in `decoded_trail` or in what was expected */
    buffer decoded_trail;
    bytes warnings;
    bool has_fingerprint;
    bool is_distinctive;   /* unless the runner says that its fingerprint holds too little play */
    buffer samples;        /* a JSON list of the digests at the sample steps, if asked for */
    buffer at_checkpoints; /* then also behind `digests` and `sections` */
} trace;

/* As runner_ask, but the runner's refusal becomes `why` too. */
bool runner_ask_or_refuse(runner *child, const runner_request *request, runner_answer *answer,
                          reason *why);

/* Has the runner replay. Its refusal of the tape, like any fault of its own, becomes `why`. */
bool trace_replay(runner *child, const trace_request *request, trace *out, reason *why);

/* Copies the result, with `state` and `endStep` first. Returns false if out of memory. */
bool trace_read_result(const trace *computed, verdict_result *result);

/* The sample step after `step`: every step at first, and later under 1% apart. */
uint64_t next_sample_step(uint64_t step);

/* Writes the member digestsAt with the demo's checkpoints, the sample steps, or both. */
void write_digest_steps(buffer *out, const demo *recording, bool with_checkpoints,
                        bool with_samples);

/* After a replay with samples: moves them to `samples`, and leaves the digests and sections as
 * they would be without. Returns false if out of memory. */
bool trace_separate_samples(trace *computed, const demo *recording, bool with_checkpoints);

void trace_free(trace *computed);

#endif
