/* The replays that the checks try, and their runner, which is not one of the verifier's pool. */
#include "server/tools/runner_check/runner_check.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/tools/workbench/tapes.h"

#include <stdio.h>

enum {
    MOST_DIGESTS = 2000,
    GENERATED_STEPS = 300,
    STEPS_PER_TURN = 20
};

uint32_t sample_step(const sample *tried, uint32_t index)
{
    uint32_t step = (index + 1) * tried->stride;
    return step < tried->request.steps ? step : tried->request.steps;
}

static void ask_for_everything(sample *tried)
{
    uint32_t steps = tried->request.steps;
    buffer *out = &tried->members;
    tried->stride = (steps + MOST_DIGESTS - 1) / MOST_DIGESTS;
    json_begin_object(out, NULL);
    json_begin_array(out, "digestsAt");
    for (uint32_t index = 0; index * tried->stride < steps; index++) {
        json_write_integer(out, NULL, sample_step(tried, index));
    }
    json_end_array(out);
    json_write_bool(out, "trail", true);
    json_write_bool(out, "sections", true);
    json_end_object(out);
    tried->request.members = buffer_bytes(out);
}

void runner_check_add_demo(runner_check *check, const char *name, const demo *recorded,
                           const placement *place)
{
    if (check->sample_count < MOST_SAMPLES) {
        sample *tried = &check->samples[check->sample_count++];
        tried->name = name;
        tried->request =
            (trace_request){path_list_at(&place->game->levels, place->level), place->level_hash,
                            recorded->start, recorded->tape, recorded->steps};
        ask_for_everything(tried);
    }
}

/* It walks in a square and taps common buttons; a game ignores those that it does not define. */
static void write_frame(buffer *out, size_t step, size_t variety)
{
    static const char *const moves[] = {"sy", "sx"};
    static const char buttons[] = "[\"jump\",\"fire\",\"use\",\"up\"]";
    size_t turn = step / STEPS_PER_TURN + variety;
    json_begin_object(out, NULL);
    json_write_integer(out, moves[turn % 2], turn % 4 < 2 ? 1 : -1);
    if (step % STEPS_PER_TURN == 0) {
        json_write_raw(out, step / STEPS_PER_TURN % 2 == 0 ? "pressed" : "released",
                       bytes_of(buttons));
    }
    json_end_object(out);
}

static void write_frames(buffer *out, size_t variety)
{
    json_begin_object(out, NULL);
    json_write_integer(out, "seed", (int64_t)variety + 1);
    json_begin_array(out, "frames");
    for (size_t step = 0; step < GENERATED_STEPS; step++) {
        write_frame(out, step, variety);
    }
    json_end_array(out);
    json_end_object(out);
}

void runner_check_add_generated(runner_check *check, const char *path, const char *level_hash)
{
    size_t variety = check->sample_count++;
    sample *tried = &check->samples[variety];
    buffer *out = &tried->tape;
    bytes inputs = json_member(buffer_bytes(&check->greeting), "inputs");
    if (json_type_of(inputs) == JSON_OBJECT) {
        tape_write_random(out, inputs, (uint32_t)variety + 1, GENERATED_STEPS);
        tried->name = "a random tape of the declared inputs";
    } else {
        write_frames(out, variety);
        tried->name = "a made-up tape of frames";
    }
    snprintf(tried->level_hash, sizeof tried->level_hash, "%s", level_hash);
    tried->generated = true;
    tried->request = (trace_request){path, tried->level_hash, .tape = buffer_bytes(out),
                                     .steps = GENERATED_STEPS};
    ask_for_everything(tried);
}

runner *runner_check_process(runner_check *check, bool fresh, reason *why)
{
    if (check->child != NULL && (fresh || !runner_is_usable(check->child))) {
        runner_stop(check->child, 0);
        check->child = NULL;
    }
    if (check->child == NULL) {
        check->child = runner_start(&check->version->runner, -1, why);
    }
    return check->child;
}

bool runner_check_replay(runner_check *check, const trace_request *request, trace *out, reason *why)
{
    runner *child = runner_check_process(check, false, why);
    return child != NULL && trace_replay(child, request, out, why);
}

bool runner_check_replay_with(runner_check *check, const buffer *members, trace *out, reason *why)
{
    trace_request request = check->samples->request;
    request.members = buffer_bytes(members);
    return members->failed ? refuse_out_of_memory(why)
                           : runner_check_replay(check, &request, out, why);
}

bool runner_check_skip(runner_check *check, reason *why, const char *cause)
{
    check->shortfall = CHECK_SKIPPED;
    return wrong(why, "%s", cause);
}

bytes last_digest(const trace *computed)
{
    bytes last = {0};
    json_cursor cursor = json_enter(computed->digests);
    for (bytes item; json_next_item(&cursor, &item);) {
        last = item;
    }
    return last;
}

void runner_check_free(runner_check *check)
{
    buffer_free(&check->greeting);
    if (check->child != NULL) {
        runner_stop(check->child, 0);
    }
    for (size_t index = 0; index < check->sample_count; index++) {
        buffer_free(&check->samples[index].members);
        buffer_free(&check->samples[index].tape);
        trace_free(&check->samples[index].first);
    }
}
