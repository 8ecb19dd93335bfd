/* Asks a demo's runner for digests, snapshots and events. */
#include "server/tools/workbench/workbench.h"

#include "proto/demo/tape.h"
#include "proto/json/write.h"

#include <stdio.h>

enum {
    FIRST_BATCH = 16,
    BATCH_GROWTH = 4,
    BATCH_BYTES = 16 * 1024 * 1024
};

typedef struct step_key {
    char text[sizeof "4294967295"];
} step_key;

static step_key key_of(uint32_t step)
{
    step_key key;
    snprintf(key.text, sizeof key.text, "%u", step);
    return key;
}

static void write_steps(buffer *json, const char *key, step_range steps)
{
    if (steps.count > 0) {
        json_begin_array(json, key);
        for (uint32_t i = 0; i < steps.count; i++) {
            json_write_integer(json, NULL, steps.first + i);
        }
        json_end_array(json);
    }
}

bool playback_ask(const playback *play, playback_request request, buffer *reply, reason *why)
{
    buffer members = {0};
    json_begin_object(&members, NULL);
    write_steps(&members, "digestsAt", request.digests);
    write_steps(&members, "statesAt", request.states);
    if (request.events.count > 0) {
        json_begin_object(&members, "events");
        json_write_integer(&members, "from", request.events.first);
        json_write_integer(&members, "to", request.events.first + request.events.count - 1);
        json_end_object(&members);
    }
    if (request.synctest) {
        json_write_bool(&members, "synctest", true);
    }
    json_end_object(&members);

    replay_options options = {.game = play->game,
                              .version = play->version,
                              .from_new_game = play->from_new_game,
                              .members = buffer_bytes(&members)};
    buffer_clear(reply);
    bool is_answered = members.failed
                           ? refuse_out_of_memory(why)
                           : verifier_replay(play->verifier, play->demo, &options, reply, why);
    buffer_free(&members);
    return is_answered;
}

bytes playback_state_in(const buffer *reply, uint32_t step)
{
    bytes state = json_member(json_member(buffer_bytes(reply), "states"), key_of(step).text);
    return json_is_set(state) ? state : (bytes){0};
}

bool playback_refuse_stateless(uint32_t step, reason *why)
{
    return refuse(why, REASON_RUNNER_PROTOCOL,
                  "the game's runner gave no snapshot of step %u; it must answer \"statesAt\" with "
                  "\"states\"",
                  step);
}

bool playback_compare(const playback *play, state_diff *diff, bytes left, bytes right, reason *why)
{
    const demo_labels *labels = &play->demo->labels;
    const char *game = labels->game[0] == '\0' && play->game ? play->game : labels->game;
    buffer greeting = {0};
    /* A demo that names no game is placed by its level, and its paths then stay flat. */
    if (verifier_greeting(play->verifier, game,
                          play->version ? play->version : labels->game_version, &greeting, why)) {
        diff->columns = json_member(buffer_bytes(&greeting), "columns");
    }
    bool is_compared = state_diff_compare(diff, left, right);
    diff->columns = (bytes){0};
    buffer_free(&greeting);
    return is_compared || refuse_out_of_memory(why);
}

bool playback_frames(const demo *recorded, buffer *scratch, bytes *frames, reason *why)
{
    *frames = recorded->frames;
    if (recorded->packed) {
        if (!tape_respell(scratch, NULL, recorded->tape, true, false, why)) {
            return false;
        }
        *frames = json_member(buffer_bytes(scratch), "frames");
    }
    return true;
}

static bool fetch_batch(state_stream *stream, reason *why)
{
    uint64_t size = FIRST_BATCH;
    if (stream->batch_size > 0) {
        uint64_t fitting = (uint64_t)stream->batch_size * BATCH_BYTES / stream->reply.size + 1;
        size = (uint64_t)stream->batch_size * BATCH_GROWTH;
        size = size < fitting ? size : fitting;
    }
    uint32_t left = stream->play->demo->steps + 1 - stream->step;
    stream->batch_size = size < left ? (uint32_t)size : left;
    stream->fetched_until = stream->step + stream->batch_size;
    playback_request request = {.states = {stream->step, stream->batch_size}};
    if (!playback_ask(stream->play, request, &stream->reply, why)) {
        return false;
    }
    stream->cursor = json_enter(json_member(buffer_bytes(&stream->reply), "states"));
    return true;
}

bool state_stream_next(state_stream *stream, bytes *state, reason *why)
{
    if (stream->step >= stream->fetched_until && !fetch_batch(stream, why)) {
        return false;
    }
    /* Runners give them in order, though they need not. */
    json_cursor ahead = stream->cursor;
    bytes key;
    if (json_next_member(&ahead, &key, state) && json_string_is(key, key_of(stream->step).text)) {
        stream->cursor = ahead;
    } else {
        *state = playback_state_in(&stream->reply, stream->step);
    }
    stream->step++;
    return true;
}

void state_stream_free(state_stream *stream)
{
    buffer_free(&stream->reply);
}

bool first_difference_set(first_difference *found, const playback *play, uint32_t step, bytes left,
                          bytes right, reason *why)
{
    found->is_found = true;
    found->step = step;
    if (!left.data || !right.data) {
        return true;
    }
    const bytes states[2] = {left, right};
    for (int side = 0; side < 2; side++) {
        buffer_clear(&found->states[side]);
        buffer_append(&found->states[side], states[side].data, states[side].size);
    }
    if (found->states[0].failed || found->states[1].failed) {
        return refuse_out_of_memory(why);
    }
    return playback_compare(play, &found->diff, buffer_bytes(&found->states[0]),
                            buffer_bytes(&found->states[1]), why);
}

void first_difference_free(first_difference *found)
{
    buffer_free(&found->states[0]);
    buffer_free(&found->states[1]);
    state_diff_free(&found->diff);
}
