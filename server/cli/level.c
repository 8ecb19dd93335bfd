/* runproof level: checks or hashes a level of any game, and cooks one of a built-in game. */
#include "server/support/command.h"

#include "proto/base/file.h"
#include "proto/json/write.h"
#include "server/catalog/level_files.h"
#include "server/support/overwrite.h"
#include "server/tools/workbench/builtin_option.h"
#include "server/tools/workbench/runner_level.h"

#include <string.h>
#include <unistd.h>

typedef struct level_job {
    const cli_arguments *arguments;
    const char *file;
    const char *hash; /* NULL if the level has errors */
    rp_cooked cooked; /* from a runner, only the findings */
} level_job;

static void write_finding(buffer *json, const rp_finding *finding)
{
    json_begin_object(json, NULL);
    json_write_text(json, "severity", finding->is_error ? "error" : "warning");
    json_write_text(json, "file", finding->file);
    if (finding->line > 0) {
        json_write_integer(json, "line", finding->line);
        json_write_integer(json, "column", finding->column);
    }
    json_write_text(json, "path", finding->path);
    json_write_text(json, "message", finding->message);
    json_end_object(json);
}

static exit_code print_json(const level_job *job)
{
    const rp_cooked *cooked = &job->cooked;
    buffer json = {0};
    json_begin_object(&json, NULL);
    json_write_text(&json, "file", job->file);
    json_write_text(&json, "levelHash", job->hash);
    json_write_integer(&json, "errors", (int64_t)cooked->error_count);
    json_write_integer(&json, "warnings", (int64_t)(cooked->finding_count - cooked->error_count));
    json_begin_array(&json, "findings");
    for (size_t i = 0; i < cooked->finding_count; i++) {
        write_finding(&json, &cooked->findings[i]);
    }
    json_end_array(&json);
    json_end_object(&json);
    exit_code code = cli_print_json(&json);
    buffer_free(&json);
    return code;
}

static void print_findings(FILE *stream, const rp_cooked *cooked)
{
    for (size_t i = 0; i < cooked->finding_count; i++) {
        cli_print(stream, "%s", cooked->findings[i].text);
    }
}

static exit_code check(const level_job *job)
{
    if (cli_flag(job->arguments, "json")) {
        return print_json(job);
    }
    size_t errors = job->cooked.error_count;
    size_t warnings = job->cooked.finding_count - errors;
    print_findings(stdout, &job->cooked);
    cli_print(stdout, "%s: %zu error%s, %zu warning%s", job->file, errors, errors == 1 ? "" : "s",
              warnings, warnings == 1 ? "" : "s");
    return EXIT_OK;
}

static exit_code hash(const level_job *job)
{
    if (cli_flag(job->arguments, "json")) {
        return print_json(job);
    }
    print_findings(stderr, &job->cooked);
    if (job->hash) {
        cli_print(stdout, "%s", job->hash);
    }
    return EXIT_OK;
}

static exit_code cook(const level_job *job)
{
    const char *output = cli_text(job->arguments, "output");
    bool to_stdout = strcmp(output, "-") == 0;
    bool as_json = cli_flag(job->arguments, "json");
    if (to_stdout && (as_json || isatty(STDOUT_FILENO))) {
        return cli_fail("the block is binary; name a file for it with -o FILE");
    }
    reason why;
    bytes block = {job->cooked.block, job->cooked.block_size};
    if (!overwrite_check(output, FILE_COOKED_LEVEL, &why) ||
        (block.data && !file_write(output, block, &why))) {
        return cli_fail("%s", why.message);
    }
    if (as_json) {
        return print_json(job);
    }
    print_findings(stderr, &job->cooked);
    if (block.data && !to_stdout) {
        cli_print(stdout, "%s: %zu bytes, level hash %s", output, block.size, job->hash);
    }
    return EXIT_OK;
}

static const struct action {
    const char *name;
    exit_code (*run)(const level_job *job);
} actions[] = {{"check", check}, {"hash", hash}, {"cook", cook}, {0}};

static exit_code run_action(const struct action *action, const level_job *job)
{
    exit_code code = action->run(job);
    return code == EXIT_OK && job->cooked.error_count > 0 ? EXIT_REFUSED : code;
}

static exit_code run_on_builtin(const struct action *action, level_job *job)
{
    const builtin_game *builtin = cli_builtin_game(cli_text(job->arguments, "game"));
    buffer path = {0};
    rp_error error;
    exit_code code = EXIT_TROUBLE;
    if (builtin && cli_level_path(job->arguments, builtin->game, job->file, &path)) {
        bool is_cooked = rp_cook(builtin->game, path.data, &level_files, &job->cooked, &error);
        job->hash = job->cooked.level ? job->cooked.level->hash : NULL;
        code = is_cooked ? run_action(action, job) : cli_fail("%s", error.message);
    }
    rp_cooked_free(&job->cooked);
    buffer_free(&path);
    return code;
}

/* All that a runner says of a level is its hash, or why it refuses it. */
static exit_code ask_runner(const struct action *action, level_job *job, runner_level *level)
{
    reason why;
    if (runner_level_find(level, job->file, &why) &&
        (action->run != check || runner_level_try(level, &why))) {
        job->hash = level->facts.level_hash;
        return run_action(action, job);
    }
    if (!level->is_refused) {
        return cli_fail("%s", why.message);
    }
    rp_finding refusal = {.is_error = true,
                          .file = job->file,
                          .path = "",
                          .message = why.message,
                          .text = why.message};
    level_job refused = *job;
    refused.cooked = (rp_cooked){.findings = &refusal, .finding_count = 1, .error_count = 1};
    return run_action(action, &refused);
}

static exit_code run_level(const cli_arguments *arguments)
{
    const struct action *action = actions;
    while (action->name && strcmp(action->name, cli_operand(arguments, 0)) != 0) {
        action++;
    }
    if (!action->name) {
        return cli_fail("level takes check, hash or cook, not \"%s\"", cli_operand(arguments, 0));
    }
    level_job job = {.arguments = arguments, .file = cli_operand(arguments, 1)};
    if (!cli_needs_runner(arguments)) {
        return run_on_builtin(action, &job);
    }
    if (action->run == cook) {
        return cli_fail("only a built-in game's level can be cooked here; a game on the C core "
                        "cooks its own with rp_cook");
    }
    runner_level level = {0};
    exit_code code = runner_level_open(&level, arguments, job.file)
                         ? ask_runner(action, &job, &level)
                         : EXIT_TROUBLE;
    runner_level_close(&level);
    return code;
}

static const cli_option options[] = {
    {"game", "GAME", "a built-in game, or one under --games"},
    {"game-version", "VERSION", "the version whose runner is asked; the latest unless given"},
    {"output", "FILE", "where cook writes the block", .fallback = "-", .letter = 'o'},
    {"json", NULL, "print the hash and the findings as JSON"},
    {0}};

const cli_command level_command = {
    .name = "level",
    .operands = "check|hash|cook NAME|FILE",
    .summary = "Check a level, print its hash, or cook the block that a client ships",
    .details =
        "check lists every finding with its place, and exits 1 if one is an error. For a game\n"
        "that is not built in, the only finding is that its runner cannot hash or begin it.\n\n"
        "  runproof level check --game climb my-tower.json\n"
        "  runproof level hash --game climb tower\n"
        "  runproof level hash --games hover --game hover first\n"
        "  runproof level cook --game delve town -o town.level\n",
    .options = {options, level_options},
    .min_operands = 2,
    .max_operands = 2,
    .run = run_level};
