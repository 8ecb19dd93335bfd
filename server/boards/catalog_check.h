/* Holds boards and series to the catalog, so that an operator's mistake is refused before a player
 * meets it. Each function blocks as verifier_look_up does. */
#ifndef SERVER_BOARDS_CATALOG_CHECK_H
#define SERVER_BOARDS_CATALOG_CHECK_H

#include "server/boards/board.h"
#include "server/verify/verifier.h"

/* Checks the game, the versions, the levels, `rankBy` and `endStates`. Pins the latest version if
 * there is none, and gives a board the catalog's name and hash for its level. */
bool catalog_check_settings(verifier *catalog, board *settings, reason *why);

/* Finds a level, by its hash or else by its name, under the last of the versions that has it. */
bool catalog_find_level(verifier *catalog, const board *settings, const char *level,
                        const char *level_hash, game_facts *facts, reason *why);

/* Whether a run on the board could be replayed under `version`, or with NULL under each of its
 * versions. A series' board needs its level under only one of those. Refuses with `busy`. */
bool catalog_serves_board(verifier *catalog, const board *settings, const char *version,
                          reason *why);

/* Appends the name, and a NUL, of each board or series that has not closed and that the catalog
 * does not serve. */
void catalog_find_stranded(sql *db, verifier *catalog, buffer *names);

#endif
