/* Any upload through decompression, the JSON scan and the demo reader. One that is accepted must
 * verify against its own digests, and any verdict must be sound JSON. */
#include "proto/json/scan.h"
#include "server/verify/compare.h"
#include "server/verify/fingerprint.h"
#include "tests/fuzz/support/target.h"

enum {
    EXPANDED_SIZE = 1 << 18
};

static void judge_against_itself(const demo *run, verdict *judged)
{
    trace own = {.digests = run->checkpoints.digests,
                 .sections = run->checkpoints.sections,
                 .trail = buffer_bytes(&run->checkpoints.trail)};
    fingerprint_run(run, &own, judged);
    compare_digests(run, &own, judged);
    require(judged->kind == VERDICT_VERIFIED && judged->checked_through <= run->steps);
    same_value(run->claim, run->start);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    demo_limits limits = demo_default_limits;
    limits.expanded_size = EXPANDED_SIZE;
    demo run;
    verdict judged = {.result.end_step = VERDICT_NO_END, .steps_per_second = 1};
    if (demo_read((bytes){(const char *)data, size}, &limits, &run, &judged.reason) &&
        demo_check(&run, &judged.reason)) {
        judge_against_itself(&run, &judged);
    } else {
        verdict_refuse(&judged, &judged.reason);
        require(judged.kind == VERDICT_REJECTED && judged.reason.code != REASON_NONE);
    }
    judged.labels = run.labels;
    buffer json = {0};
    bytes root;
    verdict_write(&json, NULL, &judged);
    require(json_scan(buffer_bytes(&json), JSON_DEFAULT_DEPTH, &root, &judged.reason));
    buffer_free(&json);
    verdict_free(&judged);
    demo_free(&run);
    return 0;
}
