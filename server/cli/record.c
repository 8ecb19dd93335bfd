/* runproof record: plays a built-in game through the client's recorder. */
#include "proto/base/compression.h"
#include "proto/base/file.h"
#include "proto/demo/demo.h"
#include "proto/demo/tape.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "proto/state/state.h"
#include "runproof/demo.h"
#include "runproof/version.h"
#include "server/catalog/level_files.h"
#include "server/tools/workbench/builtin_option.h"
#include "server/tools/workbench/record_stops.h"

#include <string.h>

enum {
    /* A bot that cannot finish a level gives up after this much play. */
    BOT_PATIENCE_SECONDS = 600,
    LABEL_SIZE = 256
};

typedef struct recording_job {
    const cli_arguments *arguments;
    const builtin_game *builtin;
    int64_t seed;
    int64_t steps; /* 0 for as long as the bot or the tape goes on */
    record_stops stops;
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
} recording_job;

static bool read_options(recording_job *job)
{
    const cli_arguments *arguments = job->arguments;
    job->builtin = cli_builtin_game(cli_text(arguments, "game"));
    if (job->builtin == NULL || !cli_integer(arguments, "seed", 0, UINT32_MAX, &job->seed) ||
        !cli_integer(arguments, "steps", 1, INT32_MAX / 4, &job->steps)) {
        return false;
    }
    if (cli_text(arguments, "level") == NULL || cli_text(arguments, "output") == NULL) {
        cli_fail("record needs --level NAME|FILE and -o FILE");
        return false;
    }
    return record_stops_read(arguments, &job->stops) &&
           cli_level_path(arguments, job->builtin->game, cli_text(arguments, "level"),
                          &job->level_path);
}

/* The file is a tape, or a demo or a .f3drun that has one. */
static bool read_tape_file(recording_job *job, const char *path, reason *why)
{
    size_t limit = demo_default_limits.expanded_size;
    buffer file = {0};
    expansion expanded = {0};
    bytes root;
    bool read = file_read(path, limit, &file, why) &&
                compression_expand(buffer_bytes(&file), limit, NULL, &expanded, why) &&
                json_scan(expanded.text, JSON_DEFAULT_DEPTH, &root, why);
    if (read) {
        bytes inner = json_member(root, "tape");
        read = tape_read(json_is_set(inner) ? inner : root, job->builtin->game, &job->source, why);
    }
    expansion_free(&expanded);
    buffer_free(&file);
    return read;
}

static exit_code open_tape(recording_job *job, const char *path)
{
    reason why;
    rp_error error;
    if (!read_tape_file(job, path, &why)) {
        return cli_refuse(path, &why);
    }
    if (!rp_tape_open(&job->reader, &job->source.tape, job->builtin->game, &error)) {
        refuse(&why, REASON_BAD_INPUT, "%s", error.message);
        return cli_refuse(path, &why);
    }
    job->has_tape = true;
    if (cli_text(job->arguments, "seed") == NULL) {
        job->seed = job->source.tape.seed;
    }
    return EXIT_OK;
}

static bool open_world(recording_job *job, rp_error *error)
{
    const rp_game *game = job->builtin->game;
    job->level = rp_level_load(game, job->level_path.data, &level_files, error);
    job->world = job->level != NULL ? rp_world_create(game, job->level, error) : NULL;
    if (job->world == NULL) {
        return false;
    }
    rp_world_begin(job->world, (uint32_t)job->seed);
    return true;
}

static bool goes_on(const recording_job *job, uint32_t steps_done)
{
    if (job->steps != 0 || job->has_tape) {
        return steps_done < (job->steps != 0 ? job->steps : job->source.tape.steps);
    }
    return steps_done == 0 ||
           (job->world->run->state == RP_PLAYING &&
            steps_done < BOT_PATIENCE_SECONDS * job->builtin->game->steps_per_second);
}

static const rp_frame *next_frame(recording_job *job, rp_error *error)
{
    static const rp_frame idle;
    if (job->has_tape) {
        return job->reader.step < job->reader.steps ? rp_tape_next(&job->reader, error) : &idle;
    }
    job->builtin->bot->play(job->bot, job->world, job->controls);
    return rp_controls_take(job->controls, job->world);
}

static bool play(recording_job *job, rp_error *error)
{
    if (!record_stops_make(&job->stops, job->world, 0, error)) {
        return false;
    }
    job->recorder = rp_recorder_create(job->world, 0);
    job->controls = rp_controls_create(job->builtin->game);
    job->bot = job->has_tape ? NULL : job->builtin->bot->create(job->world, (uint32_t)job->seed);
    if (job->recorder == NULL || job->controls == NULL || (!job->has_tape && job->bot == NULL)) {
        return rp_fail_out_of_memory(error);
    }
    uint32_t step = 0;
    while (goes_on(job, step++)) {
        const rp_frame *frame = next_frame(job, error);
        if (frame == NULL || !rp_world_step(job->world, frame, error)) {
            job->refused_tape = job->has_tape;
            return rp_fail_within(error, "%s: step %u: ", cli_text(job->arguments, "tape"), step);
        }
        if (!record_stops_make(&job->stops, job->world, step, error)) {
            return false;
        }
        rp_recorder_step(job->recorder, job->world, frame);
    }
    return record_stops_check_reached(&job->stops, step - 1, error);
}

static bool save(const recording_job *job, rp_error *error)
{
    const cli_arguments *arguments = job->arguments;
    char label[LABEL_SIZE];
    const char *level = cli_text(arguments, "level");
    const char *slash = strrchr(level, '/');
    snprintf(label, sizeof label, "%s", slash != NULL ? slash + 1 : level);
    static const char *const endings[] = {".json", ".level"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        char *dot = strrchr(label, '.');
        if (dot != NULL && strcmp(dot, endings[i]) == 0) {
            *dot = '\0';
        }
    }
    rp_demo_options options = {
        .level = label,
        .build_stamp = cli_text(arguments, "build-stamp"),
        .platform = cli_text(arguments, "platform"),
        .readable = cli_flag(arguments, "readable"),
        .no_trail = cli_flag(arguments, "no-trail"),
        .no_sections = cli_flag(arguments, "no-sections"),
    };
    return rp_demo_save(job->recorder, &options, cli_text(arguments, "output"), error);
}

static exit_code report(const recording_job *job)
{
    const char *output = cli_text(job->arguments, "output");
    rp_recording recording;
    rp_recorder_read(job->recorder, &recording);
    if (!cli_flag(job->arguments, "json") || strcmp(output, "-") == 0) {
        cli_print(stderr, "%s: %u steps, %s", output, recording.tape.steps,
                  rp_outcome_name(recording.result.state));
        return EXIT_OK;
    }
    buffer json = {0};
    json_begin_object(&json, NULL);
    json_write_text(&json, "file", output);
    json_write_text(&json, "levelHash", job->level->hash);
    json_write_integer(&json, "steps", recording.tape.steps);
    result_write(&json, "result", job->world, &recording.result);
    json_end_object(&json);
    exit_code code = cli_print_json(&json);
    buffer_free(&json);
    return code;
}

static void job_free(recording_job *job)
{
    if (job->bot != NULL) {
        job->builtin->bot->destroy(job->bot);
    }
    rp_controls_destroy(job->controls);
    rp_recorder_destroy(job->recorder);
    rp_world_destroy(job->world);
    rp_level_close(job->level);
    parsed_tape_free(&job->source);
    buffer_free(&job->level_path);
}

static exit_code run_record(const cli_arguments *arguments)
{
    recording_job job = {arguments, .seed = 1};
    const char *tape = cli_text(arguments, "tape");
    exit_code code = read_options(&job) ? EXIT_OK : EXIT_TROUBLE;
    if (code == EXIT_OK && tape != NULL) {
        code = open_tape(&job, tape);
    }
    if (code == EXIT_OK) {
        rp_error error;
        bool saved = open_world(&job, &error) && play(&job, &error) && save(&job, &error);
        code = saved ? report(&job) : cli_fail("%s", error.message);
    }
    job_free(&job);
    return job.refused_tape ? EXIT_REFUSED : code;
}

static const cli_option options[] = {
    {"game", "GAME", "a built-in game"},
    {"level", "NAME|FILE", "one of its levels, or a level's file"},
    {"output", "FILE", "the demo; compressed if it ends in .zst or .gz", .letter = 'o'},
    {"seed", "N", "the seed of the game and of its bot; otherwise the tape's, or 1"},
    {"steps", "N", "play exactly this many steps; a shorter tape goes on idle"},
    {"tape", "FILE", "play the tape in a tape, demo or .f3drun file, and not the bot"},
    {"poke", "STEP:PATH=VALUE", "edit one field after that step and before its digest",
     .repeats = true},
    {"state", "STEP:FILE", "save the snapshot after that step, as a client would for explain",
     .repeats = true},
    {"readable", NULL, "spell the tape as frames"},
    {"no-trail", NULL, "leave out the digest of every step"},
    {"no-sections", NULL, "leave out the digest of every section"},
    {"platform", "TEXT", "what the demo gives as its platform"},
    {"build-stamp", "TEXT", "what it gives as its build", .fallback = "runproof " RP_VERSION},
    {"json", NULL, "print what was recorded as JSON"},
    {0}};

const cli_command record_command = {
    .name = "record",
    .summary = "Record a demo of a built-in game, played by its bot or from a tape",
    .details = "The bot plays until the run ends, or for ten minutes if it cannot end it.\n\n"
               "  runproof record --game climb --level tower --seed 7 -o run.demo.zst\n"
               "  runproof record --game climb --level tower --poke 300:random.state=5 -o bad.json",
    .options = {options, level_options},
    .run = run_record,
};
