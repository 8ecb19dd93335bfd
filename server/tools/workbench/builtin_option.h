/* A built-in game and its level, as a command names them. */
#ifndef SERVER_TOOLS_WORKBENCH_BUILTIN_OPTION_H
#define SERVER_TOOLS_WORKBENCH_BUILTIN_OPTION_H

#include "server/catalog/builtin.h"
#include "server/support/command.h"

/* If `name` is NULL or no such game, prints the choices and returns NULL. */
const builtin_game *cli_builtin_game(const char *name);

/* --games, for cli_level_path. */
extern const cli_option level_options[];

/* As level_files_find, and failing that a level of this name under --games. Prints what is wrong
 * before it returns false. */
bool cli_level_path(const cli_arguments *arguments, const rp_game *game, const char *name_or_file,
                    buffer *path);

#endif
