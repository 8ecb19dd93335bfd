/* Plays a built-in game through the client's recorder, by its bot or from a tape. */
#include "server/tools/workbench/recording.h"

#include "proto/base/public_error.h"
#include "proto/demo/tape.h"
#include "runproof/demo.h"
#include "runproof/snapshot.h"
#include "server/catalog/level_files.h"
#include "server/tools/workbench/builtin_option.h"
#include "server/tools/workbench/runner_level.h"

#include <stdlib.h>

enum {
    /* A bot that cannot finish a level gives up after this much play. */
    BOT_PATIENCE_SECONDS = 600
};

typedef struct client {
    recording_job *job;
    const builtin_game *builtin;
    uint32_t seed;
    buffer level_path;

    bool has_tape;
    bool refused_tape;
    parsed_tape source;
    rp_tape_reader reader;
    void *bot;
    rp_controls *controls;

    rp_level *level;
    rp_world *world;
    rp_recorder *recorder;
} client;

static bool open_tape(client *self, reason *why)
{
    rp_error error;
    if (!tape_read(self->job->tape, self->builtin->game, &self->source, why)) {
        return false;
    }
    if (!rp_tape_open(&self->reader, &self->source.tape, self->builtin->game, &error)) {
        return refuse(why, REASON_BAD_INPUT, "%s", error.message);
    }
    self->has_tape = true;
    self->seed = self->source.tape.seed;
    return true;
}

static bool open_world(client *self, rp_error *error)
{
    const rp_game *game = self->builtin->game;
    self->level = rp_level_load(game, self->level_path.data, &level_files, error);
    self->world = self->level != NULL ? rp_world_create(game, self->level, error) : NULL;
    if (self->world == NULL) {
        return false;
    }
    self->seed = self->job->seed >= 0 ? (uint32_t)self->job->seed : self->seed;
    rp_world_begin(self->world, self->seed);
    return true;
}

static bool poke(rp_world *world, const record_stop *stop, rp_error *error)
{
    buffer path = {0};
    buffer value = {0};
    record_poke_split(stop, &path, &value);
    bool poked = path.failed || value.failed
                     ? rp_fail_out_of_memory(error)
                     : rp_snapshot_poke(world, path.data, value.data, error);
    buffer_free(&path);
    buffer_free(&value);
    return poked || rp_fail_within(error, "--poke at step %u: ", stop->step);
}

static bool save_state(const rp_world *world, const record_stop *stop, rp_error *error)
{
    size_t size;
    char *json = rp_snapshot_to_json(world, &size);
    if (json == NULL) {
        return rp_fail_out_of_memory(error);
    }
    reason why;
    bool saved =
        record_state_save(stop, (bytes){json, size}, &why) || error_from_reason(error, &why);
    free(json);
    return saved || rp_fail_within(error, "--state at step %u: ", stop->step);
}

static bool make_stops(const client *self, uint32_t step, rp_error *error)
{
    for (uint32_t i = 0; i < self->job->stops.count; i++) {
        const record_stop *stop = &self->job->stops.items[i];
        if (stop->step != step) {
            continue;
        }
        if (!(stop->is_poke ? poke(self->world, stop, error)
                            : save_state(self->world, stop, error))) {
            return false;
        }
    }
    return true;
}

static bool goes_on(const client *self, uint32_t steps_done)
{
    if (self->job->steps != 0 || self->has_tape) {
        return steps_done < (self->job->steps != 0 ? self->job->steps : self->source.tape.steps);
    }
    return steps_done == 0 ||
           (self->world->run->state == RP_PLAYING &&
            steps_done < BOT_PATIENCE_SECONDS * self->builtin->game->steps_per_second);
}

static const rp_frame *next_frame(client *self, rp_error *error)
{
    static const rp_frame idle;
    if (self->has_tape) {
        return self->reader.step < self->reader.steps ? rp_tape_next(&self->reader, error) : &idle;
    }
    self->builtin->bot->play(self->bot, self->world, self->controls);
    return rp_controls_take(self->controls, self->world);
}

static bool play(client *self, rp_error *error)
{
    if (!make_stops(self, 0, error)) {
        return false;
    }
    self->recorder = rp_recorder_create(self->world, 0);
    self->controls = rp_controls_create(self->builtin->game);
    self->bot = self->has_tape ? NULL : self->builtin->bot->create(self->world, self->seed);
    if (self->recorder == NULL || self->controls == NULL ||
        (!self->has_tape && self->bot == NULL)) {
        return rp_fail_out_of_memory(error);
    }
    rp_recorder_set_history_budget(self->recorder, 0);
    uint32_t step = 0;
    while (goes_on(self, step++)) {
        const rp_frame *frame = next_frame(self, error);
        if (frame == NULL || !rp_world_step(self->world, frame, error)) {
            self->refused_tape = self->has_tape;
            return rp_fail_within(error, "%s: step %u: ", cli_text(self->job->arguments, "tape"),
                                  step);
        }
        if (!make_stops(self, step, error)) {
            return false;
        }
        rp_recorder_step(self->recorder, self->world, frame);
    }
    reason why;
    return record_stops_check_reached(self->job, step - 1, &why) || error_from_reason(error, &why);
}

static bool write_demo(const client *self, rp_error *error)
{
    const cli_arguments *arguments = self->job->arguments;
    char label[DEMO_LABEL_SIZE];
    level_label(cli_text(arguments, "level"), label);
    rp_demo_options options = {
        .level = label,
        .build_stamp = cli_text(arguments, "build-stamp"),
        .platform = cli_text(arguments, "platform"),
        .readable = cli_flag(arguments, "readable"),
        .no_trail = cli_flag(arguments, "no-trail"),
        .no_sections = cli_flag(arguments, "no-sections"),
    };
    size_t size;
    char *text = rp_demo_to_json(self->recorder, &options, &size, error);
    if (text == NULL) {
        return false;
    }
    buffer_append(&self->job->demo, text, size);
    free(text);
    return true;
}

static exit_code record(client *self)
{
    const cli_arguments *arguments = self->job->arguments;
    reason why;
    rp_error error;
    if (!cli_level_path(arguments, self->builtin->game, cli_text(arguments, "level"),
                        &self->level_path)) {
        return EXIT_TROUBLE;
    }
    if (self->job->tape.data != NULL && !open_tape(self, &why)) {
        return cli_refuse(cli_text(arguments, "tape"), &why);
    }
    if (open_world(self, &error) && play(self, &error) && write_demo(self, &error)) {
        return EXIT_OK;
    }
    cli_fail("%s", error.message);
    return self->refused_tape ? EXIT_REFUSED : EXIT_TROUBLE;
}

exit_code record_builtin(recording_job *job)
{
    client self = {job, cli_builtin_game(cli_text(job->arguments, "game")), .seed = 1};
    if (self.builtin == NULL) {
        return EXIT_TROUBLE;
    }
    exit_code code = record(&self);
    if (self.bot != NULL) {
        self.builtin->bot->destroy(self.bot);
    }
    rp_controls_destroy(self.controls);
    rp_recorder_destroy(self.recorder);
    rp_world_destroy(self.world);
    rp_level_close(self.level);
    parsed_tape_free(&self.source);
    buffer_free(&self.level_path);
    return code;
}
