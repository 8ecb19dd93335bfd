/* What state, explain, bisect and synctest share: opening their demo, and printing fields. */
#ifndef SERVER_TOOLS_WORKBENCH_DEMO_COMMAND_H
#define SERVER_TOOLS_WORKBENCH_DEMO_COMMAND_H

#include "server/tools/workbench/workbench.h"
#include "server/verify/options.h"

typedef struct demo_command {
    const cli_arguments *arguments;
    const char *path;
    bool as_json;
    playback play;          /* of `demo` as it was recorded */
    verify_options options; /* which place a native replay */
    buffer upload;
    buffer imported; /* the demo that a runner made of a native replay */
    demo demo;
} demo_command;

/* --level */
extern const cli_option native_replay_options[];

/* Opens the verifier and the demo or native replay that is the first operand, runs `work`, and
 * closes them. */
exit_code demo_command_run(const cli_arguments *arguments,
                           exit_code (*work)(const demo_command *command));

/* Prints the JSON, frees it, and returns `code` unless printing failed. */
exit_code cli_finish_json(buffer *json, exit_code code);

/* Writes "step", null if the replays never differ, and "fields". */
void first_difference_write(buffer *json, const first_difference *where,
                            const char *const names[2]);

/* --all-fields */
extern const cli_option field_options[];

/* A table of the differing fields, with a column under each name. */
void cli_print_fields(const state_diff *diff, const char *const names[2]);

#endif
