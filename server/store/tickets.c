/* The statements on the tables of tickets and attempts. */
#include "server/store/tickets.h"

#define EXPIRED_TICKETS \
    "SELECT hash FROM tickets WHERE spent = 0 AND expires_at < $1 ORDER BY expires_at LIMIT $2"

void tickets_insert(sql *db, const ticket *issued)
{
    SQL(db, "INSERT INTO tickets VALUES ($1, $2, $3, $4, $5, $6, 0)", sql_hash(&issued->hash),
        sql_text(issued->board), sql_text(issued->player), sql_integer(issued->seed),
        sql_integer(issued->issued_at_ms), sql_integer(issued->expires_at_ms));
}

bool tickets_find(sql *db, const secret_hash *hash, ticket *out)
{
    const sql_value *row = SQL_ROW(
        db, "SELECT board, player, seed, issued_at, expires_at, spent FROM tickets WHERE hash = $1",
        sql_hash(hash));
    if (row) {
        *out = (ticket){
            .hash = *hash,
            .board = row[0].data,
            .player = row[1].data,
            .seed = (uint32_t)row[2].integer,
            .issued_at_ms = row[3].integer,
            .expires_at_ms = row[4].integer,
            .spent = row[5].integer != 0,
        };
    }
    return row != NULL;
}

void tickets_set_spent(sql *db, const secret_hash *hash, bool spent)
{
    SQL(db, "UPDATE tickets SET spent = $2 WHERE hash = $1", sql_hash(hash), sql_integer(spent));
}

bool tickets_any_expired(sql *db, int64_t before_ms)
{
    return SQL_ROW(db, EXPIRED_TICKETS, sql_integer(before_ms), sql_integer(1)) != NULL;
}

void tickets_delete_expired(sql *db, int64_t before_ms, int64_t limit)
{
    SQL(db, "DELETE FROM tickets WHERE spent + 0 = 0 AND hash IN (" EXPIRED_TICKETS ")",
        sql_integer(before_ms), sql_integer(limit));
}

bool attempts_take(sql *db, const char *board_name, const char *player, int64_t most)
{
    return SQL_ROW(
               db,
               "INSERT INTO attempts VALUES ($1, $2, 1) ON CONFLICT (player, board)"
               " DO UPDATE SET used = attempts.used + 1 WHERE attempts.used < $3 RETURNING used",
               sql_text(player), sql_text(board_name), sql_integer(most)) != NULL;
}

void attempts_give_back(sql *db, const char *board_name, const char *player)
{
    SQL(db, "UPDATE attempts SET used = used - 1 WHERE player = $1 AND board = $2 AND used > 0",
        sql_text(player), sql_text(board_name));
}
