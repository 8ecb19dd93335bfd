/* Any bytes as a runner's answer to a replay, through to the verdict, which must be sound JSON. */
#include "proto/json/scan.h"
#include "server/support/log.h"
#include "server/verify/compare.h"
#include "server/verify/fingerprint.h"
#include "tests/fuzz/support/fake_runner.h"
#include "tests/fuzz/support/target.h"

enum {
    DEEPEST = 1000
};

static const char DEMO[] =
    "{\"format\":\"runproof.demo\",\"version\":1,\"levelHash\":\"a\",\"claim\":{\"score\":[1,{}]},"
    "\"tape\":{\"seed\":1,\"frames\":[{},{},{}]},\"checkpoints\":{\"every\":2,\"steps\":[2,3],"
    "\"digests\":[\"0a\",\"0b\"],\"trail\":\"CQAKAAsA\",\"sections\":{\"player\":\"AQACAA==\"}}}";

static bytes output;

bytes fake_runner_next_answer(void)
{
    return output;
}

static void replay_and_compare(const demo *recording, runner *child, verdict *outcome)
{
    trace_request request = {"a.json",
                             "a",
                             .tape = recording->tape,
                             .steps = recording->steps,
                             .members = bytes_of("{\"digestsAt\":[2,3]}"),
                             .expected = &recording->checkpoints};
    trace computed = {0};
    if (trace_replay(child, &request, &computed, &outcome->reason)) {
        require(trace_read_result(&computed, &outcome->result));
        require(note_input_changes(recording, &computed, outcome));
        require(note_fingerprints(recording, &computed, outcome));
        note_old_fingerprint(recording, &computed, outcome);
        require(compare_digests(recording, &computed, outcome) &&
                outcome->divergence.step <= recording->steps);
        same_value(recording->claim, computed.result);
    } else {
        verdict_refuse(outcome, &outcome->reason);
    }
    trace_free(&computed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static runner_spec spec = {"fuzz", .startup_timeout_ms = 1e6, .replay_timeout_ms = 1e6};
    log_configure(LOG_ERROR, false);
    buffer line = {0};
    buffer_append(&line, data, size);
    buffer_append_text(&line, "\n");
    output = buffer_bytes(&line);
    demo recording;
    verdict outcome = {.steps_per_second = 1};
    require(demo_read(bytes_of(DEMO), &demo_default_limits, &recording, &outcome.reason));
    runner *child = runner_start(&spec, -1, &outcome.reason);
    require(child != NULL);
    replay_and_compare(&recording, child, &outcome);
    runner_stop(child, 0);

    buffer json = {0};
    bytes root;
    verdict_write(&json, NULL, &outcome);
    require(json_scan(buffer_bytes(&json), DEEPEST, &root, &outcome.reason));
    buffer_free(&json);
    verdict_free(&outcome);
    demo_free(&recording);
    buffer_free(&line);
    return 0;
}
