/* One runner process and the conversation with it, as docs/reference/runners.md describes. */
#ifndef SERVER_VERIFY_RUNNER_H
#define SERVER_VERIFY_RUNNER_H

#include "server/support/log.h"
#include "server/verify/process.h"

enum {
    REQUEST_PARTS = 4
};

typedef struct runner runner;

/* Whom a request is for. Every member is optional. */
typedef struct runner_caller {
    const atomic_bool
        *abandoned; /* once true, the runner is given up and the wait ends as `busy` */
    /* If monotonic_ms is before this at any time during the request, the runner is demoted. */
    const _Atomic int64_t *yield_until_ms;
} runner_caller;

/* The members of a request but its `id`, in parts that are sent end to end without being joined. */
typedef struct runner_request {
    bytes parts[REQUEST_PARTS];
    uint32_t steps;     /* which the deadline grows with */
    size_t answer_size; /* beyond what any answer is allowed */
    runner_caller caller;
} runner_request;

/* Starts as {0}. The ranges point into `line`. */
typedef struct runner_answer {
    buffer line;
    bytes root;
    bytes error; /* absent unless the runner refused */
} runner_answer;

/* Starts a runner and waits for its greeting. Any wait ends, as `busy`, once the descriptor
 * `interrupt` is readable. Returns NULL with `why`. */
runner *runner_start(const runner_spec *spec, int interrupt, reason *why);

/* Sends a request and reads the answer with its `id`. After false, the runner is of no more use. */
bool runner_ask(runner *child, const runner_request *request, runner_answer *answer, reason *why);

/* The JSON object with which it greeted. */
bytes runner_greeting(const runner *child);

/* Whether it has been made to give way to other processes, which cannot be undone. */
bool runner_is_demoted(const runner *child);

/* Whether it was given up for its caller's sake, and not for a fault of its own. */
bool runner_was_abandoned(const runner *child);

/* Marks an answer as wrong: fills `why` with `runner_protocol` and returns false. */
bool runner_protocol_error(runner *child, reason *why, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Whether it has neither failed nor broken the protocol. */
bool runner_is_usable(const runner *child);

/* Logs what a runner wrote between requests, without waiting. Returns runner_is_usable. */
bool runner_drain(runner *child);

/* Ends its input, gives a usable runner `wait_ms` to exit, and kills what is left of its group.
 * Returns whether it exited in time. */
bool runner_stop(runner *child, int wait_ms);

/* Logs each line that a runner wrote beside its answers. All runners share one rate limit. */
void runner_log(log_level level, const char *label, bytes text);

#endif
