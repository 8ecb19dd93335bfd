/* runproof runner: a built-in game as a runner. */
#include "runproof/runner.h"

#include "server/catalog/level_files.h"
#include "server/support/command.h"
#include "server/tools/workbench/builtin_option.h"

static exit_code run_runner(const cli_arguments *arguments)
{
    const builtin_game *builtin = cli_builtin_game(cli_operand(arguments, 0));
    rp_runner_options options = {&level_files, cli_flag(arguments, "unconfined")};
    return builtin != NULL && rp_runner_run(builtin->game, &options) == 0 ? EXIT_OK : EXIT_TROUBLE;
}

static const cli_option options[] = {
    {"unconfined", NULL, "leave out seccomp and Landlock, for a profiler or a debugger"}, {0}};

const cli_command runner_command = {
    .name = "runner",
    .operands = "GAME",
    .summary = "Answer the runner protocol for a built-in game",
    .details = "Reads one JSON request a line on standard input and writes one reply a line.\n"
               "The verifier starts this itself.",
    .options = {options},
    .min_operands = 1,
    .max_operands = 1,
    .run = run_runner,
};
