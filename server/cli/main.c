/* The runproof binary: finds the command in the table and runs it. */
#include "server/support/command.h"

#include "proto/base/suggest.h"

#include <runproof/version.h>

#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* In the order of the help. X(name) stands for `const cli_command name_command`. */
#define COMMANDS(X)                                      \
    /* A new game. */                                    \
    X(init)                                              \
    /* Judging demos, and reading or respelling them. */ \
    X(verify)                                            \
    X(seal)                                              \
    X(inspect)                                           \
    X(compare)                                           \
    X(convert)                                           \
    X(runner_check)                                      \
    /* The service. */                                   \
    X(serve)                                             \
    /* Its store. */                                     \
    X(keys)                                              \
    X(backup)                                            \
    X(boards)                                            \
    X(reverify)                                          \
    X(desyncs)                                           \
    /* Making demos, and the built-in runners. */        \
    X(record)                                            \
    X(runner)                                            \
    /* Levels, and finding the cause of a divergence. */ \
    X(level)                                             \
    X(state)                                             \
    X(explain)                                           \
    X(bisect)                                            \
    X(synctest)                                          \
    /* About runproof itself. */                         \
    X(completion)                                        \
    X(manual)                                            \
    X(help)

#define DECLARE(name) extern const cli_command name##_command;
COMMANDS(DECLARE)

#define ROW(name) &name##_command,
const cli_command *const cli_commands[] = {COMMANDS(ROW) NULL};

/* Says so on stderr if there is none. */
static const cli_command *find_command(const char *name)
{
    suggestion similar = {.typed = bytes_of(name + strspn(name, "-"))};
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return *command;
        }
        suggest(&similar, (*command)->name);
    }
    suggest(&similar, "version");
    if (similar.nearest) {
        cli_fail("there is no command \"%s\"; did you mean \"%s\"?", name, similar.nearest);
    } else {
        cli_fail("there is no command \"%s\"; see runproof --help", name);
    }
    return NULL;
}

static exit_code run_help(const cli_arguments *arguments)
{
    const char *name = cli_operand(arguments, 0);
    if (!name) {
        cli_print_overview(stdout, cli_commands);
        return EXIT_OK;
    }
    const cli_command *command = find_command(name);
    if (!command) {
        return EXIT_TROUBLE;
    }
    cli_print_help(command);
    return EXIT_OK;
}

const cli_command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .summary = "List the commands, or describe one",
    .max_operands = 2, /* as in "help level check" */
    .run = run_help,
};

/* A closed standard stream would hand its number to the next file opened, which would then receive
 * the output. Opening it the wrong way round keeps the number and keeps its use an error. */
static void hold_standard_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0) {
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

static exit_code dispatch(const char *name, int count, char *const *words)
{
    if (strcmp(name, "--version") == 0 || strcmp(name, "-V") == 0 || strcmp(name, "version") == 0) {
        cli_print(stdout, "runproof %s", RP_VERSION);
        return EXIT_OK;
    }
    bool asks_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    const cli_command *command = asks_help ? &help_command : find_command(name);
    return command ? cli_run(command, count, words) : EXIT_TROUBLE;
}

/* Once glibc has freed a large block, it serves that size from each thread's heap and keeps it
 * there, up to 64 MiB a heap, outside the memory budget. Fixed thresholds stop that. */
static void give_back_large_blocks(void)
{
#ifdef M_MMAP_THRESHOLD
    enum {
        LARGE_SIZE = 1 << 20
    };
    mallopt(M_MMAP_THRESHOLD, LARGE_SIZE);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGE_SIZE);
#endif
}

int main(int count, char **words)
{
    hold_standard_streams();
    give_back_large_blocks();
    /* A runner or a client that goes away is an error to handle, not the end of the program. */
    signal(SIGPIPE, SIG_IGN);
    if (count < 2) {
        cli_print_overview(stderr, cli_commands);
        return EXIT_TROUBLE;
    }
    return (int)cli_finish(dispatch(words[1], count - 2, words + 2));
}
