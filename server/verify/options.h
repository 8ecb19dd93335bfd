/* The options of every command that replays, and the verifier that they describe. */
#ifndef SERVER_VERIFY_OPTIONS_H
#define SERVER_VERIFY_OPTIONS_H

#include "server/support/command.h"
#include "server/verify/verifier.h"

/* The limits on a demo, for a command that only reads one. */
extern const cli_option demo_limit_options[];

/* --games, --game, --jobs and --max-memory, and the limits too. */
extern const cli_option verifier_options[];

/* Each prints what is wrong before it returns false or NULL. */
bool cli_demo_limits(const cli_arguments *arguments, demo_limits *limits);
bool cli_game_folders(const cli_arguments *arguments, verifier_settings *settings);
verifier *cli_open_verifier(const cli_arguments *arguments);

/* Reads the demo at `path`, or "-", into `upload` and `recording`, which start as {0} and which the
 * caller frees whatever the outcome. Prints a refusal and returns its exit code, or EXIT_OK. */
exit_code cli_read_demo(const char *path, const demo_limits *limits, buffer *upload,
                        demo *recording);

#endif
