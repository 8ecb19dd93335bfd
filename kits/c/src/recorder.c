/* Records a run as it is played, cuts it back, and writes its demo. */
#include "kits/c/src/recorder.h"

#include "kits/c/src/game.h"
#include "kits/c/src/memory.h"
#include "proto/base/platform.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"

enum {
    DEFAULT_EVERY = 60,
    DEFAULT_HISTORY_BYTES = 8 * 1024 * 1024
};

uint64_t recorder_digest_at(const rpk_recorder *recorder, uint32_t step)
{
    return ((const uint64_t *)(const void *)recorder->digests.data)[step];
}

world_play recorder_new_play(const rpk_recorder *recorder)
{
    return (world_play){recorder->tape.game, recorder->level.content, recorder->tape.seed};
}

static void keep_last_capture(rpk_recorder *recorder)
{
    capture newest = recorder->live.state;
    recorder->live.state = recorder->last;
    if (newest.shape.size == 0) {
        recorder->live.state.shape = newest.shape;
        newest.shape = recorder->last.shape;
    }
    recorder->last = newest;
}

/* Once there is room for these, nothing can fail between observing a step and keeping it. */
static bool reserve_step(rpk_recorder *recorder, reason *why)
{
    if (buffer_reserve(&recorder->digests, sizeof(uint64_t)) &&
        buffer_reserve(&recorder->section_rows, RPK_MAX_SECTIONS * sizeof(uint16_t))) {
        return true;
    }
    recorder->digests.failed = false;
    recorder->section_rows.failed = false;
    return refuse_out_of_memory(why);
}

static void keep_step(rpk_recorder *recorder)
{
    world_play *live = &recorder->live;
    buffer_append(&recorder->digests, &live->digest, sizeof live->digest);
    if (live->step > 0 && live->step % recorder->every == 0) {
        capture_add_section_row(&live->state, &recorder->section_rows);
    }
    if (live->keeps_names) {
        live->keeps_names = history_add(&recorder->history, &recorder->last, &live->state);
    }
    keep_last_capture(recorder);
}

/* Two values of one name would make every snapshot unreadable. */
static bool check_snapshot(const capture *state, reason *why)
{
    buffer json = {0};
    bytes root;
    capture_write_json(state, &json, NULL);
    bool is_readable = json.failed ? refuse_out_of_memory(why)
                                   : json_scan(buffer_bytes(&json), JSON_DEFAULT_DEPTH, &root, why);
    buffer_free(&json);
    if (!is_readable && why->code != REASON_BUSY) {
        return refuse(why, why->code, "the state's snapshot is not valid: %s", why->message);
    }
    return is_readable;
}

static void write_demo_labels(rpk_recorder *recorder, const rpk_recorder_options *options)
{
    buffer *out = &recorder->labels;
    json_begin_object(out, NULL);
    json_write_text(out, "format", "runproof.demo");
    json_write_integer(out, "version", 1);
    json_write_text(out, "game", recorder->tape.game->name);
    json_write_text(out, "gameVersion", recorder->tape.game->version);
    json_write_text(out, "levelHash", recorder->level.hash);
    json_write_text(out, "platform", options->platform ? options->platform : PLATFORM_LABEL);
    if (options->level) {
        json_write_text(out, "level", options->level);
    }
    if (options->build_stamp) {
        json_write_text(out, "buildStamp", options->build_stamp);
    }
}

static bool begin_recording(rpk_recorder *recorder, bytes level,
                            const rpk_recorder_options *options, reason *why)
{
    if (!level_take(&recorder->level, level, why)) {
        return false;
    }
    recorder->every = options->every ? options->every : DEFAULT_EVERY;
    write_demo_labels(recorder, options);
    size_t budget = options->history_bytes ? options->history_bytes : DEFAULT_HISTORY_BYTES;
    if (recorder->labels.failed || !history_begin(&recorder->history, budget)) {
        return refuse_out_of_memory(why);
    }
    recorder->live = recorder_new_play(recorder);
    recorder->live.keeps_names = true;
    if (!reserve_step(recorder, why) || !play_begin(&recorder->live, why) ||
        !check_snapshot(&recorder->live.state, why)) {
        return false;
    }
    keep_step(recorder);
    return true;
}

rpk_recorder *rpk_recorder_create(const rpk_game *game, const void *level, size_t size,
                                  uint32_t seed, const rpk_recorder_options *options,
                                  rpk_error *error)
{
    reason why;
    if (!game_check(game, &why)) {
        kit_fail(error, &why);
        return NULL;
    }
    rpk_recorder *recorder = kit_allocate_zeroed(sizeof *recorder);
    if (!recorder) {
        kit_fail_out_of_memory(error);
        return NULL;
    }
    recorder->owners = 1;
    tracks_begin(&recorder->tape, game, seed);
    rpk_recorder_options given = options ? *options : (rpk_recorder_options){0};
    if (!begin_recording(recorder, (bytes){level, size}, &given, &why)) {
        rpk_recorder_destroy(recorder);
        kit_fail(error, &why);
        return NULL;
    }
    return recorder;
}

/* The world ends now, even if a submission keeps the recording. */
void rpk_recorder_destroy(rpk_recorder *recorder)
{
    if (recorder) {
        play_free(&recorder->live);
        recorder_release(recorder);
    }
}

void recorder_release(rpk_recorder *recorder)
{
    if (!recorder || --recorder->owners > 0) {
        return;
    }
    tracks_free(&recorder->tape);
    capture_free(&recorder->last);
    history_free(&recorder->history);
    buffer_free(&recorder->level.words);
    buffer_free(&recorder->labels);
    buffer_free(&recorder->digests);
    buffer_free(&recorder->section_rows);
    rpk_free(recorder);
}

static bool record_step(rpk_recorder *recorder, const int32_t *input, reason *why)
{
    if (recorder->has_stopped) {
        return refuse(why, REASON_BAD_INPUT, "the recording stopped at an error after step %lu",
                      (unsigned long)recorder->tape.steps);
    }
    if (!reserve_step(recorder, why) || !tracks_add(&recorder->tape, input, why)) {
        return false;
    }
    play_advance(&recorder->live, input);
    if (!play_observe(&recorder->live, why)) {
        tracks_cut(&recorder->tape, recorder->tape.steps - 1);
        recorder->has_stopped = true;
        return false;
    }
    keep_step(recorder);
    return true;
}

bool rpk_recorder_step(rpk_recorder *recorder, const int32_t *input, rpk_error *error)
{
    reason why;
    return record_step(recorder, input, &why) || kit_fail(error, &why);
}

static bool go_back(rpk_recorder *recorder, uint32_t step, const capture *held, reason *why)
{
    world_play *live = &recorder->live;
    if (!held || !live->game->restores || !live->world) {
        track_player player = {&recorder->tape};
        live->keeps_names = false;
        return play_begin(live, why) && play_through(live, &player, step, why);
    }
    live->step = step;
    live->end_step = live->end_step <= step ? live->end_step : 0;
    return play_write(live, (state_source){SOURCE_WORDS, buffer_bytes(&held->words)}, why) &&
           play_observe(live, why);
}

/* A failure leaves the recording whole, with its result, and the world at no step of it. */
static bool put_world_back(rpk_recorder *recorder, uint32_t step, const capture *held, reason *why)
{
    world_play *live = &recorder->live;
    rpk_result result = live->result;
    uint32_t end_step = live->end_step;
    bool is_back = go_back(recorder, step, held, why) && play_capture_names(live, why);
    if (is_back && live->digest != recorder_digest_at(recorder, step)) {
        is_back = refuse(why, REASON_BAD_INPUT,
                         "the world did not come back to how it was after step %lu; "
                         "rpk_self_check or runproof synctest finds why",
                         (unsigned long)step);
    }
    if (!is_back) {
        live->result = result;
        live->end_step = end_step;
    }
    recorder->has_stopped = !is_back;
    return is_back;
}

static bool check_recorded_step(const rpk_recorder *recorder, uint32_t step, reason *why)
{
    return step <= recorder->tape.steps ||
           refuse(why, REASON_BAD_INPUT, "there is no step %lu, as the recording has %lu",
                  (unsigned long)step, (unsigned long)recorder->tape.steps);
}

static bool rewind_recording(rpk_recorder *recorder, uint32_t step, capture *held, reason *why)
{
    if (!check_recorded_step(recorder, step, why)) {
        return false;
    }
    bool is_held = step < recorder->history.count;
    size_t kept = is_held ? history_find(&recorder->history, step, held) : 0;
    if (is_held && kept == 0) {
        return refuse_out_of_memory(why);
    }
    if (!put_world_back(recorder, step, is_held ? held : NULL, why)) {
        return false;
    }
    if (is_held) {
        recorder->history.used = kept;
        recorder->history.count = step + 1;
    }
    recorder->live.keeps_names = is_held;
    keep_last_capture(recorder);
    tracks_cut(&recorder->tape, step);
    recorder->digests.size = ((size_t)step + 1) * sizeof(uint64_t);
    size_t row_size = recorder->live.sections.count * sizeof(uint16_t);
    recorder->section_rows.size = step / recorder->every * row_size;
    return true;
}

bool rpk_recorder_rewind(rpk_recorder *recorder, uint32_t step, rpk_error *error)
{
    capture held = {0};
    reason why;
    bool is_rewound = rewind_recording(recorder, step, &held, &why);
    capture_free(&held);
    return is_rewound || kit_fail(error, &why);
}

void *rpk_recorder_world(const rpk_recorder *recorder)
{
    return recorder->live.world;
}

uint32_t rpk_recorder_steps(const rpk_recorder *recorder)
{
    return recorder->tape.steps;
}

rpk_result rpk_recorder_result(const rpk_recorder *recorder)
{
    return recorder->live.result;
}

static bool capture_recorded_step(const rpk_recorder *recorder, uint32_t step, world_play *again,
                                  reason *why)
{
    if (!check_recorded_step(recorder, step, why)) {
        return false;
    }
    if (step < recorder->history.count) {
        return history_find(&recorder->history, step, &again->state) || refuse_out_of_memory(why);
    }
    if (!again->game->end) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "the history does not reach step %lu, and playing again would reset the "
                      "game's one world",
                      (unsigned long)step);
    }
    track_player player = {&recorder->tape};
    return play_begin(again, why) && play_through(again, &player, step, why) &&
           play_capture_names(again, why);
}

char *rpk_recorder_snapshot(const rpk_recorder *recorder, uint32_t step, bool *is_live,
                            rpk_error *error)
{
    if (is_live) {
        *is_live = step < recorder->history.count;
    }
    world_play again = recorder_new_play(recorder);
    buffer json = {0};
    reason why;
    bool is_captured = capture_recorded_step(recorder, step, &again, &why) || kit_fail(error, &why);
    if (is_captured) {
        capture_write_json(&again.state, &json, NULL);
    }
    play_free(&again);
    return is_captured ? kit_take_text(&json, NULL, error) : NULL;
}
