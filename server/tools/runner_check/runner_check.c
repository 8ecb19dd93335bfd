/* The replays that the checks try, and their runner, which is not one of the verifier's pool. */
#include "server/tools/runner_check/runner_check.h"

#include "proto/json/write.h"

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

void runner_check_add_generated(runner_check *check, const char *path, const char *level_hash)
{
    size_t variety = check->sample_count++;
    sample *tried = &check->samples[variety];
    buffer *out = &tried->tape;
    json_begin_object(out, NULL);
    json_write_integer(out, "seed", (int64_t)variety + 1);
    json_begin_array(out, "frames");
    for (size_t step = 0; step < GENERATED_STEPS; step++) {
        write_frame(out, step, variety);
    }
    json_end_array(out);
    json_end_object(out);
    snprintf(tried->level_hash, sizeof tried->level_hash, "%s", level_hash);
    tried->name = "a made-up tape of frames";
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

void runner_check_free(runner_check *check)
{
    if (check->child != NULL) {
        runner_stop(check->child, 0);
    }
    for (size_t index = 0; index < check->sample_count; index++) {
        buffer_free(&check->samples[index].members);
        buffer_free(&check->samples[index].tape);
        trace_free(&check->samples[index].first);
    }
}
