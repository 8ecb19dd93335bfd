/* Takes the place of process_start in a target that is linked with --wrap=process_start. The runner
 * is a socket whose messages are a greeting and the two halves of one answer. As it has no process,
 * a pool takes it for dead, and starts another for each request. */
#ifndef TESTS_FUZZ_SUPPORT_FAKE_RUNNER_H
#define TESTS_FUZZ_SUPPORT_FAKE_RUNNER_H

#include "proto/base/bytes.h"

/* The target defines this: what the next runner writes after its greeting. */
bytes fake_runner_next_answer(void);

#endif
