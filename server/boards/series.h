/* A series is one definition for many boards: one for each level and period, named
 * SERIES:LEVEL:PERIOD, with :edition-N after that once the level has moved on. A board is stored
 * when it gets its first ticket or run, and reads as empty until then. */
#ifndef SERVER_BOARDS_SERIES_H
#define SERVER_BOARDS_SERIES_H

#include "server/boards/board.h"
#include "server/store/boards.h"
#include "server/store/runs.h"
#include "server/verify/verifier.h"

/* From 1 to 40 ASCII letters, digits and the marks - _ . */
bool series_name_is_valid(const char *name);

/* Whether a series would give a board this name. If so, `series` gets that series' name. */
bool series_would_name(const char *board_name, char series[SERIES_NAME_SIZE]);

bool series_has_level(const board *series, const char *level);
period series_longest_period(const board *series, int64_t moment_ms);

/* The settings of one of its boards, but for a seed of the period. */
board series_board(const board *series, const series_level *level, period when);

/* The board on which a run of a level is stored if it begins at that moment: that of the longest
 * period. The level is given by its hash, or else by its name. */
bool series_find_board(sql *db, verifier *catalog, const board *series, const char *level,
                       const char *level_hash, int64_t moment_ms, board *out, reason *why);

/* As board_load, but also finds a series' board that is not stored yet, and the current one by a
 * name such as main:tower:week. */
bool series_resolve_board(sql *db, verifier *catalog, const char *name, board *out);

/* Stores a series' board if it is new, and pins its level. It then has its seed. */
void series_keep_board(sql *db, board *settings);

/* The boards of a run that began at that moment and is stored on `first`, which may be any board.
 * With `keep`, those that are new are stored. */
run_boards series_boards_of_run(sql *db, const board *first, int64_t moment_ms, bool keep);

/* Moves a level to the edition in `facts`, and appends the new name of each of its old boards to an
 * open JSON array. Returns the edition's number. It needs the scope STORE_EVERYTHING. */
int64_t series_move_level(sql *db, const board *series, const game_facts *facts, buffer *renamed);

#endif
