/* What state, explain, bisect and synctest share: opening their demo, and printing fields. */
#ifndef SERVER_TOOLS_WORKBENCH_SESSION_H
#define SERVER_TOOLS_WORKBENCH_SESSION_H

#include "server/tools/workbench/workbench.h"
#include "server/verify/options.h"

typedef struct cli_bench {
    const cli_arguments *arguments;
    const char *path;
    bool as_json;
    verifier *judge;
    buffer upload;
    demo run;
} cli_bench;

/* Opens the verifier and the demo that is the first operand, runs `work`, and closes them. */
exit_code cli_run_on_bench(const cli_arguments *arguments,
                           exit_code (*work)(const cli_bench *bench));

/* Prints the JSON, frees it, and returns `code` unless printing failed. */
exit_code cli_bench_print_json(buffer *json, exit_code code);

/* Writes "step", null if the replays never part, and "fields". */
void cli_write_parting(buffer *json, const parting *where, const char *const names[2]);

/* A table of the differing fields, with a column under each name. */
void cli_print_fields(const state_diff *diff, const char *const names[2]);

#endif
