/* A level of any game in the catalog, as `record` and `level` name it, and as its runner sees it.
 */
#ifndef SERVER_TOOLS_WORKBENCH_RUNNER_LEVEL_H
#define SERVER_TOOLS_WORKBENCH_RUNNER_LEVEL_H

#include "server/support/command.h"
#include "server/verify/verifier.h"

/* Starts as {0}. */
typedef struct runner_level {
    verifier *verifier;
    char game[DEMO_NAME_SIZE];
    game_facts facts;
    bool is_refused; /* the level is there, and the runner does not take it */
} runner_level;

/* Whether the options name a game that only a runner can play, and not one in this binary. */
bool cli_needs_runner(const cli_arguments *arguments);

/* Finds the game of --games, --game and --game-version, whose runner may read that file even if it
 * is confined. Prints what is wrong before it returns false. */
bool runner_level_open(runner_level *level, const cli_arguments *arguments,
                       const char *name_or_file);

/* Has the runner hash a level of its game, or any other file. */
bool runner_level_find(runner_level *level, const char *name_or_file, reason *why);

/* Has the runner play one idle step of the level that was found, if it declares its inputs. A kit
 * hashes a level without looking inside. */
bool runner_level_try(runner_level *level, reason *why);

void runner_level_close(runner_level *level);

/* Copies a level's label: the name of its file, without .json or .level.json. */
void level_label(const char *name_or_file, char label[DEMO_LABEL_SIZE]);

#endif
