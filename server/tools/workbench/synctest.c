/* A runner may do the test itself, as the C one does. Any other is sent each of its own snapshots
 * as the start of a tape of one frame: whatever a step needs that the snapshot lacks shows there.
 */
#include "server/tools/workbench/workbench.h"

#include "proto/demo/checkpoints.h"
#include "proto/json/write.h"

#include <stdio.h>

static uint32_t step_member(bytes object, const char *key)
{
    int64_t step = 0;
    json_read_integer(json_member(object, key), 0, UINT32_MAX, &step);
    return (uint32_t)step;
}

static bool read_runners_own(const playback *play, bytes answer, synctest_result *result,
                             reason *why)
{
    result->restores = step_member(answer, "restores");
    result->restored_at = step_member(answer, "restoredAt");
    json_read_text(json_member(answer, "refused"), result->refusal, sizeof result->refusal);
    return !json_is_set(json_member(answer, "step")) ||
           first_difference_set(&result->where, play, step_member(answer, "step"),
                                json_member(answer, "expected"), json_member(answer, "found"), why);
}

typedef struct restore_test {
    const playback *whole;
    json_cursor frames;
    json_cursor digests; /* of the run without a stop */
    state_stream states;
    buffer tape_head; /* the tape's other members, then the opening of its frames */
    buffer tape;
    buffer reply;
} restore_test;

static void write_tape_head(buffer *head, bytes tape)
{
    buffer_append_text(head, "{");
    json_cursor cursor = json_enter(tape);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        if (!json_string_is(key, "frames") && !json_string_is(key, "packed") &&
            !json_string_is(key, "steps")) {
            buffer_printf(head, "%.*s:%.*s,", (int)key.size, key.data, (int)value.size, value.data);
        }
    }
    buffer_append_text(head, "\"frames\":[");
}

static bool play_one_frame(restore_test *test, bytes start, bytes frame, reason *why)
{
    buffer_clear(&test->tape);
    buffer_append(&test->tape, test->tape_head.data, test->tape_head.size);
    buffer_append(&test->tape, frame.data, frame.size);
    buffer_append_text(&test->tape, "]}");
    if (test->tape.failed || test->tape_head.failed) {
        return refuse_out_of_memory(why);
    }
    demo piece = *test->whole->demo;
    piece.start = start;
    piece.tape = buffer_bytes(&test->tape);
    piece.steps = 1;
    playback_request request = {.digests = {1, 1}, .states = {1, 1}};
    return playback_ask(&(playback){test->whole->verifier, &piece}, request, &test->reply, why);
}

/* Plays the step after `restored_at` from `state`, which moves on to that step's. */
static bool try_step(restore_test *test, bytes *state, synctest_result *result, reason *why)
{
    uint32_t step = result->restored_at + 1;
    bytes frame = {0}, expected = {0}, found = {0};
    json_next_item(&test->frames, &frame);
    json_next_item(&test->digests, &expected);
    bool is_restored = state->data != NULL; /* a runner need not give step 0 */
    result->restores += is_restored;
    if (is_restored && !play_one_frame(test, *state, frame, why)) {
        snprintf(result->refusal, sizeof result->refusal, "%s", why->message);
        return why->code == REASON_BAD_START &&
               first_difference_set(&result->where, test->whole, result->restored_at, (bytes){0},
                                    (bytes){0}, why);
    }
    if (!state_stream_next(&test->states, state, why)) {
        return false;
    }
    if (!state->data) {
        return playback_refuse_stateless(step, why);
    }
    json_cursor digests = json_enter(json_member(buffer_bytes(&test->reply), "digests"));
    return !json_next_item(&digests, &found) || digests_match(expected, found, false) ||
           first_difference_set(&result->where, test->whole, step, *state,
                                playback_state_in(&test->reply, 1), why);
}

static bool try_each_step(restore_test *test, synctest_result *result, reason *why)
{
    bytes state;
    if (!state_stream_next(&test->states, &state, why)) {
        return false;
    }
    for (uint32_t step = 0; step < test->whole->demo->steps && !result->where.is_found; step++) {
        result->restored_at = step;
        if (!try_step(test, &state, result, why)) {
            return false;
        }
    }
    return true;
}

static bool test_from_outside(const playback *play, synctest_result *result, reason *why)
{
    buffer unpacked = {0};
    buffer baseline = {0};
    bytes frames;
    restore_test test = {.whole = play, .states = {.play = play}};
    bool is_done =
        playback_frames(play->demo, &unpacked, &frames, why) &&
        (frames.data || refuse(why, REASON_RUNNER_PROTOCOL,
                               "this tape is in the game's own encoding and cannot be cut, so the "
                               "runner must answer \"synctest\" itself")) &&
        playback_ask(play, (playback_request){.digests = {1, play->demo->steps}}, &baseline, why);
    if (is_done) {
        test.frames = json_enter(frames);
        test.digests = json_enter(json_member(buffer_bytes(&baseline), "digests"));
        write_tape_head(&test.tape_head, play->demo->tape);
        is_done = try_each_step(&test, result, why);
    }
    state_stream_free(&test.states);
    buffer_free(&test.tape_head);
    buffer_free(&test.tape);
    buffer_free(&test.reply);
    buffer_free(&baseline);
    buffer_free(&unpacked);
    return is_done;
}

bool synctest_demo(const playback *play, synctest_result *result, reason *why)
{
    buffer reply = {0};
    bool is_done = playback_ask(play, (playback_request){.synctest = true}, &reply, why);
    if (is_done) {
        bytes answer = json_member(buffer_bytes(&reply), "synctest");
        is_done = json_type_of(answer) == JSON_OBJECT ? read_runners_own(play, answer, result, why)
                                                      : test_from_outside(play, result, why);
    }
    buffer_free(&reply);
    return is_done;
}
