/* A board's entries in order: each player's best run. Finding a rank and changing an entry take
 * the same few queries at any position, whatever the board's size and however many entries tie. */
#ifndef SERVER_STORE_RANKING_H
#define SERVER_STORE_RANKING_H

#include "server/store/sql.h"

enum {
    PLACE_SIZE = 17,
    RANKING_TOP_TIER = 3
};

/* Where a run stands: its value, then its number, as bytes that sort best first. It is one column
 * because PostgreSQL, given a range over two, walks past its end through every tie. */
typedef struct place {
    unsigned char bytes[PLACE_SIZE];
} place;

/* `value` is finite. */
place place_of(double value, bool descending, int64_t run);
double place_value(const place *at);
int64_t place_run(const place *at);
int place_compare(const place *left, const place *right);

sql_value sql_place(const place *at); /* NULL gives null */

/* Returns false if the cell is null. */
bool place_from_cell(const sql_value *cell, place *at);

typedef struct ranking_entry {
    const char *player;
    place place;
    int64_t rank;
} ranking_entry;

typedef struct ranking_page {
    ranking_entry *entries; /* lives as the transaction's rows do */
    size_t count;
    bool has_more;
} ranking_page;

/* Starts the empty ranking of a new board. */
void ranking_create(sql *db, const char *board);

/* Makes `best` the player's entry, or removes their entry if it is NULL. The transaction's scope
 * must cover the board. */
void ranking_set(sql *db, const char *board, const char *player, const place *best);

typedef struct ranking_span {
    int64_t tier;
    place first;
    int64_t entries;
} ranking_span;

/* What would come of offering a place as a player's entry. */
typedef struct ranking_offer {
    const char *board;
    const char *player;
    place offered;
    bool has_old;
    place old;
    bool is_better; /* than their old entry, or they have none */
    ranking_span old_path[RANKING_TOP_TIER];
    ranking_span new_path[RANKING_TOP_TIER];
} ranking_offer;

/* The quick way to a new entry, in a transaction that may share the board with those of other
 * players. ranking_consider only reads, and can be prefetched. ranking_accept, after sql_take_turn,
 * makes the offer the entry if it is better, and as a rule only writes. */
ranking_offer ranking_consider(sql *db, const char *board, const char *player,
                               const place *offered);
void ranking_accept(sql *db, const ranking_offer *offer);

/* Returns false if the player has no entry. */
bool ranking_find(sql *db, const char *board, const char *player, place *at);

/* The rank, from 1, of an entry at that place. */
int64_t ranking_rank(sql *db, const char *board, const place *at);
int64_t ranking_size(sql *db, const char *board);

/* Up to `limit` entries that follow `after`, or from the top if it is NULL. */
ranking_page ranking_after(sql *db, const char *board, const place *after, size_t limit);

/* Up to `limit` entries with the one at `middle` in their middle, as far as the ends allow. */
ranking_page ranking_around(sql *db, const char *board, const place *middle, size_t limit);

/* Up to `limit` entries that end just before `before`. */
ranking_page ranking_before(sql *db, const char *board, const place *before, size_t limit);

/* The entries of those who have one among `players`, a JSON array of names, best first. */
ranking_page ranking_among(sql *db, const char *board, const char *players);

/* Up to `limit` boards on which the player has an entry, from after the one called `after`. */
text_list ranking_boards_of(sql *db, const char *player, const char *after, int64_t limit);

#endif
