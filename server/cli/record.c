/* runproof record: plays a game and saves the demo. */
#include "proto/base/file.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "runproof/version.h"
#include "server/support/overwrite.h"
#include "server/tools/workbench/builtin_option.h"
#include "server/tools/workbench/recording.h"
#include "server/tools/workbench/runner_level.h"

#include <string.h>

static bool read_options(recording_job *job)
{
    const cli_arguments *arguments = job->arguments;
    if (!cli_integer(arguments, "seed", 0, UINT32_MAX, &job->seed) ||
        !cli_integer(arguments, "steps", 1, INT32_MAX / 4, &job->steps)) {
        return false;
    }
    if (cli_text(arguments, "level") == NULL || cli_text(arguments, "output") == NULL) {
        cli_fail("record needs --game GAME, --level NAME|FILE and -o FILE");
        return false;
    }
    reason why;
    if (!overwrite_check(cli_text(arguments, "output"), FILE_DEMO, &why)) {
        cli_fail("%s", why.message);
        return false;
    }
    return record_stops_read(job);
}

/* The file is a tape, or a demo or a .f3drun that has one. */
static bool read_tape_file(const char *path, buffer *file, expansion *expanded, bytes *tape,
                           reason *why)
{
    size_t limit = demo_default_limits.expanded_size;
    if (!file_read(path, limit, file, why) ||
        !compression_expand(buffer_bytes(file), limit, NULL, expanded, why) ||
        !json_scan(expanded->text, JSON_DEFAULT_DEPTH, tape, why)) {
        return false;
    }
    bytes inner = json_member(*tape, "tape");
    *tape = json_is_set(inner) ? inner : *tape;
    return true;
}

static exit_code report(const cli_arguments *arguments, const demo *recorded)
{
    const char *output = cli_text(arguments, "output");
    if (!cli_flag(arguments, "json") || strcmp(output, "-") == 0) {
        char state[VERDICT_STATE_SIZE] = "";
        json_read_text(json_member(recorded->claim, "state"), state, sizeof state);
        cli_print(stderr, "%s: %u steps, %s", output, recorded->steps, state);
        return EXIT_OK;
    }
    buffer json = {0};
    json_begin_object(&json, NULL);
    json_write_text(&json, "file", output);
    json_write_text(&json, "levelHash", recorded->labels.level_hash);
    json_write_integer(&json, "steps", recorded->steps);
    json_write_raw(&json, "result", recorded->claim);
    json_end_object(&json);
    exit_code code = cli_print_json(&json);
    buffer_free(&json);
    return code;
}

/* The demo is read back first, so that a runner's wrong answer is never saved as one. */
static exit_code save(const recording_job *job)
{
    static const demo_limits any_size = {SIZE_MAX, SIZE_MAX, JSON_DEFAULT_DEPTH + 1, UINT32_MAX,
                                         UINT32_MAX};
    const char *output = cli_text(job->arguments, "output");
    bytes text = buffer_bytes(&job->demo);
    demo recorded = {0};
    buffer packed = {0};
    reason why;
    exit_code code;
    if (job->demo.failed) {
        code = cli_fail("out of memory");
    } else if (!demo_read(text, &any_size, &recorded, &why) || !demo_check(&recorded, &why)) {
        code = cli_fail("the runner's answer makes no demo: %s; try runner-check", why.message);
    } else if (!compression_pack(compression_for_path(output), text, &packed, &why) ||
               !file_write(output, buffer_bytes(&packed), &why)) {
        code = cli_fail("%s", why.message);
    } else {
        code = report(job->arguments, &recorded);
    }
    buffer_free(&packed);
    demo_free(&recorded);
    return code;
}

static exit_code run_record(const cli_arguments *arguments)
{
    recording_job job = {arguments, .seed = -1};
    if (!read_options(&job)) {
        return EXIT_TROUBLE;
    }
    const char *tape = cli_text(arguments, "tape");
    buffer file = {0};
    expansion expanded = {0};
    reason why;
    exit_code code;
    if (tape != NULL && !read_tape_file(tape, &file, &expanded, &job.tape, &why)) {
        code = cli_refuse(tape, &why);
    } else {
        code = cli_needs_runner(arguments) ? record_through_runner(&job) : record_builtin(&job);
    }
    code = code == EXIT_OK ? save(&job) : code;
    expansion_free(&expanded);
    buffer_free(&file);
    buffer_free(&job.demo);
    return code;
}

static const cli_option options[] = {
    {"game", "GAME", "a built-in game, or one under --games"},
    {"game-version", "VERSION", "the version whose runner plays; the latest unless given"},
    {"level", "NAME|FILE", "one of its levels, or a level's file"},
    {"output", "FILE", "the demo; compressed if it ends in .zst or .gz", .letter = 'o'},
    {"seed", "N", "the seed of the game and of its player; otherwise the tape's, or 1"},
    {"steps", "N", "play exactly this many steps; a shorter tape goes on idle"},
    {"tape", "FILE", "play the tape in a tape, demo or .f3drun file"},
    {"poke", "STEP:PATH=VALUE", "edit one field after that step and before its digest",
     .repeats = true},
    {"state", "STEP:FILE", "save the snapshot after that step, as a client would for explain",
     .repeats = true},
    {"readable", NULL, "spell a built-in game's tape as frames"},
    {"no-trail", NULL, "leave out the digest of every step"},
    {"no-sections", NULL, "leave out the digest of every section"},
    {"platform", "TEXT", "what the demo gives as its platform"},
    {"build-stamp", "TEXT", "what it gives as its build", .fallback = "runproof " RP_VERSION},
    {"json", NULL, "print what was recorded as JSON"},
    {0}};

const cli_command record_command = {
    .name = "record",
    .summary = "Record a demo: played by a bot, at random, or from a tape",
    .details =
        "A built-in game's bot plays until the run ends, or for ten minutes. Any other game is\n"
        "played by its runner, with its declared inputs pressed at random for up to a minute.\n\n"
        "  runproof record --games hover --game hover --level first -o run.demo.json\n"
        "  runproof record --game climb --level tower --seed 7 -o run.demo.zst\n"
        "  runproof record --game climb --level tower --poke 300:random.state=5 -o bad.json",
    .options = {options, level_options},
    .run = run_record,
};
