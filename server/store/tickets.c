/* The statements on the tables of tickets and attempts. */
#include "server/store/tickets.h"

#define EXPIRED_TICKETS                                                           \
    "SELECT hash FROM tickets WHERE spent = 0 AND expires_at < $1 AND NOT EXISTS" \
    " (SELECT 1 FROM outages WHERE ticket = hash AND ends_at > $1 - 86400000)"    \
    " ORDER BY expires_at LIMIT $2"

void tickets_insert(sql *db, const ticket *issued)
{
    SQL_DO(db, "INSERT INTO tickets VALUES ($1, $2, $3, $4, $5, $6, 0, $7)",
           sql_hash(&issued->hash), sql_text(issued->board), sql_text(issued->player),
           sql_integer(issued->seed), sql_integer(issued->issued_at_ms),
           sql_integer(issued->expires_at_ms), sql_integer(issued->vouched));
}

bool tickets_find(sql *db, const secret_hash *hash, ticket *out)
{
    const sql_value *row =
        SQL_ROW(db,
                "SELECT board, player, seed, issued_at, expires_at, spent, vouched FROM tickets"
                " WHERE hash = $1",
                sql_hash(hash));
    if (row) {
        *out = (ticket){
            .hash = *hash,
            .board = row[0].data,
            .player = row[1].data,
            .seed = (uint32_t)row[2].integer,
            .issued_at_ms = row[3].integer,
            .expires_at_ms = row[4].integer,
            .state = (ticket_state)row[5].integer,
            .vouched = row[6].integer != 0,
        };
    }
    return row != NULL;
}

void tickets_set_state(sql *db, const secret_hash *hash, ticket_state state)
{
    SQL_DO(db, "UPDATE tickets SET spent = $2 WHERE hash = $1", sql_hash(hash), sql_integer(state));
}

void tickets_outlive_close(sql *db, const char *board_name, int64_t closes_at_ms,
                           int64_t lifetime_ms)
{
    SQL_DO(db,
           "UPDATE tickets SET expires_at = issued_at + $3 WHERE spent = 0 AND expires_at = $2 AND "
           "board = $1",
           sql_text(board_name), sql_integer(closes_at_ms), sql_integer(lifetime_ms));
}

bool tickets_any_expired(sql *db, int64_t before_ms)
{
    return SQL_ROW(db, EXPIRED_TICKETS, sql_integer(before_ms), sql_integer(1)) != NULL;
}

void tickets_delete_expired(sql *db, int64_t before_ms, int64_t limit)
{
    sql_rows expired = SQL(db, EXPIRED_TICKETS, sql_integer(before_ms), sql_integer(limit));
    for (size_t i = 0; i < expired.count; i++) {
        const sql_value *hash = sql_row(expired, i);
        if (SQL_ROW(db, "DELETE FROM tickets WHERE hash = $1 AND spent + 0 = 0 RETURNING 1",
                    *hash)) {
            SQL_DO(db, "DELETE FROM outages WHERE ticket = $1", *hash);
        }
    }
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
    SQL_DO(db, "UPDATE attempts SET used = used - 1 WHERE player = $1 AND board = $2 AND used > 0",
           sql_text(player), sql_text(board_name));
}

void attempts_clear(sql *db, const char *board_name)
{
    SQL_DO(db, "DELETE FROM attempts WHERE board = $1", sql_text(board_name));
}

void attempts_delete(sql *db, const char *player)
{
    SQL_DO(db, "DELETE FROM attempts WHERE player = $1", sql_text(player));
}
