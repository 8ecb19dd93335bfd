/* The statements that concern one player. */
#include "server/store/players.h"

#include "server/store/secrets.h"

bool bans_include(sql *db, const char *player)
{
    secret_hash hash = secret_hash_of(player);
    return SQL_ROW(db, "SELECT 1 FROM bans WHERE player_hash = $1", sql_hash(&hash)) != NULL;
}

void bans_set(sql *db, const char *player, bool banned)
{
    secret_hash hash = secret_hash_of(player);
    SQL(db,
        banned ? "INSERT INTO bans VALUES ($1) ON CONFLICT DO NOTHING"
               : "DELETE FROM bans WHERE player_hash = $1",
        sql_hash(&hash));
}

text_list players_boards(sql *db, const char *player)
{
    return sql_texts(
        db, SQL(db, "SELECT DISTINCT board FROM runs WHERE player = $1", sql_text(player)));
}

void players_delete(sql *db, const char *player)
{
    static const char *const deletions[] = {
        "DELETE FROM demos WHERE run IN (SELECT id FROM runs WHERE player = $1)",
        "DELETE FROM leases WHERE run IN (SELECT id FROM runs WHERE player = $1)",
        "DELETE FROM runs WHERE player = $1",
        "DELETE FROM tickets WHERE player = $1",
        "DELETE FROM attempts WHERE player = $1",
        "DELETE FROM events WHERE player = $1",
    };
    for (size_t i = 0; i < sizeof deletions / sizeof *deletions; i++) {
        SQL(db, deletions[i], sql_text(player));
    }
}
