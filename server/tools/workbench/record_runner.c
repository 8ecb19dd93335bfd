/* Records any game: its runner plays a tape, and the digests that it answers make the demo. */
#include "server/tools/workbench/recording.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "runproof/recorder.h"
#include "server/tools/workbench/runner_level.h"
#include "server/tools/workbench/tapes.h"
#include "server/tools/workbench/workbench.h"

#include <stdlib.h>

enum {
    RANDOM_PLAY_SECONDS = 60
};

typedef struct runner_client {
    recording_job *job;
    runner_level level;
    buffer greeting;
    buffer tape;
    uint32_t steps;
    buffer reply;
} runner_client;

static void write_checkpoint_steps(buffer *out, const char *key, uint32_t steps)
{
    json_begin_array(out, key);
    for (uint32_t step = RP_DEFAULT_CHECKPOINT_STEPS; step < steps;
         step += RP_DEFAULT_CHECKPOINT_STEPS) {
        json_write_integer(out, NULL, step);
    }
    json_write_integer(out, NULL, steps);
    json_end_array(out);
}

static void write_poke(buffer *out, const record_stop *poke)
{
    buffer path = {0};
    buffer value = {0};
    record_poke_split(poke, &path, &value);
    json_begin_object(out, NULL);
    json_write_integer(out, "step", poke->step);
    json_write_string(out, "path", buffer_bytes(&path));
    json_write_raw(out, "value", buffer_bytes(&value));
    json_end_object(out);
    out->failed |= path.failed || value.failed;
    buffer_free(&path);
    buffer_free(&value);
}

/* Stops of one step keep the order in which they were given, as their text lies in that order. */
static int compare_stops(const void *left, const void *right)
{
    const record_stop *const stops[2] = {*(const record_stop *const *)left,
                                         *(const record_stop *const *)right};
    if (stops[0]->step != stops[1]->step) {
        return stops[0]->step < stops[1]->step ? -1 : 1;
    }
    return (stops[0] > stops[1]) - (stops[0] < stops[1]);
}

/* Writes the pokes, or the steps of the states, in rising order. Writes nothing if there are none.
 */
static void write_stops(buffer *out, const recording_job *job, bool pokes)
{
    const record_stop *sorted[MAX_RECORD_STOPS];
    size_t count = 0;
    for (uint32_t i = 0; i < job->stops.count; i++) {
        if (job->stops.items[i].is_poke == pokes) {
            sorted[count++] = &job->stops.items[i];
        }
    }
    if (count == 0) {
        return;
    }
    qsort((void *)sorted, count, sizeof(const record_stop *), compare_stops);
    json_begin_array(out, pokes ? "pokes" : "statesAt");
    for (size_t i = 0; i < count; i++) {
        if (pokes) {
            write_poke(out, sorted[i]);
        } else if (i == 0 || sorted[i - 1]->step != sorted[i]->step) {
            json_write_integer(out, NULL, sorted[i]->step);
        }
    }
    json_end_array(out);
}

static bool play(runner_client *self, reason *why)
{
    const cli_arguments *arguments = self->job->arguments;
    const game_facts *facts = &self->level.facts;
    if (self->tape.failed) {
        return refuse_out_of_memory(why);
    }
    if (!tape_count_steps(buffer_bytes(&self->tape), &self->steps, why) ||
        !record_stops_check_reached(self->job, self->steps, why)) {
        return false;
    }
    buffer request = {0};
    json_begin_object(&request, NULL);
    json_write_text(&request, "op", "replay");
    json_write_text(&request, "path", facts->path);
    json_write_text(&request, "levelHash", facts->level_hash);
    write_checkpoint_steps(&request, "digestsAt", self->steps);
    json_write_bool(&request, "trail", !cli_flag(arguments, "no-trail"));
    json_write_bool(&request, "sections", !cli_flag(arguments, "no-sections"));
    write_stops(&request, self->job, true);
    write_stops(&request, self->job, false);
    json_write_raw(&request, "tape", buffer_bytes(&self->tape));
    json_end_object(&request);
    runner_question question = {self->level.game, facts->version, buffer_bytes(&request),
                                self->steps};
    buffer_clear(&self->reply);
    bool is_played = request.failed
                         ? refuse_out_of_memory(why)
                         : verifier_ask(self->level.verifier, &question, &self->reply, why);
    buffer_free(&request);
    return is_played;
}

static bytes answered(const runner_client *self, const char *key)
{
    return json_member(buffer_bytes(&self->reply), key);
}

static uint32_t last_stop_step(const recording_job *job)
{
    uint32_t last = 0;
    for (uint32_t i = 0; i < job->stops.count; i++) {
        last = job->stops.items[i].step > last ? job->stops.items[i].step : last;
    }
    return last;
}

static bool play_random_steps(runner_client *self, uint32_t steps, reason *why)
{
    uint32_t seed = self->job->seed >= 0 ? (uint32_t)self->job->seed : 1;
    buffer_clear(&self->tape);
    tape_write_random(&self->tape, json_member(buffer_bytes(&self->greeting), "inputs"), seed,
                      steps);
    return play(self, why);
}

/* Without --steps, the tape ends where the run does, but not before the last poke or state. */
static bool play_at_random(runner_client *self, reason *why)
{
    if (json_type_of(json_member(buffer_bytes(&self->greeting), "inputs")) != JSON_OBJECT) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "the runner of %s declares no \"inputs\" in its greeting, so there are none "
                      "to press at random; give a tape with --tape",
                      self->level.game);
    }
    if (self->job->steps != 0) {
        return play_random_steps(self, (uint32_t)self->job->steps, why);
    }
    uint32_t shortest = last_stop_step(self->job) > 0 ? last_stop_step(self->job) : 1;
    uint32_t longest = (uint32_t)(RANDOM_PLAY_SECONDS * self->level.facts.steps_per_second);
    longest = longest > shortest ? longest : shortest;
    if (longest > demo_default_limits.steps) {
        return record_stops_check_reached(self->job, demo_default_limits.steps, why) &&
               play_random_steps(self, demo_default_limits.steps, why);
    }
    if (!play_random_steps(self, longest, why)) {
        return false;
    }
    int64_t end = longest;
    json_read_integer(json_member(answered(self, "result"), "endStep"), 0, longest, &end);
    uint32_t steps = end > shortest ? (uint32_t)end : shortest;
    return steps == longest || play_random_steps(self, steps, why);
}

static void copy_if_given(buffer *out, const char *key, bytes value)
{
    if (json_is_set(value)) {
        json_write_raw(out, key, value);
    }
}

static void write_demo(const runner_client *self, buffer *out)
{
    const cli_arguments *arguments = self->job->arguments;
    const game_facts *facts = &self->level.facts;
    json_begin_object(out, NULL);
    json_write_text(out, "format", demo_format_name(DEMO_RUNPROOF));
    json_write_integer(out, "version", 1);
    json_write_text(out, "game", self->level.game);
    json_write_text(out, "gameVersion", facts->version);
    json_write_text(out, "level", facts->level);
    json_write_text(out, "levelHash", facts->level_hash);
    if (cli_text(arguments, "platform") != NULL) {
        json_write_text(out, "platform", cli_text(arguments, "platform"));
    }
    json_write_text(out, "buildStamp", cli_text(arguments, "build-stamp"));
    json_write_raw(out, "tape", buffer_bytes(&self->tape));
    json_begin_object(out, "checkpoints");
    json_write_integer(out, "every", RP_DEFAULT_CHECKPOINT_STEPS);
    write_checkpoint_steps(out, "steps", self->steps);
    json_write_raw(out, "digests", answered(self, "digests"));
    copy_if_given(out, "trail",
                  cli_flag(arguments, "no-trail") ? (bytes){0} : answered(self, "trail"));
    copy_if_given(out, "sections",
                  cli_flag(arguments, "no-sections") ? (bytes){0} : answered(self, "sections"));
    json_end_object(out);
    copy_if_given(out, "claim", answered(self, "result"));
    json_end_object(out);
    buffer_append_text(out, "\n");
}

static bool save_states(const runner_client *self, reason *why)
{
    for (uint32_t i = 0; i < self->job->stops.count; i++) {
        const record_stop *stop = &self->job->stops.items[i];
        bytes state = playback_state_in(&self->reply, stop->step);
        if (stop->is_poke) {
            continue;
        }
        if (state.data == NULL) {
            return playback_refuse_stateless(stop->step, why);
        }
        if (!record_state_save(stop, state, why)) {
            return false;
        }
    }
    return true;
}

/* A level may be plain text, which its content does not tell from a file that is fair game. */
static bool spares_levels(const runner_client *self, reason *why)
{
    const recording_job *job = self->job;
    for (uint32_t i = 0; i <= job->stops.count; i++) {
        bool is_stop = i < job->stops.count;
        const char *path = is_stop ? job->stops.items[i].rest : cli_text(job->arguments, "output");
        if (verifier_has_level_file(self->level.verifier, path)) {
            return refuse(why, REASON_MALFORMED, "%s is a file of the game; it is left as it is",
                          path);
        }
    }
    return true;
}

static bool prepare(runner_client *self, reason *why)
{
    runner_level *level = &self->level;
    const cli_arguments *arguments = self->job->arguments;
    if (!spares_levels(self, why) || !runner_level_find(level, cli_text(arguments, "level"), why) ||
        !verifier_greeting(level->verifier, level->game, level->facts.version, &self->greeting,
                           why)) {
        return false;
    }
    /* A runner passes over what it does not know, and the demo would come out honest. */
    if (cli_text_at(arguments, "poke", 0) != NULL &&
        !greeting_lists(buffer_bytes(&self->greeting), "ops", "pokes")) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "--poke: the runner of %s does not list \"pokes\" in its greeting's \"ops\"",
                      level->game);
    }
    return true;
}

static exit_code record(runner_client *self)
{
    recording_job *job = self->job;
    reason why;
    if (!prepare(self, &why)) {
        return cli_fail("%s", why.message);
    }
    bool has_tape = job->tape.data != NULL;
    bool is_played = has_tape ? tape_write_adjusted(&self->tape, job->tape, job->seed,
                                                    (uint32_t)job->steps, &why) &&
                                    play(self, &why)
                              : play_at_random(self, &why);
    if (!is_played && has_tape && job->stops.count == 0) {
        return cli_refuse(cli_text(job->arguments, "tape"), &why);
    }
    if (!is_played || !save_states(self, &why)) {
        return cli_fail("%s", why.message);
    }
    write_demo(self, &job->demo);
    return EXIT_OK;
}

exit_code record_through_runner(recording_job *job)
{
    runner_client self = {job};
    exit_code code =
        runner_level_open(&self.level, job->arguments, cli_text(job->arguments, "level"))
            ? record(&self)
            : EXIT_TROUBLE;
    runner_level_close(&self.level);
    buffer_free(&self.greeting);
    buffer_free(&self.tape);
    buffer_free(&self.reply);
    return code;
}
