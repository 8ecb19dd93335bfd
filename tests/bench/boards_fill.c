/* Fills a board of a SQLite store for tests/bench/boards.mjs: boards_fill STORE BOARD ENTRIES.
 * Player pN has run N of the board. Every second one ties on one score, and the rest are spread
 * on both sides of it. Entries go through the ranking's own code; only the replays are left out. */
#include "server/store/ranking.h"
#include "server/store/store.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SCORES = 1000000,
    PLAYER_SIZE = 24,
    HASH_SIZE = 65
};

static void add_entry(sql *db, const char *board, int64_t number)
{
    uint64_t noise = (uint64_t)number * UINT64_C(0x9E3779B97F4A7C15);
    char player[PLAYER_SIZE];
    char hash[HASH_SIZE];
    snprintf(player, sizeof player, "p%" PRId64, number);
    snprintf(hash, sizeof hash, "%016" PRIx64 "%048d", noise, 0);
    int64_t run = 1 + sql_number(sql_query(db, "SELECT max(id) FROM runs", NULL, 0));
    int64_t score = number % 2 ? SCORES / 2 : (int64_t)((noise >> 32) % SCORES);
    place at = place_of((double)score, true, run);
    SQL(db,
        "INSERT INTO runs (id, board, player, demo_hash, inputs_fingerprint, effects_fingerprint,"
        " place, received_at, outcome, verdict)"
        " VALUES ($1, $2, $3, $4, substr($4, 1, 32), substr($4, 1, 32), $5, 0, 'verified', "
        "'{\"verdict\":\"verified\"}')",
        sql_integer(run), sql_text(board), sql_text(player), sql_text(hash), sql_place(&at));
    ranking_set(db, board, player, &at);
}

int main(int count, char **arguments)
{
    enum {
        BATCH_SIZE = 50000
    };
    reason why = {.message = "usage: boards_fill STORE BOARD ENTRIES"};
    store *filled = count == 4 ? store_open(arguments[1], false, &why) : NULL;
    int64_t entries = filled ? strtoll(arguments[3], NULL, 10) : 0;
    bool worked = filled != NULL;
    for (int64_t number = 0; worked && number < entries;) {
        sql *db = store_write(filled, STORE_EVERYTHING);
        sql_script(db, "PRAGMA cache_size = -500000");
        do {
            add_entry(db, arguments[2], number++);
        } while (number < entries && number % BATCH_SIZE != 0);
        worked = store_end(db, &why);
    }
    store_close(filled);
    if (!worked) {
        fprintf(stderr, "%s\n", why.message);
    }
    return worked ? EXIT_SUCCESS : EXIT_FAILURE;
}
