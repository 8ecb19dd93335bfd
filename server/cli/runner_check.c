/* runproof runner-check: tells an integrator what their runner gets wrong. */
#include "proto/json/write.h"
#include "server/tools/archive/entry.h"
#include "server/tools/runner_check/checks.h"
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
    demo run;
    placement place;
} given_demo;

typedef struct inquiry {
    verifier *judge;
    catalog *games;
    const char *game;
    const char *version;
    bool as_json;
    given_demo *demos;
    int demo_count;
    size_t versions_checked;
    size_t failures;
} inquiry;

static void print_check(inquiry *asked, const examination *exam, const runner_check *check,
                        const char *fault)
{
    bool is_failure = fault != NULL && check->weight != CHECK_ADVICE;
    const char *status = fault == NULL ? "ok" : is_failure ? "failed" : "warning";
    asked->failures += is_failure;
    if (!asked->as_json) {
        cli_print(stdout, "  %-8s%-12s%s", status, check->name,
                  fault != NULL ? fault : check->claim);
        return;
    }
    buffer line = {0};
    json_begin_object(&line, NULL);
    json_write_text(&line, "game", exam->game->name);
    json_write_text(&line, "gameVersion", exam->version->name);
    json_write_text(&line, "check", check->name);
    json_write_text(&line, "status", status);
    json_write_text(&line, "message", fault != NULL ? fault : check->claim);
    json_end_object(&line);
    asked->failures += cli_print_json(&line) != EXIT_OK;
    buffer_free(&line);
}

static void check_demo(inquiry *asked, const examination *exam, const given_demo *given)
{
    static const runner_check check = {"demo", "agrees with the client that recorded the demo",
                                       CHECK_REQUIRED};
    verdict judged;
    buffer line = {0};
    buffer fault = {0};
    entry item;
    verify_demo(asked->judge, buffer_bytes(&given->upload), &(verify_options){asked->game},
                &judged);
    entry_write(&line, given->path, &judged);
    buffer_printf(&fault, "%s: ", given->path);
    if (!line.failed && entry_read(buffer_bytes(&line), &item)) {
        entry_describe(&fault, &item);
    }
    const char *words = fault.failed ? "out of memory" : fault.data;
    print_check(asked, exam, &check, judged.kind == VERDICT_VERIFIED ? NULL : words);
    buffer_free(&fault);
    buffer_free(&line);
    verdict_free(&judged);
}

static void examine(inquiry *asked, examination *exam)
{
    asked->versions_checked++;
    if (!asked->as_json) {
        cli_print(stdout, "%s", exam->version->runner.label);
    }
    for (const runner_check *check = runner_checks; check->name != NULL; check++) {
        reason why;
        bool passes = check->passes(exam, &why);
        print_check(asked, exam, check, passes ? NULL : why.message);
        if (!passes && check->weight == CHECK_BASIC) {
            return;
        }
    }
    for (const given_demo *given = asked->demos; given < asked->demos + asked->demo_count;
         given++) {
        if (given->place.version == exam->version) {
            check_demo(asked, exam, given);
        }
    }
}

static void examine_if_wanted(inquiry *asked, const catalog_game *game,
                              const catalog_version *version)
{
    examination exam = {game, version};
    bool wanted =
        asked->demo_count == 0 &&
        (asked->game != NULL ? strcmp(asked->game, game->name) == 0
                             : (game->folder != NULL) == (asked->games->games->folder != NULL));
    for (const given_demo *given = asked->demos; given < asked->demos + asked->demo_count;
         given++) {
        wanted |= given->place.version == version;
        if (given->place.version == version && given->place.level_hash != NULL) {
            examination_add_demo(&exam, given->path, &given->run, &given->place);
        }
    }
    if (wanted && (asked->version == NULL || strcmp(asked->version, version->name) == 0)) {
        examine(asked, &exam);
    }
    examination_free(&exam);
}

/* An operand is a demo, or else the name of a game. */
static bool read_operand(inquiry *asked, const char *operand)
{
    bool is_file = access(operand, F_OK) == 0 && !path_is_folder(operand);
    if (!is_file && catalog_find_game(asked->games, operand) != NULL) {
        asked->game = operand;
        return true;
    }
    if (!is_file && strcmp(operand, "-") != 0) {
        cli_fail("%s is neither a demo's file nor a game; a folder of games goes after --games",
                 operand);
        return false;
    }
    given_demo *given = &asked->demos[asked->demo_count++];
    given->path = operand;
    if (cli_read_demo(operand, &verifier_settings_of(asked->judge)->limits, &given->upload,
                      &given->run) != EXIT_OK) {
        return false;
    }
    placement_query query = verifier_query(asked->judge, &given->run, asked->game);
    reason why;
    /* If only the level is not found, the checks will say why better than this could. */
    if (!placement_find(asked->games, verifier_pool(asked->judge), &query, &given->place, &why) &&
        given->place.version == NULL) {
        cli_refuse(operand, &why);
        return false;
    }
    return true;
}

static exit_code inquire(inquiry *asked, const cli_arguments *arguments)
{
    for (int index = 0; index < cli_operand_count(arguments); index++) {
        if (!read_operand(asked, cli_operand(arguments, index))) {
            return EXIT_TROUBLE;
        }
    }
    for (const catalog_game *game = asked->games->games; game != NULL; game = game->next) {
        for (const catalog_version *each = game->versions; each != NULL; each = each->next) {
            examine_if_wanted(asked, game, each);
        }
    }
    if (asked->versions_checked == 0) {
        return cli_fail("there is no such game version to check");
    }
    return asked->failures > 0 ? EXIT_REFUSED : EXIT_OK;
}

static exit_code run_runner_check(const cli_arguments *arguments)
{
    verifier *judge = cli_open_verifier(arguments);
    if (judge == NULL) {
        return EXIT_TROUBLE;
    }
    inquiry asked = {.judge = judge,
                     .games = verifier_hold_catalog(judge),
                     .game = verifier_settings_of(judge)->game,
                     .version = cli_text(arguments, "game-version"),
                     .as_json = cli_flag(arguments, "json"),
                     .demos = calloc((size_t)cli_operand_count(arguments) + 1, sizeof(given_demo))};
    exit_code code = asked.demos != NULL ? inquire(&asked, arguments) : cli_fail("out of memory");
    for (int index = 0; asked.demos != NULL && index < asked.demo_count; index++) {
        demo_free(&asked.demos[index].run);
        buffer_free(&asked.demos[index].upload);
    }
    free(asked.demos);
    verifier_release_catalog(judge, asked.games);
    verifier_close(judge);
    return code;
}

const cli_command runner_check_command = {
    .name = "runner-check",
    .operands = "[GAME] [DEMO...]",
    .summary = "Test a game's runner against the protocol",
    .details =
        "Checks each game under --games, or the one that is named, on made-up tapes of frames.\n"
        "Given demos, it checks their runners on those instead, which also suits a game with\n"
        "tapes of its own. Exits with 1 if a check fails; a warning is only advice.\n"
        "\n"
        "  runproof runner-check --games games\n"
        "  runproof runner-check --games games run.demo.json",
    .options = {options, verifier_options},
    .max_operands = -1,
    .run = run_runner_check,
};
