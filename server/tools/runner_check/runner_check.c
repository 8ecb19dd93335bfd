/* The samples of an examination, and its runner, which is apart from the verifier's pool. */
#include "server/tools/runner_check/runner_check.h"

#include "proto/json/write.h"

#include <stdio.h>

enum {
    MOST_DIGESTS = 2000,
    MADE_UP_STEPS = 300,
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

void examination_add_demo(examination *exam, const char *name, const demo *run,
                          const placement *place)
{
    if (exam->sample_count < MOST_SAMPLES) {
        sample *tried = &exam->samples[exam->sample_count++];
        tried->name = name;
        tried->request = (trace_request){path_list_at(&place->game->levels, place->level),
                                         place->level_hash, run->start, run->tape, run->steps};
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

void examination_add_made_up(examination *exam, const char *path, const char *level_hash)
{
    size_t variety = exam->sample_count++;
    sample *tried = &exam->samples[variety];
    buffer *out = &tried->tape;
    json_begin_object(out, NULL);
    json_write_integer(out, "seed", (int64_t)variety + 1);
    json_begin_array(out, "frames");
    for (size_t step = 0; step < MADE_UP_STEPS; step++) {
        write_frame(out, step, variety);
    }
    json_end_array(out);
    json_end_object(out);
    snprintf(tried->level_hash, sizeof tried->level_hash, "%s", level_hash);
    tried->name = "a made-up tape of frames";
    tried->made_up = true;
    tried->request =
        (trace_request){path, tried->level_hash, .tape = buffer_bytes(out), .steps = MADE_UP_STEPS};
    ask_for_everything(tried);
}

runner *examination_runner(examination *exam, bool fresh, reason *why)
{
    if (exam->child != NULL && (fresh || !runner_is_usable(exam->child))) {
        runner_stop(exam->child, 0);
        exam->child = NULL;
    }
    if (exam->child == NULL) {
        exam->child = runner_start(&exam->version->runner, -1, why);
    }
    return exam->child;
}

bool examination_replay(examination *exam, const trace_request *request, trace *out, reason *why)
{
    runner *child = examination_runner(exam, false, why);
    return child != NULL && trace_replay(child, request, out, why);
}

void examination_free(examination *exam)
{
    if (exam->child != NULL) {
        runner_stop(exam->child, 0);
    }
    for (size_t index = 0; index < exam->sample_count; index++) {
        buffer_free(&exam->samples[index].members);
        buffer_free(&exam->samples[index].tape);
        trace_free(&exam->samples[index].first);
    }
}
