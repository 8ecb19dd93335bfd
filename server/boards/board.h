/* A board's settings: what it ranks, and who may enter and when. */
#ifndef SERVER_BOARDS_BOARD_H
#define SERVER_BOARDS_BOARD_H

#include "proto/demo/demo.h"
#include "server/store/sql.h"

enum {
    BOARD_NAME_SIZE = 129,
    BOARD_LIST_LENGTH = 16,
    BOARD_UNSET = -1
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
} board;

bool name_list_has(const name_list *list, const char *name);

/* From 1 to 128 ASCII letters, digits and the marks - _ . : */
bool board_name_is_valid(const char *name);

/* Reads scanned JSON, with defaults for what it leaves out except `gameVersions`, which is then
 * empty. Refuses with `malformed`, naming the setting. */
bool board_read(const char *name, bytes json, board *out, reason *why);

/* Writes the name, as "board", and every setting that has a value into an open object. */
void board_write_members(buffer *json, const board *settings);

/* The first setting that decides a run's place and differs between the two, or NULL. */
const char *board_ranking_difference(const board *before, const board *after);

/* Refuses with `board_closed` outside the board's times. */
bool board_is_open(const board *settings, int64_t now_ms, reason *why);

/* Whether anyone may see the board's runs and demos. */
bool board_shows_demos(const board *settings, int64_t now_ms);

/* Returns false if there is no such board. `name` may be any text. */
bool board_load(sql *db, const char *name, board *out);

/* Creates the board, with an empty ranking, or replaces its settings. */
void board_save(sql *db, const board *settings);

#endif
