/* The `replay` operation: plays the tape once, and notes on the way what the request asks for. */
#include "kits/c/src/digest.h"
#include "kits/c/src/game.h"
#include "kits/c/src/operations.h"
#include "proto/json/write.h"

#include <stdio.h>

#define NO_STEP UINT32_MAX

enum {
    MOST_POKES = 1024
};

typedef enum replay_member {
    REPLAY_TAPE,
    REPLAY_START,
    REPLAY_DIGESTS_AT,
    REPLAY_STATES_AT,
    REPLAY_POKES,
    REPLAY_TRAIL,
    REPLAY_SECTIONS,
    REPLAY_SYNCTEST,
    REPLAY_MEMBER_COUNT
} replay_member;

static const char *const replay_keys[REPLAY_MEMBER_COUNT] = {
    "tape", "start", "digestsAt", "statesAt", "pokes", "trail", "sections", "synctest"};

/* Rising steps, read as the replay reaches them. One out of order is never reached. */
typedef struct step_list {
    json_cursor cursor;
    int64_t next; /* NO_STEP after the last */
} step_list;

typedef struct kit_replay {
    bytes members[REPLAY_MEMBER_COUNT];
    track_tape tape;
    world_play play;
    step_list digests_at;
    step_list states_at;
    uint32_t next_poke;
    bool wants_trail;
    bool wants_sections;

    bool is_fresh;
    uint64_t fingerprint;
    uint32_t input_changes;
    buffer trail;
    buffer section_rows;
    buffer states;
} kit_replay;

static void read_next_step(step_list *list)
{
    bytes item;
    list->next = NO_STEP;
    if (json_next_item(&list->cursor, &item) &&
        !json_read_integer(item, 0, RPK_MAX_STEPS, &list->next)) {
        list->next = -1;
    }
}

static step_list read_step_list(bytes json)
{
    step_list list = {json_enter(json)};
    read_next_step(&list);
    return list;
}

static bool is_asked(const kit_replay *job, replay_member member)
{
    return bytes_equal(job->members[member], "true");
}

bool begin_from_start(world_play *play, bytes start, bool *is_fresh, reason *why)
{
    *is_fresh = true;
    if (!play_begin(play, why)) {
        return false;
    }
    if (!json_is_set(start)) {
        return true;
    }
    if (!play->game->restores) {
        return refuse(why, REASON_BAD_START, "start: %s is always played from a new game",
                      play->game->name);
    }
    uint64_t new_game = play->digest;
    if (!play_write(play, (state_source){SOURCE_SNAPSHOT, start}, why) ||
        !play_observe(play, why)) {
        return why->code != REASON_BUSY && refuse(why, REASON_BAD_START, "start: %s", why->message);
    }
    *is_fresh = play->digest == new_game;
    return true;
}

static bool apply_poke(world_play *play, bytes poke, reason *why)
{
    unsigned long step = play->step;
    char path[FIELD_PATH_SIZE];
    if (!json_read_text(json_member(poke, "path"), path, sizeof path)) {
        return refuse(why, REASON_BAD_INPUT, "poke at step %lu: expected a path", step);
    }
    if (!play_capture_names(play, why)) {
        return false;
    }
    size_t target = capture_find_value(&play->state, path);
    if (target == 0) {
        return refuse(why, REASON_BAD_INPUT, "poke at step %lu: the state has no value \"%s\"",
                      step, path);
    }
    return play_write(play, (state_source){SOURCE_POKE, json_member(poke, "value"), target}, why) ||
           refuse(why, why->code, "poke at step %lu: %s", step, why->message);
}

/* Applies the pokes of the present step, in their order, and finds the next step that has any. */
static bool apply_pokes(kit_replay *job, reason *why)
{
    bytes pokes = job->members[REPLAY_POKES];
    if (json_is_set(pokes) && json_type_of(pokes) != JSON_ARRAY) {
        return refuse(why, REASON_BAD_INPUT, "pokes: expected an array");
    }
    job->next_poke = NO_STEP;
    json_cursor cursor = json_enter(pokes);
    int index = 0;
    for (bytes poke; json_next_item(&cursor, &poke); index++) {
        int64_t step = 0;
        if (index == MOST_POKES) {
            return refuse(why, REASON_TOO_LARGE, "pokes: the limit is %d", MOST_POKES);
        }
        if (!json_read_integer(json_member(poke, "step"), 1, job->tape.steps, &step)) {
            return refuse(why, REASON_BAD_INPUT, "pokes[%d].step: expected 1 to %lu", index,
                          (unsigned long)job->tape.steps);
        }
        if (step == job->play.step && !apply_poke(&job->play, poke, why)) {
            return false;
        }
        if (step > job->play.step && step < job->next_poke) {
            job->next_poke = (uint32_t)step;
        }
    }
    return true;
}

static bool note_asked_for(kit_replay *job, buffer *digests, reason *why)
{
    world_play *play = &job->play;
    if (play->step == job->digests_at.next) {
        json_write_hex64(digests, NULL, play->digest);
        if (job->wants_sections) {
            capture_add_section_row(&play->state, &job->section_rows);
        }
        read_next_step(&job->digests_at);
    }
    if (play->step == job->states_at.next) {
        if (!play_capture_names(play, why)) {
            return false;
        }
        char key[sizeof "4294967295"];
        snprintf(key, sizeof key, "%lu", (unsigned long)play->step);
        capture_write_json(&play->state, &job->states, key);
        read_next_step(&job->states_at);
    }
    return true;
}

static bool replay_step(kit_replay *job, track_player *player, reason *why)
{
    world_play *play = &job->play;
    bool is_playing = play->end_step == 0;
    play_advance(play, tracks_next(player));
    if (play->step == job->next_poke && !apply_pokes(job, why)) {
        return false;
    }
    if (!play_observe(play, why)) {
        return false;
    }
    if (is_playing) {
        job->fingerprint = digest_chain(job->fingerprint, play->digest);
        job->input_changes += player->has_changed;
    }
    if (job->wants_trail) {
        uint16_t low_bits = (uint16_t)play->digest;
        buffer_append(&job->trail, &low_bits, sizeof low_bits);
    }
    return true;
}

static bool replay_tape(kit_replay *job, buffer *out, reason *why)
{
    job->play.seed = job->tape.seed;
    if (!begin_from_start(&job->play, job->members[REPLAY_START], &job->is_fresh, why) ||
        !apply_pokes(job, why)) {
        return false;
    }
    json_begin_array(out, "digests");
    json_begin_object(&job->states, NULL);
    track_player player = {&job->tape};
    bool is_played = note_asked_for(job, out, why);
    while (is_played && job->play.step < job->tape.steps) {
        is_played = replay_step(job, &player, why) && note_asked_for(job, out, why);
    }
    json_end_array(out);
    json_end_object(&job->states);
    if (is_played && (job->digests_at.next != NO_STEP || job->states_at.next != NO_STEP)) {
        return refuse(why, REASON_MALFORMED, "%s: expected rising steps within the tape",
                      job->digests_at.next != NO_STEP ? "digestsAt" : "statesAt");
    }
    return is_played;
}

static void write_replay(const kit_replay *job, buffer *out)
{
    const world_play *play = &job->play;
    json_write_integer(out, "steps", play->step);
    json_write_bool(out, "fresh", job->is_fresh);
    json_begin_object(out, "result");
    game_write_result(play->game, &play->result, play->end_step, out);
    if (play->end_step == 0) {
        json_write_null(out, "endStep");
    }
    json_end_object(out);
    json_write_hex64(out, "fingerprint", job->fingerprint);
    json_write_integer(out, "inputChanges", job->input_changes);
    if (job->wants_trail) {
        json_write_base64(out, "trail", buffer_bytes(&job->trail));
    }
    if (job->wants_sections) {
        play_write_sections(play, buffer_bytes(&job->section_rows), out);
    }
    if (json_is_set(job->members[REPLAY_STATES_AT])) {
        json_write_raw(out, "states", buffer_bytes(&job->states));
    }
    out->failed |= job->trail.failed || job->section_rows.failed || job->states.failed;
}

bool answer_kit_replay(const rpk_game *game, bytes level, bytes request, buffer *out, reason *why)
{
    kit_replay job = {.play = {game, level}};
    json_members(request, replay_keys, job.members, REPLAY_MEMBER_COUNT);
    job.digests_at = read_step_list(job.members[REPLAY_DIGESTS_AT]);
    job.states_at = read_step_list(job.members[REPLAY_STATES_AT]);
    job.wants_trail = is_asked(&job, REPLAY_TRAIL);
    job.wants_sections = is_asked(&job, REPLAY_SECTIONS);
    tracks_begin(&job.tape, game, 0);

    bool is_answered =
        tracks_read(&job.tape, job.members[REPLAY_TAPE], why) && replay_tape(&job, out, why);
    if (is_answered) {
        write_replay(&job, out);
    }
    if (is_answered && is_asked(&job, REPLAY_SYNCTEST)) {
        is_answered =
            answer_kit_synctest(&job.play, &job.tape, job.members[REPLAY_START], out, why);
    }
    play_free(&job.play);
    tracks_free(&job.tape);
    buffer_free(&job.trail);
    buffer_free(&job.section_rows);
    buffer_free(&job.states);
    return is_answered;
}
