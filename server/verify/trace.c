/* A wrong answer must end as `runner_protocol` here, or it would later look like the player's
 * fault. */
#include "server/verify/trace.h"

#include "proto/demo/checkpoints.h"
#include "proto/json/read.h"
#include "proto/json/write.h"

#include <inttypes.h>
#include <string.h>

/* The codes with which a runner may refuse a request. */
static const bool runner_may_give[REASON_COUNT] = {[REASON_MALFORMED] = true,
                                                   [REASON_TOO_LARGE] = true,
                                                   [REASON_UNSUPPORTED_VERSION] = true,
                                                   [REASON_UNSUPPORTED_FEATURE] = true,
                                                   [REASON_UNKNOWN_GAME_VERSION] = true,
                                                   [REASON_UNKNOWN_LEVEL] = true,
                                                   [REASON_BAD_START] = true,
                                                   [REASON_BAD_INPUT] = true,
                                                   [REASON_UNREADABLE] = true,
                                                   [REASON_BUSY] = true};

static bool runner_refused(runner *child, bytes error, reason *why)
{
    char name[DEMO_NAME_SIZE] = "";
    buffer message = {0};
    json_read_text(json_member(error, "code"), name, sizeof name);
    json_read_string(json_member(error, "message"), &message);
    const char *text = message.size > 0 ? message.data : "the runner gave no cause";
    reason_code code = reason_named(bytes_of(name));
    if (message.failed) {
        refuse_out_of_memory(why);
    } else if (runner_may_give[code]) {
        refuse(why, code, "%s", text);
    } else {
        runner_protocol_error(child, why, "refused with the unknown code \"%s\": %s", name, text);
    }
    buffer_free(&message);
    return false;
}

bool runner_ask_or_refuse(runner *child, const runner_request *request, runner_answer *answer,
                          reason *why)
{
    if (!runner_ask(child, request, answer, why)) {
        return false;
    }
    return answer->error.data == NULL || runner_refused(child, answer->error, why);
}

static bool check_digests(runner *child, bytes digests, bytes asked_steps, reason *why)
{
    size_t asked = 0;
    json_cursor cursor = json_enter(asked_steps);
    for (bytes step; json_next_item(&cursor, &step);) {
        asked++;
    }
    size_t given = 0;
    cursor = json_enter(digests);
    for (bytes digest; json_next_item(&cursor, &digest); given++) {
        if (!digest_is_hex(digest)) {
            return runner_protocol_error(child, why, "gave digests[%zu], which is no hex string",
                                         given);
        }
    }
    return given == asked ||
           runner_protocol_error(child, why, "gave %zu digests for the %zu steps of digestsAt",
                                 given, asked);
}

static bool check_result(runner *child, bytes result, uint32_t steps, reason *why)
{
    char state[VERDICT_STATE_SIZE];
    if (!json_read_text(json_member(result, "state"), state, sizeof state)) {
        return runner_protocol_error(child, why,
                                     "gave no result with a state of playing, dead or complete");
    }
    bytes end = json_member(result, "endStep");
    int64_t step = 0;
    return !json_is_set(end) || json_read_integer(end, 0, steps, &step) ||
           runner_protocol_error(child, why, "gave a result.endStep that is no step of the tape");
}

static bool read_trail(runner *child, bytes value, const trace_request *request, trace *out,
                       reason *why)
{
    if (!json_is_set(value)) {
        return true;
    }
    if (request->expected != NULL && bytes_same(value, request->expected->trail_text)) {
        out->trail = buffer_bytes(&request->expected->trail);
        return true;
    }
    bool decoded = json_read_base64(value, &out->decoded_trail);
    out->trail = buffer_bytes(&out->decoded_trail);
    if (out->decoded_trail.failed) {
        return refuse_out_of_memory(why);
    }
    return (decoded && out->trail.size == (size_t)request->steps * TRAIL_BYTES) ||
           runner_protocol_error(child, why, "gave a trail that is not base64 of two bytes a step");
}

static bool read_answer(runner *child, const trace_request *request, trace *out, reason *why)
{
    enum {
        STEPS,
        FRESH,
        RESULT,
        DIGESTS,
        TRAIL,
        SECTIONS,
        FINGERPRINT,
        INPUT_CHANGES,
        DISTINCTIVE,
        WARNINGS,
        COUNT
    };
    static const char *const keys[COUNT] = {
        "steps",    "fresh",       "result",       "digests",     "trail",
        "sections", "fingerprint", "inputChanges", "distinctive", "warnings"};
    bytes member[COUNT];
    json_members(out->answer.root, keys, member, COUNT);
    int64_t steps = 0;
    if (!json_read_integer(member[STEPS], request->steps, request->steps, &steps)) {
        return runner_protocol_error(
            child, why, "gave the wrong steps, or none, for a tape of %" PRIu32, request->steps);
    }
    if (json_is_set(member[FRESH]) && !json_read_bool(member[FRESH], &out->fresh)) {
        return runner_protocol_error(child, why, "gave a fresh that is neither true nor false");
    }
    out->result = member[RESULT];
    out->digests = member[DIGESTS];
    out->sections = member[SECTIONS];
    out->fingerprint = member[FINGERPRINT];
    out->has_fingerprint =
        json_type_of(out->fingerprint) == JSON_STRING && !json_string_is(out->fingerprint, "");
    out->is_distinctive = !bytes_equal(member[DISTINCTIVE], "false");
    out->warnings = member[WARNINGS];
    out->input_changes = member[INPUT_CHANGES];
    bool as_expected =
        request->expected != NULL && bytes_same(out->digests, request->expected->digests);
    return (as_expected ||
            check_digests(child, out->digests, json_member(request->members, "digestsAt"), why)) &&
           check_result(child, out->result, request->steps, why) &&
           read_trail(child, member[TRAIL], request, out, why);
}

static void write_recorded_on(buffer *head, const demo *recording)
{
    json_begin_object(head, "recordedOn");
    if (recording->physics.data != NULL) {
        json_write_raw(head, "physics", recording->physics);
    }
    if (recording->simulation.data != NULL) {
        json_write_raw(head, "simulation", recording->simulation);
    }
    json_end_object(head);
}

static void write_head(buffer *head, const trace_request *request)
{
    json_write_text(head, "op", request->operation != NULL ? request->operation : "replay");
    json_write_text(head, "path", request->path);
    json_write_text(head, "levelHash", request->level_hash);
    bool asks_digests = false;
    json_cursor cursor = json_enter(request->members);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        asks_digests |= json_string_is(key, "digestsAt");
        buffer_append_text(head, ",");
        buffer_append(head, key.data, (size_t)(value.data + value.size - key.data));
    }
    /* A runner can count on digestsAt, whatever the replay is for. */
    if (!asks_digests && request->operation == NULL) {
        json_write_raw(head, "digestsAt", bytes_of("[]"));
    }
    if (request->recorded_on != NULL) {
        write_recorded_on(head, request->recorded_on);
    }
    if (request->start.data != NULL) {
        buffer_append_text(head, ",\"start\":");
    }
}

bool trace_replay(runner *child, const trace_request *request, trace *out, reason *why)
{
    buffer head = {0};
    write_head(&head, request);
    runner_request message = {
        .parts = {buffer_bytes(&head), request->start, bytes_of(",\"tape\":"), request->tape},
        .steps = request->steps,
        .answer_size = request->answer_size,
        .caller = request->caller};
    bool answered = head.failed ? refuse_out_of_memory(why)
                                : runner_ask_or_refuse(child, &message, &out->answer, why);
    buffer_free(&head);
    return answered && (request->operation != NULL || read_answer(child, request, out, why));
}

bool trace_read_result(const trace *computed, verdict_result *result)
{
    json_read_text(json_member(computed->result, "state"), result->state, sizeof result->state);
    json_read_bool(json_member(computed->result, "unranked"), &result->unranked);
    result->end_step = VERDICT_NO_END;
    json_read_integer(json_member(computed->result, "endStep"), 0, UINT32_MAX, &result->end_step);

    buffer *out = &result->json;
    json_begin_object(out, NULL);
    json_write_text(out, "state", result->state);
    if (result->end_step == VERDICT_NO_END) {
        json_write_null(out, "endStep");
    } else {
        json_write_integer(out, "endStep", result->end_step);
    }
    json_cursor cursor = json_enter(computed->result);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        if (!json_string_is(key, "state") && !json_string_is(key, "endStep")) {
            buffer_append_text(out, ",");
            buffer_append(out, key.data, key.size);
            buffer_append_text(out, ":");
            buffer_append(out, value.data, value.size);
        }
    }
    json_end_object(out);
    if (out->failed) {
        buffer_free(out);
        return false;
    }
    return true;
}

void trace_free(trace *computed)
{
    buffer_free(&computed->answer.line);
    buffer_free(&computed->decoded_trail);
    buffer_free(&computed->samples);
    buffer_free(&computed->at_checkpoints);
}
