/* The statements that concern one player. */
#include "server/store/players.h"

#include "server/store/secrets.h"

bool bans_include(sql *db, const char *player)
{
    secret_hash hash = secret_hash_of(player);
    return SQL_ROW(db, "SELECT 1 FROM bans WHERE player_hash = $1", sql_hash(&hash)) != NULL;
}

void bans_set(sql *db, const char *player, const char *normal_form, bool banned)
{
    secret_hash hash = secret_hash_of(player);
    secret_hash normal_hash = secret_hash_of(normal_form);
    SQL(db, "DELETE FROM bans WHERE player_hash = $1", sql_hash(&hash));
    if (banned) {
        SQL(db, "INSERT INTO bans (player_hash, normal_hash) VALUES ($1, $2)", sql_hash(&hash),
            sql_hash(&normal_hash));
    }
}

/* A ban from release 1.0.0 has no `normal_hash`, but most names are in normal form as they are. */
bool bans_include_form(sql *db, const char *normal_form)
{
    secret_hash hash = secret_hash_of(normal_form);
    return SQL_ROW(db,
                   "SELECT 1 FROM bans WHERE normal_hash = $1"
                   " UNION ALL SELECT 1 FROM bans WHERE player_hash = $1",
                   sql_hash(&hash)) != NULL;
}

text_list players_boards(sql *db, const char *player)
{
    return sql_texts(db, SQL(db,
                             "SELECT board FROM runs WHERE player = $1"
                             " UNION SELECT board FROM further_boards WHERE player = $1",
                             sql_text(player)));
}

void players_delete(sql *db, const char *player)
{
    static const char *const deletions[] = {
        "DELETE FROM demos WHERE run IN (SELECT id FROM runs WHERE player = $1)",
        "DELETE FROM leases WHERE run IN (SELECT id FROM runs WHERE player = $1)",
        "DELETE FROM snapshots WHERE run IN (SELECT id FROM runs WHERE player = $1)",
        "DELETE FROM further_boards WHERE player = $1",
        "DELETE FROM runs WHERE player = $1",
        "DELETE FROM outages WHERE ticket IN (SELECT hash FROM tickets WHERE player = $1)",
        "DELETE FROM tickets WHERE player = $1",
        "DELETE FROM events WHERE player = $1",
        "UPDATE events SET former_holder = NULL WHERE former_holder = $1",
        "DELETE FROM account_secrets WHERE player = $1",
        "DELETE FROM accounts WHERE player = $1",
    };
    for (size_t i = 0; i < sizeof deletions / sizeof *deletions; i++) {
        SQL(db, deletions[i], sql_text(player));
    }
}

text_list players_named(sql *db, const char *name, int64_t limit)
{
    return sql_texts(db, SQL(db, "SELECT player FROM accounts WHERE name = $1 LIMIT $2",
                             sql_text(name), sql_integer(limit)));
}
