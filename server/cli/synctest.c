/* runproof synctest: whether a game's snapshot holds all of its state. */
#include "server/tools/workbench/demo_command.h"

#include "proto/json/write.h"

static const char *const sides[2] = {"expected", "found"};

static void write_result(buffer *json, const demo_command *command, const synctest_result *result)
{
    json_begin_object(json, NULL);
    json_write_integer(json, "steps", command->demo.steps);
    json_write_integer(json, "restores", result->restores);
    first_difference_write(json, &result->where, sides);
    if (result->where.is_found) {
        json_write_integer(json, "restoredAt", result->restored_at);
    }
    if (result->refusal[0] != '\0') {
        json_write_text(json, "refused", result->refusal);
    }
    json_end_object(json);
}

static void print_result(const demo_command *command, const synctest_result *result)
{
    const first_difference *where = &result->where;
    if (!where->is_found) {
        cli_print(stdout, "%s: all %u steps are the same after %u restores", command->path,
                  command->demo.steps, result->restores);
    } else if (result->refusal[0] != '\0') {
        cli_print(stdout, "%s: the game refuses its own snapshot of step %u: %s", command->path,
                  where->step, result->refusal);
    } else {
        cli_print(stdout,
                  "%s: state outside the snapshot first matters at step %u, after a "
                  "restore at step %u",
                  command->path, where->step, result->restored_at);
    }
    if (state_diff_count(&where->diff) > 0) {
        cli_print_fields(&where->diff, sides);
        cli_print(stdout, "Look at what that step reads to write these fields.");
    }
}

static exit_code test(const demo_command *command)
{
    synctest_result result = {.where.diff.keeps_all = cli_flag(command->arguments, "all-fields")};
    reason why;
    bool is_done = synctest_demo(&command->play, &result, &why);
    exit_code code = result.where.is_found ? EXIT_REFUSED : EXIT_OK;
    if (!is_done) {
        /* 1 says that a fault was found, so even a rejected demo is trouble here. */
        cli_refuse(command->path, &why);
        code = EXIT_TROUBLE;
    } else if (command->as_json) {
        buffer json = {0};
        write_result(&json, command, &result);
        code = cli_finish_json(&json, code);
    } else {
        print_result(command, &result);
    }
    first_difference_free(&result.where);
    return code;
}

static exit_code run_synctest(const cli_arguments *arguments)
{
    return demo_command_run(arguments, test);
}

static const cli_option options[] = {{"json", NULL, "print the step and the fields as JSON"}, {0}};

const cli_command synctest_command = {
    .name = "synctest",
    .operands = "DEMO",
    .summary = "Find state that a game keeps outside its snapshot",
    .details = "Plays the demo without a stop, and again with a restore before every step.\n"
               "Exits with 1 at the first step where the two differ, and 0 if there is none.\n\n"
               "  runproof synctest run.demo.json\n",
    .options = {options, field_options, native_replay_options, verifier_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_synctest};
