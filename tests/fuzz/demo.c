/* Any upload through decompression, the JSON scan and the demo reader. One that is accepted must
 * verify against its own digests, and any verdict must be sound JSON. */
#include "proto/json/scan.h"
#include "server/verify/compare.h"
#include "server/verify/fingerprint.h"
#include "tests/fuzz/support/target.h"

enum {
    EXPANDED_SIZE = 1 << 18
};

static void compare_with_itself(const demo *recording, verdict *outcome)
{
    trace own = {.digests = recording->checkpoints.digests,
                 .sections = recording->checkpoints.sections,
                 .trail = buffer_bytes(&recording->checkpoints.trail)};
    require(note_input_changes(recording, &own, outcome));
    require(note_fingerprints(recording, &own, outcome));
    note_old_fingerprint(recording, &own, outcome);
    compare_digests(recording, &own, outcome);
    require(outcome->kind == VERDICT_VERIFIED && outcome->checked_through <= recording->steps);
    same_value(recording->claim, recording->start);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    demo_limits limits = demo_default_limits;
    limits.expanded_size = EXPANDED_SIZE;
    demo recording;
    verdict outcome = {.result.end_step = VERDICT_NO_END, .steps_per_second = 1};
    if (demo_read((bytes){(const char *)data, size}, &limits, &recording, &outcome.reason) &&
        demo_check(&recording, &outcome.reason)) {
        compare_with_itself(&recording, &outcome);
    } else {
        verdict_refuse(&outcome, &outcome.reason);
        require(outcome.kind == VERDICT_REJECTED && outcome.reason.code != REASON_NONE);
    }
    demo_find_warnings(&recording, &outcome.warnings);
    outcome.labels = recording.labels;
    buffer json = {0};
    bytes root;
    verdict_write(&json, NULL, &outcome);
    require(json_scan(buffer_bytes(&json), JSON_DEFAULT_DEPTH, &root, &outcome.reason));
    buffer_free(&json);
    verdict_free(&outcome);
    demo_free(&recording);
    return 0;
}
