/* runproof runner-check: tells an integrator what their runner gets wrong. */
#include "server/tools/runner_check/runner_check.h"
#include "proto/json/write.h"
#include "server/tools/archive/entry.h"
#include "server/verify/options.h"
#include "server/verify/verifier_internal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cli_option options[] = {
    {"game-version", "VERSION", "check only this version; each one unless given"},
    {"json", NULL, "print one check a line, as JSON"},
    {0}};

typedef struct given_demo {
    const char *path;
    buffer upload;
    demo demo;
    placement place;
} given_demo;

typedef struct check_job {
    verifier *verifier;
    catalog *games;
    const char *game;
    const char *version;
    bool as_json;
    given_demo *demos;
    int demo_count;
    size_t versions_checked;
    size_t failures;
} check_job;

static void print_check(check_job *job, const runner_check *check, const check_row *row,
                        const char *fault)
{
    static const char *const names[] = {[CHECK_OK] = "ok",
                                        [CHECK_SKIPPED] = "skipped",
                                        [CHECK_WARNING] = "warning",
                                        [CHECK_FAILED] = "failed"};
    const char *status = names[fault == NULL ? CHECK_OK : check->shortfall];
    job->failures += fault != NULL && check->shortfall == CHECK_FAILED;
    if (!job->as_json) {
        cli_print(stdout, "  %-8s%-12s%s", status, row->name, fault != NULL ? fault : row->claim);
        return;
    }
    buffer line = {0};
    json_begin_object(&line, NULL);
    json_write_text(&line, "game", check->game->name);
    json_write_text(&line, "gameVersion", check->version->name);
    json_write_text(&line, "check", row->name);
    json_write_text(&line, "status", status);
    json_write_text(&line, "message", fault != NULL ? fault : row->claim);
    json_end_object(&line);
    job->failures += cli_print_json(&line) != EXIT_OK;
    buffer_free(&line);
}

static void check_demo(check_job *job, const runner_check *check, const given_demo *given)
{
    static const check_row row = {"demo", "agrees with the client that recorded the demo",
                                  CHECK_REQUIRED};
    verdict outcome;
    buffer line = {0};
    buffer fault = {0};
    entry item;
    verify_demo(job->verifier, buffer_bytes(&given->upload), &(verify_options){job->game},
                &outcome);
    entry_write(&line, given->path, &outcome);
    buffer_printf(&fault, "%s: ", given->path);
    if (!line.failed && entry_read(buffer_bytes(&line), &item)) {
        entry_describe(&fault, &item);
    }
    const char *words = fault.failed ? "out of memory" : fault.data;
    print_check(job, check, &row, outcome.kind == VERDICT_VERIFIED ? NULL : words);
    buffer_free(&fault);
    buffer_free(&line);
    verdict_free(&outcome);
}

static void check_version(check_job *job, runner_check *check)
{
    job->versions_checked++;
    if (!job->as_json) {
        cli_print(stdout, "%s", check->version->runner.label);
    }
    for (const check_row *row = runner_checks; row->name != NULL; row++) {
        reason why;
        check->shortfall = row->weight == CHECK_ADVICE ? CHECK_WARNING : CHECK_FAILED;
        bool passes = row->passes(check, &why);
        if (check->shortfall != CHECK_UNCALLED_FOR) {
            print_check(job, check, row, passes ? NULL : why.message);
        }
        if (!passes && row->weight == CHECK_BASIC) {
            return;
        }
    }
    check->shortfall = CHECK_FAILED;
    for (const given_demo *given = job->demos; given < job->demos + job->demo_count; given++) {
        if (given->place.version == check->version) {
            check_demo(job, check, given);
        }
    }
}

static void check_if_wanted(check_job *job, const catalog_game *game,
                            const catalog_version *version)
{
    runner_check check = {game, version};
    bool wanted =
        job->demo_count == 0 &&
        (job->game != NULL ? strcmp(job->game, game->name) == 0
                           : (game->folder != NULL) == (job->games->games->folder != NULL));
    for (const given_demo *given = job->demos; given < job->demos + job->demo_count; given++) {
        wanted |= given->place.version == version;
        if (given->place.version == version && given->place.level_hash != NULL) {
            runner_check_add_demo(&check, given->path, &given->demo, &given->place);
        }
    }
    if (wanted && (job->version == NULL || strcmp(job->version, version->name) == 0)) {
        check_version(job, &check);
    }
    runner_check_free(&check);
}

/* An operand is a demo, or else the name of a game. */
static bool read_operand(check_job *job, const char *operand)
{
    bool is_file = access(operand, F_OK) == 0 && !path_is_folder(operand);
    if (!is_file && catalog_find_game(job->games, operand) != NULL) {
        job->game = operand;
        return true;
    }
    if (!is_file && strcmp(operand, "-") != 0) {
        cli_fail("%s is neither a demo's file nor a game; a folder of games goes after --games",
                 operand);
        return false;
    }
    given_demo *given = &job->demos[job->demo_count++];
    given->path = operand;
    if (cli_read_demo(operand, &verifier_settings_of(job->verifier)->limits, &given->upload,
                      &given->demo) != EXIT_OK) {
        return false;
    }
    placement_query query = verifier_query(job->verifier, &given->demo, job->game);
    reason why;
    /* If only the level is not found, the checks will say why better than this could. */
    if (!placement_find(job->games, verifier_pool(job->verifier), &query, &given->place, &why) &&
        given->place.version == NULL) {
        cli_refuse(operand, &why);
        return false;
    }
    return true;
}

static exit_code check_operands(check_job *job, const cli_arguments *arguments)
{
    for (int index = 0; index < cli_operand_count(arguments); index++) {
        if (!read_operand(job, cli_operand(arguments, index))) {
            return EXIT_TROUBLE;
        }
    }
    for (const catalog_game *game = job->games->games; game != NULL; game = game->next) {
        for (const catalog_version *each = game->versions; each != NULL; each = each->next) {
            check_if_wanted(job, game, each);
        }
    }
    if (job->versions_checked == 0) {
        return cli_fail("there is no such game version to check");
    }
    return job->failures > 0 ? EXIT_REFUSED : EXIT_OK;
}

static exit_code run_runner_check(const cli_arguments *arguments)
{
    verifier *opened = cli_open_verifier(arguments);
    if (opened == NULL) {
        return EXIT_TROUBLE;
    }
    check_job job = {.verifier = opened,
                     .games = verifier_hold_catalog(opened),
                     .game = verifier_settings_of(opened)->game,
                     .version = cli_text(arguments, "game-version"),
                     .as_json = cli_flag(arguments, "json"),
                     .demos = calloc((size_t)cli_operand_count(arguments) + 1, sizeof(given_demo))};
    exit_code code =
        job.demos != NULL ? check_operands(&job, arguments) : cli_fail("out of memory");
    for (int index = 0; job.demos != NULL && index < job.demo_count; index++) {
        demo_free(&job.demos[index].demo);
        buffer_free(&job.demos[index].upload);
    }
    free(job.demos);
    verifier_release_catalog(opened, job.games);
    verifier_close(opened);
    return code;
}

const cli_command runner_check_command = {
    .name = "runner-check",
    .operands = "[GAME] [DEMO...]",
    .summary = "Test a game's runner against the protocol",
    .details =
        "Checks each game under --games, or the one that is named, on made-up tapes.\n"
        "Given demos, it checks their runners on those instead, which also suits a game with\n"
        "tapes of its own. Exits with 1 if a check fails; a warning is only advice.\n"
        "\n"
        "  runproof runner-check --games games\n"
        "  runproof runner-check --games games run.demo.json",
    .options = {options, verifier_options},
    .max_operands = -1,
    .run = run_runner_check,
};
