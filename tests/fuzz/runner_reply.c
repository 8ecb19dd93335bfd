/* Any bytes as a runner's answer to a replay, through to the verdict, which must be sound JSON. The
 * runner is a socket whose messages are the greeting and the two halves of the input with a line
 * end. */
#include "proto/json/scan.h"
#include "server/support/log.h"
#include "server/verify/compare.h"
#include "server/verify/fingerprint.h"
#include "tests/fuzz/support/target.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    DEEPEST = 1000
};

static const char DEMO[] =
    "{\"format\":\"runproof.demo\",\"version\":1,\"levelHash\":\"a\",\"claim\":{\"score\":[1,{}]},"
    "\"tape\":{\"seed\":1,\"frames\":[{},{},{}]},\"checkpoints\":{\"every\":2,\"steps\":[2,3],"
    "\"digests\":[\"0a\",\"0b\"],\"trail\":\"CQAKAAsA\",\"sections\":{\"player\":\"AQACAA==\"}}}";

static bytes output;

int start_pretence(const runner_spec *spec, process *child) __asm__("__wrap_process_start");

int start_pretence(const runner_spec *spec, process *child)
{
    (void)options;
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends) == 0);
    size_t half = output.size / 2;
    bytes messages[] = {bytes_of("{\"protocol\":1}\n"),
                        {output.data, half},
                        {output.data + half, output.size - half}};
    for (size_t index = 0; index < sizeof messages / sizeof *messages; index++) {
        send(ends[1], messages[index].data, messages[index].size, 0);
    }
    close(ends[1]);
    *child = (process){-1, open("/dev/null", O_WRONLY), ends[0], -1};
    return 0;
}

static void judge(const demo *run, runner *child, verdict *judged)
{
    trace_request request = {"a.json",
                             "a",
                             .tape = run->tape,
                             .steps = run->steps,
                             .members = bytes_of("{\"digestsAt\":[2,3]}"),
                             .expected = &run->checkpoints};
    trace computed = {0};
    if (trace_replay(child, &request, &computed, &judged->reason)) {
        require(trace_read_result(&computed, &judged->result));
        fingerprint_run(run, &computed, judged);
        require(compare_digests(run, &computed, judged) && judged->divergence.step <= run->steps);
        same_value(run->claim, computed.result);
    } else {
        verdict_refuse(judged, &judged->reason);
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
    demo run;
    verdict judged = {.steps_per_second = 1};
    require(demo_read(bytes_of(DEMO), &demo_default_limits, &run, &judged.reason));
    runner *child = runner_start(&spec, -1, &judged.reason);
    require(child != NULL);
    judge(&run, child, &judged);
    runner_stop(child, 0);

    buffer json = {0};
    bytes root;
    verdict_write(&json, NULL, &judged);
    require(json_scan(buffer_bytes(&json), DEEPEST, &root, &judged.reason));
    buffer_free(&json);
    verdict_free(&judged);
    demo_free(&run);
    buffer_free(&line);
    return 0;
}
