/* Compares two stored runs' inputs in full, each through its end. */
#include "server/api/boards/handlers.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/api/boards/answers.h"
#include "server/store/demos.h"
#include "server/verify/similarity.h"

#include <inttypes.h>

/* A stored demo, copied out of its transaction. Starts as {0}. */
typedef struct compared_run {
    buffer upload;
    int64_t last_step;
    demo recording;
} compared_run;

static bool load(exchange *call, int64_t id, compared_run *loaded)
{
    stored_run run;
    if (!runs_find(call->db, id, &run)) {
        return exchange_refuse(call, REASON_NOT_FOUND, "there is no run %" PRId64, id);
    }
    bytes upload = demos_find(call->db, id);
    if (!upload.data) {
        return exchange_refuse(call, REASON_GONE, "the demo of run %" PRId64 " has expired", id);
    }
    bytes result = json_member(bytes_of(run.verdict ? run.verdict : "{}"), "result");
    loaded->last_step = UINT32_MAX;
    json_read_integer(json_member(result, "endStep"), 0, UINT32_MAX, &loaded->last_step);
    buffer_append(&loaded->upload, upload.data, upload.size);
    return !loaded->upload.failed || exchange_refuse(call, REASON_BUSY, "out of memory");
}

static bool load_both(exchange *call, compared_run runs[2])
{
    stored_run first;
    int64_t other = 0;
    if (!exchange_number(call, "with", 1, INT64_MAX, &other)) {
        return false;
    }
    if (other == 0) {
        return exchange_refuse(call, REASON_MALFORMED, "give the other run's id as ?with=");
    }
    exchange_read(call);
    if (!answer_find_run(call, &first)) {
        return false;
    }
    return load(call, first.id, &runs[0]) && load(call, other, &runs[1]) && exchange_commit(call);
}

static bool compare(exchange *call, compared_run runs[2], reason *why)
{
    const demo_limits *limits = &verifier_settings_of(call->service->verifier)->limits;
    played_tape tapes[2];
    for (int index = 0; index < 2; index++) {
        if (!demo_read(buffer_bytes(&runs[index].upload), limits, &runs[index].recording, why)) {
            return false;
        }
        tapes[index] = (played_tape){runs[index].recording.tape, (uint32_t)runs[index].last_step};
    }
    json_begin_object(&call->answer, NULL);
    bool is_compared = similarity_write_comparison(&call->answer, tapes[0], tapes[1], why);
    json_end_object(&call->answer);
    return is_compared;
}

void handle_get_comparison(exchange *call)
{
    compared_run runs[2] = {0};
    reason why;
    if (load_both(call, runs) && !compare(call, runs, &why)) {
        exchange_refuse_for(call, &why);
    }
    for (int index = 0; index < 2; index++) {
        demo_free(&runs[index].recording);
        buffer_free(&runs[index].upload);
    }
}
