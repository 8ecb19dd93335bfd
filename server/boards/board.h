/* A board's settings: what it ranks, and who may enter and when. A series has the same settings,
 * with levels and periods in place of one level. */
#ifndef SERVER_BOARDS_BOARD_H
#define SERVER_BOARDS_BOARD_H

#include "proto/demo/demo.h"
#include "server/boards/period.h"
#include "server/store/sql.h"

enum {
    BOARD_NAME_SIZE = 129,
    BOARD_LIST_LENGTH = 16,
    SERIES_NAME_SIZE = 41,
    BOARD_UNSET = -1,
    SEED_OF_PERIOD = -2 /* a series' `seed`, when each of its boards has its own */
};

typedef struct name_list {
    int count;
    char names[BOARD_LIST_LENGTH][DEMO_NAME_SIZE];
} name_list;

/* Each of these is in the order of its words in board.c. */
typedef enum board_order {
    ORDER_ASCENDING,
    ORDER_DESCENDING
} board_order;

typedef enum board_tickets {
    TICKETS_OPTIONAL,
    TICKETS_REQUIRED
} board_tickets;

typedef enum board_demos {
    DEMOS_PRIVATE,
    DEMOS_AFTER_CLOSE,
    DEMOS_PUBLIC
} board_demos;

/* Which runs are held for a moderator. */
typedef struct board_review {
    int64_t top; /* those that would enter so many of the best; 0 for none */
    bool similar;
} board_review;

typedef struct board {
    char name[BOARD_NAME_SIZE];
    char game[DEMO_NAME_SIZE];
    char level[DEMO_LABEL_SIZE]; /* the catalog's name for it, to show */
    char level_hash[DEMO_NAME_SIZE];
    char rank_by[DEMO_NAME_SIZE];
    int order;
    name_list game_versions;
    name_list end_states;
    int64_t seed; /* this and the next three may be BOARD_UNSET */
    int64_t opens_at_ms;
    int64_t closes_at_ms;
    int64_t attempts;
    int tickets;
    double clock_slack_seconds;
    bool guests;
    bool allow_duplicates;
    int demos;
    bool accounts;
    board_review review;
    int64_t public_top; /* may be BOARD_UNSET */

    char series[SERIES_NAME_SIZE]; /* empty unless this is a series, or a board of one */
    bool is_series;
    unsigned periods; /* a bit for each period_kind */
    bytes levels;     /* of a series: JSON, which lives as long as the text that it was read from */
    period period;    /* of a series' board */
} board;

bool name_list_has(const name_list *list, const char *name);

/* From 1 to 128 ASCII letters, digits and the marks - _ . : */
bool board_name_is_valid(const char *name);

/* Reads the scanned JSON of a board or a series, with defaults for what it leaves out except
 * `gameVersions`, which is then empty. Refuses with `malformed`, naming the setting. */
bool board_read(const char *name, bool is_series, bytes json, board *out, reason *why);

/* Writes the name, as "board" or "series", and every setting that has a value into an open object.
 * A series' board is shown to open and close with its period. */
void board_write_members(buffer *json, const board *settings);

/* Writes an object of the settings as `changes` would leave them; a null there removes one. */
void board_write_changed(buffer *json, const board *settings, bytes changes);

/* The first setting that decides a run's place and differs between the two, or NULL. */
const char *board_ranking_difference(const board *before, const board *after);

/* Refuses with `board_closed` outside the board's times. The end of its period is no such time: a
 * ticket is good for the periods in which it was issued. */
bool board_is_open(const board *settings, int64_t now_ms, reason *why);

/* The board's close or the end of its period, whichever is first; INT64_MAX if it has neither. */
int64_t board_closes_at_ms(const board *settings);

/* Whether anyone may see the board's runs and demos. */
bool board_shows_demos(const board *settings, int64_t now_ms);

/* The scope of a transaction that changes the board's entries. All boards of one level of a series
 * share it. */
void board_scope(const board *settings, char scope[BOARD_NAME_SIZE]);

/* Each returns false if there is none of that name, which may be any text outside `out`. */
bool board_load(sql *db, const char *name, board *out);
bool board_load_series(sql *db, const char *name, board *out);

/* Creates the series, or the board with an empty ranking, or replaces its settings. Of a series'
 * board only what is its own is stored, and only once. */
void board_save(sql *db, const board *settings);

#endif
