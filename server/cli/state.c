/* runproof state: the replay's snapshot at one step. */
#include "server/tools/workbench/demo_command.h"

#include "proto/json/write.h"

static exit_code print_state(const demo_command *command)
{
    int64_t chosen = command->demo.steps;
    if (!cli_integer(command->arguments, "step", 0, command->demo.steps, &chosen)) {
        return EXIT_TROUBLE;
    }
    uint32_t step = (uint32_t)chosen;
    buffer reply = {0};
    buffer json = {0};
    reason why;
    bool is_given =
        playback_ask(&command->play, (playback_request){.states = {step, 1}}, &reply, &why) &&
        (playback_state_in(&reply, step).data || playback_refuse_stateless(step, &why));
    if (is_given && command->as_json) {
        json_write_raw(&json, NULL, playback_state_in(&reply, step));
    } else if (is_given) {
        json_indent(&json, playback_state_in(&reply, step));
    }
    buffer_free(&reply);
    return is_given ? cli_finish_json(&json, EXIT_OK) : cli_refuse(command->path, &why);
}

static exit_code run_state(const cli_arguments *arguments)
{
    return demo_command_run(arguments, print_state);
}

static const cli_option options[] = {
    {"step", "N", "the step; 0 is the start, and the last is the default"},
    {"json", NULL, "print it on one line"},
    {0}};

const cli_command state_command = {
    .name = "state",
    .operands = "DEMO",
    .summary = "Print the replay's snapshot after a step, as JSON",
    .details = "The demo's digests are not compared, so this works on one that diverges.\n\n"
               "  runproof state run.demo.json --step 300\n",
    .options = {options, native_replay_options, verifier_options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_state};
