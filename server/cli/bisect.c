/* runproof bisect: the first step, and the fields, at which two versions of a game part. */
#include "server/tools/workbench/demo_command.h"

#include "proto/json/write.h"

static const char *const sides[2] = {"a", "b"};

static void write_bisection(buffer *json, const demo_command *command,
                            const char *const versions[2], const bisection *result)
{
    json_begin_object(json, NULL);
    json_write_text(json, sides[0], versions[0]);
    json_write_text(json, sides[1], versions[1]);
    json_write_integer(json, "steps", command->demo.steps);
    json_write_bool(json, "sharedFieldsOnly", result->by_shared_fields);
    first_difference_write(json, &result->where, sides);
    json_end_object(json);
}

static void print_bisection(const demo_command *command, const char *const versions[2],
                            const bisection *result)
{
    const first_difference *where = &result->where;
    if (!where->is_found) {
        cli_print(stdout, "%s: versions %s and %s agree on all %u steps", command->path,
                  versions[0], versions[1], command->demo.steps);
    } else {
        cli_print(stdout, "%s: versions %s and %s part at step %u of %u", command->path,
                  versions[0], versions[1], where->step, command->demo.steps);
    }
    if (state_diff_count(&where->diff) > 0) {
        cli_print_fields(&where->diff, versions);
    } else if (where->is_found) {
        cli_print(stdout, where->states[0].size > 0
                              ? "Their snapshots are equal: a digest covers something outside them."
                              : "The runner gives no snapshots, so the fields are not known.");
    }
    if (result->by_shared_fields) {
        cli_print(stdout, "Their digests are made differently, so only the fields that both "
                          "versions have were compared.");
    }
}

static exit_code bisect(const demo_command *command)
{
    const char *versions[2] = {cli_text(command->arguments, "a"),
                               cli_text(command->arguments, "b")};
    if (!versions[0] && command->demo.labels.game_version[0] != '\0') {
        versions[0] = command->demo.labels.game_version;
    }
    game_facts latest;
    reason why;
    if (!versions[0] && verifier_look_up(command->play.verifier, command->demo.labels.game, NULL,
                                         NULL, &latest, &why)) {
        versions[0] = latest.version;
    }
    if (!versions[0] || !versions[1]) {
        return cli_fail("bisect needs two versions of the game: --a VERSION --b VERSION");
    }
    bisection result = {.where.diff.keeps_all = cli_flag(command->arguments, "all-fields")};
    bool is_done = bisect_versions(&command->play, versions, &result, &why);
    exit_code code = result.where.is_found ? EXIT_REFUSED : EXIT_OK;
    if (!is_done) {
        /* 1 says that the versions part, so even a rejected demo is trouble here. */
        cli_refuse(command->path, &why);
        code = EXIT_TROUBLE;
    } else if (command->as_json) {
        buffer json = {0};
        write_bisection(&json, command, versions, &result);
        code = cli_finish_json(&json, code);
    } else {
        print_bisection(command, versions, &result);
    }
    first_difference_free(&result.where);
    return code;
}

static exit_code run_bisect(const cli_arguments *arguments)
{
    return demo_command_run(arguments, bisect);
}

static const cli_option options[] = {
    {"a", "VERSION", "one version of the game; the demo's own unless given"},
    {"b", "VERSION", "the other"},
    {"json", NULL, "print the step and the fields as JSON"},
    {0}};

const cli_command bisect_command = {
    .name = "bisect",
    .operands = "DEMO",
    .summary = "Find the first step and fields at which two game versions part",
    .details =
        "Exits with 1 if they part, and 0 if they agree on every step. A runner that does not\n"
        "repeat itself is an error.\n\n"
        "  runproof bisect run.demo.json --games games --a 1 --b 2\n",
    .options = {options, field_options, native_replay_options, verifier_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_bisect};
