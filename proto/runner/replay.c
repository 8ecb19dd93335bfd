/* The `replay` operation: plays the tape once, and notes on the way what the request asks for. */
#include "runproof/replay.h"

#include "proto/base/public_error.h"
#include "proto/demo/tape.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "proto/runner/request.h"
#include "proto/state/state.h"
#include "runproof/snapshot.h"

#include <stdio.h>
#include <stdlib.h>

#define NEVER UINT32_MAX

enum {
    PATH_SIZE = 256,
    MOST_POKES = 1000,
    DISTINCTIVE_TURNS = 4
};

/* The fingerprint is the player's path, which tells players apart only once they have steered. A
 * turn is a change of heading that follows a change of input. */
typedef struct steering {
    uint32_t turns;
    uint32_t heading;
    bool has_new_input;
    rp_vec3 place;
    float move_x, move_y;
} steering;

/* A rising list of steps, read as the replay reaches them. */
typedef struct schedule {
    json_cursor cursor;
    uint32_t next;
    bool in_order;
} schedule;

typedef struct replay {
    parsed_tape parsed;
    void *start;
    uint16_t *trail;

    schedule digests_at;
    bool wants_sections;
    size_t digest_count;
    buffer *digests;
    buffer sections;

    schedule states_at;
    buffer states;

    bytes pokes;
    uint32_t next_poke;
    bool poke_failed;
    rp_result poked_result;
    reason *why;

    steering steered;

    uint32_t events_from, events_to;
    buffer events;
    buffer inputs;
} replay;

static void advance(schedule *steps, int64_t least)
{
    bytes item;
    int64_t step = NEVER;
    if (json_next_item(&steps->cursor, &item) &&
        !json_read_integer(item, least, NEVER - 1, &step)) {
        steps->in_order = false;
    }
    steps->next = (uint32_t)step;
}

static schedule schedule_of(bytes list)
{
    schedule steps = {json_enter(list), NEVER, true};
    advance(&steps, 0);
    return steps;
}

static void note_digest(replay *job, rp_world *world)
{
    uint64_t sections[RP_MAX_SECTIONS];
    json_write_hex64(job->digests, NULL,
                     rp_state_digest(world, job->wants_sections ? sections : NULL));
    job->digest_count++;
    if (job->wants_sections) {
        uint16_t row[RP_MAX_SECTIONS];
        uint32_t count = rp_state_section_count(world);
        for (uint32_t i = 0; i < count; i++) {
            row[i] = (uint16_t)sections[i];
        }
        buffer_append(&job->sections, row, count * sizeof *row);
    }
}

static void note_state(replay *job, const rp_world *world, uint32_t step)
{
    char key[sizeof "4294967295"];
    snprintf(key, sizeof key, "%u", step);
    state_write(&job->states, key, rp_state_sections(world), rp_state_data(world));
}

static void note_events(replay *job, const rp_world *world, uint32_t step, const rp_frame *frame)
{
    json_begin_object(&job->inputs, NULL);
    json_write_integer(&job->inputs, "step", step);
    frame_write_members(&job->inputs, frame, NULL, world->game);
    json_end_object(&job->inputs);

    uint32_t count;
    const rp_event *events = rp_world_events(world, &count);
    for (const rp_event *event = events; event < events + count; event++) {
        json_begin_object(&job->events, NULL);
        json_write_integer(&job->events, "step", step);
        json_write_text(&job->events, "name", event->name);
        if (event->source != NULL && event->source[0] != '\0') {
            json_write_text(&job->events, "source", event->source);
        }
        if (event->text != NULL && event->text[0] != '\0') {
            json_write_text(&job->events, "text", event->text);
        }
        json_write_integer(&job->events, "value", event->value);
        json_end_object(&job->events);
    }
}

static uint32_t earlier(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static uint32_t step_member(bytes object, const char *name)
{
    int64_t step = 0;
    json_read_integer(json_member(object, name), 0, NEVER, &step);
    return (uint32_t)step;
}

static bool apply_poke(rp_world *world, bytes poke, uint32_t step, reason *why)
{
    char path[PATH_SIZE];
    bytes value = json_member(poke, "value");
    if (!json_read_text(json_member(poke, "path"), path, sizeof path) || !json_is_set(value)) {
        return refuse(why, REASON_BAD_INPUT, "pokes: each needs a step, a path and a value");
    }
    buffer text = {0};
    buffer_append(&text, value.data, value.size);
    rp_error error;
    bool poked = text.failed ? rp_fail_out_of_memory(&error)
                             : rp_snapshot_poke(world, path, text.data, &error);
    buffer_free(&text);
    if (!poked) {
        rp_fail_within(&error, "the poke after step %u: ", step);
        reason_from_error(why, REASON_BAD_INPUT, &error);
    }
    return poked;
}

/* Pokes come in any order, so each step that has one walks the list. */
static void apply_pokes(replay *job, rp_world *world, uint32_t step)
{
    job->next_poke = NEVER;
    json_cursor cursor = json_enter(job->pokes);
    for (bytes poke; !job->poke_failed && json_next_item(&cursor, &poke);) {
        uint32_t at = step_member(poke, "step");
        if (at == step) {
            job->poke_failed = !apply_poke(world, poke, step, job->why);
        } else if (at > step) {
            job->next_poke = earlier(job->next_poke, at);
        }
    }
}

/* rp_replay has noted the step before a poke could change it, so it is noted again. */
static void note_poked_step(replay *job, rp_world *world, uint32_t step)
{
    if (step > 0 && job->trail != NULL) {
        job->trail[step - 1] = (uint16_t)rp_state_digest(world, NULL);
    }
    rp_result_update(&job->poked_result, world, step);
}

static uint32_t sign_of(float change)
{
    return (change > 0) + 2 * (change < 0);
}

/* Returns whether there is reason to look again after the next step. */
static bool follow_steering(steering *steered, const rp_world *world, const rp_frame *frame)
{
    if (steered->turns == DISTINCTIVE_TURNS || world->game->player_at == NULL ||
        world->run->state != RP_PLAYING) {
        return false;
    }
    rp_vec3 place = world->game->player_at(world);
    if (frame != NULL) {
        steered->has_new_input |= frame->pressed != 0 || frame->look_x != 0 ||
                                  frame->call_count > 0 || frame->move_x != steered->move_x ||
                                  frame->move_y != steered->move_y;
        uint32_t heading = sign_of(place.x - steered->place.x) |
                           sign_of(place.y - steered->place.y) << 2 |
                           sign_of(place.z - steered->place.z) << 4;
        if (heading != steered->heading && steered->has_new_input) {
            steered->turns++;
            steered->has_new_input = false;
        }
        steered->heading = heading;
        steered->move_x = frame->move_x;
        steered->move_y = frame->move_y;
    }
    steered->place = place;
    return true;
}

static uint32_t observe(void *context, rp_world *world, uint32_t step, const rp_frame *frame)
{
    replay *job = context;
    if (json_is_set(job->pokes)) {
        if (step == job->next_poke) {
            apply_pokes(job, world, step);
        }
        note_poked_step(job, world, step);
    }
    if (step == job->digests_at.next) {
        note_digest(job, world);
        advance(&job->digests_at, (int64_t)step + 1);
    }
    if (step == job->states_at.next) {
        note_state(job, world, step);
        advance(&job->states_at, (int64_t)step + 1);
    }
    if (frame != NULL && step >= job->events_from && step <= job->events_to) {
        note_events(job, world, step, frame);
    }
    if (follow_steering(&job->steered, world, frame) || json_is_set(job->pokes)) {
        return step + 1;
    }
    uint32_t next = earlier(job->digests_at.next, job->states_at.next);
    uint32_t next_events = step < job->events_from ? job->events_from : step + 1;
    return step < job->events_to ? earlier(next, next_events) : next;
}

static bool is_true(bytes value)
{
    bool flag = false;
    return json_read_bool(value, &flag) && flag;
}

static bool check_pokes(bytes pokes, uint32_t steps, reason *why)
{
    json_cursor cursor = json_enter(pokes);
    uint32_t count = 0;
    for (bytes poke; json_next_item(&cursor, &poke); count++) {
        int64_t step = 0;
        if (count == MOST_POKES || !json_read_integer(json_member(poke, "step"), 0, steps, &step)) {
            return refuse(why, REASON_BAD_INPUT,
                          "pokes[%u]: expected at most %d, each at a step of the tape's %u", count,
                          MOST_POKES, steps);
        }
    }
    return true;
}

static bool read_request(replay *job, const rp_world *world, const bytes *request, reason *why)
{
    if (!tape_read(request[REQUEST_TAPE], world->game, &job->parsed, why) ||
        !request_read_start(world, request[REQUEST_START], &job->start, why)) {
        return false;
    }
    if (is_true(request[REQUEST_TRAIL])) {
        job->trail = reallocarray(NULL, (size_t)job->parsed.tape.steps + 1, sizeof *job->trail);
        if (job->trail == NULL) {
            return refuse_out_of_memory(why);
        }
    }
    if (!json_is_set(request[REQUEST_START]) &&
        !json_is_set(json_member(request[REQUEST_TAPE], "seed"))) {
        warnings_add(&job->parsed.warnings, "tape.seed is missing, so the game begins from 0");
    }
    job->pokes = request[REQUEST_POKES];
    job->wants_sections = is_true(request[REQUEST_SECTIONS]);
    job->digests_at = schedule_of(request[REQUEST_DIGESTS_AT]);
    job->states_at = schedule_of(request[REQUEST_STATES_AT]);
    job->events_from = step_member(request[REQUEST_EVENTS], "from");
    job->events_to = step_member(request[REQUEST_EVENTS], "to");
    return check_pokes(job->pokes, job->parsed.tape.steps, why);
}

static bool check_schedule(const schedule *steps, const char *name, reason *why)
{
    return (steps->in_order && steps->next == NEVER) ||
           refuse(why, REASON_MALFORMED, "%s: expected rising steps within the tape", name);
}

static bool play(replay *job, rp_world *world, rp_replay_report *report, reason *why)
{
    rp_replay_options options = {job->start, job->trail, observe, job};
    rp_error error;
    json_begin_array(job->digests, "digests");
    json_begin_object(&job->states, NULL);
    json_begin_array(&job->events, NULL);
    json_begin_array(&job->inputs, NULL);
    rp_replay_status status = rp_replay(world, &job->parsed.tape, &options, report, &error);
    json_end_array(job->digests);
    json_end_object(&job->states);
    json_end_array(&job->events);
    json_end_array(&job->inputs);

    if (status == RP_REPLAY_BAD_START) {
        return refuse(why, REASON_BAD_START, "start: %s", error.message);
    }
    if (status == RP_REPLAY_BAD_INPUT) {
        return reason_from_error(why, REASON_BAD_INPUT, &error);
    }
    if (job->poke_failed) {
        return false;
    }
    if (json_is_set(job->pokes)) {
        report->result = job->poked_result;
    }
    if (job->sections.failed || job->states.failed || job->events.failed || job->inputs.failed) {
        return refuse_out_of_memory(why);
    }
    return check_schedule(&job->digests_at, "digestsAt", why) &&
           check_schedule(&job->states_at, "statesAt", why);
}

static void write_reply(const replay *job, const rp_world *world, const bytes *request,
                        const rp_replay_report *report, buffer *reply)
{
    uint32_t steps = job->parsed.tape.steps;
    json_write_integer(reply, "steps", steps);
    json_write_bool(reply, "fresh", report->fresh);
    result_write(reply, "result", world, &report->result);
    json_write_integer(reply, "inputChanges", report->input_changes);
    if (world->game->player_at != NULL) {
        json_write_hex64(reply, "fingerprint", report->fingerprint);
        json_write_bool(reply, "distinctive", job->steered.turns == DISTINCTIVE_TURNS);
    }
    warnings_write(reply, &job->parsed.warnings);
    if (job->trail != NULL) {
        bytes trail = {(const char *)job->trail, steps * sizeof *job->trail};
        json_write_base64(reply, "trail", trail);
    }
    if (job->wants_sections) {
        sections_write(reply, "sections", world, (const uint16_t *)job->sections.data,
                       job->digest_count);
    }
    if (json_is_set(request[REQUEST_STATES_AT])) {
        json_write_raw(reply, "states", buffer_bytes(&job->states));
    }
    if (json_is_set(request[REQUEST_EVENTS])) {
        json_write_raw(reply, "events", buffer_bytes(&job->events));
        json_write_raw(reply, "inputs", buffer_bytes(&job->inputs));
    }
}

bool answer_replay(rp_world *world, const bytes *request, buffer *reply, reason *why)
{
    replay job = {.digests = reply, .why = why};
    rp_replay_report report;
    bool answered = read_request(&job, world, request, why) && play(&job, world, &report, why);
    if (answered) {
        write_reply(&job, world, request, &report, reply);
        answered = !is_true(request[REQUEST_SYNCTEST]) ||
                   answer_synctest(world, &job.parsed.tape, job.start, reply, why);
    }
    parsed_tape_free(&job.parsed);
    free(job.start);
    free(job.trail);
    buffer_free(&job.sections);
    buffer_free(&job.states);
    buffer_free(&job.events);
    buffer_free(&job.inputs);
    return answered;
}
