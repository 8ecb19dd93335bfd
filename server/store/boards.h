/* The tables of boards, of series, and of the levels that each series has met. Settings are JSON.
 */
#ifndef SERVER_STORE_BOARDS_H
#define SERVER_STORE_BOARDS_H

#include "server/store/sql.h"

typedef struct stored_board {
    const char *settings;
    const char *series; /* this and the next are NULL unless it is a board of a series */
    const char *series_settings;
} stored_board;

/* Returns false if there is no such board. */
bool boards_find(sql *db, const char *name, stored_board *out);

/* Creates a board with an empty ranking. Returns false, and does nothing, if it exists. */
bool boards_insert(sql *db, const char *name, const char *series, const char *settings);
void boards_update(sql *db, const char *name, const char *settings);

/* Up to `limit` names that follow `after`, in order. */
text_list boards_after(sql *db, const char *after, int64_t limit);

/* The boards of a series, or with NULL those of none. */
text_list boards_of_series(sql *db, const char *series);

/* These two take the board's entries, runs, tickets and attempts along, and need the scope
 * STORE_EVERYTHING. A run that is on further boards too is not deleted, but stays on those. */
void boards_rename(sql *db, const char *name, const char *new_name);
void boards_delete(sql *db, const char *name);

/* The settings, or NULL if there is no such series. */
const char *series_find(sql *db, const char *name);
void series_put(sql *db, const char *name, const char *settings);
text_list series_after(sql *db, const char *after, int64_t limit);

/* Deletes a series, its levels and its runs' further boards, but not its boards. */
void series_delete(sql *db, const char *name);

/* The edition of a level that a series ranks. */
typedef struct series_level {
    const char *slug; /* the level's part in a board's name */
    const char *level;
    const char *level_hash;
    int64_t edition; /* from 1 */
} series_level;

typedef struct series_level_list {
    series_level *levels;
    size_t count;
} series_level_list;

series_level_list series_levels_list(sql *db, const char *series);

/* NULL if the series has not met that level. */
const series_level *series_levels_find(sql *db, const char *series, const char *slug);

/* Does nothing if the series has that edition of the level, or a later one. */
void series_levels_put(sql *db, const char *series, const series_level *pinned);

#endif
